"""What a reader does with our pages. Usage: scenarios.py BROWSER PAGE SCENARIO"""

import sys
from pathlib import Path

from browser import Page, opened

BROWSER, FILE, SCENARIO = sys.argv[1:]


def same(actual, expected):
    assert actual == expected, f"expected {expected!r}, got {actual!r}"


def themes(page):
    def background():
        return page.each("body", "getComputedStyle(e).backgroundColor")

    assert page.each("h1")[0].startswith("perfgate failed")
    assert {"regressed", "invalid", "inconclusive", "passed"} <= set(page.each(".badge"))
    page.prefer("light")
    light = background()
    page.prefer("dark")
    dark = background()
    assert light != dark
    for expected in (light, dark):
        page.press("#theme", "Enter")
        same(background(), expected)


def kernels(page):
    def shown():
        return page.each(".kernels tr:not([hidden]) code")

    def sorted_by(column):
        page.press(f".kernels th:nth-child({column}) button", "Enter")
        return shown()

    same(shown(), ["softmax", "gemm", "relu"])
    same(sorted_by(2), ["gemm", "relu", "softmax"])
    same(sorted_by(4), ["softmax", "relu", "gemm"])
    same(sorted_by(4), ["gemm", "relu", "softmax"])
    same(sorted_by(6), ["gemm", "relu", "softmax"])
    same(sorted_by(6), ["relu", "gemm", "softmax"])
    page.press("input", *"NS::")
    same(shown(), ["softmax"])
    same(page.each("output"), ["1 of 3"])


def million(page):
    def view():
        return page.each(".view")[0]

    def picture():
        return page.each("canvas", "e.toDataURL()")

    assert Path(FILE).stat().st_size < 3_000_000
    caption = page.each(".caption")[0]
    assert "1,000,000 events" in caption and "are merged" in caption, caption
    whole, before = view(), picture()
    page.press("canvas", "+")
    same(view(), "250 ms to 750 ms")
    assert picture() != before
    page.press("canvas", "a")
    same(view(), "125 ms to 625 ms")

    # The work of drawing everything follows the canvas's width, not the number of events.
    page.value("""
        const pen = document.querySelector("canvas").getContext("2d"), fill = pen.fillRect;
        var fills = 0;
        pen.fillRect = (...box) => { ++fills; fill.apply(pen, box); };""")
    page.press("canvas", "0")
    same(view(), whole)
    assert 500 < page.value("fills") < 2000

    box = page.each("canvas", "e.getBoundingClientRect().toJSON()")[0]
    x, y = box["right"] - 300, box["top"] + 5
    page.mouse("mouseWheel", x, y, deltaX=0, deltaY=-100, modifiers=2)
    zoomed = view()
    assert zoomed != whole
    page.mouse("mousePressed", x, y, button="left", clickCount=1)
    page.mouse("mouseMoved", x + 200, y, button="left", buttons=1)
    page.mouse("mouseReleased", x + 200, y, button="left")
    assert view() not in (whole, zoomed)

    page.press("canvas", "0", "ArrowRight", "ArrowRight", "Enter")
    assert "events merged; the longest is tick" in page.each(".detail")[0]
    assert view().endswith("\u00b5s"), view()


