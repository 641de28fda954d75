"""Draws docs/answer.svg, the README's picture, from a real answer to the bundled example."""

import io
import re
from pathlib import Path

from rich.console import Console
from rich.terminal_theme import MONOKAI

from bot.render.terminal import print_answer
from bot.settings import Settings, load_settings
from bot.troubleshooter import Troubleshooter

ROOT = Path(__file__).parents[1]


def draw() -> str:
    paste = (ROOT / "examples" / "held-job.txt").read_text()
    console = Console(record=True, width=132, file=io.StringIO(), highlight=False)
    console.print(paste, style="dim", markup=False, end="")
    console.print("\n$ condor_q -hold | condorbot ask", style="dim")
    print_answer(console, Troubleshooter(load_settings(Settings)).answer(paste))
    picture = console.export_svg(title="condorbot", theme=MONOKAI, unique_id="answer")
    # GitHub does not let a picture load fonts.
    return re.sub(r"@font-face \{[^}]*\}\s*", "", picture)


if __name__ == "__main__":
    (ROOT / "docs" / "answer.svg").write_text(draw(), encoding="utf-8")
