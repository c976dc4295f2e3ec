#!/usr/bin/env python3
"""Times what `perfgate run` adds to one run of a short workload, in shuffled rounds."""

import argparse
import json
import operator
import random
import resource
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

SUITE = """\
[[workload]]
name = "short"
source = "{source}"
command = {command}
runs = 1

[workload.budgets]
{metric} = {{ max_increase = "100%" }}
"""
REPORTS = ("report.json", "report.md", "report.html", "junit.xml")
STOPWATCH = ["bash", "-c", 'start=$EPOCHREALTIME; "$@" && echo $start $EPOCHREALTIME >lived', "-"]


class Times(NamedTuple):
    """Milliseconds. On a busy machine the wall time is mostly a wait for a core."""

    wall: float
    cpu: float


def clocks() -> Times:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return Times(1000 * time.perf_counter(), 1000 * (children.ru_utime + children.ru_stime))


def difference(more: Times, less: Times) -> Times:
    return Times(more.wall - less.wall, more.cpu - less.cpu)


def time_of(command: list[str], folder: Path) -> Times:
    start = clocks()
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if run.returncode != 0:
        raise SystemExit(f"{' '.join(command)} failed:\n{run.stdout}{run.stderr}")
    return difference(clocks(), start)


def take_lifetime(folder: Path) -> float:
    """The milliseconds that the last command under the STOPWATCH took."""
    start, end = (folder / "lived").read_text().replace(",", ".").split()
    (folder / "lived").unlink()
    return 1000 * (float(end) - float(start))


def make_repository(folder: Path, perfgate: str, suite: str) -> None:
    """Commits the suite and its baseline."""
    (folder / "suite.toml").write_text(suite)
    git = ["git", "-c", "user.name=bench", "-c", "user.email=bench@example.com"]
    for command in (
        [*git, "init"],
        [*git, "add", "suite.toml"],
        [*git, "commit", "--no-gpg-sign", "--message", "Add a suite"],
        [perfgate, "bless", "suite.toml", "--out", "out"],
        [*git, "add", "baselines"],
        [*git, "commit", "--no-gpg-sign", "--message", "Add its baseline"],
    ):
        time_of(command, folder)


def check_gate(out: Path) -> None:
    """A gate that did less than its usual work, or ran the workload twice, is no measure."""
    workload = json.loads((out / "report.json").read_text())["workloads"][0]
    if workload["runs"] != 1 or not workload["baseline"]:
        raise SystemExit("the gate did not compare exactly one run with a baseline")
    if missing := [name for name in REPORTS if not (out / name).exists()]:
        raise SystemExit(f"the gate did not write {', '.join(missing)}")


def summary(values: list[float]) -> str:
    low, middle, high = statistics.quantiles(values)
    return f"{middle:6.1f} ({low:.1f} to {high:.1f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path, help="a build tree, or one installed with its checks")
    parser.add_argument("--rounds", type=int, default=41)
    parser.add_argument("--gpu", action="store_true", help="trace a CUDA workload with the probe")
    arguments = parser.parse_args()
    if arguments.rounds < 2:
        parser.error("quartiles take at least 2 rounds")
    tree = arguments.tree.resolve()
    perfgate = f"{tree}/bin/perfgate"
    program = [f"{tree}/checks/cuda_workload", "shape"] if arguments.gpu else ["sleep", "0.01"]
    workload = [*STOPWATCH, *program]
    source, metric = ("probe", "kernel_count") if arguments.gpu else ("host", "peak_rss")
    commands = {"bare": workload, "gate": [perfgate, "run", "suite.toml", "--out", "out"]}
    if arguments.gpu:
        # Starting CUPTI is the workload's time, under any tracer.
        floor = f"CUDA_INJECTION64_PATH={tree}/checks/libcupti_floor.so"
        commands["floor"] = [*STOPWATCH, "env", floor, *program]

    order = random.Random(1)
    times: dict[str, list[Times]] = {name: [] for name in commands}
    lifetimes: dict[str, list[float]] = {name: [] for name in commands}
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        suite = SUITE.format(source=source, command=json.dumps(workload), metric=metric)
        make_repository(folder, perfgate, suite)
        for _ in range(arguments.rounds):
            for name in order.sample(list(commands), len(commands)):
                times[name].append(time_of(commands[name], folder))
                lifetimes[name].append(take_lifetime(folder))
            check_gate(folder / "out")

    reference = "floor" if arguments.gpu else "bare"
    times["added"] = list(map(difference, times["gate"], times[reference]))
    print(f"ms over {arguments.rounds} rounds: median (quartiles)")
    for name, rounds in times.items():
        wall, cpu = summary([one.wall for one in rounds]), summary([one.cpu for one in rounds])
        print(f"  {name:8}wall {wall:28}CPU {cpu}")
    within = list(map(operator.sub, lifetimes["gate"], lifetimes[reference]))
    around = list(map(operator.sub, (one.wall for one in times["added"]), within))
    print(f"  of that, around the program {summary(around)}, and within it {summary(within)}")


if __name__ == "__main__":
    main()
