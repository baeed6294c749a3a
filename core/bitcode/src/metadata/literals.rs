//! Numbers in debug info, which the model holds as LLVM spells them.

use irpad_ir::metadata::{Metadata, dwarf};
use rustc_hash::FxHashMap;

use crate::reader::Reader;

/// By the family's prefix and the value.
pub type Spellings = FxHashMap<(&'static str, u64), Metadata>;

/// The fields of more than one bit in `DIFlags`: the access, the inheritance, and
/// `DIFlagIndirectVirtualBase`.
const FLAG_FIELDS: [u64; 3] = [3, 3 << 16, 0x24];

impl Reader<'_> {
    pub(super) fn word(&mut self, word: &str) -> Metadata {
        Metadata::Literal(self.module.names.intern(word))
    }

    pub(super) fn integer(&mut self, value: impl itoa::Integer) -> Metadata {
        self.word(itoa::Buffer::new().format(value))
    }

    /// The name of a constant in the family with this prefix, or else its number.
    pub(super) fn keyword(&mut self, prefix: &'static str, value: u64) -> Metadata {
        let release = self.release;
        self.spelled(prefix, value, || match dwarf::name(prefix, value) {
            Some(name) if name == "DW_CC_LLVM_DeviceKernel" && release < 21 => {
                "DW_CC_LLVM_OpenCLKernel".to_owned()
            }
            name => name.unwrap_or_else(|| value.to_string()),
        })
    }

    pub(super) fn flag_words(&mut self, prefix: &'static str, value: u64) -> Metadata {
        self.spelled(prefix, value, || {
            let fields = FLAG_FIELDS.into_iter().filter(|_| prefix == "DIFlag");
            let fields = fields.filter(|&mask| mask != 0x24 || value & mask == mask);
            let (mut left, mut words) = (value, Vec::new());
            for mask in fields.chain((0..32).map(|bit| 1 << bit)) {
                if let Some(name) = dwarf::name(prefix, left & mask) {
                    words.push(name);
                    left &= !mask;
                }
            }
            if left != 0 || words.is_empty() {
                words.push(left.to_string());
            }
            words.join(" | ")
        })
    }

    fn spelled(
        &mut self,
        prefix: &'static str,
        value: u64,
        spell: impl FnOnce() -> String,
    ) -> Metadata {
        let entry = self.metadata.spellings.entry((prefix, value));
        *entry.or_insert_with(|| Metadata::Literal(self.module.names.intern(spell())))
    }
}
