"""One headless Chromium for many tests, driven through its debugging pipe."""

import base64
import json
import os
import shutil
import subprocess
import sys
from itertools import count

CHROMIUM = os.name == "posix" and (shutil.which("chromium") or shutil.which("chromium-browser"))
# Chromium reads commands from descriptor 3 and answers on 4.
_START = "import os, sys; os.dup2(0, 3); os.dup2(1, 4); os.dup2(2, 1); os.execv(sys.argv[1], sys.argv[1:])"
_TWO_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


class Browser:
    def __init__(self, folder):
        flags = ["--headless", "--disable-gpu", "--disable-background-networking", "--remote-debugging-pipe"]
        flags += ["--disable-features=BackForwardCache"]  # Back then loads afresh, and restores forms.
        flags += [f"--user-data-dir={folder / 'user'}", *["--no-sandbox"] * (os.geteuid() == 0)]
        self._process = subprocess.Popen(
            [sys.executable, "-c", _START, CHROMIUM, *flags, "about:blank"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._folder, self._numbers, self._unread, self._events, self._session = folder, count(1), b"", [], {}
        target = self.ask("Target.createTarget", url="about:blank")
        self._session = self.ask("Target.attachToTarget", flatten=True, **target)
        self.ask("Page.enable")
        self.ask("Emulation.setScrollbarsHidden", hidden=True)

    def close(self):
        self._session = {}
        self._send("Browser.close")
        self._process.communicate(timeout=30)

    def open(self, html, width=1100, height=800, media="screen", forced_colours=False):
        path = self._folder / f"page {next(self._numbers)}.html"
        path.write_bytes(html.encode())
        self.ask(
            "Emulation.setDeviceMetricsOverride",
            width=width,
            height=height,
            deviceScaleFactor=1,
            mobile=False,
        )
        features = {"forced-colors": "active", "prefers-color-scheme": "dark"} if forced_colours else {}
        features = [{"name": name, "value": value} for name, value in features.items()]
        self.ask("Emulation.setEmulatedMedia", media=media, features=features)
        self.go("Page.navigate", url=path.as_uri())

    def go(self, method, **parameters):
        """Waits until the page that this leads to has loaded."""
        self._events.clear()
        self.ask(method, **parameters)
        while "Page.frameStoppedLoading" not in self._events:
            self._receive()

    def run(self, script):
        """What the script returns. The page's policy does not bind it."""
        answer = self.ask(
            "Runtime.evaluate",
            expression=f"(async () => {{{script}}})()",
            returnByValue=True,
            awaitPromise=True,
        )
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def tab(self, back=False):
        for kind in ("keyDown", "keyUp"):
            self.ask(
                "Input.dispatchKeyEvent", type=kind, key="Tab", windowsVirtualKeyCode=9, modifiers=8 * back
            )

    def png(self, **options):
        self.run(f"await {_TWO_FRAMES}")
        return base64.b64decode(self.ask("Page.captureScreenshot", **options)["data"])

    def pdf(self):
        return base64.b64decode(self.ask("Page.printToPDF")["data"])

    def ask(self, method, **parameters):
        number = self._send(method, **parameters)
        while (message := self._receive()).get("id") != number:
            pass
        assert "error" not in message, message
        return message["result"]

    def _send(self, method, **parameters):
        message = {"id": next(self._numbers), "method": method, "params": parameters, **self._session}
        self._process.stdin.write(json.dumps(message).encode() + b"\0")
        self._process.stdin.flush()
        return message["id"]

    def _receive(self):
        while b"\0" not in self._unread:
            more = self._process.stdout.read1(1 << 20)
            assert more, "Chromium has quit."
            self._unread += more
        line, _, self._unread = self._unread.partition(b"\0")
        message = json.loads(line)
        self._events.append(message.get("method"))
        return message
