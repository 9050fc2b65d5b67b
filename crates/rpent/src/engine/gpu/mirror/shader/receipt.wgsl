// What the shaders leave for the host to check. `channel.rs` says why.

struct Receipt {
    // Written by the host.
    serial: u32,
    finished_groups: atomic<u32>,
    has_missed: atomic<u32>,
}

@group(0) @binding(2) var<storage, read_write> receipt: Receipt;

fn sign_receipt(thread: u32) {
    if thread == 0u {
        atomicAdd(&receipt.finished_groups, 1u);
    }
}
