"""Training and batch decoding on a GPU, against plain PyTorch on the same card."""

import importlib.util
import sys
from pathlib import Path

from harness import Context, Result, Row, measure
from seq2seq import TORCH, Subject, torch_version

STEPS = 100
COPIES = 8
"""Of the test set, each with other names, so that the job outweighs opening the card."""


def many_records(subject: Subject) -> tuple[Path, Path]:
    """A file of records, and the same as symbols."""
    context = subject.context
    header, *rows = subject.corpus("testset").read_text().splitlines()
    prefixes = ["", "Old ", "New ", "Red ", "Tall ", "Little ", "Grand ", "Royal "][:COPIES]
    renamed = [row.replace("name[", f"name[{prefix}") for prefix in prefixes for row in rows]
    records, symbols = context.scratch / "many.csv", context.scratch / "many.txt"
    records.write_text("\n".join([header, *renamed]))
    symbols.write_text(
        measure([context.utter, "symbols", records, "--recipe", subject.name]).stdout
    )
    return records, symbols


def run(context: Context) -> list[Result]:
    # A GPU machine usually has the PyTorch that suits its driver.
    has_torch = importlib.util.find_spec("torch") is not None
    python = Path(sys.executable) if has_torch else context.python_with(*TORCH)
    subject, peer = Subject(context, "e2e-char"), torch_version(python)

    ours, theirs = subject.train("gpu", STEPS), subject.torch_training(python, "cuda", STEPS)
    note = f"{ours.tokens_per_second:,.0f} and {theirs.tokens_per_second:,.0f} tokens/s"
    work = "GPU: train e2e-char, a million tokens"
    memory = ours.megabytes, theirs.megabytes
    trained = Row(work, f"{peer}, {theirs.note}", ours.seconds, theirs.seconds, *memory, note)

    records, symbols = many_records(subject)
    decoded = subject.generate("gpu", records, repeats=2)
    print(decoded.stderr.strip(), file=sys.stderr)
    runs = {
        kind: subject.torch(python, "decode", symbols, "cuda", kind) for kind in ("f32", "bf16")
    }
    kind = min(runs, key=lambda kind: runs[kind].seconds)
    start = subject.generate("gpu", "--mr", "name[The Owl], eatType[pub]", repeats=2).seconds
    search = float(runs[kind].stdout.splitlines()[-1])
    note = f"from process start; the search alone, {decoded.seconds - start:.2f} and {search:.2f} s"
    work = f"GPU: decode {len(decoded.stdout.splitlines()):,} records, e2e-char"
    return [trained, Row.of(work, f"{peer}, {kind}", decoded, runs[kind], note)]
