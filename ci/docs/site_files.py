"""A hook of MkDocs that gives the site the repository's layout, so that one link works in both."""

import subprocess
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

ROOT = Path(__file__).resolve().parents[2]
# The pages, and the files that they link to.
PUBLISHED = ["*.md", "docs", "examples", "suites", "action.yml", ":!*.trace"]


def on_files(files: Files, config: MkDocsConfig) -> Files:
    theme = [file for file in files if file.src_dir != config.docs_dir]
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", *PUBLISHED]
    names = subprocess.check_output(listing, cwd=ROOT, text=True).split("\0")
    ours = [
        File(name, str(ROOT), config.site_dir, config.use_directory_urls)
        for name in names
        if (ROOT / name).is_file()
    ]
    return Files([*theme, *ours])
