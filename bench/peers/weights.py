"""Reads an Utter model file, and names its weights as PyTorch's LSTM modules have them."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from torch import Tensor


@dataclass(frozen=True)
class UtterModel:
    recipe: dict[str, Any]
    source: list[str]
    target: list[str]
    max_length: int
    weights: dict[str, Tensor]
    """Under the names of `torch_model.Seq2Seq`."""


def read(path: Path) -> UtterModel:
    with safe_open(path, "pt") as file:
        about = json.loads(file.metadata()["utter"])
        names = file.keys()
        stored = {name: file.get_tensor(name).float() for name in names}

    def get(name: str) -> Tensor:
        return stored[name] * stored.get(f"{name}.scale", torch.ones(1))[:, None]

    weights = {
        "source.weight": get("source.embedding"),
        "target.weight": get("target.embedding"),
        "query.weight": get("attention.key"),
        "combine.weight": torch.cat([get("attention.context"), get("attention.state")]).T,
        "output.weight": get("output.weight").T,
        "output.bias": get("output.bias")[0],
    }

    def lstm(ours: str, theirs: str, *more_inputs: Tensor) -> None:
        weights[theirs.format("weight_ih")] = torch.cat([get(f"{ours}.input"), *more_inputs]).T
        weights[theirs.format("weight_hh")] = get(f"{ours}.recurrent").T
        weights[theirs.format("bias_ih")] = get(f"{ours}.bias")[0]
        weights[theirs.format("bias_hh")] = torch.zeros_like(get(f"{ours}.bias")[0])

    recipe = about["recipe"]
    for layer in range(recipe["layers"]):
        lstm(f"encoder.{layer}.forward", f"encoder.{{}}_l{layer}")
        if recipe["bidirectional"]:
            lstm(f"encoder.{layer}.backward", f"encoder.{{}}_l{layer}_reverse")
        feed = [get("decoder.feed")] if layer == 0 else []
        lstm(f"decoder.{layer}", f"decoder.{layer}.{{}}", *feed)

    def spelt(symbols: list[str]) -> list[str]:
        return [symbol.replace(" ", "▁") for symbol in symbols]

    vocabularies = spelt(about["source_vocabulary"]), spelt(about["target_vocabulary"])
    return UtterModel(recipe, *vocabularies, about["longest_target"] * 5 // 4 + 8, weights)
