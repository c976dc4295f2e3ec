#!/usr/bin/env python3
"""Plants steps in series with measured noise, and counts what perfgate, Otava and asv make of them.

The peers run with their defaults, if `pip install apache-otava asv` has put them beside this.
"""

import argparse
import csv
import json
import math
import random
import statistics
import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from made_up_history import Run, make_repository, plain_measurement, record_files, store

NOISE = Path(__file__).resolve().parents[1] / "fixtures/noise.csv"
METRICS = {"kernel_ns": "kernel_time", "window_ns": "wall_time"}
SIZES = (0.01, 0.02, 0.05)
FLEETS = ("one machine", "replaced", "taking turns")
COMMITS = 200
RUNS = 3
# How many commits a change point may be off.
TOLERANCE = 2


@dataclass
class Noise:
    """Logarithms: of each run to its machine's mean, and of each machine's mean to that of all."""

    metric: str
    residuals: list[float]
    machines: list[float]


@dataclass
class Series:
    metric: str
    samples: list[list[float]] = field(default_factory=list)
    machines: list[int] = field(default_factory=list)
    # Sizes by commit.
    steps: dict[int, float] = field(default_factory=dict)
    # The level really moves where a machine is replaced, so finding that counts neither way.
    replacements: list[int] = field(default_factory=list)

    def values(self) -> list[float]:
        return [statistics.fmean(samples) for samples in self.samples]


def measured_noise() -> list[Noise]:
    found = []
    for column, metric in METRICS.items():
        logs: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
        for row in csv.DictReader(NOISE.read_text().splitlines()):
            logs[row["workload"]][row["machine"]].append(math.log(float(row[column])))
        for machines in logs.values():
            means = [statistics.fmean(runs) for runs in machines.values()]
            residuals = [
                (run - mean) * math.sqrt(len(runs) / (len(runs) - 1))
                for runs, mean in zip(machines.values(), means, strict=True)
                for run in runs
            ]
            found.append(Noise(metric, residuals, [m - statistics.fmean(means) for m in means]))
    return found


def draw_series(
    noise: Noise, fleet: str, planted: bool, bad_nights: float, dice: random.Random
) -> Series:
    series = Series(noise.metric)
    places = [start + dice.randrange(25) for start in (15, 60, 105, 150)]
    dice.shuffle(places)
    if planted:
        series.steps = dict(zip(places, SIZES, strict=False))
    if fleet == "replaced":
        series.replacements = places[-1:]
    offsets = dice.sample(noise.machines, len(noise.machines))
    blur = 0.2 * statistics.stdev(noise.residuals)
    level, machine = math.log(1e8), 0
    for commit in range(COMMITS):
        if commit in series.steps:
            level += dice.choice((1, -1)) * math.log1p(series.steps[commit])
        machine += commit in series.replacements
        machine = dice.randrange(len(offsets)) if fleet == "taking turns" else machine
        # From 5% to 100% slower, evenly on a logarithmic scale.
        night = math.log(1.05) * (math.log(2) / math.log(1.05)) ** dice.random()
        mean = level + offsets[machine % len(offsets)] + night * (dice.random() < bad_nights)
        logs = [mean + dice.choice(noise.residuals) + dice.gauss(0, blur) for _ in range(RUNS)]
        series.samples.append([math.exp(log) for log in logs])
        series.machines.append(machine)
    return series


def by_perfgate(perfgate: Path, all_series: list[Series], named: bool) -> list[list[int]]:
    def run_of(number: int, series: Series, commit: int) -> Run:
        samples = series.samples[commit]
        figure = statistics.fmean(samples), statistics.stdev(samples) / math.sqrt(RUNS)
        machine = str(series.machines[commit]) if named else ""
        measurement = plain_measurement(series.metric, samples)
        return Run(str(number), machine, {series.metric: figure}, measurement)

    with tempfile.TemporaryDirectory() as folder:
        commits = make_repository(Path(folder), COMMITS)
        runs = ([run_of(*one, at) for one in enumerate(all_series)] for at in range(COMMITS))
        store(Path(folder), map(lambda *args: record_files(*args, "s", "gpu"), commits, runs))
        shown = subprocess.check_output([perfgate, "history", "show", "--format=json"], cwd=folder)
    found: list[list[int]] = [[] for _ in all_series]
    for change in json.loads(shown)["changes"]:
        found[int(change["workload"])].append(commits.index(change["commit"]))
    return found


def peers() -> dict[str, Callable[[list[float]], list[int]]]:
    try:
        from asv.step_detect import detect_steps
        from otava.analysis import compute_change_points
    except ImportError:
        print("Otava and asv are not installed, and are left out.\n")
        return {}
    return {
        "Otava": lambda values: [point.index for point in compute_change_points(values)[0]],
        "asv": lambda values: [step[0] for step in detect_steps(values)[1:]],
    }


def score(all_series: list[Series], found: list[list[int]], metric: str | None) -> str:
    tally: Counter[float | str] = Counter()
    for series, points in zip(all_series, found, strict=True):
        if metric not in (None, series.metric):
            continue
        left = list(points)
        for commit in [*series.steps, *series.replacements]:
            nearest = min(left, key=lambda point: abs(point - commit), default=None)
            if nearest is not None and abs(nearest - commit) <= TOLERANCE:
                left.remove(nearest)
                tally[series.steps.get(commit, "machine")] += 1
        tally["false"] += len(left)
    return " | ".join(str(tally[key]) for key in (*SIZES, "false"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("perfgate", type=Path)
    parser.add_argument("--seed", type=int, default=1000, help="those below were used for tuning")
    parser.add_argument("--repeats", type=int, default=8)
    parser.add_argument("--bad-nights", type=float, default=0.03, help="their share of the runs")
    arguments = parser.parse_args()
    dice = random.Random(arguments.seed)
    all_series = [
        draw_series(noise, fleet, repeat % 4 > 0, arguments.bad_nights, dice)
        for noise in measured_noise()
        for fleet in FLEETS
        for repeat in range(arguments.repeats)
    ]
    perfgate = arguments.perfgate.resolve()
    found = {
        "perfgate": by_perfgate(perfgate, all_series, named=True),
        "perfgate, not told the machines": by_perfgate(perfgate, all_series, named=False),
    }
    found |= {name: [find(one.values()) for one in all_series] for name, find in peers().items()}

    planted = sum(bool(series.steps) for series in all_series)
    print(f"{len(all_series)} series of {COMMITS} commits, with {planted} steps of each size\n")
    print("| Figure | Method | 1% | 2% | 5% | False alarms |\n|---|---|--:|--:|--:|--:|")
    for metric in (None, *METRICS.values()):
        for name, points in found.items():
            print(f"| {metric or 'Both'} | {name} | {score(all_series, points, metric)} |")


if __name__ == "__main__":
    main()
