"""One record in Chromium on the CPU: the built page, against onnxruntime-web with its weights."""

import json
import os
import shutil
import subprocess
import threading
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median
from typing import Any

from harness import PEER_SCRIPTS, ROOT, Context, Result, Row, measure
from seq2seq import TORCH, Subject

RECORDS = 60
WARM_UP = 10
FLAGS = "--headless --disable-quic --no-first-run --disable-background-networking --disable-sync"

OURS = """
const [records] = arguments, text = () => document.querySelector("[data-device=cpu]");
const done = async () => {
  do await new Promise((wake) => setTimeout(wake, 25)); while (!text());
  return [Number(text().dataset.milliseconds), text().textContent];
};
await done();
document.querySelector("[name=guard]").click();
await done();
const field = document.querySelector("[name=mr]"), results = [];
for (const record of records) {
  field.value = record;
  field.dispatchEvent(new InputEvent("input", { bubbles: true }));
  results.push(await done());
}
return results;
"""

THEIRS = """
const [lines] = arguments, { search } = await import(new URL("onnx_search.js", location));
const results = [];
for (const line of lines) {
  await new Promise((wake) => setTimeout(wake, 25));
  const start = performance.now(), text = await search(line);
  results.push([performance.now() - start, text]);
}
return results;
"""


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *arguments: Any) -> None:
        pass


@contextmanager
def served(folder: Path) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def call(address: str, body: object = None, method: str = "POST") -> Any:
    request = urllib.request.Request(address, json.dumps(body).encode(), method=method)
    with urllib.request.urlopen(request) as response:
        return json.load(response)["value"]


def start_driver() -> tuple[subprocess.Popen[str], str]:
    """Chromedriver and its port. It quits when the port that it picks is free for IPv6 alone."""
    for _ in range(10):
        driver = subprocess.Popen(["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True)
        for line in driver.stdout or []:
            if "successfully" in line:
                return driver, line.split()[-1].rstrip(".")
        driver.wait()
    raise RuntimeError("chromedriver did not start")


@contextmanager
def chromium(*flags: str) -> Iterator[str]:
    """The address of a WebDriver session."""
    driver, port = start_driver()
    with driver:
        try:
            sessions = f"http://127.0.0.1:{port}/session"
            every = [*FLAGS.split(), *flags] + ["--no-sandbox"] * (os.geteuid() == 0)
            wanted = {"goog:chromeOptions": {"args": every}, "timeouts": {"script": 300_000}}
            name = call(sessions, {"capabilities": {"alwaysMatch": wanted}})["sessionId"]
            try:
                yield f"{sessions}/{name}"
            finally:
                call(f"{sessions}/{name}", {}, "DELETE")
        finally:
            driver.kill()


def run(context: Context) -> list[Result]:
    subject, folder = Subject(context, "e2e-word"), context.scratch
    shutil.copytree(ROOT / "dist", folder / "page")
    shutil.copy(PEER_SCRIPTS / "onnx_search.js", folder)
    measure([context.python_with(*TORCH), PEER_SCRIPTS / "onnx_export.py", subject.model, folder])
    measure(["npm", "install", "--prefix", folder, "onnxruntime-web"])
    package = json.loads((folder / "node_modules/onnxruntime-web/package.json").read_text())

    rows = subject.corpus("testset").read_text().splitlines()[1:]
    records = [row.strip('"') for row in rows[::10][:RECORDS]]
    lines = subject.symbols("testset").read_text().splitlines()[::10][:RECORDS]
    seconds, lengths = [], []
    with served(folder) as site, chromium("--disable-gpu") as session:
        ours = "page/?device=cpu#compare?system=e2e-word"
        for page, script, inputs in [(ours, OURS, records), ("", THEIRS, lines)]:
            call(f"{session}/url", {"url": f"{site}/{page}"})
            body = f"return (async () => {{{script}}})()"
            results = call(f"{session}/execute/sync", {"script": body, "args": [inputs]})
            seconds.append(median(time for time, _ in results[WARM_UP:]) / 1000)
            lengths.append([text.count(".") for _, text in results])
    assert lengths[0] == lengths[1], "both must write the same sentences"
    peer, note = f"onnxruntime-web {package['version']}", f"median of {RECORDS - WARM_UP} records"
    return [Row("one record in the browser, e2e-word", peer, seconds[0], seconds[1], note=note)]
