"""What every benchmark shares: its inputs, a timer for commands, and the rows of the report."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]
ROOT = Path(__file__).resolve().parent.parent
PEER_SCRIPTS = ROOT / "bench" / "peers"
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "utter" / "peers"


@dataclass(frozen=True)
class Context:
    utter: Path
    """The binary under test."""
    data: Path
    """The folder of corpora."""
    scratch: Path
    """A folder for this benchmark's files."""

    def python_with(self, *packages: str) -> Path:
        """A Python that has these packages. Each set gets its own, since peers conflict."""
        name = "".join(c if c.isalnum() else "-" for c in "-".join(packages))
        folder = CACHE / name
        python = folder / "bin" / "python"
        if not (folder / "ready").exists():
            subprocess.run([sys.executable, "-m", "venv", folder], check=True)
            subprocess.run([python, "-m", "pip", "install", "-q", *packages], check=True)
            (folder / "ready").touch()
        return python


@dataclass(frozen=True)
class Timing:
    seconds: float
    cpu_seconds: float
    peak_megabytes: float
    stdout: str
    stderr: str


@dataclass(frozen=True)
class Row:
    """One comparison: the seconds that Utter and a peer took for the same work."""

    work: str
    peer: str
    ours: float
    theirs: float
    our_megabytes: float | None = None
    their_megabytes: float | None = None
    note: str = ""

    @staticmethod
    def of(work: str, peer: str, ours: Timing, theirs: Timing, note: str = "") -> "Row":
        memory = ours.peak_megabytes, theirs.peak_megabytes
        return Row(work, peer, ours.seconds, theirs.seconds, *memory, note)


@dataclass(frozen=True)
class Scaling:
    """One command on an input, and on ten times that input."""

    work: str
    small: Timing
    large: Timing


Result = Row | Scaling


def measure(command: Command, repeats: int = 1, ok: Sequence[int] = (0,)) -> Timing:
    """The fastest of `repeats` runs, from process start to exit."""
    return min((_run(command, ok) for _ in range(repeats)), key=lambda run: run.seconds)


def _run(command: Command, ok: Sequence[int]) -> Timing:
    with (
        tempfile.TemporaryFile("w+") as out,
        tempfile.TemporaryFile("w+") as err,
        tempfile.NamedTemporaryFile("r") as usage,
    ):
        # GNU time forks from a small process; a child of Python would inherit Python's peak.
        timed: Command = ["time", "-q", "-f", "%U %S %M", "-o", usage.name, *command]
        start = time.perf_counter()
        status = subprocess.run(timed, stdout=out, stderr=err, check=False).returncode
        seconds = time.perf_counter() - start
        out.seek(0)
        err.seek(0)
        if status not in ok:
            raise RuntimeError(f"{command[0]} failed with status {status}:\n{err.read()}")
        user, system, kilobytes = map(float, usage.read().split())
        return Timing(seconds, user + system, kilobytes / 1024, out.read(), err.read())
