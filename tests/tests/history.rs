//! What shows no earlier version of the module keeps none. This is the only test of its binary,
//! since it measures the whole process.

use std::alloc::System;

use irpad_engine::link::{Stamp, State};
use peakmem_alloc::{PeakMemAlloc, PeakMemAllocTrait};

#[global_allocator]
static ALLOCATOR: PeakMemAlloc<System> = PeakMemAlloc::new(System);

fn peak<T>(work: impl FnOnce() -> T) -> usize {
    ALLOCATOR.reset_peak_memory();
    work();
    ALLOCATOR.get_peak_memory()
}

#[test]
fn a_stamp_and_verifying_each_step_take_the_memory_of_a_plain_run() {
    let function = |i| {
        format!("define void @f{i}(ptr %p) {{\n{}ret void\n}}\n", "store i8 0, ptr %p\n".repeat(20))
    };
    let mut state = State::default();
    state.source = (0..8).map(function).collect::<String>().into();
    state.pipeline = "inject-printf,".repeat(20);
    let mut request = state.request();
    request.print.result = false;
    let plain = peak(|| irpad_engine::run(&state.source, &request, &|| 0.0));
    request.verify_each = true;
    let verified = peak(|| irpad_engine::run(&state.source, &request, &|| 0.0));
    for used in [verified, peak(|| Stamp::of(&state))] {
        assert!(used < plain * 3 / 2, "{used} bytes against {plain}");
    }
}
