#!/usr/bin/env python3
"""Gates programs whose guilty line is known, and counts how often the first finding names it.

Each program is healthy until its test of BAD=1 comes true. A commit makes it so, and is gated
against a baseline. So is one that changes only a comment, which must pass with no finding. A
program whose change shows in host time alone is paired with the commit before.

CASES is a JSON file beside the programs, with a `window` and a list of `cases`. Each has a `name`,
a `file`, the `expected` verdict, the `metrics` that rise, the `blame_line` where the cost shows,
the `cause_line` behind that, and a `cause`, which is printed for you to hold against the finding.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SWITCH = 'os.environ.get("BAD") == "1"'


def is_paired(case):
    return case["metrics"] == ["wall_time"] or os.environ.get("DEVICE") == "cpu"


def suite_for(case, window):
    lines = [
        "[[workload]]",
        'name = "w"',
        f"command = {json.dumps([sys.executable, case['file']])}",
        f"window = {json.dumps(window)}",
        'budgets.wall_time.max_increase = "2%"' if is_paired(case) else "runs.max = 4",
    ]
    if os.environ.get("DEVICE") == "cpu":
        lines.append('source = "host"')
    return "\n".join(lines) + "\n"


def commit(folder, files):
    for name, text in files.items():
        (folder / name).write_text(text)
    git = ["git", "-c", "user.name=bench", "-c", "user.email=bench@example.invalid"]
    for arguments in ["init", "-q"], ["add", *files], ["commit", "-qm", "Change"]:
        subprocess.run([*git, *arguments], cwd=folder, check=True)


def perfgate(tree, folder, out, command, *flags):
    began = time.monotonic()
    arguments = [tree / "bin/perfgate", command, "s.toml", "--out", out, *flags]
    done = subprocess.run(arguments, cwd=folder, capture_output=True, text=True)
    if done.returncode == 2:
        sys.exit(done.stderr)
    print(f"{out.name}: exit {done.returncode} in {time.monotonic() - began:.0f} s", flush=True)
    return done.returncode


def gate(tree, folder, out, reference):
    """Gates the last commit, and gives the exit code and the findings."""
    code = perfgate(tree, folder, out, "run", *reference)
    findings = json.loads((out / "report.json").read_text())["workloads"][0]["findings"]
    for finding in findings:
        print(f"  {finding['rule']}: {finding['summary']}")
    return code, findings


def names_line_first(findings, case):
    sites = findings[0]["sites"] if findings else []
    guilty = [(case["file"], case[key]) for key in ("blame_line", "cause_line")]
    return bool(sites) and (sites[0]["file"], sites[0].get("line")) in guilty


def try_case(options, case, window):
    """Gives whether each thing that is asked of the case held."""
    source = (options.cases.parent / case["file"]).read_text()
    if SWITCH not in source:
        sys.exit(f"{case['file']} has no {SWITCH}")
    held = {}
    out = options.out / case["name"]
    reference = ["--against", "HEAD~"] if is_paired(case) else ["--baselines", f"{out}-baselines"]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        healthy = source.replace(SWITCH, "False")
        commit(folder, {case["file"]: healthy + "# End\n", "s.toml": suite_for(case, window)})
        if not is_paired(case):
            perfgate(options.tree, folder, Path(f"{out}-bless"), "bless", *reference)
        commit(folder, {case["file"]: healthy})
        if not options.only_changed:
            unchanged = gate(options.tree, folder, Path(f"{out}-unchanged"), reference)
            held["unchanged, passed with no finding"] = unchanged == (0, [])
        commit(folder, {case["file"]: source.replace(SWITCH, "True")})
        code, findings = gate(options.tree, folder, out, reference)
    print(f"  in truth: {case['cause']}")
    if case["expected"] == "passed":
        return held | {"harmless, passed": code == 0}
    return held | {"slower, failed": code == 1, "line first": names_line_first(findings, case)}


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("tree", type=lambda name: Path(name).resolve())
    parser.add_argument("cases", type=Path)
    parser.add_argument("out", type=lambda name: Path(name).resolve(), help="keeps the reports")
    parser.add_argument("names", nargs="*", help="the cases to gate, if not all")
    parser.add_argument("--only-changed", action="store_true", help="gate no unchanged code")
    options = parser.parse_args()
    index = json.loads(options.cases.read_text())
    results = {}
    for case in index["cases"]:
        if case["name"] in options.names or not options.names:
            for aim, held in try_case(options, case, index["window"]).items():
                results.setdefault(aim, {})[case["name"]] = held
    for aim, cases in results.items():
        misses = [name for name, held in cases.items() if not held]
        print(f"{aim}: {len(cases) - len(misses)} of {len(cases)}", *misses, sep="; not ")


if __name__ == "__main__":
    main()
