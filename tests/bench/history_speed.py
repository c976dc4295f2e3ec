#!/usr/bin/env python3
"""Times `history show`, the dashboard, a gate's look-up and `history add` on a long history.

Each workload is the recorded MNIST example, with its measurement scaled in every run. It steps once
in 500 commits on average, and three machines take turns.
"""

import argparse
import json
import random
import resource
import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from made_up_history import BRANCH, Run, git, make_repository, record_files, store

RECORDINGS = Path(__file__).resolve().parents[2] / "examples/recordings"
WORKLOADS = 20
TIMES = ("kernel_time", "wall_time", "step_time")
COUNTS = ("kernel_count", "sync_count", "h2d_bytes", "d2h_bytes", "peak_gpu_memory")
STEPS_PER_COMMIT = 1 / 500


def suite() -> str:
    return "".join(
        f'[[workload]]\nname = "w{number}"\ntraces = "{RECORDINGS}/mnist-baseline-*.trace"\n'
        'window = "nvtx:measure"\nbudgets.kernel_time = { max_increase = "3%" }\n'
        for number in range(WORKLOADS)
    )


def scaled(baseline: dict[str, Any], factor: float) -> str:
    """With every kernel slower by that factor, in the form that a record has."""
    copy = json.loads(json.dumps(baseline))
    for kind, quantity in (("kernel", "time_ns"), ("workload", "kernel_time")):
        for figures in copy["figures"][kind]:
            figures[quantity] = [round(factor * sample) for sample in figures[quantity]]
    copy.pop("illustration", None)
    return json.dumps(copy | {"revision": {"commit": "@COMMIT@", "dirty": False}})


def runs_of(baseline: dict[str, Any], commits: int) -> Iterator[list[Run]]:
    dice = random.Random(1)
    whole = baseline["figures"]["workload"][0]
    usual = {
        name: statistics.fmean(whole[name])
        for name in (*TIMES, *COUNTS)
        if isinstance(whole.get(name), list)
    }
    levels = [1.0] * WORKLOADS
    texts = [scaled(baseline, 1)] * WORKLOADS
    for _ in range(commits):
        runs = []
        for number in range(WORKLOADS):
            if dice.random() < STEPS_PER_COMMIT:
                levels[number] *= dice.choice((1.04, 1 / 1.04))
                texts[number] = scaled(baseline, levels[number])
            machine = dice.randrange(3)
            figures = {name: (value, 0.0) for name, value in usual.items()}
            for name in usual.keys() & TIMES:
                noise = 0.003 if name == "kernel_time" else 0.03
                factor = levels[number] if name == "kernel_time" else 1
                value = usual[name] * factor * dice.gauss(1 + noise * (machine - 1), noise)
                figures[name] = (value, value * noise)
            runs.append(Run(f"w{number}", str(machine), figures, texts[number]))
        yield runs


def processor_time() -> float:
    """Of perfgate and its git, which hardly overlap. Unlike a clock, it holds on a busy machine."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def seconds(folder: Path, *command: str | Path, tries: int = 3) -> float:
    """The least of some tries."""
    took = []
    for _ in range(tries):
        began = processor_time()
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        took.append(processor_time() - began)
        assert done.returncode in (0, 1, 4) and "warning" not in done.stderr, done.stderr
    return min(took)


def measure(perfgate: Path, folder: Path, commits: int) -> str:
    line = make_repository(folder, commits)
    git(folder, "checkout", "--quiet", "-b", "change")
    (folder / "s.toml").write_text(suite())
    seconds(folder, perfgate, "bless", "s.toml", tries=1)
    baseline = json.loads(next(folder.glob("baselines/s/*/w0.json")).read_text())
    all_runs = zip(line, runs_of(baseline, commits), strict=True)
    store(folder, (record_files(commit, runs, "s", baseline["gpu"]) for commit, runs in all_runs))
    git(folder, "gc", "--quiet")
    packed = sum(file.stat().st_size for file in folder.glob(".git/objects/pack/*.pack"))

    show = seconds(folder, perfgate, "history", "show")
    page = seconds(folder, perfgate, "history", "show", "--format=html")
    gate = (perfgate, "run", "s.toml")
    look_up = -seconds(folder, *gate) + seconds(folder, *gate, "--history", BRANCH)
    report = json.loads((folder / "perfgate-out/report.json").read_text())
    assert all("level" in workload for workload in report["workloads"])
    add = seconds(folder, perfgate, "history", "add", tries=1)
    shown = subprocess.check_output([perfgate, "history", "show", "--format=json"], cwd=folder)
    cells = [f"{took:.2f} s" for took in (show, page, look_up, add)]
    changes = len(json.loads(shown)["changes"])
    return f"| {commits:,} | {changes} | {' | '.join(cells)} | {packed / 1e6:.0f} MB |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("perfgate", type=Path)
    parser.add_argument("--commits", type=int, nargs="+", default=[1000, 10_000])
    parser.add_argument("--keep", type=Path, help="a new folder to leave the repositories in")
    arguments = parser.parse_args()
    print("| Commits | Change points | `show` | Dashboard | Look-up | `add` | In git |")
    print("|--:|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        for commits in arguments.commits:
            folder = (arguments.keep or Path(scratch)) / str(commits)
            print(measure(arguments.perfgate.resolve(), folder, commits), flush=True)


if __name__ == "__main__":
    main()
