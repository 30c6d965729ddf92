"""`utter eval` against sacreBLEU, jiwer and the COCO scorer, on the same files."""

import json
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from harness import Command, Context, Result, Row, Scaling, Timing, measure

PEERS = ("sacrebleu==2.6.0", "jiwer==4.0.0", "pycocoevalcap==1.2")

COCO_SCRIPT = """
import json, sys
from pycocoevalcap.cider.cider import Cider
from pycocoevalcap.rouge.rouge import Rouge
from pycocoevalcap.tokenizer.ptbtokenizer import PTBTokenizer

def tokens(paths):
    items = zip(*(open(path, encoding="utf-8").read().splitlines() for path in paths))
    captions = {at: [{"caption": text} for text in item] for at, item in enumerate(items)}
    return PTBTokenizer().tokenize(captions)

outputs, references = tokens(sys.argv[1:2]), tokens(sys.argv[2:])
rouge, cider = (scorer.compute_score(references, outputs)[0] for scorer in (Rouge(), Cider()))
print(json.dumps([100 * rouge, cider]))
"""


@dataclass(frozen=True)
class Files:
    """A system's outputs, and parallel files of references."""

    name: str
    outputs: Path
    references: list[Path]


def plain_files(
    context: Context, name: str, data: str, outputs: str, references: int, copies: int = 1
) -> Files:
    """Every record gets as many references, since the peers' commands take no other shape."""
    records = measure([context.utter, "records", context.data / data]).stdout.splitlines()
    texts = [json.loads(record)["references"] for record in records]
    columns = [[each[at % len(each)] for each in texts] for at in range(references)]
    columns.insert(0, (context.data / outputs).read_text(encoding="utf-8").splitlines())
    paths = [context.scratch / f"{name}-{copies}-{at}.txt" for at in range(len(columns))]
    for path, column in zip(paths, columns, strict=True):
        lines = "".join(" ".join(text.split()) + "\n" for text in column)
        path.write_text(lines * copies, encoding="utf-8")
    size = f"{len(texts) * copies:,} texts with {references} reference{'s' * (references > 1)} each"
    return Files(f"{name}, {size}", paths[0], paths[1:])


def evaluate(context: Context, files: Files, metrics: str) -> Timing:
    """With the bootstrap intervals of the default settings, which the peers are spared."""
    references = [part for path in files.references for part in ("--refs", str(path))]
    command: Command = [context.utter, "eval", files.outputs, *references, "-m", metrics, "--json"]
    return measure(command, repeats=5)


def compared(work: str, peer: str, ours: Timing, theirs: Timing, scores: Sequence[float]) -> Row:
    """A row, once both are seen to give the same scores."""
    found = list(json.loads(ours.stdout)["scores"].values())
    if any(abs(a - b) > 0.01 for a, b in zip(found, scores, strict=True)):
        raise RuntimeError(f"{work}: Utter gives {found}, and {peer} gives {scores}")
    return Row.of(work, peer, ours, theirs, "the same scores")


def against_sacrebleu(context: Context, tools: Path, files: Files, metrics: list[str]) -> Row:
    options = ["--chrf-word-order", "2", "--score-only", "--width", "4", "--force"]
    theirs = measure(
        [tools / "sacrebleu", *files.references, "-i", files.outputs, *options, "-m", *metrics]
    )
    scores = [float(score.strip(",")) for score in theirs.stdout.strip("[]\n").split()]
    ours = evaluate(context, files, ",".join(metrics).replace("bleu", "sacrebleu"))
    return compared(f"{', '.join(metrics)}: {files.name}", "sacreBLEU 2.6.0", ours, theirs, scores)


def run(context: Context) -> list[Result]:
    python = context.python_with(*PEERS)
    e2e_source = "E2E dev", "e2e/devset.csv", "outputs/e2e/dev/baseline-output.txt", 5
    e2e = plain_files(context, *e2e_source)
    webnlg = plain_files(
        context,
        "WebNLG test",
        "webnlg2017/test/testdata_with_lex.xml",
        "outputs/webnlg2017/pretrained/webnlg-all-t5-base.txt",
        1,
    )
    results: list[Result] = [
        against_sacrebleu(context, python.parent, e2e, ["bleu", "chrf", "ter"]),
        against_sacrebleu(context, python.parent, webnlg, ["bleu", "chrf", "ter"]),
        against_sacrebleu(context, python.parent, e2e, ["bleu"]),
    ]

    jiwer = measure([python.parent / "jiwer", "-r", webnlg.references[0], "-h", webnlg.outputs], 3)
    ours = evaluate(context, webnlg, "wer")
    results.append(
        compared(f"wer: {webnlg.name}", "jiwer 4.0.0", ours, jiwer, [100 * float(jiwer.stdout)])
    )

    if shutil.which("java"):
        coco = measure([python, "-c", COCO_SCRIPT, e2e.outputs, *e2e.references])
        ours = evaluate(context, e2e, "rouge_l,cider")
        work = f"rouge_l, cider: {e2e.name}"
        results.append(compared(work, "pycocoevalcap 1.2", ours, coco, json.loads(coco.stdout)))

    sizes = [plain_files(context, *e2e_source, copies) for copies in (10, 100)]
    small, large = (evaluate(context, files, "bleu,chrf,ter") for files in sizes)
    results.append(Scaling(f"bleu, chrf, ter: {sizes[0].name}", small, large))
    return results
