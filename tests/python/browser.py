"""Headless Chromium, driven through the DevTools protocol on a pair of pipes."""

import base64
import fcntl
import io
import json
import os
import select
import subprocess
import time

import numpy as np
from PIL import Image

PATIENCE = 60  # Seconds; a busy machine compiles shaders slowly.

FLAGS = """--headless --remote-debugging-pipe --no-sandbox --use-angle=swiftshader
    --enable-unsafe-swiftshader --disable-background-networking --disable-component-update
    --disable-default-apps --disable-extensions --disable-sync --no-first-run --no-pings
    --no-proxy-server --disable-breakpad --disable-dev-shm-usage --password-store=basic"""


class Browser:
    """One tab. `events` holds all that it has reported since it was last sent to a page."""

    def __init__(self, program, profile):
        commands, self.commands = os.pipe()
        self.replies, replies = os.pipe()

        def use_pipes():
            copies = [fcntl.fcntl(end, fcntl.F_DUPFD_CLOEXEC, 10) for end in (commands, replies)]
            for number, copy in enumerate(copies, 3):
                os.dup2(copy, number)

        no_hosts = "--host-resolver-rules=MAP * ~NOTFOUND"
        self.process = subprocess.Popen(
            [program, *FLAGS.split(), no_hosts, f"--user-data-dir={profile}", "about:blank"],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            preexec_fn=use_pipes,
            close_fds=False,
        )
        os.close(commands)
        os.close(replies)
        self.unread, self.count, self.events, self.session = b"", 0, [], {}
        tab = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **tab)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def close(self):
        os.close(self.commands)  # Chromium ends with its pipe.
        try:
            self.process.wait(PATIENCE)
        finally:
            self.process.kill()
            os.close(self.replies)

    def receive(self):
        while b"\0" not in self.unread:
            assert select.select([self.replies], [], [], PATIENCE)[0], "Chromium does not answer"
            more = os.read(self.replies, 1 << 20)
            assert more, "Chromium has ended"
            self.unread += more
        message, self.unread = self.unread.split(b"\0", 1)
        return json.loads(message)

    def call(self, method, **params):
        self.count += 1
        message = {"id": self.count, "method": method, "params": params, **self.session}
        os.write(self.commands, json.dumps(message).encode() + b"\0")
        while (reply := self.receive()).get("id") != self.count:
            self.events.append(reply)
        assert "error" not in reply, reply
        return reply["result"]

    def run(self, script):
        """The value of some JavaScript, once it has one."""
        reply = self.call(
            "Runtime.evaluate",
            expression=script,
            returnByValue=True,
            awaitPromise=True,
            userGesture=True,
        )
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def wait_for(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not self.run(f"Boolean({condition})"):
            assert time.monotonic() < deadline, (condition, self.complaints())
            time.sleep(0.01)

    def open(self, path, size):
        self.call(
            "Emulation.setDeviceMetricsOverride",
            width=size[0],
            height=size[1],
            deviceScaleFactor=1,
            mobile=False,
        )
        self.run("window.isOld = true")
        self.call("Page.navigate", url=path.as_uri())
        self.wait_for("!window.isOld && document.readyState === 'complete'")

    def leave(self):
        self.call("Page.navigate", url="about:blank")
        self.wait_for("location.href === 'about:blank'")
        self.events = []

    def reported(self, *methods):
        return [event["params"] for event in self.events if event["method"] in methods]

    def complaints(self):
        """All that reached the console, but for the driver's notes on its own speed."""
        said = self.reported(
            "Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded"
        )
        return [each for each in said if "GPU stall due to ReadPixels" not in str(each)]

    def requests(self):
        return [each["request"]["url"] for each in self.reported("Network.requestWillBeSent")]

    def mouse(self, kind, x, y, **details):
        self.call("Input.dispatchMouseEvent", type=f"mouse{kind}", x=x, y=y, **details)

    def drag(self, start, end, **details):
        self.mouse("Pressed", *start, button="left", buttons=1, clickCount=1, **details)
        self.mouse("Moved", *end, button="left", buttons=1, **details)
        self.mouse("Released", *end, button="left", **details)

    def touch(self, kind, *places):
        points = [{"x": x, "y": y, "id": index} for index, (x, y) in enumerate(places)]
        self.call("Input.dispatchTouchEvent", type=f"touch{kind}", touchPoints=points)

    def press(self, key):
        self.call("Input.dispatchKeyEvent", type="keyDown", key=key)

    def screenshot(self):
        return decode_png(self.call("Page.captureScreenshot")["data"])


def decode_png(text):
    return np.array(Image.open(io.BytesIO(base64.b64decode(text))).convert("RGB")).astype(int)