def sides(page: Page) -> None:
    def heights(selector: str) -> list[float]:
        return page.each(selector, "e.getBoundingClientRect().height")

    def widths() -> list[str]:
        return page.each("[role=treeitem]:not([hidden])", "e.style.width")

    def after(*keys: str) -> str:
        page.press("[role=treeitem][tabindex]", *keys)
        return page.value("document.activeElement.ariaLabel")

    (baseline,), (current,) = heights(".steps .area"), heights(".steps .line")
    same(round(current / baseline, 1), (90 - 40) / 20)

    same(widths(), ["100%", "100%", "50%", "50%", "25%"])
    added = "a/log.py:4 in record, changed here: 0 ns \u2192 40.0 ms, +40.0 ms"
    same(after("ArrowDown", "ArrowDown"), added)
    same(page.each(".picked code"), ["x.item()"])
    assert after("ArrowLeft", "ArrowLeft").startswith("a/model.py:2")
    after("ArrowRight", "Enter")
    same(widths(), ["100%", "100%", "100%", "50%"])
    page.press("[data-side=baseline]", "Enter")
    same(page.each("[role=treeitem]:not([hidden]) b"), ["+20.0 ms"] * 2 + ["-10.0 ms"] * 2)
    assert after("ArrowDown", "ArrowRight", "Escape").startswith("a/old.py:3")
    marks = "getComputedStyle(e, '::after').backgroundImage.split('(')[0]"
    same(len(set(page.each("[role=treeitem]", marks))), 2)

    same(page.each(".caption b"), ["Baseline:", "Current:"])
    same(page.each(".view"), ["0 ns to 40.0 \u00b5s"])
    for keys, expected in (
        (["ArrowDown"], "baseline, GPU 0 stream 7): 6.00 \u00b5s"),
        (["ArrowDown", "ArrowDown"], "current, GPU 0 stream 7): 12.0 \u00b5s"),
    ):
        page.press("canvas", *keys)
        assert expected in page.each(".detail")[0], page.each(".detail")

    page.press("details details summary", "Enter")
    page.press("input", *"[12]")
    same(page.each("output"), ["1 of 1000"])


def dashboard(page: Page) -> None:
    def tops(selector: str) -> list[float]:
        return page.each(f"[open] .trend {selector}", "e.getBoundingClientRect().top")

    same(page.each(".workloads code"), ["s/crept", "s/calm"])
    same(page.each("main > [open] > summary h2"), ["Workloads", "s/crept over budget"])
    dots, limit, baseline = tops("circle")[:20], tops(".ceiling")[0], tops(".anchor")[0]
    assert max(dots[12:]) < limit < min(dots[:12]) and limit < baseline

    step = "https://forge.example/a/b/commit/000000c" + "0" * 33
    same(page.each(".card h3 a", "e.href"), [step])
    same(page.each(".trend a.change", "e.href.baseVal")[0], step)
    assert "<script>acted=1</script>" in page.each(".card h3")[0]
    same(page.each("script, img", "e.localName"), ["script"])

    page.press("main > [open] > details:last-child > summary", "Enter")
    page.press("main > [open] > details input", *"relu")
    same(page.each("details[open] > .scroll .kernels tr:not([hidden]) code"), ["relu"])
    same(page.each("[open] > details[open] > section h3"), ["kernel_time kernel:relu"])
    page.call(
        "Emulation.setDeviceMetricsOverride",
        width=400,
        height=800,
        deviceScaleFactor=1,
        mobile=False,
    )
    assert page.value("document.documentElement.scrollWidth <= innerWidth")


def text(page):
    name = (
        "'\"></script></template></title></pre><script>acted=1</script>"
        "<img src=x onerror=acted=1><!--&amp;\ufffd"
    )
    same(page.value("typeof acted"), "undefined")
    same(page.each("script, img", "e.localName"), ["script"])
    for selector in ("pre", ".card h3", ".card li", ".checks small", ".kernels code"):
        same(page.each(selector), [name])
    same(page.each(".kernels code[title]", "e.title"), [name])
    assert name in page.each(".samples", "e.closest('tr').textContent")[0]
    page.press("[role=treeitem][tabindex]", "ArrowDown")
    same(page.each(".picked code"), [name])
    page.press("canvas", "ArrowDown", "ArrowDown")
    assert page.each(".detail")[0].startswith(name)

    # Were escaping ever to fail, the policy would still stop scripts and loads.
    same(page.complaints(), [])
    page.value("""document.body.append(
        Object.assign(document.createElement("script"), {text: "acted = 1"}))""")
    same(page.value("typeof acted"), "undefined")
    same(page.value("fetch('data:,').then(() => 'loaded', () => 'refused')"), "refused")
    page.settle()
    page.events.clear()


with opened(BROWSER, FILE) as report:
    same(len(report.seen("Network.requestWillBeSent")), 1)
    globals()[SCENARIO](report)
    same(report.complaints(), [])
