"""Runs the manual's walk-throughs outside the checkout, and compares what they print and draw.

    python tests/walkthroughs.py [--update]

`--update` also copies the figures into docs/figures.
"""

import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = sorted(ROOT.glob("docs/walkthrough-*.md"))
STEP = re.compile(r"```sh\n(.*?)```(?:\s*```text\n(.*?)```)?", re.DOTALL)


def follow(page, folder):
    """Returns the figures that the page shows. In its output, ... stands for any lines."""
    text = page.read_text("utf-8")
    shutil.copytree(ROOT / "examples", folder / "examples")
    for command, expected in STEP.findall(text):
        words = shlex.split(command.replace("\\\n", ""))
        done = subprocess.run(
            [sys.executable, "-X", "utf8", "-m", *words],
            cwd=folder,
            capture_output=True,
            encoding="utf-8",
        )
        printed = re.sub(r" +\n", "\n", done.stderr + done.stdout)
        pattern = ".*".join(map(re.escape, re.split(r"(?m)^\.\.\.\n", expected or "...\n")))
        assert done.returncode == 0, printed
        assert re.fullmatch(pattern, printed, re.DOTALL), printed
    figures = [folder / name for name in re.findall(r"\]\(figures/(.*?)\)", text)]
    assert figures
    assert all(path.stat().st_size > 10_000 for path in figures)
    return figures


if __name__ == "__main__":
    for page in PAGES:
        with tempfile.TemporaryDirectory() as folder:
            for figure in follow(page, Path(folder)):
                if "--update" in sys.argv:
                    shutil.copy(figure, ROOT / "docs" / "figures")
        print("Followed", page.name)
