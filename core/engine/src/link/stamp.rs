//! What the author of a link saw, in few enough bytes to go with it.

use crc::Digest;
use serde::{Deserialize, Serialize};

use super::{State, VERSION};
use crate::checksum::CRC32;
use crate::{Request, Severity, run};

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
        let mut request = Request { fragment: true, ..state.request() };
        (request.print.result, request.print.changes) = (false, true);
        let mut hasher = CRC32.digest();
        for source in state.sources() {
            hash_result(source, &request, &mut hasher);
        }
        Self { version: VERSION.to_owned(), hash: hasher.finalize() }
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

fn hash_result(source: &[u8], request: &Request, hasher: &mut Digest<u32>) {
    let report = run(source, request, &|| 0.0);
    let mut add = |text: &str| {
        hasher.update(text.as_bytes());
        hasher.update(&[0]);
    };
    report.input.iter().for_each(|text| add(text));
    for step in &report.steps {
        step.output.iter().for_each(|text| add(text));
        step.listings.iter().for_each(|listing| add(&listing.to_string()));
    }
    for diagnostic in &report.diagnostics {
        let rule = diagnostic.finding.as_ref().map(|finding| finding.rule.as_str());
        if rule.is_some() || diagnostic.severity == Severity::Error {
            let line = diagnostic.location.map_or(0, |location| location.line);
            add(&format!("{line} {}", rule.unwrap_or_default()));
        }
    }
}
