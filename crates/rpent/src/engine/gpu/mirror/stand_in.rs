//! Lets a test have a device of its own, which it may shrink, pass off as a card, or lose.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use super::device::Device;
use super::driver;
use crate::engine::gpu::Need;

thread_local! {
    static DEVICE: RefCell<Option<Arc<Device>>> = const { RefCell::new(None) };
    static SUBMISSIONS_TO_DROP: Cell<Option<u32>> = const { Cell::new(None) };
}

/// While it lives, its device is the only one that this thread finds.
pub struct StandIn(Arc<Device>);

impl StandIn {
    pub(super) fn new(change: impl FnOnce(&mut Device)) -> Self {
        let mut device = Device::open(&driver::best_adapter(Need::Any).unwrap()).unwrap();
        change(&mut device);
        let device = Arc::new(device);
        DEVICE.set(Some(Arc::clone(&device)));
        Self(device)
    }

    /// One that the automatic engine takes for a fast card.
    pub fn card() -> Self {
        Self::new(|device| {
            device.kind = wgpu::DeviceType::DiscreteGpu;
            device.note_speed(f64::MAX);
        })
    }

    pub fn lose(&self) {
        self.0.handle.destroy();
    }

    /// After this many more submissions, one is thrown away without a word.
    pub(super) fn drop_submission_after(&self, submissions: u32) {
        SUBMISSIONS_TO_DROP.set(Some(submissions));
    }

    pub(super) fn drops_submission() -> bool {
        let before = SUBMISSIONS_TO_DROP.get();
        SUBMISSIONS_TO_DROP.set(before.and_then(|submissions| submissions.checked_sub(1)));
        before == Some(0)
    }

    pub fn is_lost(&self) -> bool {
        self.0.check().is_err()
    }

    pub(super) fn device() -> Option<Arc<Device>> {
        DEVICE.with_borrow(Clone::clone)
    }
}

impl Drop for StandIn {
    fn drop(&mut self) {
        DEVICE.set(None);
        SUBMISSIONS_TO_DROP.set(None);
    }
}
