"""Training and decoding on the CPU, against OpenNMT-py and plain PyTorch."""

import json
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from statistics import harmonic_mean

from harness import PEER_SCRIPTS, Command, Context, Result, Row, Timing, measure
from seq2seq import TORCH, WARM_UP, Speed, Subject, torch_has_bf16, torch_version

OPENNMT = "OpenNMT-py 3.5.1"
STEPS = {"e2e-word": 300, "e2e-char": 20}
ROUNDS = {"e2e-word": 5, "e2e-char": 1}
"""Turns that each side takes at the test set, of which its fastest counts."""
RECORD = "name[The Owl], eatType[pub], food[Italian], area[riverside], familyFriendly[yes]"

CEILING = """
import sys, time, torch
def rate(a):
    start = time.perf_counter()
    a @ a
    return 2 * 2048**3 / (time.perf_counter() - start)
a = torch.randn(2048, 2048)
# NumPy's library is much the faster of the two on some processors.
for kinds in [[a, a.numpy()]] + [[a.bfloat16()]] * (sys.argv[1] == "True"):
    print(max(rate(kind) for kind in kinds * 8))
"""


class OpenNmt:
    def __init__(self, subject: Subject) -> None:
        self.subject = subject
        self.python = subject.context.python_with("OpenNMT-py==3.5.1", "numpy<2", "safetensors")
        self.folder = subject.context.scratch / f"opennmt-{subject.name}"
        self.folder.mkdir()
        self.model = self.folder / "ours.pt"

    def tool(self, name: str, *arguments: str | Path) -> Timing:
        return measure([self.python.with_name(f"onmt_{name}"), *arguments])

    def configure(self, steps: int) -> Path:
        recipe, folder = self.subject.recipe, self.folder
        pairs = [line.split("\t") for line in self.subject.symbols("trainset").open()]
        (folder / "source").write_text("".join(f"{source}\n" for source, _ in pairs))
        (folder / "target").write_text("".join(target for _, target in pairs))
        settings = {
            "data": {"corpus": {"path_src": f"{folder}/source", "path_tgt": f"{folder}/target"}},
            "save_data": f"{folder}/data",
            "src_vocab": f"{folder}/source.vocab",
            "tgt_vocab": f"{folder}/target.vocab",
            "save_model": f"{folder}/model",
            "seed": 1,
            "encoder_type": "brnn" if recipe["bidirectional"] else "rnn",
            "layers": recipe["layers"],
            "hidden_size": recipe["hidden"],
            "word_vec_size": recipe["embedding"],
            "dropout": [recipe["dropout"]],
            "optim": recipe["optimizer"],
            "learning_rate": recipe["learning_rate"],
            "max_grad_norm": recipe["max_gradient_norm"],
            "batch_size": recipe["batch_size"],
            "bucket_size": len(pairs),
            "num_workers": 0,
            "train_steps": WARM_UP + steps,
            "report_every": WARM_UP,
        }
        (folder / "config.yaml").write_text(json.dumps(settings))
        return folder / "config.yaml"

    def train(self, steps: int) -> Speed:
        """Also gives the trained checkpoint our model's weights, for `translate`."""
        config = self.configure(steps)
        self.tool("build_vocab", "-config", config, "-n_sample", "-1")
        run = self.tool("train", "-config", config)
        rates = [float(rate) for rate in re.findall(r"/ *(\d+) tok/s", run.stderr)]
        trained = self.folder / f"model_step_{WARM_UP + steps}.pt"
        script = PEER_SCRIPTS / "opennmt_weights.py"
        measure([self.python, script, self.subject.model, trained, self.model])
        return Speed(harmonic_mean(rates[1:]), run.peak_megabytes)

    def translate(self, sources: Path) -> Timing:
        files: Command = ["-model", self.model, "-src", sources, "-output", self.folder / "out"]
        options = f"-beam_size {self.subject.recipe['beam']} -batch_size 64 -batch_type sents"
        limits = "-max_length 450 -max_length_ratio 0 -min_length 1 -report_time"
        return self.tool("translate", *files, *options.split(), *limits.split())


