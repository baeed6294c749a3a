//! Runs a check on all cores, and counts its functions on a terminal.

use std::io::{IsTerminal, stderr};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

/// As much as the main thread has, which the deepest input needs.
const STACK_SIZE: usize = 8 << 20;
const INTERVAL: Duration = Duration::from_millis(250);

pub fn use_all_cores() {
    rayon::ThreadPoolBuilder::new().stack_size(STACK_SIZE).build_global().expect("the only pool");
}

/// The count is gone again when `work` is done, which must not print.
pub fn counting<T>(work: impl FnOnce() -> T) -> T {
    if !stderr().is_terminal() {
        return work();
    }
    thread::scope(|scope| {
        let (_working, done) = mpsc::channel::<()>();
        scope.spawn(move || {
            while done.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                eprint!("\rfunctions checked: {}", irpad_engine::functions_checked());
            }
            eprint!("\r\x1b[K");
        });
        work()
    })
}
