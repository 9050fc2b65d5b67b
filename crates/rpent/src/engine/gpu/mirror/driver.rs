//! Finds the GPU, once for the whole process.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex};

use wgpu::DeviceType;

use super::device::{COPIES_WITH_A_CARD, Device, FORKED};
use crate::engine::gpu::cost::Prospect;
use crate::engine::gpu::{GpuAdapter, Need};
use crate::error::{Error, Result};
use crate::workers::locked;

/// The cell updates of Life in a nanosecond that a card is taken to do, until it has been timed.
const SPEED_OF_A_CARD: f64 = 10_000.0;
/// The same for a GPU that is part of the processor.
const SPEED_IF_INTEGRATED: f64 = 500.0;
/// Past this share of a device's memory, a driver would page or give up. An allocation is refused instead.
const MOST_PERCENT_OF_MEMORY: u8 = 95;

/// The process that has started the driver. One that was forked from it can use neither the driver nor `SEARCH`, which
/// another thread may have had locked. So this is set before that is ever locked.
static OWNER: AtomicU32 = AtomicU32::new(NO_OWNER);
const NO_OWNER: u32 = 0;

static SEARCH: Mutex<Search> = Mutex::new(Search { device: None, lacks_hardware: false });

/// How the search for a device stands.
struct Search {
    device: Option<Arc<Device>>,
    /// There is no real GPU, or it would not start.
    lacks_hardware: bool,
}

/// The best device. One that has failed is started again.
pub fn device(need: Need) -> Result<Arc<Device>> {
    #[cfg(test)]
    if let Some(device) = super::StandIn::device() {
        return Ok(device);
    }
    let process = std::process::id();
    let claim = OWNER.compare_exchange(NO_OWNER, process, Ordering::SeqCst, Ordering::SeqCst);
    if claim.is_err_and(|owner| owner != process) {
        return Err(Error::gpu_failed(FORKED));
    }
    // The lock is not held while a driver starts, so that other threads' short jobs do not wait.
    let known = locked(&SEARCH).device.clone();
    if let Some(device) = known.filter(|device| device.check().is_ok() && suits(device.kind, need)) {
        return Ok(device);
    }
    let opened = best_adapter(need).and_then(|adapter| Device::open(&adapter)).map(Arc::new);
    let mut search = locked(&SEARCH);
    search.lacks_hardware = !opened.as_ref().is_ok_and(|device| suits(device.kind, Need::Hardware));
    search.device = opened.as_ref().ok().or(search.device.as_ref()).cloned();
    opened
}

fn suits(kind: DeviceType, need: Need) -> bool {
    need == Need::Any || kind != DeviceType::Cpu
}

pub fn best_adapter(need: Need) -> Result<wgpu::Adapter> {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    descriptor.flags = wgpu::InstanceFlags::empty();
    descriptor.memory_budget_thresholds.for_resource_creation = Some(MOST_PERCENT_OF_MEMORY);
    let rank = |adapter: &wgpu::Adapter| match adapter.get_info().device_type {
        DeviceType::DiscreteGpu => 0,
        DeviceType::IntegratedGpu => 1,
        DeviceType::VirtualGpu | DeviceType::Other => 2,
        DeviceType::Cpu => 3,
    };
    // On a system for which it has no back end, wgpu panics.
    let backends = wgpu::Instance::enabled_backend_features();
    let instance = (!backends.is_empty()).then(|| wgpu::Instance::new(descriptor));
    let adapters = instance.into_iter().flat_map(|instance| pollster::block_on(instance.enumerate_adapters(backends)));
    let best = adapters.filter(|adapter| suits(adapter.get_info().device_type, need)).min_by_key(rank);
    best.ok_or_else(|| Error::unsupported("no GPU was found; it needs a driver for Vulkan, Metal or DirectX 12"))
}

pub fn adapter() -> Result<GpuAdapter> {
    let device = device(Need::Any)?;
    Ok(GpuAdapter { name: device.name.clone(), is_software: device.kind == DeviceType::Cpu })
}

/// Starts the driver if need be, after which costs go by the device that there is.
pub fn look_for_hardware() {
    // What came of it shows in the prospect.
    _ = device(Need::Hardware);
}

/// `None` if it is known that there is no real GPU to be had.
pub fn prospect() -> Option<Prospect> {
    #[cfg(test)]
    if let Some(device) = super::StandIn::device() {
        return Some(prospect_of(&device));
    }
    let hope = Prospect { is_started: false, speed: SPEED_OF_A_CARD, copies_on_host: COPIES_WITH_A_CARD };
    match OWNER.load(Ordering::SeqCst) {
        NO_OWNER => Some(hope),
        owner if owner != std::process::id() => None,
        _ => {
            let search = locked(&SEARCH);
            (!search.lacks_hardware).then(|| search.device.as_deref().map_or(hope, prospect_of))
        }
    }
}

fn prospect_of(device: &Device) -> Prospect {
    let guess = if device.kind == DeviceType::DiscreteGpu { SPEED_OF_A_CARD } else { SPEED_IF_INTEGRATED };
    Prospect {
        is_started: device.check().is_ok(),
        speed: device.best_speed().unwrap_or(guess),
        copies_on_host: device.copies_on_host(),
    }
}
