"""Headless Chromium, driven over a pipe by its DevTools protocol, so that one start serves all."""

import json
import os
import select
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from harness import PATIENCE, end_process

FLAGS = [
    "--headless",
    "--remote-debugging-pipe",
    "--disable-gpu",
    "--disable-quic",
    "--disable-dev-shm-usage",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--hide-scrollbars",
]


def find_chromium() -> "str | None":
    names = ("chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


class Browser:
    """One tab. `events` holds all that the browser has told of since the last page was opened."""

    def __init__(self, program: str) -> None:
        self.profile = tempfile.mkdtemp(prefix="croupier-browser-")
        flags = [*FLAGS, f"--user-data-dir={self.profile}"]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")  # without which it will not start as root
        # It reads orders from descriptor 3, and answers on 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >&2', "sh", program, *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        assert self.process.stdin and self.process.stdout
        self.orders, self.answers = self.process.stdin, self.process.stdout
        self.unread = b""
        self.sent = 0
        self.events: list[dict[str, Any]] = []
        self.tab: dict[str, str] = {}
        target = self.send("Target.createTarget", url="about:blank")
        self.tab = self.send("Target.attachToTarget", **target, flatten=True)
        for domain in ("Page", "Network", "Log"):
            self.send(f"{domain}.enable")

    def close(self) -> None:
        end_process(self.process)
        shutil.rmtree(self.profile, ignore_errors=True)

    def receive(self) -> dict[str, Any]:
        while b"\0" not in self.unread:
            ready = select.select([self.answers], [], [], PATIENCE)[0]
            more = os.read(self.answers.fileno(), 1 << 20) if ready else b""
            if not more:
                raise RuntimeError("the browser does not answer")
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        message: dict[str, Any] = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def send(self, method: str, **params: Any) -> Any:
        self.sent += 1
        order = {"id": self.sent, "method": method, "params": params, **self.tab}
        self.orders.write(json.dumps(order).encode() + b"\0")
        self.orders.flush()
        while (answer := self.receive()).get("id") != self.sent:
            pass
        if "error" in answer:
            raise RuntimeError(f"{method}: {answer['error']}")
        return answer["result"]

    def told(self, method: str) -> list[Any]:
        return [event["params"] for event in self.events if event["method"] == method]

    def open(self, page: Path) -> None:
        self.events.clear()
        loader = self.send("Page.navigate", url=page.as_uri())["loaderId"]
        while not any(
            told["frame"]["loaderId"] == loader for told in self.told("Page.frameNavigated")
        ):
            self.receive()
        self.value(
            "new Promise(go => document.readyState == 'complete' ? go() : onload = () => go())"
        )

    def resize(self, width: int, height: int = 800) -> None:
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.send("Emulation.setDeviceMetricsOverride", **size)

    def emulate(self, media: str = "screen", scheme: str = "light") -> None:
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.send("Emulation.setEmulatedMedia", media=media, features=features)

    def value(self, script: str) -> Any:
        answer = self.send(
            "Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True
        )
        if "exceptionDetails" in answer:
            raise RuntimeError(f"{script}: {answer['result']}")
        return answer["result"].get("value")

    def each(self, selector: str, script: str = "e.textContent") -> Any:
        """The value of a script for each element `e` that a selector finds."""
        return self.value(
            f"[...document.querySelectorAll({json.dumps(selector)})].map(e => {script})"
        )
