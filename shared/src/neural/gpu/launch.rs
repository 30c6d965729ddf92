//! A model's buffers on the GPU, and the launching of kernels on them.
#![allow(unsafe_code)]

use cubecl::bytes::Bytes;
use cubecl::prelude::*;
use cubecl::server::Handle;

use super::schedule::{Dispatch, Kernel, MAX_GRID, Schedule};
use super::{Gpu, moves, product, softmax};
use crate::neural::device::DeviceError;
use crate::neural::program::Program;

const WORD: usize = 4;

/// A buffer of `f32` or `u32`, in an allocation of its own.
#[derive(Clone)]
pub struct Buffer {
    handle: Handle,
    len: usize,
}

impl Buffer {
    fn new(gpu: &Gpu, len: usize) -> Result<Self, DeviceError> {
        if len > gpu.max_buffer_len() {
            return Err(DeviceError(format!(
                "this needs a buffer of {} MB, and {} allows {} MB; use the CPU",
                (len * WORD) >> 20,
                gpu.name(),
                (gpu.max_buffer_len() * WORD) >> 20,
            )));
        }
        let (client, len) = (&gpu.client, len.max(64));
        let handle = client.memory_dedicated_allocation((), |()| client.empty(len * WORD));
        Ok(Self { handle, len })
    }

    fn filled(gpu: &Gpu, values: Vec<f32>) -> Result<Self, DeviceError> {
        let buffer = Self::new(gpu, values.len())?;
        buffer.write(gpu, 0, values);
        Ok(buffer)
    }

    /// Makes room for `len` values. Growing forgets the old ones.
    fn reserve(&mut self, gpu: &Gpu, len: usize) -> Result<(), DeviceError> {
        if self.len < len {
            *self = Self::new(gpu, (len + len / 4).min(gpu.max_buffer_len()).max(len))?;
        }
        Ok(())
    }

    fn part(&self, start: usize, len: usize) -> Self {
        let handle = self.handle.clone().offset_start((start * WORD) as u64);
        let handle = handle.offset_end(((self.len - start - len) * WORD) as u64);
        Self { handle, len }
    }

    pub fn write<T: bytemuck::Pod + Send + Sync>(&self, gpu: &Gpu, start: usize, values: Vec<T>) {
        if !values.is_empty() {
            let part = self.part(start, values.len());
            gpu.client.write(&part.handle, Bytes::from_elems(values));
        }
    }

    pub async fn read(&self, gpu: &Gpu, start: usize, len: usize) -> Result<Vec<f32>, DeviceError> {
        let read = gpu.client.read_async(vec![self.part(start, len).handle]);
        let failed = |error| DeviceError(format!("{} failed: {error}", gpu.name()));
        let bytes = read.await.map_err(failed)?;
        let (words, _) = bytes[0].as_chunks();
        Ok(words.iter().copied().map(f32::from_ne_bytes).collect())
    }

    fn argument(&self) -> BufferArg {
        // SAFETY: `len` is the number of 4-byte values that the handle spans.
        unsafe { BufferArg::from_raw_parts(self.handle.clone(), self.len) }
    }
}

pub struct Buffers {
    pub gpu: Gpu,
    pub weights: Buffer,
    pub gradients: Buffer,
    pub moments: Buffer,
    pub work: Buffer,
    weight_count: usize,
    arguments: Buffer,
    indices: Buffer,
}

impl Buffers {
    pub fn new(
        gpu: &Gpu,
        weights: Vec<f32>,
        gradients: usize,
        moments: Vec<f32>,
    ) -> Result<Self, DeviceError> {
        Ok(Self {
            gpu: gpu.clone(),
            weight_count: weights.len(),
            weights: Buffer::filled(gpu, weights)?,
            gradients: Buffer::filled(gpu, vec![0.0; gradients])?,
            moments: Buffer::filled(gpu, moments)?,
            work: Buffer::new(gpu, 0)?,
            arguments: Buffer::new(gpu, 1 << 16)?,
            indices: Buffer::new(gpu, 1 << 16)?,
        })
    }

    pub fn schedule(&self) -> Schedule {
        Schedule::new(self.gpu.limits(), self.weight_count)
    }

    /// Queues a program: two uploads, and then only dispatches.
    pub fn run(&mut self, program: &Program) -> Result<(), DeviceError> {
        let schedule = self.schedule().with_program(program);
        if (schedule.dispatches.iter()).any(|d| d.grid.iter().any(|&side| side > MAX_GRID)) {
            let message = "the batch is too large for a GPU's grid; use a smaller one, or the CPU";
            return Err(DeviceError(message.into()));
        }
        self.work.reserve(&self.gpu, program.work_len)?;
        self.arguments.reserve(&self.gpu, schedule.words.len())?;
        self.indices.reserve(&self.gpu, program.indices.len())?;
        self.indices.write(&self.gpu, 0, program.indices.clone());
        self.dispatch(schedule);
        Ok(())
    }

    pub fn dispatch(&self, schedule: Schedule) {
        self.arguments.write(&self.gpu, 0, schedule.words);
        for dispatch in &schedule.dispatches {
            self.launch(dispatch);
        }
    }

    fn launch(&self, dispatch: &Dispatch) {
        let [x, y, z] = dispatch.grid.map(|side| side as u32);
        let op = (self.arguments).part(dispatch.words.start, dispatch.words.len());
        macro_rules! launch {
            ($kernel:path, $threads:expr, [$($buffer:ident),*] $(, $setting:expr)*) => {{
                use $kernel as kernel;
                let (grid, threads) = (CubeCount::Static(x, y, z), CubeDim::new_1d($threads as u32));
                // SAFETY: a kernel stays within its matrices, all of which the program set aside
                // in buffers that `run` has made large enough.
                unsafe {
                    kernel::launch_unchecked(
                        &self.gpu.client, grid, threads, op.argument(),
                        $(self.$buffer.argument(),)* $($setting),*
                    )
                }
            }};
        }
        match dispatch.kernel {
            Kernel::Multiply(kind, tile) => launch!(
                product::multiply,
                product::THREADS,
                [indices, weights, work, gradients],
                kind,
                tile
            ),
            Kernel::MultiplyDirectly(kind) => launch!(
                product::multiply_directly,
                product::DIRECT_THREADS,
                [indices, weights, work, gradients],
                kind
            ),
            Kernel::Attend { backward, threads } => {
                launch!(softmax::attend, threads, [indices, work], backward, threads)
            }
            Kernel::CrossEntropy { threads } => {
                launch!(softmax::cross_entropy, threads, [indices, work], threads)
            }
            Kernel::Best { threads } => launch!(softmax::best, threads, [work], threads),
            Kernel::MoveRows(how) => launch!(
                moves::move_rows,
                moves::THREADS,
                [indices, weights, work, gradients],
                how
            ),
            Kernel::SumRows { grouped } => launch!(
                moves::sum_rows,
                moves::THREADS,
                [indices, work, gradients],
                grouped
            ),
            Kernel::SumSquares => launch!(moves::sum_squares, moves::THREADS, [gradients]),
            Kernel::Descend { adam } => launch!(
                moves::descend,
                moves::THREADS,
                [weights, gradients, moments],
                adam
            ),
        }
    }
}
