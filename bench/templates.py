"""Learning a pack and generating with one, each on an input and on ten times that input."""

import csv
import random
from collections.abc import Callable
from pathlib import Path

from harness import Command, Context, Result, Scaling, measure

KINDS = ["pub", "restaurant", "coffee shop"]
FOODS = ["Thai", "Italian", "Indian", "Peruvian", "French"]
AREAS = ["riverside", "harbour", "market"]
RATINGS = ["low", "average", "high"]
SYLLABLES = ["ka", "lo", "mi", "ru", "ve", "zan", "tor", "bel"]


def write_restaurants(path: Path, rows: int, with_references: bool) -> Path:
    """A table of distinct, invented restaurants."""
    draw = random.Random(rows)
    with path.open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file)
        table.writerow(["mr", "ref"] if with_references else ["mr"])
        for row in range(rows):
            name = "".join(SYLLABLES[int(digit)] for digit in f"{row:07o}").title()
            kind, food, area, rating = (
                draw.choice(values) for values in (KINDS, FOODS, AREAS, RATINGS)
            )
            facts = (
                f"name[{name}], eatType[{kind}], food[{food}], area[{area}], "
                f"customer rating[{rating}]"
            )
            verb = draw.choice(["serves", "offers", "provides"])
            reference = (
                f"{name} is a {kind} that {verb} {food} food. It is in the {area} area. "
                f"Its customer rating is {rating}."
            )
            table.writerow([facts, reference] if with_references else [facts])
    return path


def run(context: Context) -> list[Result]:
    def scaling(
        work: str, rows: int, with_references: bool, command: Callable[[Path], Command]
    ) -> Scaling:
        small, large = (
            measure(
                command(write_restaurants(context.scratch / "rows.csv", size, with_references)),
                repeats=3,
            )
            for size in (rows, 10 * rows)
        )
        return Scaling(f"{work}, {rows:,} and {10 * rows:,} rows", small, large)

    pack = context.scratch / "learned.pack"
    texts = context.scratch / "texts.txt"

    def learn(data: Path) -> Command:
        return [context.utter, "templates", "learn", data, "--out", pack, "--force"]

    def generate(data: Path) -> Command:
        return [context.utter, "generate", data, "--system", "e2e-templates", "--out", texts]

    return [
        scaling("templates learn", 5_000, True, learn),
        scaling("generate with e2e-templates", 100_000, False, generate),
    ]
