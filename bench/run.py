"""Runs Utter beside its peers, in turn on the same data, and prints Markdown tables."""

import argparse
import importlib
import sys
import tempfile
from pathlib import Path

from harness import Context, Result, Row, Scaling

ON_ANY_MACHINE = [
    "cpu",
    "browser",
    "readers",
    "metrics",
    "check",
    "realiser",
    "templates",
    "streaming",
    "study",
]


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def table(header: str, rows: list[list[str]]) -> None:
    if rows:
        print(f"\n| {header} |\n|{'---|' * len(rows[0])}")
        print("\n".join(f"| {' | '.join(row)} |" for row in rows))


def compared(row: Row) -> list[str]:
    sizes = [size for size in (row.our_megabytes, row.their_megabytes) if size is not None]
    times = [figure(row.ours), figure(row.theirs), f"{figure(row.theirs / row.ours)}×"]
    return [row.work, row.peer, *times, " / ".join(f"{size:,.0f}" for size in sizes), row.note]


def scaled(row: Scaling) -> list[str]:
    small, large = row.small, row.large
    times = f"{figure(small.seconds)} → {figure(large.seconds)}"
    sizes = f"{small.peak_megabytes:,.0f} → {large.peak_megabytes:,.0f}"
    return [row.work, times, f"{large.seconds / small.seconds:.1f}×", sizes]


def report(results: list[Result]) -> None:
    header = "Work | Peer | Utter, s | Peer, s | Ratio | Peak MB, Utter / peer | Note"
    table(header, [compared(row) for row in results if isinstance(row, Row)])
    header = "Work, at ten times the input | Seconds | Ratio | Peak MB"
    table(header, [scaled(row) for row in results if isinstance(row, Scaling)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--utter", type=Path, required=True, help="the binary")
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("names", nargs="*", help=f"of {', '.join(ON_ANY_MACHINE)}, and gpu")
    arguments = parser.parse_args()
    results: list[Result] = []
    try:
        for name in arguments.names or ON_ANY_MACHINE:
            print(f"running {name}", file=sys.stderr)
            with tempfile.TemporaryDirectory() as scratch:
                context = Context(
                    arguments.utter.resolve(), arguments.data.resolve(), Path(scratch)
                )
                results.extend(importlib.import_module(name).run(context))
    finally:
        # What was measured before a failure took minutes, so it is printed all the same.
        report(results)


if __name__ == "__main__":
    main()
