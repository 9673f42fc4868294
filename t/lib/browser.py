"""browser.py PAGE: opens a file in headless Chromium, and carries out the lines of standard input.

    js EXPRESSION   prints its value
    click SELECTOR  clicks the middle of the element
    type TEXT       presses a key for each character
    dark, narrow    prefers the dark scheme; has the window of a phone
    open FILE       goes to another page
    back            goes back, and waits for that page
    noscript        loads the page again without JavaScript
    loaded          waits for the page that the last action led to
    shot FILE       saves a screenshot

It fails if a script throws, a file is missing, or the page asks for anything but a file.
"""
import base64
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --remote-debugging-pipe""".split()
if os.geteuid() == 0:
    FLAGS.append("--no-sandbox")


class Browser:
    """Speaks the DevTools protocol, which Chromium reads from descriptor 3 and writes to 4."""

    def __init__(self, profile):
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", *FLAGS,
             f"--user-data-dir={profile}", "about:blank"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.session, self.unread, self.loads, self.problems = {}, b"", 0, []
        self.runs_scripts = True
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in "Page", "Runtime", "Network":
            self.call(f"{domain}.enable")
        self.resize(1360, 900)

    def receive(self):
        while b"\0" not in self.unread:
            more = self.process.stdout.read1()
            if not more:
                sys.exit("chromium ended early")
            self.unread += more
        text, _, self.unread = self.unread.partition(b"\0")
        message = json.loads(text)
        event, details = message.get("method"), message.get("params")
        self.loads += event == "Page.loadEventFired"
        if event in ("Runtime.exceptionThrown", "Network.loadingFailed") or (
                event == "Network.requestWillBeSent"
                and not details["request"]["url"].startswith("file:")):
            self.problems.append(message)
        return message

    def call(self, method, **params):
        request = {"id": 1, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        self.process.stdin.flush()
        while "id" not in (message := self.receive()):
            pass
        if "error" in message or "exceptionDetails" in message["result"]:
            raise RuntimeError(message)
        return message["result"]

    def evaluate(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True,
                           includeCommandLineAPI=True, awaitPromise=True)
        return answer["result"].get("value")

    def wait_for_layout(self):
        """A part of a page that has just scrolled into view is laid out only in the next frame."""
        if self.runs_scripts:
            self.evaluate(
                "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def resize(self, width, height):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=1, mobile=False)

    def wait_for_load(self):
        while not self.loads:
            self.receive()
        self.loads = 0

    def load(self, url):
        self.evaluate("0")  # lets the events of the page before arrive
        self.loads = 0
        self.call("Page.navigate", url=url)
        self.wait_for_load()

    def click(self, selector):
        x, y = self.evaluate(f"""{{
            const element = document.querySelector({json.dumps(selector)});
            element.scrollIntoViewIfNeeded();
            const box = element.getBoundingClientRect();
            [box.x + box.width / 2, box.y + box.height / 2]; }}""")
        for action in "mousePressed", "mouseReleased":
            self.call("Input.dispatchMouseEvent", type=action, x=x, y=y, button="left", clickCount=1)

    def close(self):
        self.process.stdin.close()
        self.process.wait()


def carry_out(browser, url, command, argument):
    if command == "js":
        browser.wait_for_layout()
        value = browser.evaluate(argument)
        print(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))
    elif command == "click":
        browser.click(argument)
    elif command == "type":
        for key in argument:
            browser.call("Input.dispatchKeyEvent", type="keyDown", key=key, text=key)
    elif command == "dark":
        browser.call("Emulation.setEmulatedMedia",
                     features=[{"name": "prefers-color-scheme", "value": "dark"}])
    elif command == "narrow":
        browser.resize(390, 800)
    elif command == "noscript":
        browser.call("Emulation.setScriptExecutionDisabled", value=True)
        browser.runs_scripts = False
        browser.load(url)
    elif command == "open":
        browser.load(Path(argument).resolve().as_uri())
    elif command == "back":
        history = browser.call("Page.getNavigationHistory")
        browser.call("Page.navigateToHistoryEntry",
                     entryId=history["entries"][history["currentIndex"] - 1]["id"])
        browser.wait_for_load()
    elif command == "loaded":
        browser.wait_for_load()
    elif command == "shot":
        Path(argument).write_bytes(base64.b64decode(browser.call("Page.captureScreenshot")["data"]))
    else:
        raise ValueError(f"unknown command {command}")


def main():
    url = Path(sys.argv[1]).resolve().as_uri()
    sys.stdout.reconfigure(encoding="utf-8")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        browser = Browser(profile)
        try:
            browser.load(url)
            for line in sys.stdin:
                command, _, argument = line.rstrip("\n").partition(" ")
                carry_out(browser, url, command, argument)
        finally:
            browser.close()
    if browser.problems:
        sys.exit(f"the page had problems: {browser.problems}")


main()
