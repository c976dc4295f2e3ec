#!/usr/bin/env python3
"""Runs whole gates, and says what they decided and how long they took.

host     a launch-bound PyTorch step, paired, under a budget of 1%: unchanged and 3% slower
wander   needs no GPU: steps of 1 ms on a machine whose speed wanders, under 2%: unchanged and +5%
train    bless and an unchanged run of suites/train.toml

Several trees take turns, so that an older build can be measured side by side.
"""

import argparse
import contextlib
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

HERE = Path(__file__).resolve().parent


@contextlib.contextmanager
def busy_cores(count):
    loops = [subprocess.Popen(["sh", "-c", "while :; do :; done"]) for _ in range(count)]
    try:
        yield
    finally:
        for loop in loops:
            loop.kill()


def perfgate(tree, folder, *arguments):
    """Gives the seconds."""
    began = time.monotonic()
    done = subprocess.run(
        [tree / "bin/perfgate", *arguments], cwd=folder, capture_output=True, text=True
    )
    if done.returncode in (2, 3):
        sys.exit(done.stdout + done.stderr)
    return time.monotonic() - began


def gate(options, tree, folder, *arguments):
    """Gives the report and the seconds."""
    seconds = perfgate(tree, folder, "run", *arguments)
    out = folder / "perfgate-out"
    if options.keep:
        shutil.copytree(out, options.keep / f"{options.benchmark}-{time.time():.3f}")
    return json.loads((out / "report.json").read_text()), seconds


def describe(check):
    change = check["change"]
    low, high = change["interval"] or (float("nan"),) * 2
    return (
        f"{check['metric']} {check['verdict']} {change['estimate']:+.2%}"
        f" ({low:+.2%} to {high:+.2%}, {len(check['current_samples'])} runs)"
    )


def write_sides(folder, keys, commands):
    for side, command in commands.items():
        (folder / side).mkdir()
        (folder / side / "s.toml").write_text(
            f'[[workload]]\nname = "w"\ncommand = {json.dumps(command)}\n{keys}'
        )


def paired_gate(options, tree, keys, command_for, change):
    """Gives the check's verdict with the exit code, and the seconds."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_sides(folder, keys, {"base": command_for(0), "head": command_for(change)})
        report, seconds = gate(options, tree, folder / "head", "s.toml", "--against", "../base")
    workload = report["workloads"][0]
    check = workload["checks"][0]
    print(f"{tree} {change:+.0%}: exit {report['exit_code']}, {describe(check)}, {seconds:.1f} s")
    for note in workload["notes"]:
        if "whole processes" in note or "one by one" in note:
            print("  ", note)
    return f"{check['verdict']}, exit {report['exit_code']}", seconds


def paired_gates(options, keys, command_for, slowdown):
    results = defaultdict(list)
    for change, gates in ((slowdown, options.slower), (0, options.unchanged)):
        for _ in range(gates):
            for tree in options.trees:
                results[tree, change].append(paired_gate(options, tree, keys, command_for, change))
    for (tree, change), gates in results.items():
        verdicts, seconds = zip(*gates, strict=True)
        print(
            f"{tree} {change:+.0%}: {dict(Counter(verdicts))};"
            f" median {statistics.median(seconds):.1f} s, most {max(seconds):.1f} s"
        )


def host(options):
    source = 'source = "host"\n' if os.environ.get("DEVICE") == "cpu" else ""
    paired_gates(
        options,
        source + 'window = "steps"\nbudgets.step_time.max_increase = "1%"\n',
        lambda change: [sys.executable, str(HERE / "launch_bound.py"), str(change)],
        0.03,
    )


def wander(options):
    paired_gates(
        options,
        'source = "host"\nruns = { min = 3, max = 8 }\nbudgets.wall_time.max_increase = "2%"\n',
        lambda change: [str(options.trees[0] / "checks/wandering_steps"), str(1 + change)],
        0.05,
    )


def train(options):
    suite = HERE.parents[1] / "suites/train.toml"
    for tree in options.trees:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            seconds = perfgate(tree, folder, "bless", suite, "--baselines", "stored")
            print(f"{tree}: bless, {seconds:.1f} s")
            for _ in range(options.unchanged):
                report, seconds = gate(options, tree, folder, suite, "--baselines", "stored")
                print(f"{tree}: run, exit {report['exit_code']}, {seconds:.1f} s")
                workload = report["workloads"][0]
                for line in [*map(describe, workload["checks"]), *workload["notes"]]:
                    print("  ", line)


def main():
    benchmarks = {benchmark.__name__: benchmark for benchmark in (host, wander, train)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("benchmark", choices=benchmarks)
    parser.add_argument("trees", nargs="+", type=lambda name: Path(name).resolve())
    parser.add_argument("--unchanged", type=int, default=20, help="gates of unchanged code")
    parser.add_argument("--slower", type=int, default=10, help="gates of slower code")
    parser.add_argument("--busy", action="store_true", help="keep half of the cores busy")
    parser.add_argument("--keep", type=Path, help="a folder for each gate's reports and logs")
    options = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    with busy_cores(len(os.sched_getaffinity(0)) // 2 if options.busy else 0):
        benchmarks[options.benchmark](options)


if __name__ == "__main__":
    main()
