"""The same model in plain PyTorch: fused LSTM modules, batches by length, the output layer hoisted.

torch_model.py train MODEL PAIRS DEVICE PRECISION STEPS   prints target tokens a second
torch_model.py decode MODEL SOURCES DEVICE PRECISION      prints the texts, then the seconds
"""

import random
import sys
import time
from pathlib import Path

import torch
import weights
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

END, UNKNOWN, IGNORED = 0, 1, -100
WARM_UP = 10
States = list[tuple[Tensor, Tensor]]


class Seq2Seq(nn.Module):  # type: ignore[misc]
    def __init__(self, model: weights.UtterModel) -> None:
        super().__init__()
        size, hidden, layers = (model.recipe[key] for key in ("embedding", "hidden", "layers"))
        both = model.recipe["bidirectional"]
        self.source = nn.Embedding(len(model.source), size)
        self.target = nn.Embedding(len(model.target), size)
        self.encoder = nn.LSTM(size, hidden // (1 + both), layers, bidirectional=both)
        inputs = [size + hidden] + [hidden] * (layers - 1)
        self.decoder = nn.ModuleList(nn.LSTMCell(width, hidden) for width in inputs)
        self.query = nn.Linear(hidden, hidden, bias=False)
        self.combine = nn.Linear(2 * hidden, hidden, bias=False)
        self.dropout = nn.Dropout(model.recipe["dropout"])
        self.output = nn.Linear(hidden, len(model.target))
        self.load_state_dict(model.weights)

    def encode(self, sources: list[list[int]]) -> tuple[Tensor, Tensor, States]:
        """The memory `[batch, source, hidden]`, a mask of its padding, and the final states."""
        ids = pad(sources, IGNORED).to(self.output.weight.device)
        lengths = [len(source) for source in sources]
        packed = pack_padded_sequence(self.source(ids.clamp(min=0)), lengths, enforce_sorted=False)
        memory, last = self.encoder(packed)
        hidden, cell = (
            state.transpose(0, 1).reshape(len(sources), len(self.decoder), -1) for state in last
        )
        states = list(zip(hidden.unbind(1), cell.unbind(1), strict=True))
        memory = pad_packed_sequence(memory, batch_first=True)[0].contiguous()
        return memory, (ids == IGNORED).T[:, None], states

    def step(
        self, embedded: Tensor, fed: Tensor, states: States, memory: Tensor, mask: Tensor
    ) -> tuple[Tensor, States]:
        """One symbol, for the same number of rows from each sentence of the memory."""
        top, after = torch.cat([embedded, fed], 1), []
        for cell, state in zip(self.decoder, states, strict=True):
            after.append(cell(top, state))
            top = after[-1][0]
        scores = self.query(top).view(len(memory), -1, top.shape[1]) @ memory.mT
        context = scores.masked_fill(mask, -torch.inf).softmax(2) @ memory
        return self.dropout(self.combine(torch.cat([context.view_as(top), top], 1)).tanh()), after

    def loss(self, sources: list[list[int]], targets: list[list[int]]) -> Tensor:
        memory, mask, states = self.encode(sources)
        ids = pad([[END, *target, END] for target in targets], IGNORED).to(memory.device)
        fed, outputs = torch.zeros_like(memory[:, 0]), []
        for embedded in self.target(ids[:-1].clamp(min=0)):
            fed, states = self.step(embedded, fed, states, memory, mask)
            outputs.append(fed)
        logits = self.output(torch.cat(outputs)).float()
        return nn.functional.cross_entropy(logits, ids[1:].flatten(), reduction="sum")


def pad(rows: list[list[int]], filler: int) -> Tensor:
    """`[longest, rows]`"""
    longest = max(map(len, rows))
    return torch.tensor([row + [filler] * (longest - len(row)) for row in rows]).T


def search(net: Seq2Seq, sources: list[list[int]], beam: int, limit: int) -> list[list[int]]:
    """Batched beam search by Utter's rules. Finished sentences leave the batch."""
    memory, mask, states = net.encode(sources)
    device, count = memory.device, len(sources)
    states = [(h.repeat_interleave(beam, 0), c.repeat_interleave(beam, 0)) for h, c in states]
    fed = torch.zeros_like(states[0][0])
    history = torch.full((count * beam, 1), END, device=device)
    totals = torch.full((count, beam), -torch.inf, device=device)
    totals[:, 0] = 0
    running = torch.arange(count, device=device)
    ended = torch.zeros(count, dtype=torch.long, device=device)
    leader_ended = torch.zeros(count, dtype=torch.bool, device=device)
    best = torch.full((count,), -torch.inf, device=device)
    texts = torch.full((count, limit + 1), END, device=device)
    for length in range(1, limit + 1):
        fed, states = net.step(net.target(history[:, -1]), fed, states, memory, mask)
        scores = net.output(fed).float().log_softmax(1)
        scores[:, UNKNOWN if length > 1 else END : UNKNOWN + 1] = -torch.inf
        totals, choice = (scores + totals.view(-1, 1)).view(len(running), -1).topk(beam)
        first_rows = torch.arange(len(running), device=device) * beam
        parents = choice // scores.shape[1] + first_rows[:, None]
        symbols = choice % scores.shape[1]
        history = torch.cat([history[parents.flatten()], symbols.view(-1, 1)], 1)
        ends = symbols == END
        score, rank = (totals / length).masked_fill(~ends, -torch.inf).max(1)
        kept = texts[running, : length + 1]
        better = (score > best[running])[:, None]
        texts[running, : length + 1] = torch.where(better, history[first_rows + rank], kept)
        best[running] = torch.maximum(best[running], score)
        ended, leader_ended = ended + ends.sum(1), leader_ended | ends[:, 0]
        totals = totals.masked_fill(ends, -torch.inf)
        going = (~(leader_ended & (ended >= beam))).nonzero()[:, 0]
        if len(going) == 0:
            break
        if len(going) < len(running):
            history = history.view(len(running), beam, -1)[going].flatten(0, 1)
            running, totals, parents, memory, mask, ended, leader_ended = (
                each[going]
                for each in (running, totals, parents, memory, mask, ended, leader_ended)
            )
        rows = parents.flatten()
        fed, states = fed[rows], [(h[rows], c[rows]) for h, c in states]
    return [[symbol for symbol in text if symbol != END] for text in texts.tolist()]


def ids_of(vocabulary: list[str], lines: list[str]) -> list[list[int]]:
    ids = {symbol: index for index, symbol in enumerate(vocabulary)}
    return [[ids.get(symbol, UNKNOWN) for symbol in line.split(" ")] for line in lines]


def now() -> float:
    if torch.cuda.is_initialized():
        torch.cuda.synchronize()
    return time.perf_counter()


def train(
    net: Seq2Seq, model: weights.UtterModel, lines: list[str], cast: torch.autocast, steps: int
) -> float:
    recipe, size = model.recipe, model.recipe["batch_size"]
    random.seed(1)
    pool = [line.split("\t") for line in random.sample(lines, max(100, WARM_UP + steps) * size)]
    sources = ids_of(model.source, [source for source, _ in pool])
    targets = ids_of(model.target, [target for _, target in pool])
    pairs = sorted(zip(sources, targets, strict=True), key=lambda pair: max(map(len, pair)))
    batches = [pairs[start : start + size] for start in range(0, len(pairs), size)]
    random.shuffle(batches)
    kind = torch.optim.Adam if recipe["optimizer"] == "adam" else torch.optim.SGD
    optimizer = kind(net.parameters(), lr=recipe["learning_rate"], fused=True)
    start, tokens = 0.0, 0
    for step, batch in enumerate(batches[: WARM_UP + steps]):
        if step == WARM_UP:
            start, tokens = now(), 0
        with cast:
            loss = net.loss([source for source, _ in batch], [target for _, target in batch])
        optimizer.zero_grad()
        (loss / len(batch)).backward()
        nn.utils.clip_grad_norm_(net.parameters(), recipe["max_gradient_norm"])
        optimizer.step()
        tokens += sum(len(target) + 1 for _, target in batch)
    return tokens / (now() - start)


def main(job: str, file: str, data: str, device: str, precision: str, steps: str = "0") -> None:
    torch.set_float32_matmul_precision("high" if device == "cuda" else "highest")
    model, lines = weights.read(Path(file)), Path(data).read_text().splitlines()
    net = Seq2Seq(model).to(device)
    cast = torch.autocast(device, torch.bfloat16, enabled=precision == "bf16")
    if job == "train":
        print(train(net, model, lines, cast, int(steps)))
        return
    sources, beam = ids_of(model.source, lines), model.recipe["beam"]
    batch = 16_384 // beam
    start = now()
    with torch.inference_mode(), cast:
        for first in range(0, len(sources), batch):
            for text in search(net.eval(), sources[first : first + batch], beam, model.max_length):
                print(" ".join(model.target[symbol] for symbol in text))
    print(now() - start)


if __name__ == "__main__":
    main(*sys.argv[1:])
