//! The module being built, and the tables that the file's ids index.

use irpad_ir::{Dialect, Feature, Module, Name, Pointers, Value};

use crate::Options;
use crate::attributes::AttributeTables;
use crate::bitstream::{Block, BlockInfo, Entry};
use crate::constants::AddressedBlocks;
use crate::container::Container;
use crate::fault::{Fault, Outcome, require};
use crate::function::FunctionState;
use crate::globals::GlobalTables;
use crate::metadata::MetadataTables;
use crate::record::Record;
use crate::types::TypeTable;

pub struct Reader<'a> {
    pub container: &'a Container<'a>,
    pub module: Module,
    pub block_info: BlockInfo,
    /// The version of the module block's format.
    pub format: u64,
    pub types: TypeTable,
    pub attributes: AttributeTables,
    pub globals: GlobalTables,
    pub addressed_blocks: AddressedBlocks,
    pub metadata: MetadataTables,
    /// Globals and constants, then the parameters, constants and results of one function.
    pub values: Vec<Value>,
    pub bundle_tags: Vec<Name>,
    pub sync_scopes: Vec<Name>,
    pub function: FunctionState,
    /// The release that wrote the file, or else the oldest that has all that was seen so far.
    pub release: u32,
    options: Options,
    /// How much more may be made that takes no bits of its own, such as a function's parameters.
    allowance: u64,
}

impl<'a> Reader<'a> {
    pub fn new(container: &'a Container<'a>, options: Options) -> Self {
        let release = container.producer.release().unwrap_or(0);
        let mut reader = Self {
            container,
            module: Module::new(Dialect::NEWEST),
            block_info: BlockInfo::default(),
            format: 0,
            types: TypeTable::default(),
            attributes: AttributeTables::default(),
            globals: GlobalTables::default(),
            addressed_blocks: AddressedBlocks::default(),
            metadata: MetadataTables::default(),
            values: Vec::new(),
            bundle_tags: Vec::new(),
            sync_scopes: Vec::new(),
            function: FunctionState::default(),
            release: release.clamp(Dialect::OLDEST_VERSION, Dialect::NEWEST.version),
            options,
            allowance: (1 << 20) + 8 * container.length as u64,
        };
        reader.choose_pointers(false, false);
        reader
    }

    /// Visits a block's entries, and gives a fault the place of its entry.
    pub fn entries(
        &mut self,
        block: Block<'a>,
        mut visit: impl FnMut(&mut Self, Entry<'a, '_>) -> Outcome,
    ) -> Outcome {
        let mut cursor = block.open(&self.block_info);
        while let Some(entry) = cursor.next()? {
            visit(self, entry).map_err(|fault| match entry {
                Entry::Record(record) => fault.at(record.offset),
                Entry::Block(block) => fault.at(block.offset),
            })?;
        }
        Ok(())
    }

    pub fn records(
        &mut self,
        block: Block<'a>,
        mut visit: impl FnMut(&mut Self, Record) -> Outcome,
    ) -> Outcome {
        self.entries(block, |reader, entry| match entry {
            Entry::Record(record) => visit(reader, record),
            Entry::Block(_) => Ok(()),
        })
    }

    /// The rest of a record, as a name.
    pub fn name(&mut self, record: Record) -> Name {
        self.module.names.intern(record.text())
    }

    /// Checks the name of a value, a struct or a comdat.
    pub fn identifier(&self, name: Name) -> Outcome<Name> {
        require(!self.module.names[name].contains(&0), "a name holds a zero byte").map(|()| name)
    }

    /// Keeps a small file from making a large module.
    pub fn spend(&mut self, amount: u64) -> Outcome {
        let left = self.allowance.checked_sub(amount);
        let refusal = || Fault::past_limit("it describes far more than a file of its size holds");
        self.allowance = left.ok_or_else(refusal)?;
        Ok(())
    }

    /// Notes something that releases before `release` do not have.
    pub fn needs(&mut self, release: u32) {
        self.release = self.release.max(release);
    }

    /// Settles the pointers, given which kinds the file's types have.
    pub fn choose_pointers(&mut self, has_typed: bool, has_opaque: bool) {
        let version = self.options.llvm_version.unwrap_or(self.release);
        let is_old = has_typed || version < Feature::OpaquePointers.since();
        let wants_typed = self.options.pointers.map_or(is_old, |it| it == Pointers::Typed);
        let is_typed = wants_typed && !has_opaque && version <= Dialect::LAST_TYPED_VERSION;
        self.settle_dialect(if is_typed { Pointers::Typed } else { Pointers::Opaque });
    }

    pub fn settle_dialect(&mut self, pointers: Pointers) {
        let (oldest, newest) = match pointers {
            Pointers::Typed => (Dialect::OLDEST_VERSION, Dialect::LAST_TYPED_VERSION),
            Pointers::Opaque => (Feature::OpaquePointers.since(), Dialect::NEWEST.version),
        };
        let version = self.options.llvm_version.unwrap_or(self.release).clamp(oldest, newest);
        let is_known = self.options.llvm_version.or(self.container.producer.release()).is_some();
        let newest = if is_known { version } else { newest };
        self.module.set_dialect(Dialect { version, newest, pointers });
    }
}
