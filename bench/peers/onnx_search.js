// Beam search by Utter's rules on onnxruntime-web, over the graphs of onnx_export.py.
import * as ort from "./node_modules/onnxruntime-web/dist/ort.wasm.min.mjs";

const [END, UNKNOWN] = [0, 1];
const about = await (await fetch(new URL("about.json", import.meta.url))).json();
const open = (name) => ort.InferenceSession.create(new URL(`${name}.onnx`, import.meta.url).href);
const [encoder, step] = [await open("encoder"), await open("step")];
const ids = (values, shape) => new ort.Tensor("int64", BigInt64Array.from(values, BigInt), shape);

export async function search(line) {
  const source = line.split(" ").map((symbol) => about.source.indexOf(symbol));
  let { values, keys, h, c } = await encoder.run({ ids: ids(source, [source.length, 1]) });
  let fed = new ort.Tensor(new Float32Array(about.hidden), [1, about.hidden]);
  let rows = [{ symbol: END, parent: 0, total: 0, before: null }];
  let leaderEnded = false;
  const ended = [];
  for (let length = 1; length <= about.limit && rows.length > 0; length++) {
    const column = (key) => ids(rows.map((row) => row[key]), [rows.length]);
    const [symbols, parents] = [column("symbol"), column("parent")];
    const out = await step.run({ symbols, parents, fed, h, c, values, keys });
    [fed, h, c] = [out.fed2, out.h2, out.c2];
    const [scores, choices, count] = [out.scores.data, out.choices.data, out.scores.dims[1]];
    const candidates = [];
    for (let at = 0; at < scores.length; at++) {
      const [parent, symbol] = [Math.floor(at / count), Number(choices[at])];
      if (symbol === UNKNOWN || (symbol === END && length === 1)) continue;
      candidates.push({ symbol, parent, total: rows[parent].total + scores[at], before: rows[parent] });
    }
    const best = candidates.sort((a, b) => b.total - a.total).slice(0, about.beam);
    leaderEnded ||= best[0].symbol === END;
    for (const row of best) if (row.symbol === END) ended.push([row.total / length, row]);
    rows = leaderEnded && ended.length >= about.beam ? [] : best.filter((row) => row.symbol !== END);
  }
  const words = [];
  for (let row = ended.sort((a, b) => b[0] - a[0])[0][1].before; row.before; row = row.before) {
    words.unshift(about.target[row.symbol]);
  }
  return words.join(" ");
}