def operations_per_token(subject: Subject) -> float:
    """In the matrix products of training, without those that a table look-up replaces."""
    pairs = [line.split("\t") for line in subject.symbols("trainset").read_text().splitlines()]
    inputs, outputs = (sum(pair[side].count(" ") + 1 + side for pair in pairs) for side in (0, 1))
    vocabulary = len({symbol for _, target in pairs for symbol in target.split(" ")})
    hidden, layers, both = (subject.recipe[key] for key in ("hidden", "layers", "bidirectional"))
    encoder = hidden**2 * (4 * layers / (1 + both) + 4 * (layers - 1) + 2)
    decoder = hidden**2 * (8 * layers + 1) + hidden * (vocabulary + 2 * inputs / len(pairs))
    return float(6 * (encoder * inputs / outputs + decoder))


@cache
def ceilings_of(python: Path) -> list[float]:
    """Operations a second in f32 and, where the processor has it, in bf16."""
    rates = measure([python, "-c", CEILING, str(torch_has_bf16(python))]).stdout
    return [float(rate) for rate in rates.split()]


def training(subject: Subject, opennmt: OpenNmt, python: Path) -> list[Result]:
    steps = STEPS[subject.name]
    ceilings = ceilings_of(python)
    ours, ours_f32 = (subject.train("cpu", steps, precision) for precision in ("auto", "f32"))
    theirs, torch = opennmt.train(steps), subject.torch_training(python, "cpu", steps)

    def row(work: str, speed: Speed, peer: str, other: Speed, ceiling: float) -> Row:
        share = speed.tokens_per_second * operations_per_token(subject) / ceiling
        speeds = f"{speed.tokens_per_second:,.0f} and {other.tokens_per_second:,.0f} tokens/s"
        note = f"{speeds}; {share:.0%} of the ceiling, {ceiling / 1e9:.0f} GFLOP/s"
        work = f"train {subject.name}{work}, a million tokens"
        return Row(work, peer, speed.seconds, other.seconds, speed.megabytes, other.megabytes, note)

    ceiling = max(ceilings)
    return [
        row("", ours, OPENNMT, theirs, ceiling),
        row("", ours, f"{torch_version(python)}, {torch.note}", torch, ceiling),
        row(" in f32", ours_f32, OPENNMT, theirs, ceilings[0]),
    ]


def decoding(subject: Subject, opennmt: OpenNmt) -> list[Result]:
    def translating(run: Timing) -> float:
        return float(re.findall(r"Total translation time \(s\): ([\d.]+)", run.stderr)[0])

    test, symbols = subject.corpus("testset"), subject.symbols("testset")
    rounds = [
        (subject.generate("cpu", test), opennmt.translate(symbols))
        for _ in range(ROUNDS[subject.name])
    ]
    ours = min((ours for ours, _ in rounds), key=lambda run: run.seconds)
    theirs = min((theirs for _, theirs in rounds), key=translating)
    seconds = translating(theirs)
    memory = ours.peak_megabytes, theirs.peak_megabytes
    note = "the same weights; only Utter's time includes its start"
    whole = Row(
        f"decode the test set, {subject.name}", OPENNMT, ours.seconds, seconds, *memory, note
    )

    planned: list[Result] = []
    if subject.name == "e2e-word":
        generate: Command = [subject.context.utter, "generate", subject.corpus("testset")]
        ours = measure([*generate, "--system", "e2e-plan", "--device", "cpu"], repeats=2)
        work, note = "the test set, e2e-plan under the guard", "the peer runs e2e-word unguarded"
        memory = ours.peak_megabytes, theirs.peak_megabytes
        planned.append(Row(work, OPENNMT, ours.seconds, seconds, *memory, note))

    source = subject.context.scratch / "one.txt"
    command: Command = [subject.context.utter, "symbols", "--mr", RECORD, "--recipe", subject.name]
    source.write_text(measure(command).stdout)
    ours = subject.generate("cpu", "--mr", RECORD, repeats=5)
    theirs = min((opennmt.translate(source) for _ in range(3)), key=lambda run: run.seconds)
    one = Row.of(f"one record from process start, {subject.name}", OPENNMT, ours, theirs)
    return [whole, *planned, one]


def run(context: Context) -> Iterator[Result]:
    python = context.python_with(*TORCH)
    for name in STEPS:
        subject = Subject(context, name)
        opennmt = OpenNmt(subject)
        yield from training(subject, opennmt, python)
        yield from decoding(subject, opennmt)
