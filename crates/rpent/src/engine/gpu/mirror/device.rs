//! An open GPU. Whatever goes wrong with it comes out of here as an [`Error`], and never as wgpu's panic.

use std::collections::VecDeque;
use std::fmt::Display;
use std::sync::{Arc, Mutex, OnceLock, mpsc};
use std::time::Duration;

use wgpu::{Buffer, BufferUsages, ComputePipeline, Features};

use super::shader::Job;
use super::tiling::{Room, WIDEST};
use crate::error::{Error, Result, printable};
use crate::workers::locked;

pub const FORKED: &str = "a forked process cannot use the GPU once its parent has started the driver; spawn it instead";

/// The cells of a buffer can then be counted in 32 bits.
const MOST_BUFFER_BYTES: u64 = 1 << 28;
/// With fewer lanes, a tile that shuffles would be mostly margin.
const LEAST_LANES: u32 = 8;
/// Its number as a PCI vendor.
const NVIDIA: u32 = 0x10de;
/// The host has the boards, and room to download them beside that.
pub const COPIES_WITH_A_CARD: u64 = 2;
/// A pass reads one buffer and writes the other.
const COPIES_ON_DEVICE: u64 = 2;
const PIPELINES_KEPT: usize = 64;
/// Another thread's poll may be the one that finishes a mapping. This is how long it gets before the next poll here.
const MAPPING_WAIT: Duration = Duration::from_millis(10);

/// A shader reads one buffer and writes another. The third is the receipt.
pub type Bindings<'a> = [&'a Buffer; 3];

pub struct Device {
    pub name: String,
    pub kind: wgpu::DeviceType,
    pub room: Room,
    /// Any function of three bits is one instruction.
    pub has_ternary_gates: bool,
    pub buffer_bytes: u64,
    /// In a dispatch.
    pub most_groups: u32,
    pub handle: wgpu::Device,
    pub queue: wgpu::Queue,
    bindings: wgpu::BindGroupLayout,
    layout: wgpu::PipelineLayout,
    /// By their source, the latest first.
    pipelines: Mutex<VecDeque<(String, ComputePipeline)>>,
    /// The first thing that went wrong. Nothing is believed of the device after that.
    failure: Arc<OnceLock<String>>,
    best_speed: Mutex<Option<f64>>,
    process: u32,
}

impl Device {
    pub fn open(adapter: &wgpu::Adapter) -> Result<Self> {
        let info = adapter.get_info();
        let name = printable(&info.name);
        let limits = adapter.limits();
        let subgroups = adapter.features() & Features::SUBGROUP;
        let request = wgpu::DeviceDescriptor {
            required_features: Features::IMMEDIATES | subgroups,
            required_limits: limits.clone(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (handle, queue) = pollster::block_on(adapter.request_device(&request))
            .map_err(|error| Error::unsupported(format!("the GPU ({name}) would not start: {error}")))?;

        let failure = Arc::new(OnceLock::new());
        let on_error = Arc::clone(&failure);
        handle.on_uncaptured_error(Arc::new(move |error: wgpu::Error| _ = on_error.set(error.to_string())));
        let on_loss = Arc::clone(&failure);
        handle.set_device_lost_callback(move |_, why| _ = on_loss.set(format!("it was lost ({why})")));

        let lanes = info.subgroup_max_size.min(WIDEST);
        let lanes = (!subgroups.is_empty() && lanes >= LEAST_LANES).then_some(lanes);
        let bindings = binding_layout(&handle);
        let layout = handle.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &[Some(&bindings)],
            immediate_size: size_of::<Job>() as u32,
        });
        Ok(Self {
            name,
            kind: info.device_type,
            room: Room { lanes, workgroup_bytes: limits.max_compute_workgroup_storage_size },
            has_ternary_gates: info.vendor == NVIDIA,
            buffer_bytes: MOST_BUFFER_BYTES.min(limits.max_storage_buffer_binding_size).min(limits.max_buffer_size),
            most_groups: limits.max_compute_workgroups_per_dimension,
            handle,
            queue,
            bindings,
            layout,
            pipelines: Mutex::default(),
            failure,
            best_speed: Mutex::default(),
            process: std::process::id(),
        })
    }

    pub fn is_forked(&self) -> bool {
        self.process != std::process::id()
    }

    /// Fails if the device ever has.
    pub fn check(&self) -> Result<()> {
        if self.is_forked() {
            return Err(Error::gpu_failed(FORKED));
        }
        self.failure.get().map_or(Ok(()), |why| Err(self.fail(why)))
    }

