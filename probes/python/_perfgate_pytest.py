"""Makes each pytest test a range, and each use of pytest-benchmark's fixture a benchmark."""

from __future__ import annotations

import contextlib
import functools
import os
import sys
from collections.abc import Callable, Iterator
from typing import Any

from _perfgate_benchmarks import WANTED, Case, running
from _perfgate_ranges import mark, pop, push


class Plugin:
    def __init__(self) -> None:
        # Of all that were collected, so that a name does not depend on which are selected.
        self.places: dict[str, set[str]] = {}

    def name_of(self, item: Any) -> str:
        """Its own name, and if others have that too, its file and class."""
        name = str(item.name)
        if len(self.places.get(name, ())) > 1:
            name += f" ({item.parent.nodeid})"
        # A parameter may be a path, and the two sides of a paired run are in different folders.
        root = str(getattr(item.config, "rootpath", os.sep))
        for folder, stand_in in (root, ""), (os.path.expanduser("~"), "~/"):
            if folder != os.sep:
                name = name.replace(folder + os.sep, stand_in)
        return name

    def pytest_itemcollected(self, item: Any) -> None:
        self.places.setdefault(item.name, set()).add(item.nodeid)

    def pytest_runtest_call(self, item: Any) -> Iterator[None]:
        """Without its fixtures, since a shared one is set up by whichever test comes first."""
        outer, running.test = running.test, self.name_of(item)
        name = running.test.encode(errors="replace")
        push(name)
        mark(b"Test " + name)
        try:
            yield
        finally:
            pop()
            running.test = outer

    def pytest_collection_finish(self) -> None:
        # pytest loads its plugins with a finder of its own, which passes ours by.
        with contextlib.suppress(KeyError, AttributeError):
            patch_fixture(sys.modules["pytest_benchmark.fixture"].BenchmarkFixture)


def as_case(run: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(run)
    def measured(fixture: Any, *args: Any, **kwargs: Any) -> Any:
        __tracebackhide__ = True
        if running.case is not None:
            return run(fixture, *args, **kwargs)
        with Case() as case:
            result = run(fixture, *args, **kwargs)
        # A fixture that is disabled, as under pytest-xdist, has no statistics.
        with contextlib.suppress(Exception):
            name = running.test or fixture.name
            case.close(name, fixture.stats.stats.data, fixture.stats.iterations)
        return result

    return measured


@functools.cache
def patch_fixture(fixture: Any) -> None:
    if not WANTED:
        return
    make_runner, plain, pedantic = fixture._make_runner, fixture._raw, fixture._raw_pedantic

    @functools.wraps(make_runner)
    def make_marked_runner(*args: Any, **kwargs: Any) -> Any:
        runner = make_runner(*args, **kwargs)
        return runner if running.case is None else running.case.as_round(runner)

    fixture._make_runner = make_marked_runner
    fixture._raw, fixture._raw_pedantic = as_case(plain), as_case(pedantic)


def patch_config(config: Any) -> None:
    config.hookimpl(hookwrapper=True, trylast=True)(Plugin.pytest_runtest_call)
    get_config = config.get_config

    @functools.wraps(get_config)
    def get_config_with_plugin(*args: Any, **kwargs: Any) -> Any:
        made = get_config(*args, **kwargs)
        with contextlib.suppress(Exception):
            made.pluginmanager.register(Plugin(), "perfgate-hook")
        return made

    config.get_config = get_config_with_plugin
