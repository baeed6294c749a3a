//! What a module's triple and data layout imply.

pub mod intel_gen;
mod kernel;

pub use kernel::Implicit;

use crate::metadata::Metadata;
use crate::{Align, GlobalId, Module, Type};

/// The address spaces that nothing writes, by the start of the triple.
const CONSTANT_SPACES: [(&str, &[u32]); 4] =
    [("amdgcn", &[4, 6]), ("nvptx", &[4]), ("spir", &[2]), ("igil", &[2])];

impl Module {
    /// Empty if the module names no target.
    pub fn triple(&self) -> &[u8] {
        self.header().triple.map_or(&[], |name| &self.names[name])
    }

    /// Whether an object may lie at address zero, for the code of `function`.
    pub fn null_is_valid(&self, function: GlobalId, space: u32) -> bool {
        space != 0 || self.attributes_of(function).null_is_valid()
    }

    /// Whether memory that is reached through an address space never changes.
    pub fn is_constant_space(&self, space: u32) -> bool {
        let is_listed = |(arch, spaces): &(&str, &[u32])| {
            spaces.contains(&space) && self.triple().starts_with(arch.as_bytes())
        };
        CONSTANT_SPACES.iter().any(is_listed)
    }

    /// The alignment that code may count on for a variable or a function.
    pub fn known_align(&self, id: GlobalId) -> Align {
        let global = self.global(id);
        let Some(variable) = global.as_variable() else {
            return self.data_layout().function_pointer_align(global.align);
        };
        let is_final = variable.initializer.is_some() && global.linkage.is_strong();
        let implied = match self.bit_size(global.value_type) {
            // A large variable gets 16 bytes, so that vector code can use it.
            Some(129..) if is_final => self.preferred_align(global.value_type).max(Align::new(16)),
            _ if is_final => self.preferred_align(global.value_type),
            _ => self.abi_align(global.value_type),
        };
        global.align.or(implied).unwrap_or(Align::ONE)
    }

    /// The half-open range of addresses that `!absolute_symbol` gives a global. It may wrap, and
    /// equal bounds allow any address.
    pub fn absolute_range(&self, id: GlobalId) -> Option<(u64, u64)> {
        let attached = self.global(id).attachments;
        let node = self.metadata.attached(&self.names, attached, "absolute_symbol")?;
        let mut bounds = self.metadata[node].values().filter_map(|value| match value {
            Metadata::Const(bound) => self.as_int(bound)?.to_u64(),
            _ => None,
        });
        bounds.next().zip(bounds.next())
    }

    /// The distance between the elements of an array or a vector. A vector has no padding.
    pub fn element_stride(&self, sequence: Type) -> Option<u64> {
        let element = self.types.member(sequence, 0)?;
        if self.types.is_vector(sequence) {
            self.store_size(element)
        } else {
            self.alloc_size(element)
        }
    }
}
