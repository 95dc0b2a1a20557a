"""Drives headless Chromium through its DevTools protocol, over two pipes."""

import base64
import json
import os
import select
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from bench.process import BenchError

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --disable-extensions --hide-scrollbars
    --remote-debugging-pipe""".split()
# Chromium reads commands from descriptor 3 and answers on 4.
REDIRECT = 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1'
# Seconds. Only a hang comes near it, however loaded the machine.
PATIENCE = 180
KEY_CODES = dict(Tab=9, Enter=13, Escape=27, ArrowLeft=37, ArrowRight=39, ArrowDown=40)
NEXT_FRAME = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


class Browser:
    """One tab."""

    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdin and process.stdout
        self._commands, self._answers = process.stdin, process.stdout
        self._unread = b""
        self._sent = 0
        self._session: dict[str, str] = {}
        self.events: list[dict[str, Any]] = []
        target = self.send("Target.createTarget", url="about:blank")["targetId"]
        self._session = self.send("Target.attachToTarget", targetId=target, flatten=True)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.send(f"{domain}.enable")
        self.send("Emulation.setFocusEmulationEnabled", enabled=True)
        self.resize(1360, 860)

    def _receive(self) -> dict[str, Any]:
        while b"\0" not in self._unread:
            ready = select.select([self._answers], [], [], PATIENCE)[0]
            chunk = os.read(self._answers.fileno(), 1 << 20) if ready else b""
            if not chunk:
                raise BenchError("Chromium ended, or stopped answering")
            self._unread += chunk
        text, self._unread = self._unread.split(b"\0", 1)
        message: dict[str, Any] = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def send(self, method: str, **parameters: Any) -> Any:
        self._sent += 1
        command = {"id": self._sent, "method": method, "params": parameters, **self._session}
        self._commands.write(json.dumps(command).encode() + b"\0")
        self._commands.flush()
        while (answer := self._receive()).get("id") != self._sent:
            pass
        if "error" in answer:
            raise BenchError(f"{method}: {answer['error']}")
        return answer["result"]

    def evaluate(self, script: str) -> Any:
        answer = self.send(
            "Runtime.evaluate", expression=script, awaitPromise=True, returnByValue=True
        )
        if "exceptionDetails" in answer:
            raise BenchError(f"{script}: {answer['result'].get('description')}")
        return answer["result"].get("value")

    def open(self, file: Path) -> None:
        """Returns once the page has been drawn."""
        self.events.clear()
        self.send("Page.navigate", url=file.resolve().as_uri())
        while not self.events_named("Page.loadEventFired"):
            self._receive()
        self.evaluate(NEXT_FRAME)

    def visit(self, fragment: str) -> None:
        self.evaluate(f"location.hash = {json.dumps(fragment)}; {NEXT_FRAME}")

    def press(self, *keys: str) -> None:
        """Each key is a character, or has a name in `KEY_CODES`."""
        for key in keys:
            text = {"Enter": "\r"}.get(key, key if len(key) == 1 else "")
            stroke = {"key": key, "windowsVirtualKeyCode": KEY_CODES.get(key, 0)}
            self.send("Input.dispatchKeyEvent", type="keyDown", text=text, **stroke)
            self.send("Input.dispatchKeyEvent", type="keyUp", **stroke)
        self.evaluate(NEXT_FRAME)

    def resize(self, width: int, height: int, scale: float = 1) -> None:
        size = {"width": width, "height": height, "deviceScaleFactor": scale}
        self.send("Emulation.setDeviceMetricsOverride", mobile=False, **size)

    def prefer(self, theme: str) -> None:
        feature = {"name": "prefers-color-scheme", "value": theme}
        self.send("Emulation.setEmulatedMedia", features=[feature])

    def screenshot(self, file: Path) -> None:
        file.write_bytes(base64.b64decode(self.send("Page.captureScreenshot")["data"]))

    def cpu_seconds(self) -> float:
        """What the page's process has used so far, in all its threads."""
        self.send("Performance.enable")
        metrics = self.send("Performance.getMetrics")["metrics"]
        return float(next(it["value"] for it in metrics if it["name"] == "ProcessTime"))

    def events_named(self, *methods: str) -> list[Any]:
        """Those since the page was opened."""
        return [event["params"] for event in self.events if event["method"] in methods]


@contextmanager
def chromium() -> Iterator[Browser]:
    program = shutil.which("chromium")
    if program is None:
        raise BenchError("chromium is not on PATH; install it")
    # Chromium does not start as root with its sandbox on.
    flags = [*FLAGS, *(["--no-sandbox"] if os.geteuid() == 0 else [])]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        command = ["sh", "-c", REDIRECT, "sh", program, *flags, f"--user-data-dir={folder}"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            try:
                yield Browser(process)
            finally:
                process.terminate()
