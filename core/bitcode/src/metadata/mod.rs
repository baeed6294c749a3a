//! Blocks of metadata, and attachments.

mod debug_info;
mod layouts;
mod literals;
mod numbering;

use irpad_ir::metadata::{Attachment, Attachments, Metadata, NamedMetadata, Node, NodeId};
use irpad_ir::{GlobalId, GlobalKind, Name, Span, Type, Value};
use rustc_hash::FxHashMap;

pub use numbering::number_nodes;

use crate::bitstream::{Bits, Block};
use crate::codes::metadata as code;
use crate::fault::{Fault, OrDamaged, Outcome, lookup, require};
use crate::reader::Reader;
use crate::record::Record;

#[derive(Default)]
pub struct MetadataTables {
    /// The module's, then those of one function.
    pub slots: Vec<Slot>,
    /// By the fields of their record, so that equal ones are one node.
    locations: FxHashMap<debug_info::Location, NodeId>,
    kinds: FxHashMap<u64, Name>,
    layouts: layouts::Resolved,
    spellings: literals::Spellings,
}

/// What a metadata id stands for.
#[derive(Clone)]
pub enum Slot {
    Metadata(Metadata),
    /// A value of a function, by its absolute id. It may be defined later.
    Local(u32, Type),
    /// The ids of the values in a `DIArgList`.
    ArgList(Box<[u64]>),
}

impl MetadataTables {
    pub fn slot(&self, id: u64) -> Outcome<&Slot> {
        lookup(&self.slots, id).or_damaged("metadata is not defined")
    }

    pub fn node(&self, id: u64) -> Outcome<NodeId> {
        match self.slot(id)? {
            Slot::Metadata(Metadata::Node(node)) => Ok(*node),
            _ => Err(Fault::damaged("other metadata stands where a node must")),
        }
    }

    /// A node's operand, which is one more than an id, or zero for `null`.
    fn operand(&self, field: u64) -> Outcome<Metadata> {
        let Some(id) = field.checked_sub(1) else { return Ok(Metadata::Null) };
        match self.slot(id)? {
            Slot::Metadata(metadata) => Ok(*metadata),
            _ => Err(Fault::damaged("a node holds a value of a function")),
        }
    }
}

impl Reader<'_> {
    /// Nodes refer to later ones, so all get their ids before any gets its fields.
    pub fn read_metadata(&mut self, block: Block) -> Outcome {
        let records = block.records(&self.block_info)?;
        let mut nodes = Vec::new();
        for record in records.iter() {
            nodes.push(self.declare_metadata(record).map_err(|fault| fault.at(record.offset))?);
        }
        let mut name = None;
        for (record, node) in records.iter().zip(nodes) {
            let defined = match (node, record.code) {
                (Some(id), _) => self.define_node(id, record),
                (_, code::NAME) => {
                    name = Some(self.name(record)).filter(|_| !record.is_empty());
                    Ok(())
                }
                (_, code::NAMED_NODE) => self.named_metadata(name.take(), record),
                (_, code::GLOBAL_DECL_ATTACHMENT) => self.global_attachments(record),
                _ => Ok(()),
            };
            defined.map_err(|fault| fault.at(record.offset))?;
        }
        Ok(())
    }

    pub fn metadata_kind(&mut self, mut record: Record) -> Outcome {
        let id = record.next()?;
        require(!record.is_empty(), "a kind of metadata has no name")?;
        let name = self.name(record);
        self.metadata.kinds.insert(id, name);
        Ok(())
    }

    /// Pairs of a kind and a node.
    pub fn attachments(&mut self, mut record: Record) -> Outcome<Attachments> {
        let mut list = Vec::new();
        while let Some(kind) = record.optional() {
            let kind = self.metadata.kinds.get(&kind).copied();
            let kind = kind.or_damaged("a kind of metadata is not defined")?;
            list.push(Attachment { kind, node: self.metadata.node(record.next()?)? });
        }
        Ok(self.module.metadata.attachments(&list))
    }

    pub fn attach_to_global(&mut self, global: GlobalId, record: Record) -> Outcome {
        self.module.global_mut(global).attachments = self.attachments(record)?;
        Ok(())
    }

    /// Gives a record its slots. A node is left empty, and its id is the result.
    fn declare_metadata(&mut self, mut record: Record) -> Outcome<Option<NodeId>> {
        let slot = match record.code {
            code::STRINGS => return self.metadata_strings(record).map(|()| None),
            code::KIND => return self.metadata_kind(record).map(|()| None),
            code::NAME | code::NAMED_NODE | code::GLOBAL_DECL_ATTACHMENT => return Ok(None),
            code::INDEX_OFFSET | code::INDEX => return Ok(None),
            code::STRING_OLD => Slot::Metadata(Metadata::String(self.name(record))),
            code::ARG_LIST => Slot::ArgList(record.fields.into()),
            code::VALUE => {
                let (ty, id) = (self.types.get(record.next()?)?, record.next_u32()?);
                match self.values.get(id as usize) {
                    Some(&Value::Const(constant)) => Slot::Metadata(Metadata::Const(constant)),
                    _ => Slot::Local(id, ty),
                }
            }
            _ => {
                let node = self.module.metadata.add(Node::tuple([], Span::default()));
                self.metadata.slots.push(Slot::Metadata(Metadata::Node(node)));
                return Ok(Some(node));
            }
        };
        self.metadata.slots.push(slot);
        Ok(None)
    }

    /// The blob has the lengths as a bitstream, and then the strings end to end.
    fn metadata_strings(&mut self, mut record: Record) -> Outcome {
        const MALFORMED: &str = "the strings of metadata are malformed";
        let (count, offset) = (record.next()?, record.next_u32()?);
        let parts = record.blob.split_at_checked(offset as usize);
        let (lengths, mut strings) = parts.or_damaged(MALFORMED)?;
        let mut lengths = Bits::new(lengths);
        for _ in 0..count {
            let length = usize::try_from(lengths.vbr(6)?).unwrap_or(usize::MAX);
            let name = self.module.names.intern(strings.split_off(..length).or_damaged(MALFORMED)?);
            self.metadata.slots.push(Slot::Metadata(Metadata::String(name)));
        }
        Ok(())
    }

    fn define_node(&mut self, id: NodeId, record: Record) -> Outcome {
        *self.module.metadata.node_mut(id) = match record.code {
            code::NODE => self.tuple(record.fields)?,
            code::DISTINCT_NODE => Node { distinct: true, ..self.tuple(record.fields)? },
            _ => self.debug_node(id, record)?,
        };
        Ok(())
    }

    fn tuple(&self, fields: &[u64]) -> Outcome<Node> {
        let elements = fields.iter().map(|&field| self.metadata.operand(field));
        Ok(Node::tuple(elements.collect::<Outcome<Vec<_>>>()?, Span::default()))
    }

    fn named_metadata(&mut self, name: Option<Name>, record: Record) -> Outcome {
        let name = name.or_damaged("named metadata has no name")?;
        let nodes = record.fields.iter().map(|&id| self.metadata.node(id));
        let named =
            NamedMetadata { name, nodes: nodes.collect::<Outcome<_>>()?, span: Span::default() };
        self.module.metadata.named_mut().push(named);
        Ok(())
    }

    fn global_attachments(&mut self, mut record: Record) -> Outcome {
        let global = self.module.as_global(self.constant(record.next()?)?);
        let global =
            global.filter(|&id| !matches!(self.module.global(id).kind, GlobalKind::Alias { .. }));
        self.attach_to_global(
            global.or_damaged("metadata is attached to no variable or function")?,
            record,
        )
    }
}
