"""The fact check at one size and at ten times that size. It has no peer that can be installed."""

import csv
from pathlib import Path

from harness import Context, Result, Scaling, Timing, measure

Pairs = list[tuple[str, str]]


def _time(context: Context, name: str, pairs: Pairs) -> Timing:
    data: Path = context.scratch / f"{name}.csv"
    texts: Path = context.scratch / f"{name}.txt"
    with data.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["mr"], *([mr] for mr, _ in pairs)])
    lines = (" ".join(text.split()) + "\n" for _, text in pairs)
    texts.write_text("".join(lines), encoding="utf-8")
    return measure([context.utter, "check", data, texts, "--json"], repeats=3, ok=(0, 1))


def _one_record(facts: int) -> Pairs:
    """A record of names, numbers and answers, whose text has one fact in ten wrong."""
    slots, sentences = ["name[Depot]"], ["Depot is listed."]
    for n in range(facts):
        value, said = [
            (f"Works {n}", f"Its item {n} is Works {n}."),
            (f"{n + 500_000}", f"Its item {n} is {n + 500_000:,}."),
            ("no", f"It has no item {n}."),
        ][n % 3]
        slots.append(f"item {n}[{value}]")
        sentences.append(said if n % 10 else f"Its item {n} is Elsewhere.")
    return [(", ".join(slots), " ".join(sentences))]


def run(context: Context) -> list[Result]:
    with (context.data / "e2e" / "trainset.csv").open(newline="", encoding="utf-8") as file:
        pairs = [(row["mr"], row["ref"]) for row in csv.DictReader(file)]
    return [
        Scaling(
            f"check {len(pairs):,} E2E texts",
            _time(context, "texts", pairs),
            _time(context, "more-texts", pairs * 10),
        ),
        Scaling(
            "check one record of 2,000 facts",
            _time(context, "facts", _one_record(2_000)),
            _time(context, "more-facts", _one_record(20_000)),
        ),
    ]
