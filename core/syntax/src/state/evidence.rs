//! What the spelling of a text says about the LLVM that it came from.

use irpad_ir::{Dialect, Feature, Pointers, Span};

use crate::Options;

#[derive(Clone, Copy, Debug, Default)]
pub struct Evidence {
    /// The newest spelling so far, and the release that brought it.
    pub newest_spelling: Option<(u32, Span)>,
    pub opaque_pointer: bool,
    /// A typed pointer, or anything else that recent releases no longer write.
    pub old_spelling: bool,
    pub before_3_7: bool,
    /// A call's type is a pointer to a function. That was the callee's type until LLVM 3.7, and
    /// has been the type of the result since.
    pub has_ambiguous_calls: bool,
    /// Read such calls the old way.
    pub calls_name_pointers: bool,
}

impl Evidence {
    /// Notes a spelling that releases before `version` cannot read.
    #[inline]
    pub fn needs(&mut self, version: u32, span: Span) {
        if version > self.oldest_version() {
            self.newest_spelling = Some((version, span));
        }
    }

    pub fn note_before_3_7(&mut self) {
        (self.before_3_7, self.old_spelling) = (true, true);
    }

    pub fn dialect(&self, options: Options) -> Dialect {
        let version = options.llvm_version.unwrap_or(self.oldest_version());
        let is_old = self.old_spelling || options.llvm_version == Some(Dialect::OLDEST_VERSION);
        let wants_typed = options.pointers.map_or(is_old, |wanted| wanted == Pointers::Typed);
        let (pointers, oldest, newest) =
            if wants_typed && !self.opaque_pointer && version <= Dialect::LAST_TYPED_VERSION {
                (Pointers::Typed, Dialect::OLDEST_VERSION, Dialect::LAST_TYPED_VERSION)
            } else {
                (Pointers::Opaque, Feature::OpaquePointers.since(), Dialect::NEWEST.version)
            };
        let version = version.max(oldest);
        let newest = if options.llvm_version.is_some() { version } else { newest };
        Dialect { version, newest, pointers }
    }

    #[inline]
    fn oldest_version(&self) -> u32 {
        self.newest_spelling.map_or(Dialect::OLDEST_VERSION, |(version, _)| version)
    }
}
