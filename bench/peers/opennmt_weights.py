"""Puts an Utter model's weights into an OpenNMT-py checkpoint of the same shape, so that both
decode with the same model.

opennmt_weights.py MODEL CHECKPOINT OUT
"""

import sys
from pathlib import Path

import torch
import weights

RENAMED = {
    "source.weight": "encoder.embeddings.make_embedding.emb_luts.0.weight",
    "target.weight": "decoder.embeddings.make_embedding.emb_luts.0.weight",
    "query.weight": "decoder.attn.linear_in.weight",
    "combine.weight": "decoder.attn.linear_out.weight",
}


def main(file: str, template: str, out: str) -> None:
    model, checkpoint = weights.read(Path(file)), torch.load(template)
    ours = dict(model.weights)

    def rows(side: str, symbols: list[str]) -> list[int]:
        """Our row for each of theirs. Row 0 is our end symbol, which also starts a text."""
        ids = {symbol: index for index, symbol in enumerate(symbols)}
        return [ids.get(symbol, 0) for symbol in checkpoint["vocab"][side]]

    source, target = rows("src", model.source), rows("tgt", model.target)
    ours["source.weight"] = ours["source.weight"][source]
    ours["target.weight"] = ours["target.weight"][target]
    known = set(model.target) - {"<unk>"}
    is_foreign = torch.tensor([symbol not in known for symbol in checkpoint["vocab"]["tgt"]])
    checkpoint["generator"] = {
        "weight": ours.pop("output.weight")[target],
        "bias": ours.pop("output.bias")[target].masked_fill(is_foreign, -1e4),
    }
    for name, value in ours.items():
        nested = name.replace("encoder.", "encoder.rnn.").replace("decoder.", "decoder.rnn.layers.")
        theirs = RENAMED.get(name, nested)
        assert checkpoint["model"][theirs].shape == value.shape, theirs
        checkpoint["model"][theirs] = value
    checkpoint["optim"] = None
    torch.save(checkpoint, out)


if __name__ == "__main__":
    main(*sys.argv[1:])
