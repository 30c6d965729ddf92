"""What the benchmarks of the neural models share: Utter's side, and the PyTorch peer."""

import json
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from harness import PEER_SCRIPTS, ROOT, Command, Context, Timing, measure

TORCH = ("torch", "numpy", "safetensors", "onnx")
WARM_UP = 10
"""Steps that are left out of every training speed."""


@dataclass(frozen=True)
class Speed:
    tokens_per_second: float
    megabytes: float
    note: str = ""

    @property
    def seconds(self) -> float:
        """For a million target tokens."""
        return 1e6 / self.tokens_per_second


@dataclass(frozen=True)
class Subject:
    """A shipped E2E recipe with its model."""

    context: Context
    name: str

    @property
    def model(self) -> Path:
        return ROOT / "models" / f"{self.name}.safetensors"

    @property
    def recipe(self) -> dict[str, Any]:
        return tomllib.loads((ROOT / "models" / "recipes" / f"{self.name}.toml").read_text())

    def corpus(self, name: str) -> Path:
        return self.context.data / "e2e" / f"{name}.csv"

    def symbols(self, name: str) -> Path:
        """A corpus as the model sees it, for a peer to read."""
        path = self.context.scratch / f"{self.name}-{name}.tsv"
        if not path.exists():
            command: Command = [self.context.utter, "symbols", self.corpus(name)]
            path.write_text(measure([*command, "--recipe", self.name]).stdout)
        return path

    def train(self, device: str, steps: int, precision: str = "auto") -> Speed:
        out = self.context.scratch / f"{self.name}-{device}-{precision}"
        command: Command = [self.context.utter, "train", self.corpus("trainset"), "--out", out]
        options = f"--recipe {self.name} --device {device} --max-steps {WARM_UP + steps}"
        run = measure([*command, *options.split(), "--set", f"precision={precision}"])
        log = [json.loads(line) for line in (out / "log.jsonl").read_text().splitlines()]
        log = [entry for entry in log if entry["step"] > WARM_UP]
        seconds = sum(entry["target_tokens"] / entry["target_tokens_per_second"] for entry in log)
        return Speed(sum(entry["target_tokens"] for entry in log) / seconds, run.peak_megabytes)

    def generate(self, device: str, *data: str | Path, repeats: int = 1) -> Timing:
        command: Command = [self.context.utter, "generate", *data, "--system", self.model]
        return measure([*command, "--raw", "--device", device], repeats)

    def torch(self, python: Path, job: str, data: Path, *more: str) -> Timing:
        return measure([python, PEER_SCRIPTS / "torch_model.py", job, self.model, data, *more])

    def torch_training(self, python: Path, device: str, steps: int) -> Speed:
        """In f32 or under bf16 autocast, whichever is faster."""

        def speed(precision: str) -> Speed:
            run = self.torch(
                python, "train", self.symbols("trainset"), device, precision, str(steps)
            )
            return Speed(float(run.stdout), run.peak_megabytes, precision)

        kinds = ["f32"] + ["bf16"] * (device != "cpu" or torch_has_bf16(python))
        return max(map(speed, kinds), key=lambda each: each.tokens_per_second)


@cache
def torch_has_bf16(python: Path) -> bool:
    """Without the processor's help, PyTorch's bf16 products take minutes and its LSTM fails."""
    ask = "import torch; print(torch.ops.mkldnn._is_mkldnn_bf16_supported())"
    return measure([python, "-c", ask]).stdout.strip() == "True"


def torch_version(python: Path) -> str:
    version = measure([python, "-c", "import torch; print(torch.__version__)"]).stdout
    return f"PyTorch {version.strip().split('+')[0]}"
