"""Makes the manual's pictures from real output: the tutorial's comment, and an HTML report."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import tutorial

ROOT = Path(__file__).resolve().parents[2]
FOLDER = ROOT / "docs/pictures"
COMMENT_WIDTH = 880
REPORT_SIZE = (1100, 1320)

# It shows a comment up to its first fold. Its title gives the height for the screenshot.
COMMENT_PAGE = """<!doctype html><meta charset="utf-8">
<style>
  body { margin: 0; padding: 1px; color: #1f2328; font: 14px/1.5 "Liberation Sans", sans-serif; }
  main { padding: 0 16px; border: 1px solid #d1d9e0; border-radius: 6px; }
  h2 { padding-bottom: 6px; border-bottom: 1px solid #d1d9e0; }
  a { color: #0969da; }
  code { padding: 2px 5px; border-radius: 6px; background: #eff1f3; font-size: 85%; }
  code { font-family: "Liberation Mono", monospace; }
  li + li { margin-top: 4px; }
  table { margin-bottom: 16px; border-collapse: collapse; }
  td, th { padding: 6px 13px; border: 1px solid #d1d9e0; }
  details, details ~ * { display: none; }
</style>
<body onload="document.title = document.body.offsetHeight"><main>COMMENT</main>
"""


def browse(page: Path, width: int, height: int, action: str) -> str:
    flags = ["--headless", "--no-sandbox", "--hide-scrollbars", "--force-device-scale-factor=1.5"]
    flags += [f"--user-data-dir={page.parent / 'browser'}", f"--window-size={width},{height}"]
    command = ["chromium", *flags, action, page.as_uri()]
    return subprocess.check_output(command, encoding="utf-8", stderr=subprocess.DEVNULL)


def draw_comment(scratch: Path) -> None:
    project, _ = tutorial.follow(scratch)
    # As in a job on GitHub, so that the cause links to its line.
    forge = {"GITHUB_SERVER_URL": "https://github.com", "GITHUB_REPOSITORY": "OWNER/shop"}
    markdown = subprocess.check_output(
        ["perfgate", "comment", "perfgate-out/report.json", "--dry-run"],
        cwd=project,
        env={"PATH": os.environ["PATH"], **forge},
    )
    html = subprocess.check_output(["cmark-gfm", "--unsafe", "-e", "table"], input=markdown)
    page = scratch / "comment.html"
    page.write_text(COMMENT_PAGE.replace("COMMENT", html.decode()), encoding="utf-8")
    height = re.findall(r"<title>(\d+)", browse(page, COMMENT_WIDTH, 1000, "--dump-dom"))[0]
    browse(page, COMMENT_WIDTH, int(height), f"--screenshot={FOLDER / 'comment.png'}")


def draw_report(scratch: Path) -> None:
    # A copy, since the report would name this checkout's commit.
    for folder in ("suites", "examples/recordings"):
        shutil.copytree(ROOT / folder, scratch / folder)
    gate = ["suites/recorded.toml", "--out=out"]
    subprocess.run(["perfgate", "bless", *gate], cwd=scratch, check=True)
    starved = {**os.environ, "RECORDING": "starved"}
    if subprocess.run(["perfgate", "run", *gate], cwd=scratch, env=starved).returncode != 1:
        raise SystemExit("the gate of the starved recordings should have failed")
    browse(scratch / "out/report.html", *REPORT_SIZE, f"--screenshot={FOLDER / 'report.png'}")


def main() -> None:
    for draw in (draw_comment, draw_report):
        with tempfile.TemporaryDirectory() as scratch:
            draw(Path(scratch))


if __name__ == "__main__":
    main()
