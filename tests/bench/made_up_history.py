"""Repositories and histories with figures of our own choosing, for the benchmarks of `history`."""

import json
import subprocess
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

BRANCH = "perfgate-history"
COMMITTER = "committer bench <bench@invalid>"
File = tuple[str, bytes]


@dataclass(frozen=True)
class Run:
    """One workload at one commit."""

    workload: str
    machine: str
    # By metric, the typical value and its standard error.
    figures: dict[str, tuple[float, float]]
    # As a baseline has it, with "@COMMIT@" for its commit.
    measurement: str


def git(repository: Path, *arguments: str) -> str:
    return subprocess.check_output(["git", "-C", repository, *arguments], text=True)


def fast_import(repository: Path, stream: Iterable[bytes]) -> None:
    command = ["git", "-C", str(repository), "fast-import", "--quiet"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as importer:
        assert importer.stdin
        importer.stdin.writelines(stream)
    assert importer.returncode == 0


def commit_of(branch: str, number: int, files: Iterable[File]) -> Iterator[bytes]:
    message = f"Change number {number}"
    when = 1_700_000_000 + 14_400 * number
    head = f"commit refs/heads/{branch}\n{COMMITTER} {when} +0000\ndata {len(message)}\n{message}\n"
    yield head.encode()
    for path, contents in files:
        yield f"M 100644 inline {path}\ndata {len(contents)}\n".encode() + contents + b"\n"


def make_repository(repository: Path, commits: int) -> list[str]:
    """Returns the commits of its main branch, the oldest first."""
    subprocess.run(["git", "init", "--quiet", "--initial-branch=main", repository], check=True)
    fast_import(repository, (part for n in range(commits) for part in commit_of("main", n, [])))
    return git(repository, "rev-list", "--reverse", "main").split()


def record_files(commit: str, runs: Sequence[Run], suite: str, gpu: str) -> Iterator[File]:
    """What `history add` would store. docs/history.md has the layout."""
    lines = ["perfgate-history\t1", f"commit\t{commit}"]
    for run in runs:
        lines.append(f"workload\t{suite}\t{run.workload}\t{gpu}\t2999\t{run.machine}\t\t0")
        for metric, (value, error) in run.figures.items():
            lines.append(f"figure\t{metric}\t\t{value:.8g}\t{error:.3g}\tg\t*0.03")
    summary = "".join(f"{line}\n" for line in lines).encode()
    stem = f"{commit[:2]}/{commit}-{zlib.crc32(summary):08x}"
    for place, run in enumerate(runs, 1):
        yield f"runs/{stem}/{place}.json", run.measurement.replace("@COMMIT@", commit).encode()
    yield f"figures/{stem}.tsv", summary


def store(repository: Path, records: Iterable[Iterable[File]]) -> None:
    """A commit for each record, as `history add` makes."""
    mark = [("PERFGATE-HISTORY", b"")]
    commits = (commit_of(BRANCH, n, chain(files, mark)) for n, files in enumerate(records))
    fast_import(repository, (part for commit in commits for part in commit))


def plain_measurement(metric: str, samples: Sequence[float]) -> str:
    texts = ("suite", "workload", "gpu", "reason", "date", "command", "source", "window")
    environment = dict.fromkeys(("gpu", "driver", "cuda", "cpu", "machine"), "")
    return json.dumps(
        dict.fromkeys(texts, "")
        | {"schema": 2, "revision": {"commit": "@COMMIT@", "dirty": False}, "env": {}}
        | {"environment": environment | {"cpu_count": 0}, "discards": [], "stopped_early": False}
        | {"runs": len(samples), "light_runs": 0, "subjects": [{"kind": "workload", "name": ""}]}
        | {"figures": {"workload": [{metric: [round(sample) for sample in samples]}]}}
    )
