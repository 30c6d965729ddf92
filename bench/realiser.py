"""The realiser against pyrealb, and `rules` at one size and at ten times that size."""

import json

from harness import PEER_SCRIPTS, ROOT, Context, Result, Row, Scaling, Timing, measure

CASES = ROOT / "shared" / "src" / "english" / "tests" / "realiser.jsonl"
# Enough that neither program's start-up decides the result.
COPIES = 100


def _realiser(context: Context) -> Row:
    cases = [json.loads(line) for line in CASES.read_text(encoding="utf-8").splitlines()]
    kept = ({key: case[key] for key in ("clauses", "conjunction") if key in case} for case in cases)
    specs = context.scratch / "sentences.jsonl"
    specs.write_text("".join(json.dumps(case) + "\n" for case in kept) * COPIES, encoding="utf-8")
    python = context.python_with("pyrealb==3.3.1")
    ours = measure([context.utter, "realise", specs], repeats=5)
    theirs = measure([python, PEER_SCRIPTS / "pyrealb_realise.py", specs])
    count = len(cases) * COPIES
    if {len(run.stdout.splitlines()) for run in (ours, theirs)} != {count}:
        raise RuntimeError(f"both realisers must write {count} sentences")
    return Row.of(f"realise {count:,} sentences from JSON", "pyrealb 3.3.1", ours, theirs)


def _rules(context: Context, name: str, text: str) -> Timing:
    data = context.scratch / name
    data.write_text(text, encoding="utf-8")
    return measure([context.utter, "generate", data, "--system", "rules"], repeats=2)


def _table(rows: int) -> str:
    header, *body = (ROOT / "examples" / "products.csv").read_text(encoding="utf-8").splitlines()
    lines = (f"No. {n} {body[n % len(body)]}\n" for n in range(rows))
    return header + "\n" + "".join(lines)


def _one_record(facts: int) -> str:
    return json.dumps({"name": "Depot"} | {f"item {n}": f"Works {n}" for n in range(facts)}) + "\n"


def run(context: Context) -> list[Result]:
    return [
        _realiser(context),
        Scaling(
            "rules on a table of 100,000 rows",
            _rules(context, "rows.csv", _table(100_000)),
            _rules(context, "more-rows.csv", _table(1_000_000)),
        ),
        Scaling(
            "rules on one record of 500 facts",
            _rules(context, "facts.jsonl", _one_record(500)),
            _rules(context, "more-facts.jsonl", _one_record(5_000)),
        ),
    ]
