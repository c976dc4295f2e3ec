"""Drives a headless Chromium through the DevTools protocol on a pipe."""

import json
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

FLAGS = [
    "--headless",
    "--remote-debugging-pipe",
    # Containers lack the namespaces that the sandbox needs, and the page is our own.
    "--no-sandbox",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--window-size=1280,1600",
]


class Page:
    def __init__(self, process):
        self.process = process
        self.unread = b""
        self.sent = 0
        self.events = []
        self.address = {}
        target = self.call("Target.createTarget", url="about:blank")
        self.address = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def receive(self):
        while b"\0" not in self.unread:
            more = self.process.stdout.read1()
            assert more, "the browser ended"
            self.unread += more
        text, _, self.unread = self.unread.partition(b"\0")
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method, **params):
        self.sent += 1
        message = {"id": self.sent, "method": method, "params": params, **self.address}
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        self.process.stdin.flush()
        while (reply := self.receive()).get("id") != self.sent:
            pass
        assert "result" in reply, reply
        return reply["result"]

    def seen(self, *methods):
        return [event["params"] for event in self.events if event["method"] in methods]

    def complaints(self):
        return self.seen("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded")

    def load(self, file):
        self.call("Page.setLifecycleEventsEnabled", enabled=True)
        loader = self.call("Page.navigate", url=Path(file).resolve().as_uri())["loaderId"]
        while not any(
            (event["name"], event["loaderId"]) == ("load", loader)
            for event in self.seen("Page.lifecycleEvent")
        ):
            self.receive()
        self.settle()

    def value(self, script):
        reply = self.call(
            "Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def settle(self):
        self.value("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def each(self, selector, expression="e.textContent"):
        return self.value(f"[...document.querySelectorAll({selector!r})].map(e => {expression})")

    def press(self, selector, *keys):
        assert self.each(selector, "(e.focus(), e === document.activeElement)") == [True]
        for key in keys:
            text = "\r" if key == "Enter" else key if len(key) == 1 else ""
            self.call("Input.dispatchKeyEvent", type="keyDown", key=key, text=text)
            self.call("Input.dispatchKeyEvent", type="keyUp", key=key)

    def mouse(self, kind, x, y, **more):
        self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, **more)
        self.settle()

    def prefer(self, scheme):
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.call("Emulation.setEmulatedMedia", features=features)
        self.settle()


@contextmanager
def opened(browser, file):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        # The browser reads commands from descriptor 3 and answers on 4.
        shell = ["sh", "-c", 'exec timeout 300 "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh"]
        command = [*shell, browser, *FLAGS, f"--user-data-dir={profile}", "about:blank"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            try:
                page = Page(process)
                page.load(file)
                yield page
            finally:
                with suppress(BrokenPipeError):
                    process.stdin.close()
                process.terminate()
