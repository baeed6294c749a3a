//! Progress, and Ctrl-C.

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use irpad_engine::reduce::Reduction;
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::failure::Failure;

/// One line on a terminal, rewritten as the search goes on.
pub struct Progress {
    is_wanted: bool,
    shown: Option<Instant>,
}

impl Progress {
    const PERIOD: Duration = Duration::from_millis(100);
    /// A line that wrapped could not be rewritten.
    const WIDTH: usize = 79;

    pub fn new() -> Self {
        Self { is_wanted: io::stderr().is_terminal(), shown: None }
    }

    pub fn show(&mut self, best: &Reduction) {
        if self.is_wanted && self.shown.is_none_or(|shown| shown.elapsed() >= Self::PERIOD) {
            self.shown = Some(Instant::now());
            let (size, trying) = (best.size, &best.trying);
            let line =
                format!("{} instructions, {} bytes; {trying}", size.instructions, size.bytes);
            let _ = write!(io::stderr(), "\r{line:0$.0$}", Self::WIDTH);
        }
    }

    pub fn clear(&self) {
        if self.shown.is_some() {
            let _ = write!(io::stderr(), "\r{:1$}\r", "", Self::WIDTH);
        }
    }
}

/// Notes Ctrl-C or a request to terminate, which would otherwise lose the result.
pub struct Interrupt(Arc<AtomicUsize>);

impl Interrupt {
    pub fn catch() -> Result<Self, Failure> {
        let caught = Arc::default();
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register_usize(signal, Arc::clone(&caught), signal as usize)
                .map_err(|error| Failure::Message(format!("cannot catch Ctrl-C: {error}")))?;
        }
        Ok(Self(caught))
    }

    pub fn signal(&self) -> Option<u8> {
        Some(self.0.load(Ordering::SeqCst) as u8).filter(|&signal| signal != 0)
    }
}
