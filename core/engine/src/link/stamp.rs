//! What the author of a link saw, in few enough bytes to go with it.

use std::fmt::{self, Display, Write};

use crc::Digest;
use serde::{Deserialize, Serialize};

use super::{State, VERSION};
use crate::checksum::CRC32;
use crate::run::{Observer, Run};
use crate::{Request, Severity};

/// A release of the engine, and a hash of what it makes of a [`State`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    /// The [`VERSION`] that made it.
    pub version: String,
    /// A CRC-32 of the result; [`Stamp::of`] says what it covers.
    pub hash: u32,
}

impl Stamp {
    /// Today's. This runs the pipeline, reading the sources as the page does: as possible fragments.
    ///
    /// The hash covers each version of the module, the listings of analyses, and the line and rule
    /// of each error and finding. The wording of a message may improve without changing it.
    pub fn of(state: &State) -> Self {
        let request = Request { fragment: true, ..state.request() };
        let mut hasher = Hasher(CRC32.digest());
        for source in state.sources() {
            hash_result(source, &request, &mut hasher);
        }
        Self { version: VERSION.to_owned(), hash: hasher.0.finalize() }
    }

    /// What to tell the reader of a link with this stamp, if `today`'s result is another.
    pub fn warning(&self, today: &Self) -> Option<String> {
        let (then, now) = (self.version.escape_debug(), &today.version);
        (self.hash != today.hash).then(|| {
            format!(
                "the result differs from what the link's author saw (irpad {then} then, {now} now)"
            )
        })
    }
}

/// Takes text as it is printed, so that no version of a large module is ever held as text.
struct Hasher(Digest<'static, u32>);

impl Hasher {
    fn add(&mut self, item: &dyn Display) {
        write!(self, "{item}\0").expect("hashing cannot fail");
    }
}

impl Write for Hasher {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.update(text.as_bytes());
        Ok(())
    }
}

fn hash_result(source: &[u8], request: &Request, hasher: &mut Hasher) {
    let mut run = Run::new(source, request);
    let observer: Observer = &mut |step, module| {
        if step.as_ref().is_none_or(|step| step.changed && !step.failed) {
            hasher.add(module);
        }
        step.iter().flat_map(|step| &step.listings).for_each(|listing| hasher.add(listing));
    };
    run.transform_observed(Some(observer), &|| 0.0);
    for diagnostic in &run.report.diagnostics {
        let rule = diagnostic.finding.as_ref().map(|finding| finding.rule.as_str());
        if rule.is_some() || diagnostic.severity == Severity::Error {
            let line = diagnostic.location.map_or(0, |location| location.line);
            hasher.add(&format_args!("{line} {}", rule.unwrap_or_default()));
        }
    }
}
