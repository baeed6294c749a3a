//! Checks several functions at once, where there are threads. Each has a budget of its own, so the
//! verdicts are those of one core.

use std::sync::atomic::{AtomicU64, Ordering};

use irpad_ir::GlobalId;

static CHECKED: AtomicU64 = AtomicU64::new(0);

/// How many changed functions this process has checked, for a display of progress.
pub fn functions_checked() -> u64 {
    CHECKED.load(Ordering::Relaxed)
}

pub fn count_function() {
    CHECKED.fetch_add(1, Ordering::Relaxed);
}

pub fn map<T: Send>(
    functions: Vec<GlobalId>,
    check: impl Fn(GlobalId) -> T + Send + Sync,
) -> Vec<T> {
    #[cfg(not(target_family = "wasm"))]
    if functions.len() > 1 {
        use rayon::prelude::*;
        return functions.into_par_iter().map(check).collect();
    }
    functions.into_iter().map(check).collect()
}
