"""`utter generate` on a table of a hundred thousand rows, and of a million."""

import random

from harness import Context, Result, Scaling, Timing, measure

HEADER = "product,type,colour,weight_kg,waterproof,price_usd\n"


def timed(context: Context, rows: int) -> Timing:
    draw, table = random.Random(1), context.scratch / "products.csv"
    with table.open("w") as file:
        file.write(HEADER)
        for number in range(rows):
            kind, colour = draw.choice(["tent", "backpack"]), draw.choice(["green", "orange"])
            weight, price = draw.randrange(2, 90) / 10, draw.randrange(20, 900)
            file.write(f"Ridge {number},{kind},{colour},{weight},{draw.choice(['yes', 'no'])},")
            file.write(f"{price}\n")
    return measure([context.utter, "generate", table, "--out", context.scratch / "texts.txt"])


def run(context: Context) -> list[Result]:
    small, large = timed(context, 100_000), timed(context, 1_000_000)
    cores = large.cpu_seconds / large.seconds
    return [Scaling(f"generate 100,000 rows by rules, on {cores:.1f} cores", small, large)]