    pub fn fail(&self, why: impl Display) -> Error {
        let first = self.failure.get_or_init(|| why.to_string());
        Error::gpu_failed(format!("the GPU ({}) failed: {first}", self.name))
    }

    /// The most cell updates of Life in a nanosecond that it has been seen to do.
    pub fn best_speed(&self) -> Option<f64> {
        *locked(&self.best_speed)
    }

    pub fn note_speed(&self, speed: f64) {
        let mut best = locked(&self.best_speed);
        *best = Some(best.map_or(speed, |best| best.max(speed)));
    }

    /// The copies of a board that take the host's memory. Those on the device do if it has none of its own.
    pub fn copies_on_host(&self) -> u64 {
        let shares_memory = matches!(self.kind, wgpu::DeviceType::IntegratedGpu | wgpu::DeviceType::Cpu);
        if shares_memory { COPIES_WITH_A_CARD + COPIES_ON_DEVICE } else { COPIES_WITH_A_CARD }
    }

    /// Zeros that a shader can be bound to.
    pub fn storage(&self, bytes: u64) -> Result<Buffer> {
        self.allocate(bytes, BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST)
    }

    /// A buffer that the host can [map](Self::map).
    pub fn staging(&self, bytes: u64) -> Result<Buffer> {
        self.allocate(bytes, BufferUsages::MAP_READ | BufferUsages::COPY_DST)
    }

    fn allocate(&self, size: u64, usage: BufferUsages) -> Result<Buffer> {
        let scope = self.handle.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let descriptor = wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
        let buffer = self.handle.create_buffer(&descriptor);
        if pollster::block_on(scope.pop()).is_some() {
            return Err(Error::gpu_failed(format!("the GPU ({}) has too little memory for these cells", self.name)));
        }
        self.check().map(|()| buffer)
    }

    pub fn bind(&self, buffers: Bindings) -> wgpu::BindGroup {
        let entry =
            |binding: u32| wgpu::BindGroupEntry { binding, resource: buffers[binding as usize].as_entire_binding() };
        let entries = [0, 1, 2].map(entry);
        self.handle.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.bindings,
            entries: &entries,
        })
    }

    pub fn compile(&self, source: String) -> Result<ComputePipeline> {
        if let Some((_, pipeline)) = locked(&self.pipelines).iter().find(|(known, _)| *known == source) {
            return Ok(pipeline.clone());
        }
        let text = wgpu::ShaderSource::Wgsl(source.as_str().into());
        let module = self.handle.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source: text });
        let pipeline = self.handle.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: Some(&self.layout),
            module: &module,
            entry_point: None,
            compilation_options: wgpu::PipelineCompilationOptions {
                constants: &[],
                zero_initialize_workgroup_memory: false,
            },
            cache: None,
        });
        self.check()?;
        let mut pipelines = locked(&self.pipelines);
        pipelines.truncate(PIPELINES_KEPT - 1);
        pipelines.push_front((source, pipeline.clone()));
        Ok(pipeline)
    }

    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.handle.create_command_encoder(&Default::default())
    }

    pub fn submit(&self, commands: wgpu::CommandEncoder) {
        #[cfg(test)]
        let commands = if super::StandIn::drops_submission() { self.encoder() } else { commands };
        self.queue.submit([commands.finish()]);
    }

    fn wait(&self) -> Result<()> {
        // On a lost device wgpu's own `poll` panics, and this one gives an error.
        let core = self.handle.as_core().expect("every back end that is built in is native");
        core.poll(wgpu::wgt::PollType::wait_indefinitely()).map_err(|error| self.fail(error))?;
        self.check()
    }

    /// Waits for all that has been submitted, and gives the first `len` bytes of `staging`.
    pub fn map(&self, staging: &Buffer, len: u64) -> Result<wgpu::BufferView> {
        let (sender, mapped) = mpsc::channel();
        staging.map_async(wgpu::MapMode::Read, ..len, move |result| _ = sender.send(result));
        loop {
            self.wait()?;
            match mapped.recv_timeout(MAPPING_WAIT) {
                Ok(Ok(())) => return staging.get_mapped_range(..len).map_err(|error| self.fail(error)),
                Ok(Err(error)) => return Err(self.fail(error)),
                Err(mpsc::RecvTimeoutError::Timeout) => {}
                Err(error) => return Err(self.fail(error)),
            }
        }
    }
}

fn binding_layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let entry = |binding: u32| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty: wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Storage { read_only: binding == 0 },
            has_dynamic_offset: false,
            min_binding_size: None,
        },
        count: None,
    };
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &[0, 1, 2].map(entry) })
}
