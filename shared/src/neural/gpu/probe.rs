//! A trial of an adapter, since some drivers compute wrong values without any error.

use super::{Gpu, GpuRunner};
use crate::neural::cpu::{CpuRunner, Weights};
use crate::neural::device::DeviceError;
use crate::neural::layout::{Layout, Sizes};
use crate::neural::recipe::Precision;
use crate::neural::search::{Search, beam_search};

/// Runs a short search with a small model, which must come out as it does on the CPU.
pub async fn probe(gpu: &Gpu) -> Result<(), DeviceError> {
    let layout = Layout::new(Sizes {
        source_symbols: 7,
        target_symbols: 9,
        // Deep enough for the tiled product, while the rest takes the direct one.
        embedding: 130,
        hidden: 10,
        layers: 1,
        bidirectional: false,
    });
    let weights = layout.random_weights(0.5, 1);
    let sources = &[[2, 3, 6][..].into(), [5, 4][..].into()];
    let search = Search {
        beam: 2,
        max_length: 3,
        attention: false,
    };
    let mut runner = GpuRunner::new(gpu, weights.clone())?;
    let found = beam_search(&mut runner, &layout, sources, search)
        .await?
        .concat();
    let weights = Weights::for_decoding(&layout, weights, Precision::F32);
    let expected = beam_search(&mut CpuRunner::new(&weights), &layout, sources, search).await?;
    let expected = expected.concat();
    let agrees = found.len() == expected.len()
        && (found.iter().zip(&expected))
            .all(|(a, b)| a.symbols == b.symbols && (a.score - b.score).abs() < 1e-3);
    if !agrees {
        return Err(DeviceError(format!("{} computes wrong values", gpu.name())));
    }
    Ok(())
}
