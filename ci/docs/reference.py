"""Writes the manual's pages that follow from perfgate's descriptors and from action.yml."""

import argparse
import json
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import yaml

ROOT = Path(__file__).resolve().parents[2]
NOTICE = "<!-- 'ci/manual reference' writes this page. Edit the descriptors in {} instead. -->"

Entry = dict[str, Any]
Descriptors = dict[str, list[Entry]]


def prose(summary: str) -> str:
    """A summary as Markdown. It quotes commands as a terminal does."""
    return re.sub(r"(?<!\w)'([^']+)'(?!\w)", r"`\1`", summary)


def table(headings: list[str], rows: Iterable[list[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def label(entry: Entry) -> str:
    """Its name, as a link if it has a section of its own."""
    name = entry["name"]
    return f"[`{name}`](#{name})" if entry.get("details") else f"`{name}`"


def overview(heading: str, entries: list[Entry]) -> str:
    return table([heading, "Meaning"], ([label(one), prose(one["summary"])] for one in entries))


def sections(entries: list[Entry], level: str) -> Iterator[str]:
    for entry in entries:
        if entry["details"]:
            yield from (f"{level} {entry['name']}", f"{prose(entry['summary'])}.", entry["details"])


def spelling(flag: Entry) -> str:
    if not flag["name"].startswith("-"):
        return f"{flag['name']}{'...' if flag['repeatable'] else ''}"
    value = "" if "|" in flag["value"] else flag["value"]
    return f"{flag['name'].replace(',', ', ')} {value}".strip()


def flag_row(flag: Entry) -> list[str]:
    meaning = f"{prose(flag['summary'])}."
    if "|" in flag["value"]:
        meaning += f" One of {', '.join(f'`{word}`' for word in flag['value'].split('|'))}."
    return [f"`{spelling(flag)}`", f"{meaning} Required." if flag["required"] else meaning]


def commands_page(descriptors: Descriptors) -> Iterator[str]:
    yield "# Commands"
    yield "`perfgate COMMAND --help` prints the same text, and `perfgate --version` the version."
    commands = descriptors["commands"]
    yield table(
        ["Command", "Does"],
        ([f"[`{one['name']}`](#perfgate-{one['name']})", one["summary"]] for one in commands),
    )
    for command in commands:
        yield from (f"## perfgate {command['name']}", f"{command['summary']}.")
        if command["flags"]:
            yield table(["Argument", "Meaning"], map(flag_row, command["flags"]))
        yield command["details"]
    yield from ("## Reports of stats", overview("Report", descriptors["stats_reports"]))
    yield from ("## Inputs", overview("Kind of file", descriptors["inputs"]))
    yield from ("## Exports", overview("Format", descriptors["exports"]))


def keys_page(descriptors: Descriptors) -> Iterator[str]:
    yield "# Workload keys"
    yield (
        "A `[[workload]]` in a [suite](suites.md) needs a `name`, and a `command` or `traces`.\n"
        "`perfgate list KEY` explains a key in the terminal."
    )
    keys = descriptors["keys"]
    yield table(
        ["Key", "Meaning", "Default"],
        ([label(key), prose(key["summary"]), key["default"]] for key in keys),
    )
    yield from sections(keys, "##")


def default_budget(metric: Entry) -> str:
    budget = metric.get("default", {})
    text: str = budget.get("max_increase", "")
    if "min_change" in budget:
        return f"{text} or {budget['min_change']}"
    if cost := budget.get("cost_ns"):
        rate = f"{1 / cost:g} GB/s" if metric["unit"] == "bytes" else f"{cost / 1000:g} µs each"
        return f"{text}, or what costs little at {rate}"
    return text


def metric_row(metric: Entry) -> list[str]:
    scopes = [scope for scope in ("ranges", "kernels", "modules") if metric[f"in_{scope}"]]
    meaning = f"{prose(metric['summary'])}."
    if metric["lacking"].startswith("it takes"):
        meaning += f" I{metric['lacking'][1:]}."
    return [label(metric), meaning, ", ".join(scopes), default_budget(metric)]


def counter_row(metric: Entry) -> list[str]:
    parts = (f"`{part}`" for part in metric["counter"].values() if part)
    return [label(metric), f"{metric['summary']}. From {' over '.join(parts)}."]


def metrics_page(descriptors: Descriptors) -> Iterator[str]:
    counters = [metric for metric in descriptors["metrics"] if "counter" in metric]
    metrics = [metric for metric in descriptors["metrics"] if "counter" not in metric]
    headings = ["Metric", "Meaning", "Also in", "Default"]
    yield "# Metrics"
    yield (
        "Each run gives one value for every metric that it can measure. A metric that it cannot\n"
        "measure is absent, never zero, and a budget on it is invalid. The tables say in which\n"
        "[scopes](suites.md#scopes) a metric also works, and how much it may grow by\n"
        "[default](keys.md#budgets). Of two allowances, the larger counts."
    )
    yield "## With or without a GPU"
    yield table(headings, (metric_row(one) for one in metrics if one["without_gpu"]))
    yield "## With a GPU"
    yield table(headings, (metric_row(one) for one in metrics if not one["without_gpu"]))
    yield "## Hardware counters"
    yield (
        "[Counters](../kernels.md#hardware-counters) are read only where a budget names them, and\n"
        "work in ranges and kernels too. The parts of a ratio are summed over launches before\n"
        "they are divided. Any Perfworks name works as well: one that ends in `.sum`, `.avg`,\n"
        "`.min` or `.max` is summed, and any other is averaged by kernel time."
    )
    yield table(["Counter", "Meaning"], map(counter_row, counters))
    yield "## Details"
    yield from sections(metrics, "###")


def rules_page(descriptors: Descriptors) -> Iterator[str]:
    yield "# Rules"
    yield (
        "When a check fails, each rule looks for one cause, and the report shows what they\n"
        "[find](../how-it-works.md#finding-the-cause). The\n"
        "[gallery](../../examples/regressions/README.md) has a good and a bad program for many."
    )
    rules = sorted(descriptors["rules"], key=lambda rule: rule["name"])
    yield overview("Rule", rules)
    yield from sections(rules, "##")


def action_page(_: Descriptors) -> Iterator[str]:
    action = yaml.safe_load((ROOT / "action.yml").read_text(encoding="utf-8"))

    def row(name: str, entry: Entry) -> list[str]:
        default = f" The default is `{entry['default']}`." if entry.get("default") else ""
        return [f"`{name}`", f"{' '.join(entry['description'].split()).rstrip('.')}.{default}"]

    yield "# The GitHub action"
    yield "The [CI guide](../ci.md) shows it in a workflow."
    for kind in ("Input", "Output"):
        yield f"## {kind}s"
        yield table([kind, "Meaning"], (row(*item) for item in action[f"{kind.lower()}s"].items()))


PAGES = {
    "action.md": (action_page, "action.yml"),
    "commands.md": (commands_page, "framework/cli"),
    "keys.md": (keys_page, "framework/suite"),
    "metrics.md": (metrics_page, "framework/metrics"),
    "rules.md": (rules_page, "framework/diagnosis/rules"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="fail if a page is not current")
    check = parser.parse_args().check
    descriptors = json.loads(subprocess.check_output(["perfgate", "list", "--format", "json"]))
    for name, (blocks_of, source) in PAGES.items():
        title, *blocks = filter(None, blocks_of(descriptors))
        text = "\n\n".join([title, NOTICE.format(source), *blocks]) + "\n"
        page = ROOT / "docs/reference" / name
        if not check:
            page.write_text(text, encoding="utf-8")
        elif page.read_text(encoding="utf-8") != text:
            sys.exit(f"{page} is not current; run 'ci/manual reference'")


if __name__ == "__main__":
    main()
