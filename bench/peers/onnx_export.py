"""Writes a one-layer, one-direction Utter model as two ONNX graphs, and its vocabularies.

onnx_export.py MODEL FOLDER
"""

import json
import sys
from pathlib import Path

import onnx
import torch
import weights
from torch import Tensor

ENCODER = """
encoder (int64[S, 1] ids) => (float[S, H] values, float[H, S] keys, float[1, 1, H] h, float[1, 1, H] c) {
    x = Gather(embedding, ids)
    y, h, c = LSTM<hidden_size = WIDTH>(x, w, r, b)
    memory = Reshape(y, flat)
    values = MatMul(memory, context)
    keys = Gemm<transA = 1, transB = 1>(query, memory)
}"""

STEP = """
step (int64[B] symbols, int64[B] parents, float[P, H] fed, float[1, P, H] h, float[1, P, H] c,
      float[S, H] values, float[H, S] keys)
  => (float[B, K] scores, int64[B, K] choices, float[B, H] fed2, float[1, B, H] h2, float[1, B, H] c2) {
    embedded = Gather(embedding, symbols)
    fed1 = Gather(fed, parents)
    h1 = Gather<axis = 1>(h, parents)
    c1 = Gather<axis = 1>(c, parents)
    joined = Concat<axis = 1>(embedded, fed1)
    x = Unsqueeze(joined, zero)
    y, h2, c2 = LSTM<hidden_size = WIDTH>(x, w, r, b, "", h1, c1)
    top = Reshape(h2, flat)
    matches = MatMul(top, keys)
    attention = Softmax(matches)
    blended = MatMul(attention, values)
    combined = Gemm(top, state, blended)
    fed2 = Tanh(combined)
    logits = Gemm(fed2, output, bias)
    all = LogSoftmax(logits)
    scores, choices = TopK(all, count)
}"""


def lstm(tensors: dict[str, Tensor], name: str) -> dict[str, Tensor]:
    """ONNX orders the gates input, output, forget, candidate."""

    def reordered(part: str) -> Tensor:
        gates = tensors[name.format(part)].chunk(4)
        return torch.cat([gates[0], gates[3], gates[1], gates[2]])[None]

    bias = torch.cat([reordered("bias_ih"), reordered("bias_hh")], 1)
    return {"w": reordered("weight_ih"), "r": reordered("weight_hh"), "b": bias}


def main(file: str, folder: str) -> None:
    model = weights.read(Path(file))
    tensors, width = model.weights, model.recipe["hidden"]
    context, state = tensors["combine.weight"].T.chunk(2)
    encoder = lstm(tensors, "encoder.{}_l0") | {
        "embedding": tensors["source.weight"],
        "context": context,
        "query": tensors["query.weight"],
    }
    step = lstm(tensors, "decoder.0.{}") | {
        "embedding": tensors["target.weight"],
        "state": state,
        "output": tensors["output.weight"].T,
        "bias": tensors["output.bias"],
        "zero": torch.tensor([0]),
        "count": torch.tensor([model.recipe["beam"] + 2]),
    }
    for name, text, constants in [("encoder", ENCODER, encoder), ("step", STEP, step)]:
        header = '<ir_version: 8, opset_import: ["": 17]>'
        graph = onnx.parser.parse_model(header + text.replace("WIDTH", str(width)))
        for key, value in (constants | {"flat": torch.tensor([-1, width])}).items():
            graph.graph.initializer.append(onnx.numpy_helper.from_array(value.numpy(), key))
        onnx.save(graph, Path(folder) / f"{name}.onnx")
    about = {"source": model.source, "target": model.target, "limit": model.max_length}
    (Path(folder) / "about.json").write_text(json.dumps(about | model.recipe))


if __name__ == "__main__":
    main(*sys.argv[1:])
