"""Follows docs/tutorial.md as a reader would, and fails where the result is not what it shows.

Its `sh` blocks run in one shell. Each command must succeed, or end in the comment `# exits with N`.
A `text` block is a part of what they print, figures and `...` aside. A `toml` block is the suite.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import tomllib

PAGE = Path(__file__).resolve().parents[2] / "docs/tutorial.md"
EXPECTED_EXIT = re.compile(r"^(.+?) +# exits with (\d+)$", re.MULTILINE)
# A number, or the hash of a commit.
FIGURE = re.compile(r"(?<!\S)(?:[0-9a-f]{7}|\d+)\b")


def blocks(language: str) -> list[str]:
    text = PAGE.read_text(encoding="utf-8")
    found = re.findall(rf"^```{language}\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)
    if not found:
        sys.exit(f"{PAGE} has no block of {language}")
    return found


def reader_environment(home: Path) -> dict[str, str]:
    """That of someone at a terminal: no CI, and no settings of git but a name."""
    (home / ".gitconfig").write_text("[user]\nname = Reader\nemail = reader@example.com\n")
    # A version manager's shim for python3 needs the real home, and its start-up is noisy.
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    (home / "perfgate").symlink_to(shutil.which("perfgate") or "perfgate")
    return {"HOME": str(home), "PATH": f"{home}{os.pathsep}{path}", "LANG": "C.UTF-8"}


def follow(home: Path) -> tuple[Path, str]:
    """Runs the commands in `home`. Returns the project that they make, and all that they print."""
    script = EXPECTED_EXIT.sub(
        r"code=0; \1 || code=$?; test $code = \2", "".join(blocks("sh")) + "pwd\n"
    )
    shell = subprocess.run(
        ["bash", "-exc", script],
        cwd=home,
        env=reader_environment(home),
        capture_output=True,
        encoding="utf-8",
    )
    if shell.returncode != 0:
        sys.exit(f"{shell.stdout}{shell.stderr}{PAGE}: that last command failed")
    return Path(shell.stdout.splitlines()[-1]), shell.stdout


def without_figures(text: str) -> str:
    return FIGURE.sub("N", " ".join(text.split()))


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        project, output = follow(Path(home))
        suite = (project / "train.toml").read_text(encoding="utf-8")
    if [tomllib.loads(shown) for shown in blocks("toml")] != [tomllib.loads(suite)]:
        sys.exit(f"{suite}{PAGE} shows another suite than that")
    for shown in blocks("text"):
        parts = without_figures(shown).split("...")
        if not re.search(".*".join(map(re.escape, parts)), without_figures(output)):
            sys.exit(f"{output}{PAGE} shows this, which that output lacks:\n{shown}")


if __name__ == "__main__":
    main()
