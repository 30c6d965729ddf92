//! The model in plain burn operations, one sentence at a time, as the paper and OpenNMT state it.
//! Nothing is fused, hoisted or batched, and burn derives the gradients.

use burn::prelude::{Device, Tensor, TensorData};
use burn::tensor::activation::{log_softmax, sigmoid, softmax};

use super::layout::{Layout, Lstm, Weight};
use super::network::Example;
use super::program::Dropout;
use super::vocabulary::END;

/// The hidden and cell states, each `[1, width]`.
type State = (Tensor<2>, Tensor<2>);

pub struct Reference<'a> {
    layout: &'a Layout,
    device: Device,
    weights: Vec<Tensor<2>>,
}

/// One step of the decoder.
pub struct Prediction {
    /// `[1, target symbols]`
    pub log_probabilities: Tensor<2>,
    /// `[1, source length]`
    pub attention: Tensor<2>,
}

pub fn values(tensor: Tensor<2>) -> Vec<f32> {
    tensor.into_data().iter::<f32>().collect()
}

impl<'a> Reference<'a> {
    pub fn new(layout: &'a Layout, weights: &[f32]) -> Self {
        let device = Device::flex().autodiff();
        let tensor = |&(_, w): &(String, Weight)| {
            let data = TensorData::new(weights[w.range()].to_vec(), [w.rows, w.cols]);
            Tensor::<2>::from_data(data, &device).require_grad()
        };
        Self {
            layout,
            weights: layout.all.iter().map(tensor).collect(),
            device,
        }
    }

    fn get(&self, weight: Weight) -> Tensor<2> {
        self.weights[weight.id].clone()
    }

    fn zeros(&self, width: usize) -> Tensor<2> {
        Tensor::zeros([1, width], &self.device)
    }

    fn lstm(&self, lstm: &Lstm, projected: Tensor<2>, (hidden, cell): State) -> State {
        let sum = projected + hidden.matmul(self.get(lstm.recurrent)) + self.get(lstm.bias);
        let width = lstm.recurrent.rows;
        let gate = |index| sum.clone().narrow(1, index * width, width);
        let cell = sigmoid(gate(1)) * cell + sigmoid(gate(0)) * gate(2).tanh();
        (sigmoid(gate(3)) * cell.clone().tanh(), cell)
    }

    /// Equation 1: the top layer's states `[source length, hidden]`, and each layer's last state.
    fn encode(&self, source: &[u32]) -> (Tensor<2>, Vec<State>) {
        let embed = |&id: &u32| (self.get(self.layout.source_embedding)).narrow(0, id as usize, 1);
        let mut inputs: Vec<_> = source.iter().map(embed).collect();
        let mut last_states = Vec::new();
        for layer in &self.layout.encoder {
            let (mut outputs, mut hiddens, mut cells) =
                (vec![vec![]; inputs.len()], vec![], vec![]);
            for (way, lstm) in layer.iter().enumerate() {
                let zeros = self.zeros(lstm.recurrent.rows);
                let mut state = (zeros.clone(), zeros);
                for turn in 0..inputs.len() {
                    let at = [turn, inputs.len() - 1 - turn][way];
                    state = self.lstm(lstm, inputs[at].clone().matmul(self.get(lstm.input)), state);
                    outputs[at].push(state.0.clone());
                }
                hiddens.push(state.0);
                cells.push(state.1);
            }
            last_states.push((Tensor::cat(hiddens, 1), Tensor::cat(cells, 1)));
            inputs = outputs.into_iter().map(|o| Tensor::cat(o, 1)).collect();
        }
        (Tensor::cat(inputs, 0), last_states)
    }

    /// Equation 2, for each symbol of the example's text.
    pub fn predict(&self, example: Example, dropout: f32) -> Vec<Prediction> {
        let layout = self.layout;
        let (memory, mut states) = self.encode(example.source);
        let combine = Tensor::cat(vec![self.get(layout.context), self.get(layout.state)], 0);
        let mut attended = self.zeros(layout.sizes.hidden);
        let mut predictions = Vec::new();
        let previous = [END].into_iter().chain(example.target.iter().copied());
        for (step, symbol) in previous.take(example.target.len()).enumerate() {
            let embedded = (self.get(layout.target_embedding)).narrow(0, symbol as usize, 1);
            let mut input = Tensor::cat(vec![embedded, attended], 1);
            for (layer, lstm) in layout.decoder.iter().enumerate() {
                let weight = match layer {
                    0 => Tensor::cat(vec![self.get(lstm.input), self.get(layout.feed)], 0),
                    _ => self.get(lstm.input),
                };
                states[layer] = self.lstm(lstm, input.matmul(weight), states[layer].clone());
                input = states[layer].0.clone();
            }
            let query = input.clone().matmul(self.get(layout.key).transpose());
            let attention = softmax(query.matmul(memory.clone().transpose()), 1);
            let context = attention.clone().matmul(memory.clone());
            attended = (Tensor::cat(vec![context, input], 1).matmul(combine.clone())).tanh()
                * self.mask(dropout, Dropout::hash(example.noise, step as u32));
            let logits =
                attended.clone().matmul(self.get(layout.output)) + self.get(layout.output_bias);
            predictions.push(Prediction {
                log_probabilities: log_softmax(logits, 1),
                attention,
            });
        }
        predictions
    }

    fn mask(&self, rate: f32, key: u32) -> Tensor<2> {
        let width = self.layout.sizes.hidden;
        let is_kept = |unit| f64::from(Dropout::hash(key, unit)) / 2f64.powi(32) >= rate.into();
        let factors = (0..width as u32).map(|unit| f32::from(is_kept(unit)) / (1.0 - rate));
        Tensor::from_data(TensorData::new(factors.collect(), [1, width]), &self.device)
    }

    /// The summed cross-entropy of a batch, and its gradient.
    pub fn loss(&self, batch: &[Example], dropout: f32) -> (f32, Vec<f32>) {
        let mut loss = self.zeros(1);
        for &example in batch {
            for (step, &symbol) in self
                .predict(example, dropout)
                .into_iter()
                .zip(example.target)
            {
                loss = loss - step.log_probabilities.narrow(1, symbol as usize, 1);
            }
        }
        let gradients = loss.clone().backward();
        let gradient = |weight: &Tensor<2>| values(weight.grad(&gradients).unwrap());
        (
            values(loss)[0],
            self.weights.iter().flat_map(gradient).collect(),
        )
    }
}
