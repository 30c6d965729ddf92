"""`utter study analyse` against pandas with SciPy and krippendorff, on the same ratings."""

import json
import math
import random
from pathlib import Path

from harness import PEER_SCRIPTS, Command, Context, Result, Row, Scaling, Timing, measure

PEERS = ("pandas==3.1.2", "scipy==1.17.1", "krippendorff==0.9.0")
SCRIPT = PEER_SCRIPTS / "pandas_ratings.py"
SYSTEMS = 10
RATERS = 4

COMPARED = {
    "means": ["fluency", "sd"],
    "pairs": ["p"],
    "agreement": ["ordinal", "interval"],
    "metrics": ["pearson", "spearman", "kendall"],
}


def made_up(context: Context, ratings: int) -> Path:
    """Ratings from 1 to 5 in no order, as a crowd gives them."""
    draw, rows = random.Random(0), []
    for item in range(ratings // SYSTEMS // RATERS):
        for system in range(SYSTEMS):
            quality = draw.gauss(3 + system / 100, 0.8)
            bleu = quality / 10 + draw.random() / 2
            for _ in range(RATERS):
                fluency = min(5, max(1, round(draw.gauss(quality, 0.7))))
                rows.append(f"w{draw.randrange(500)},mr{item},team{system},{fluency},{bleu:.4f}\n")
    draw.shuffle(rows)
    path = context.scratch / f"{ratings}.csv"
    path.write_text("worker,mr,team,fluency,bleu\n" + "".join(rows), encoding="utf-8")
    return path


def analyse(context: Context, table: Path) -> Timing:
    options = ["--rating", "fluency", "--metric", "bleu", "--only", "all", "--json"]
    command: Command = [context.utter, "study", "analyse", table, *options]
    return measure(command)


def figures(printed: str) -> dict[str, list[float]]:
    found: dict[str, list[float]] = {table: [] for table in COMPARED}
    for line in map(json.loads, printed.splitlines()):
        found[line["table"]] += [line["values"][name] for name in COMPARED[line["table"]]]
        if line["table"] == "means":
            low, high = line["intervals"]["fluency"]
            found["means"].append((high - low) / 2)
    return found


def compared(context: Context, work: str, table: Path) -> tuple[Row, Timing]:
    """A row and Utter's time, once both are seen to give the same figures."""
    peer_command: Command = [context.python_with(*PEERS), SCRIPT, table]
    turns = [(analyse(context, table), measure(peer_command)) for _ in range(3)]
    ours, theirs = (min(runs, key=lambda run: run.seconds) for runs in zip(*turns, strict=True))
    expected = json.loads(theirs.stdout)
    for name, found in figures(ours.stdout).items():
        pairs = zip(sorted(found), expected[name], strict=True)
        if not all(math.isclose(a, b, rel_tol=1e-6, abs_tol=1e-9) for a, b in pairs):
            raise RuntimeError(f"{work}: Utter's {name} are {found}, not {expected[name]}")
    peer = "pandas 3.1.2, SciPy 1.17.1, krippendorff 0.9.0"
    return Row.of(f"Analysing {work}", peer, ours, theirs, "the same figures"), ours


def run(context: Context) -> list[Result]:
    tables = {
        "WebNLG 2017's 2,230 ratings": context.data
        / "outputs/webnlg2017/human_ratings/all_data_final_averaged.csv",
        "400,000 made-up ratings": made_up(context, 400_000),
        "4,000,000 made-up ratings": made_up(context, 4_000_000),
    }
    rows, ours = zip(*(compared(context, *work) for work in tables.items()), strict=True)
    return [*rows, Scaling("Analysing 400,000 ratings", ours[1], ours[2])]
