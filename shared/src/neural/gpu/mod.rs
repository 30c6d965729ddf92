//! The fused operations as CubeCL kernels, run by burn's wgpu backend: Vulkan, Metal or DirectX
//! natively, and WebGPU in the browser.

mod fields;
mod finish;
mod launch;
mod moves;
mod probe;
mod product;
mod schedule;
mod softmax;

use burn_wgpu::graphics::AutoGraphicsApi;
use burn_wgpu::{RuntimeOptions, WgpuDevice, try_init_setup_async, wgpu};
use cubecl::client::Client;

use super::device::{Capacity, DeviceError, Learner, Runner, Snapshot, Update};
use super::program::{Matrix, Program};
use launch::Buffers;
use schedule::{Limits, TAIL, loss_offset};

/// Dispatches in one submission to the driver.
const SUBMISSION: usize = 128;

/// A wgpu adapter, ready to compute.
#[derive(Clone)]
pub struct Gpu {
    client: Client,
    name: String,
    is_software: bool,
}

impl Gpu {
    /// Opens the most powerful adapter, a software one included, and tries it out. A process can do so once.
    pub async fn open() -> Result<Self, DeviceError> {
        let device = WgpuDevice::default();
        let unavailable = |error| DeviceError(format!("no GPU adapter can be used ({error})"));
        let options = RuntimeOptions::with_tasks_max(Some(SUBMISSION)).map_err(unavailable)?;
        let setup = try_init_setup_async::<AutoGraphicsApi>(&device, options).await;
        let info = setup.map_err(unavailable)?.adapter.get_info();
        let gpu = Self {
            client: cubecl::Device::from(device).client(),
            is_software: info.device_type == wgpu::DeviceType::Cpu,
            // Browsers keep the adapter's name to themselves.
            name: (Some(info.name).filter(|name| !name.is_empty()))
                .unwrap_or_else(|| "the WebGPU adapter".into()),
        };
        if gpu.limits().threads < product::THREADS {
            return Err(DeviceError(format!("{} is too small to use", gpu.name)));
        }
        probe::probe(&gpu).await?;
        Ok(gpu)
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether the adapter is only a program on the CPU.
    pub fn is_software(&self) -> bool {
        self.is_software
    }

    fn limits(&self) -> Limits {
        let hardware = &self.client.properties().hardware;
        Limits {
            threads: hardware.max_units_per_cube.min(hardware.max_cube_dim.0) as usize,
            shared_bytes: hardware.max_shared_memory_size,
        }
    }

    #[cfg(test)]
    pub fn dispatches(&self, program: &Program) -> usize {
        let schedule = schedule::Schedule::new(self.limits(), 0);
        schedule.with_program(program).dispatches.len()
    }

    fn max_buffer_len(&self) -> usize {
        // Kernels address values with 32 bits, and some drivers count bytes with 31.
        (self
            .client
            .properties()
            .memory
            .max_page_size
            .min(i32::MAX as u64)
            / 4) as usize
    }

    fn capacity(&self) -> Capacity {
        let work = self.max_buffer_len().min(400 << 20);
        Capacity {
            workers: 1,
            work,
            logits: (work / 8).min(1 << 24),
            rows: 16_384,
        }
    }
}

/// Decodes on a GPU.
pub struct GpuRunner(Buffers);

impl GpuRunner {
    pub fn new(gpu: &Gpu, weights: Vec<f32>) -> Result<Self, DeviceError> {
        Buffers::new(gpu, weights, 0, Vec::new()).map(Self)
    }
}

impl Runner for GpuRunner {
    fn capacity(&self) -> Capacity {
        self.0.gpu.capacity()
    }

    async fn run(&mut self, program: &Program, read: Matrix) -> Result<Vec<f32>, DeviceError> {
        self.0.run(program)?;
        let (work, extent) = (&self.0.work, read.extent());
        work.read(&self.0.gpu, extent.start, extent.len()).await
    }
}

/// Trains on a GPU, with no read-back in a step.
pub struct GpuLearner {
    buffers: Buffers,
    weight_count: usize,
    moment_count: usize,
}

impl GpuLearner {
    pub fn new(gpu: &Gpu, start: Snapshot) -> Result<Self, DeviceError> {
        let (weight_count, moment_count) = (start.weights.len(), start.moments.len());
        let gradients = loss_offset(weight_count) + TAIL;
        Ok(Self {
            buffers: Buffers::new(gpu, start.weights, gradients, start.moments)?,
            weight_count,
            moment_count,
        })
    }

    fn read(
        &self,
        buffer: &launch::Buffer,
        at: usize,
        len: usize,
    ) -> Result<Vec<f32>, DeviceError> {
        if len == 0 {
            return Ok(Vec::new());
        }
        cubecl::future::block_on(buffer.read(&self.buffers.gpu, at, len))
    }
}

impl Learner for GpuLearner {
    fn capacity(&self) -> Capacity {
        self.buffers.gpu.capacity()
    }

    fn accumulate(&mut self, programs: &[Program]) -> Result<(), DeviceError> {
        programs.iter().try_for_each(|p| self.buffers.run(p))
    }

    fn update(&mut self, update: Update) {
        let schedule = self.buffers.schedule();
        (self.buffers).dispatch(schedule.with_update(update, self.moment_count > 0));
    }

    fn take_loss(&mut self) -> Result<f64, DeviceError> {
        let (gradients, at) = (&self.buffers.gradients, loss_offset(self.weight_count));
        let loss = self.read(gradients, at, 1)?[0];
        gradients.write(&self.buffers.gpu, at, vec![0.0f32]);
        Ok(loss.into())
    }

    fn snapshot(&mut self) -> Result<Snapshot, DeviceError> {
        Ok(Snapshot {
            weights: self.read(&self.buffers.weights, 0, self.weight_count)?,
            moments: self.read(&self.buffers.moments, 0, self.moment_count)?,
        })
    }
}
