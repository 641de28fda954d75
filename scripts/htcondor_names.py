"""Lists HTCondor's real knobs, submit commands and tools, for the test of the catalogue's advice.

Usage: python -m scripts.htcondor_names SOURCE_TREE... > tests/data/htcondor-names.txt
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

_UPPER = r"[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+"
_LOWER = r"[a-z][a-z0-9]*(?:_[a-z0-9]+)+"

# Where each kind of name is declared. `<NAME>` in the manual stands for a part that varies.
_DECLARATIONS = (
    ("src/condor_utils/param_info.in", r"(?m)^\[(?:\w+\.)?(\w+)\]"),
    ("src/**/*.cpp", rf'(?:param\w*|getenv|GetEnv)\s*\([^"();]{{0,40}}"({_UPPER})"'),
    ("src/condor_utils/submit_utils.h", rf'SUBMIT_\w+\s+"({_LOWER})"'),
    ("docs/**/*.rst", r":(?:macro-def|subcom-def):`([\w<>*]+)"),
    ("docs/**/*.rst", rf"\b({_UPPER}|(?:condor|classad|bosco)_[a-z0-9_]+)\b"),
    ("src/**/CMakeLists.txt", r"\b(condor_[a-z0-9_]+)\b"),
)


def names_in(tree: Path) -> Iterator[str]:
    for files, pattern in _DECLARATIONS:
        for path in tree.glob(files):
            found = re.findall(pattern, path.read_text(errors="replace"))
            yield from (re.sub(r"<\w+>", "*", name).lower() for name in found if "_" in name)


if __name__ == "__main__":
    print("\n".join(sorted({name for tree in sys.argv[1:] for name in names_in(Path(tree))})))
