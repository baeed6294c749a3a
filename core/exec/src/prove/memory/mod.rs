//! Memory: objects, pointers into them, and the history of their bytes.

mod bits;
mod history;
mod objects;
mod provenance;

pub use bits::{Bits, Bytes};
pub use history::{Change, History, Moment, Place};
pub use objects::{Extent, Identity, Object, Objects};
pub use provenance::{Provenance, Reach};
