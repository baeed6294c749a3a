//! The module block.

use irpad_ir::{DataLayout, Module, Name, Value, upgrade};

use crate::bitstream::{Block, BlockInfo, Entry};
use crate::codes::{block, module as code, symbol};
use crate::fault::{Fault, OrDamaged, Outcome, lookup, require};
use crate::metadata::number_nodes;
use crate::reader::Reader;
use crate::record::Record;
use crate::size;

/// Operands count back from their instruction since LLVM 3.3.
const FORMAT_WITH_RELATIVE_IDS: u64 = 1;
/// Globals have their names in a string table since LLVM 5.
pub const FORMAT_WITH_STRING_TABLE: u64 = 2;

impl<'a> Reader<'a> {
    pub fn read_module(mut self, block: Block<'a>) -> Outcome<Module> {
        if self.container.producer.epoch != 0 {
            return Err(Fault::unknown("epoch", self.container.producer.epoch));
        }
        // Bodies wait, since old files name their globals after them.
        let mut bodies = Vec::new();
        self.entries(block, |reader, entry| match entry {
            Entry::Record(record) => reader.module_record(record),
            Entry::Block(inner) if inner.id == block::FUNCTION => {
                bodies.push(inner);
                Ok(())
            }
            Entry::Block(inner) => reader.module_part(inner),
        })?;
        self.resolve_held_constants()?;
        let definitions = std::mem::take(&mut self.globals.definitions);
        require(
            definitions.len() == bodies.len(),
            "the functions and their bodies do not pair up",
        )?;
        if self.format < FORMAT_WITH_RELATIVE_IDS && !bodies.is_empty() {
            return Err(Fault::unknown("format", self.format));
        }
        for (function, body) in definitions.into_iter().zip(bodies) {
            self.read_function(function, body).map_err(|fault| fault.at(body.offset))?;
        }
        self.resolve_block_addresses()?;
        self.settle_dialect(self.module.dialect().pointers);
        size::check(&self.module, self.container.length)?;
        upgrade::module(&mut self.module, false);
        number_nodes(&mut self.module);
        Ok(self.module)
    }

    fn module_part(&mut self, inner: Block<'a>) -> Outcome {
        match inner.id {
            block::BLOCKINFO => self.block_info = BlockInfo::read(inner)?,
            block::TYPE => self.read_types(inner)?,
            block::PARAMATTR_GROUP => self.records(inner, Self::attribute_group)?,
            block::PARAMATTR => self.records(inner, Self::attribute_list_record)?,
            block::CONSTANTS => self.read_constants(inner)?,
            block::METADATA_KIND => self.records(inner, Self::metadata_kind)?,
            block::METADATA => self.read_metadata(inner)?,
            block::OPERAND_BUNDLE_TAGS => self.bundle_tags = self.names(inner)?,
            block::SYNC_SCOPE_NAMES => self.sync_scopes = self.names(inner)?,
            block::VALUE_SYMTAB if self.format < FORMAT_WITH_STRING_TABLE => {
                self.records(inner, Self::global_symbol)?
            }
            // The order of use lists and ThinLTO's summary are no part of the IR.
            _ => {}
        }
        Ok(())
    }

    fn module_record(&mut self, mut record: Record) -> Outcome {
        match record.code {
            code::VERSION => match record.next()? {
                format @ ..=FORMAT_WITH_STRING_TABLE => self.format = format,
                format => return Err(Fault::unknown("format", format)),
            },
            code::TRIPLE => self.module.header_mut().triple = Some(self.name(record)),
            code::SOURCE_FILENAME => {
                self.module.header_mut().source_filename = Some(self.name(record))
            }
            code::DATALAYOUT => {
                let layout = String::from_utf8_lossy(&record.text()).parse::<DataLayout>();
                self.spend(self.types.count())?;
                self.module.set_data_layout(layout.ok().or_damaged("the data layout is invalid")?);
            }
            code::ASM => {
                let text = record.text();
                for line in text.strip_suffix(b"\n").unwrap_or(&text).split(|&it| it == b'\n') {
                    let line = self.module.names.intern(line);
                    self.module.header_mut().assembly.push(line);
                }
            }
            code::SECTIONNAME => {
                self.globals.sections.push(self.module.names.intern(record.text()))
            }
            code::GCNAME => self.globals.collectors.push(self.module.names.intern(record.text())),
            code::COMDAT => self.comdat(record)?,
            code::GLOBALVAR => self.variable(record)?,
            code::FUNCTION => self.function_header(record)?,
            code::ALIAS | code::ALIAS_OLD | code::IFUNC => self.indirect_symbol(record)?,
            code::DEPLIB | code::VSTOFFSET | code::METADATA_VALUES_UNUSED | code::HASH => {}
            other => return Err(Fault::unknown("module record", other)),
        }
        Ok(())
    }

    fn names(&mut self, block: Block) -> Outcome<Vec<Name>> {
        Ok(block.records(&self.block_info)?.iter().map(|record| self.name(record)).collect())
    }

    fn global_symbol(&mut self, mut record: Record) -> Outcome {
        let value = lookup(&self.values, record.next()?).copied().and_then(Value::as_const);
        let global = value.and_then(|value| self.module.as_global(value));
        if record.code == symbol::FNENTRY {
            let _body_offset = record.next()?;
        }
        let name = self.name(record);
        self.name_global(global.or_damaged("a name belongs to no global")?, name)
    }
}
