"""Writes docs/codes.md from the code tables: `python -m scripts.code_reference`."""

from itertools import groupby
from pathlib import Path

from bot.render.codes import code_details
from knowledge.codes import TABLES, Code
from knowledge.codes.loading import table_codes

PAGE = Path(__file__).parents[1] / "docs" / "codes.md"

INTRODUCTION = """\
# Codes

<!-- Generated from knowledge/codes/tables/ by `python -m scripts.code_reference`. -->

Every number that HTCondor prints. Look one up with `/condor QUERY` or `condorbot code QUERY`:

| Query | Gives |
|---|---|
| `hold 13`, `shadow 107`, `sig 9`, `dagman -1002` | A value in a table |
| `Code 12 Subcode 28`, `hold 13/256` | A hold code, and what its subcode stands for |
| `CEDAR:6001`, `JobStatus=5`, `event 022`, `0xC0000135` | A code as it stands in a log |
| `ENOSPC`, `sigxfsz`, `universe vanilla`, `H` | A code by name, or by its letter in `condor_q` |
| `137` | Every meaning of the number, likeliest first |
| `hold` | The whole table |

Signals and errno have Linux's numbers, whatever the bot runs on; notes give those of macOS and
Windows. Some readings are derived, and marked so:

| Number | Reading |
|---|---|
| Exit status 129 to 159 | 128 plus the signal that killed a command in a shell: 137 is signal 9 |
| A raw wait status | The exit status times 256, or the signal (plus 128 after a core dump) |
| -1 to -31 from DAGMan | Minus the signal |
| A large negative status | A Windows status printed with a sign: -1073741515 is 0xC0000135 |
| A vacate code below 1000 | The hold code of that number, when the job was requeued |
"""


def _row(code: Code) -> str:
    details = (f"**{label}:** {text}" for label, text in code_details(code))
    text = "<br>".join([code.meaning, *details]).replace("|", r"\|")
    return f"| {code.number} | `{code.name}` | {text} |"


def _section(name: str) -> str:
    table = TABLES[name]
    aliases = ", ".join(f"`{alias}`" for alias in (*table.aliases, *table.cues))
    lines = [f"## {name}", "", f"Also typed as {aliases}."]
    codes = sorted(table_codes(name), key=lambda code: (code.seen != table.seen, code.seen))
    for seen, group in groupby(codes, key=lambda code: code.seen):
        lines += ["", f"Seen in {seen}.", "", "| Value | Name | Meaning |", "|---|---|---|"]
        lines += map(_row, group)
    return "\n".join(lines) + "\n"


def render() -> str:
    contents = "Tables: " + ", ".join(f"[{name}](#{name})" for name in TABLES) + ".\n"
    return "\n".join([INTRODUCTION, contents, *map(_section, TABLES)])


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8")
