#!/usr/bin/env python3
"""Measures what tracing costs a program on a GPU, beside CUPTI's floor and other profilers.

A round starts the program afresh under each tracer. The processes then take short turns in shuffled
order, so that whatever drifts on the machine affects them alike.
"""

import argparse
import contextlib
import os
import random
import select
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

Command = list[str]
# For each task and tracer, a figure from each round.
Figures = dict[str, dict[str, list[float]]]

TRAINING = [sys.executable, str(Path(__file__).resolve().with_name("training_steps.py"))]
NSYS_FLAGS = ["-t", "cuda,nvtx", "-s", "none", "--cpuctxsw=none", "--wait=primary"]


class Contender:
    """A program that reads a task's name from one pipe, and answers on another with a figure."""

    def __init__(self, command: Command, folder: Path) -> None:
        folder.mkdir()
        pipes = [folder / "tasks", folder / "answers"]
        for pipe in pipes:
            os.mkfifo(pipe)
        self.tasks, self.answers = (os.open(pipe, os.O_RDWR) for pipe in pipes)
        self.log = folder / "log"
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [*command, *pipes], cwd=folder, stdout=log, stderr=log, start_new_session=True
            )

    def failure(self) -> SystemExit:
        return SystemExit(f"{self.process.args!r} failed:\n{self.log.read_text()}")

    def ask(self, task: str) -> None:
        os.write(self.tasks, f"{task}\n".encode())

    def answer(self) -> float:
        while not select.select([self.answers], [], [], 1)[0]:
            if self.process.poll() is not None:
                raise self.failure()
        return float(os.read(self.answers, 100))


@contextlib.contextmanager
def contenders(commands: dict[str, Command]) -> Iterator[dict[str, Contender]]:
    with tempfile.TemporaryDirectory() as folder:
        started = {
            name: Contender(command, Path(folder, name)) for name, command in commands.items()
        }
        try:
            yield started
            for contender in started.values():
                contender.ask("end")
            # A recording that lost records would have been cheap, and perfgate fails on one.
            for name in started.keys() & {"gate", "light", "origins", "profile"}:
                if started[name].process.wait() != 0:
                    raise started[name].failure()
        finally:
            for contender in started.values():
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(contender.process.pid, signal.SIGKILL)
                contender.process.wait()


def take_turns(commands: dict[str, Command], turns: dict[str, int], rounds: int) -> Figures:
    """A round's figure is the mean of its turns, so that occasional work, like a flush, counts."""
    order = random.Random(1)
    figures: Figures = {task: {name: [] for name in commands} for task in turns}
    for _ in range(rounds):
        with contenders(commands) as started:
            for task, count in turns.items():
                # To warm up, all at once.
                for contender in started.values():
                    contender.ask(task)
                for contender in started.values():
                    contender.answer()
                times: dict[str, list[float]] = {name: [] for name in started}
                for _ in range(count):
                    for name in order.sample(list(started), len(started)):
                        started[name].ask(task)
                        times[name].append(started[name].answer())
                for name, values in times.items():
                    figures[task][name].append(statistics.mean(values))
    return figures


def show(figures: Figures, unit: str, base: str) -> None:
    for task, tracers in figures.items():
        print(f"{task}: median {unit}; over {base} in the same round, median (least to most)")
        for name, values in tracers.items():
            added = [value / other - 1 for value, other in zip(values, tracers[base], strict=True)]
            print(
                f"  {name:16}{statistics.median(values):9.3f}  {statistics.median(added):+7.1%}"
                f" ({min(added):+.1%} to {max(added):+.1%})"
            )


def tracers(tree: Path, program: Command, *names: str) -> dict[str, Command]:
    profile = [f"{tree}/bin/perfgate", "profile", "-o", "trace", "--"]
    floor = ["env", f"CUDA_INJECTION64_PATH={tree}/checks/libcupti_floor.so"]
    prefixes = {
        "bare": [],
        "floor": floor,
        "callbacks": [*floor, "FLOOR_LAUNCHES=callbacks"],
        "records": [*floor, "FLOOR_LAUNCHES=records"],
        # A gate's runs record less than `profile` does.
        "gate": [*profile, "env", "PERFGATE_TRACE_CUDA=work"],
        "light": [*profile, "env", "PERFGATE_TRACE_CUDA=light"],
        "origins": [*profile, "env", "PERFGATE_TRACE_CUDA=work", "PERFGATE_TRACE_STACKS=1"],
        "profile": profile,
    }
    return {name: [*prefixes[name], *program] for name in names}


def launches(tree: Path, rounds: int) -> None:
    program = [f"{tree}/checks/empty_launches"]
    commands = tracers(tree, program, "bare", "floor", "callbacks", "records", "gate", "profile")
    show(take_turns(commands, {"launch": 8}, rounds), "µs", "floor")


def steps(tree: Path, rounds: int) -> None:
    program = TRAINING
    commands = tracers(tree, program, "bare", "floor", "light", "gate")
    commands["torch.profiler"] = [*program, "--torch-profiler"]
    if shutil.which("nsys"):
        commands["nsys"] = ["nsys", "profile", *NSYS_FLAGS, *program]
    else:
        print("nsys is not in PATH, and is left out")
    show(take_turns(commands, {"launch-bound": 14, "gpu-bound": 5}, rounds), "ms", "bare")


def median_added(figures: dict[str, list[float]], name: str, base: str) -> float:
    pairs = zip(figures[name], figures[base], strict=True)
    return statistics.median(value - other for value, other in pairs)


def origins(tree: Path, rounds: int) -> None:
    commands = tracers(tree, [f"{tree}/checks/empty_launches"], "gate", "origins")
    native = take_turns(commands, {"launch": 8}, rounds)["launch"]
    print(f"CUDA C++: origins add {median_added(native, 'origins', 'gate'):.2f} µs a launch")

    with contenders({"bare": TRAINING}) as started:
        for task in "launch-bound", "count":
            started["bare"].ask(task)
            count = started["bare"].answer()
    commands = tracers(tree, TRAINING, "bare", "gate", "origins")
    commands["torch.profiler"] = [*TRAINING, "--torch-profiler", "--with-stacks"]
    figures = take_turns(commands, {"launch-bound": 14}, rounds)
    show(figures, "ms", "bare")
    step = figures["launch-bound"]
    each = median_added(step, "origins", "gate") * 1e3 / count
    share = median_added(step, "origins", "bare") / median_added(step, "torch.profiler", "bare")
    print(f"PyTorch: origins add {each:.2f} µs to each of a traced step's {count:.0f} launches")
    print(f"Tracing with origins adds {share:.0%} of what torch.profiler with stacks adds")


def memory(tree: Path, _rounds: int) -> None:
    commands = tracers(tree, [f"{tree}/checks/empty_launches"], "bare", "floor", "gate")
    with contenders(commands) as started:
        for name, contender in started.items():
            peaks = []
            for _ in range(10):
                contender.ask("million")
                peaks.append(contender.answer())
            print(f"{name}: peak resident MB after each million kernels:", *peaks)


def main() -> None:
    benchmarks = {benchmark.__name__: benchmark for benchmark in (launches, steps, origins, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", choices=benchmarks)
    parser.add_argument("tree", type=Path, help="a build tree, or one installed with its checks")
    parser.add_argument("--rounds", type=int, default=9)
    arguments = parser.parse_args()
    benchmarks[arguments.benchmark](arguments.tree.resolve(), arguments.rounds)


if __name__ == "__main__":
    main()
