//! The `--device` option.

use anyhow::Result;
use utter_shared::neural::Device;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum DeviceChoice {
    /// A hardware GPU where that is faster for the job, else the CPU
    #[default]
    Auto,
    /// wgpu on whatever adapter there is, a software one included
    Gpu,
    Cpu,
}

/// Opening a GPU and compiling its shaders takes about as long as this many multiplications do on
/// one core.
const START_UP_PER_CORE: f64 = 2e11;

impl DeviceChoice {
    /// Opens the device for a job of so many multiplications, and names it on standard error.
    pub fn open(self, multiplications: f64) -> Result<Device> {
        let threads = rayon::current_num_threads();
        let mut reason = String::new();
        let is_large = multiplications > START_UP_PER_CORE * threads as f64;
        if self == Self::Gpu || self == Self::Auto && is_large {
            match gpu() {
                Ok((device, name, is_software)) if self == Self::Gpu || !is_software => {
                    let kind = if is_software { "software " } else { "" };
                    eprintln!("device: GPU, through wgpu on the {kind}adapter {name}");
                    return Ok(device);
                }
                Err(error) if self == Self::Gpu => anyhow::bail!("{error}; use --device cpu"),
                Err(error) => reason = format!(", since {error}"),
                Ok(_) => reason = ", since the only GPU adapter is a software one".into(),
            }
        }
        eprintln!("device: CPU with {threads} threads{reason}");
        Ok(Device::Cpu)
    }
}

/// The GPU, its name, and whether it is software.
#[cfg(feature = "wgpu")]
fn gpu() -> Result<(Device, String, bool)> {
    let gpu = pollster::block_on(utter_shared::neural::Gpu::open())?;
    let (name, is_software) = (gpu.name().to_owned(), gpu.is_software());
    Ok((Device::Gpu(gpu), name, is_software))
}

#[cfg(not(feature = "wgpu"))]
fn gpu() -> Result<(Device, String, bool)> {
    anyhow::bail!("this build of utter has no GPU support")
}
