//! Memory: objects, pointers into them, and the history of their bytes.

mod bits;
mod changes;
mod history;
mod objects;
mod origins;
mod provenance;
mod tags;
mod versions;

pub use bits::{Bits, Bytes};
pub use changes::{Change, Changes, Moment, Place, Writer};
pub use history::History;
pub use objects::{Extent, Identity, Object, Objects};
pub use origins::Origins;
pub use provenance::Provenance;
pub use tags::{Aspect, Tag, Tags};
