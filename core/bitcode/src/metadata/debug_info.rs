//! Debug-info nodes. As in LLVM's text, a field that has its default value is left out.

use irpad_ir::metadata::schema::{FieldSpec, FieldType};
use irpad_ir::metadata::{Field, Metadata, Node, NodeId, NodeKind};
use irpad_ir::{ApInt, Span};
use smallvec::SmallVec;

use super::layouts::{key, layout};
use crate::codes::metadata as code;
use crate::fault::{Fault, Outcome, require};
use crate::reader::Reader;
use crate::record::Record;

const INVALID: &str = "a field of debug info is invalid";
const DW_ATE_SIGNED_FIXED: u64 = 0x0d;
const RATIONAL: u64 = 2;
const DW_OP_LLVM_CONVERT: u64 = 0x1001;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Location {
    line: u32,
    column: u16,
    scope: NodeId,
    inlined_at: Option<NodeId>,
    is_implicit: bool,
    atom_group: u64,
    atom_rank: u8,
}

/// A node's fields so far, in the order of the schema.
struct Fields {
    kind: NodeKind,
    list: SmallVec<[Field; 16]>,
}

impl Fields {
    fn new(kind: NodeKind) -> Self {
        Self { kind, list: SmallVec::new() }
    }

    fn add(&mut self, key: u8, value: Metadata) {
        let place = self.list.partition_point(|field| field.key <= key);
        self.list.insert(place, Field { key, value });
    }

    fn set(&mut self, name: &str, value: Metadata) {
        self.add(key(self.kind, name).expect("a field of this kind"), value);
    }

    fn remove(&mut self, name: &str) {
        let unwanted = key(self.kind, name);
        self.list.retain(|field| Some(field.key) != unwanted);
    }

    fn into_node(self, distinct: bool) -> Node {
        let fields = self.list[..].into();
        Node { kind: self.kind, distinct, number: None, span: Span::default(), fields }
    }
}

impl Reader<'_> {
    /// The location in an instruction's `DEBUG_LOC` record.
    pub fn debug_location(&mut self, record: Record) -> Outcome<NodeId> {
        let location = self.location(record, 1)?;
        if let Some(&known) = self.metadata.locations.get(&location) {
            return Ok(known);
        }
        let node = self.location_fields(location).into_node(false);
        let id = self.module.metadata.add(node);
        self.metadata.locations.insert(location, id);
        Ok(id)
    }

    pub(super) fn debug_node(&mut self, id: NodeId, mut record: Record) -> Outcome<Node> {
        let flags = record.next()?;
        let distinct = flags & 1 == 1;
        let fields = match record.code {
            code::LOCATION => {
                let location = self.location(record, 0)?;
                self.metadata.locations.extend((!distinct).then_some((location, id)));
                self.location_fields(location)
            }
            code::EXPRESSION => return Ok(self.debug_expression(flags, record)?.into_node(false)),
            _ => self.laid_out_fields(flags, record)?,
        };
        Ok(fields.into_node(distinct))
    }

    /// The two kinds of record differ in the id that they give the first metadata as a scope.
    fn location(&self, mut record: Record, first_id: u64) -> Outcome<Location> {
        let node = |id| self.metadata.node(id);
        Ok(Location {
            line: record.next_u32()?,
            column: u16::try_from(record.next()?).unwrap_or(0),
            scope: node(record.next()?.wrapping_sub(first_id))?,
            inlined_at: record.next()?.checked_sub(1).map(node).transpose()?,
            is_implicit: record.next_or_zero() != 0,
            atom_group: record.next_or_zero(),
            atom_rank: record.next_or_zero() as u8,
        })
    }

    fn location_fields(&mut self, location: Location) -> Fields {
        let mut fields = Fields::new(NodeKind::Location);
        fields.set("line", self.integer(location.line));
        fields.set("scope", Metadata::Node(location.scope));
        if let Some(inlined_at) = location.inlined_at {
            fields.set("inlinedAt", Metadata::Node(inlined_at));
        }
        self.set_if(&mut fields, "isImplicitCode", location.is_implicit);
        for (name, value) in [
            ("column", location.column.into()),
            ("atomGroup", location.atom_group),
            ("atomRank", location.atom_rank.into()),
        ] {
            if value != 0 {
                fields.set(name, self.integer(value));
            }
        }
        fields
    }

    fn debug_expression(&mut self, flags: u64, mut record: Record) -> Outcome<Fields> {
        // Until LLVM 5 the same operations meant something else.
        if flags >> 1 != 3 && !record.is_empty() {
            return Err(Fault::unknown("version of DIExpression", flags >> 1));
        }
        let mut fields = Fields::new(NodeKind::Expression);
        while let Some(op) = record.optional() {
            fields.add(0, self.keyword("DW_OP_", op));
            for index in 0..argument_count(op) {
                let Some(argument) = record.optional() else { break };
                let is_encoding = (op, index) == (DW_OP_LLVM_CONVERT, 1);
                let value = if is_encoding {
                    self.keyword("DW_ATE_", argument)
                } else {
                    self.integer(argument)
                };
                fields.add(0, value);
            }
        }
        Ok(fields)
    }

    fn laid_out_fields(&mut self, flags: u64, record: Record) -> Outcome<Fields> {
        let found = layout(record.code, flags, record.fields.len());
        let unknown = || Fault::unknown("form of the metadata record", record.code);
        let (kind, names) = found.ok_or_else(unknown)?;
        let (mut fields, mut rest) = (Fields::new(kind), record);
        for &key in self.metadata.layouts.keys(kind, names).iter() {
            let (raw, Some(key)) = (rest.optional(), key) else { continue };
            let value = match (kind.fields().get(usize::from(key)), raw) {
                (Some(spec), Some(raw)) => self.field(kind, spec, flags, raw)?,
                (Some(spec), None) => require(!spec.required, INVALID).map(|()| None)?,
                (None, raw) => Some(self.metadata.operand(raw.unwrap_or(0))?).filter(is_not_null),
            };
            if let Some(value) = value {
                fields.add(key, value);
            }
        }
        self.irregular_fields(&mut fields, flags, record, rest)?;
        Ok(fields)
    }

    /// `None` if it has its default value.
    fn field(
        &mut self,
        kind: NodeKind,
        spec: &FieldSpec,
        flags: u64,
        raw: u64,
    ) -> Outcome<Option<Metadata>> {
        let default = default_value(kind, spec);
        if default == Some(raw) || (spec.name, raw) == ("coroSuspendIdx", u64::MAX) {
            return Ok(None);
        }
        Ok(Some(match spec.ty {
            FieldType::Node | FieldType::Operands => {
                require(raw != 0 || !spec.not_empty, INVALID)?;
                self.metadata.operand(raw)?
            }
            FieldType::Text => match self.metadata.operand(raw)? {
                Metadata::Null => Metadata::String(self.module.names.intern("")),
                Metadata::String(text) if spec.not_empty && self.module.names[text].is_empty() => {
                    return Ok(None);
                }
                text @ Metadata::String(_) => text,
                _ => return Err(Fault::damaged(INVALID)),
            },
            FieldType::Bool => self.word(if raw != 0 { "true" } else { "false" }),
            FieldType::Int { min: i64::MIN, .. } | FieldType::AnyInt => self.integer(raw as i64),
            FieldType::Int { min: ..0, .. } => self.integer(raw as i32),
            FieldType::Int { .. } if spec.name == "dwarfAddressSpace" => {
                self.integer((raw - 1) as u32)
            }
            FieldType::Int { max, .. } => {
                require(raw <= max, INVALID).map(|()| self.integer(raw))?
            }
            FieldType::IntOrNode { min, .. } => {
                return self.int_or_node(holds_metadata(kind, min == 0, flags), min, raw);
            }
            FieldType::Keyword { prefixes, max } => {
                require(raw <= max, INVALID)?;
                match prefixes {
                    [prefix] => self.keyword(prefix, raw),
                    words => self.word(words[raw as usize]),
                }
            }
            FieldType::Flags { prefix } => self.flag_words(prefix, u64::from(raw as u32)),
        }))
    }

    fn int_or_node(&mut self, is_id: bool, min: i64, raw: u64) -> Outcome<Option<Metadata>> {
        let is_size = min == 0;
        let number = if is_id {
            let operand = self.metadata.operand(raw)?;
            let Metadata::Const(constant) = operand else { return Ok(Some(operand)) };
            let int = self.module.as_int(constant);
            let to_bits =
                |int: &ApInt| if is_size { int.to_u64() } else { Some(int.to_i64()? as u64) };
            let Some(number) = int.and_then(to_bits) else { return Ok(Some(operand)) };
            number
        } else {
            raw
        };
        require(is_size || number as i64 >= min, INVALID)?;
        Ok(match is_size {
            true => (number != 0).then(|| self.integer(number)),
            false => Some(self.integer(number as i64)),
        })
    }

    /// What the layout cannot say. `whole` starts after the flags, and `rest` after the layout.
    fn irregular_fields(
        &mut self,
        fields: &mut Fields,
        flags: u64,
        mut whole: Record,
        mut rest: Record,
    ) -> Outcome {
        match fields.kind {
            NodeKind::Generic if !rest.is_empty() => {
                let operands = self.tuple(rest.fields)?;
                fields.set("operands", Metadata::Node(self.module.metadata.add(operands)));
            }
            NodeKind::Subrange if flags >> 1 < 2 => match rotated(rest.next()?) {
                0 => {}
                lower_bound => fields.set("lowerBound", self.integer(lower_bound)),
            },
            NodeKind::Enumerator => {
                let (is_unsigned, is_wide, first) = (flags & 2 != 0, flags & 4 != 0, whole.next()?);
                let value = match is_wide {
                    true => rest.wide_int(first, rest.fields.len() as u64)?,
                    false => ApInt::from_i64(64, rotated(first)),
                };
                fields.set("value", self.big_integer(&value, is_unsigned)?);
                self.set_if(fields, "isUnsigned", is_unsigned);
            }
            NodeKind::FixedPointType if whole.fields.get(6) == Some(&RATIONAL) => {
                let is_unsigned = whole.fields[4] != DW_ATE_SIGNED_FIXED;
                fields.remove("factor");
                for name in ["numerator", "denominator"] {
                    let shape = rest.next()?;
                    let value = rest.wide_int(shape & 0xffff_ffff, shape >> 32)?;
                    fields.set(name, self.big_integer(&value, is_unsigned)?);
                }
            }
            NodeKind::File if whole.fields.get(2).is_none_or(|&kind| kind == 0) => {
                fields.remove("checksum")
            }
            NodeKind::DerivedType => self.pointer_authentication(fields, rest.next_or_zero()),
            NodeKind::CompileUnit => {
                let language = whole.next()?;
                let (name, prefix) = match language >> 63 {
                    0 => ("language", "DW_LANG_"),
                    _ => ("sourceLanguageName", "DW_LNAME_"),
                };
                fields.set(name, self.keyword(prefix, language & 0xffff));
            }
            NodeKind::Subprogram if flags & 4 != 0 => {
                let is_virtual = whole.fields.get(8).is_some_and(|flags| flags & 3 != 0);
                if is_virtual && whole.fields.get(9) == Some(&0) {
                    fields.set("virtualIndex", self.integer(0));
                }
            }
            NodeKind::Namespace => self.set_if(fields, "exportSymbols", flags & 2 != 0),
            NodeKind::Label => self.set_if(fields, "isArtificial", flags & 2 != 0),
            _ => {}
        }
        Ok(())
    }

    fn pointer_authentication(&mut self, fields: &mut Fields, bits: u64) {
        if bits == 0 {
            return;
        }
        fields.remove("align");
        fields.set("ptrAuthKey", self.integer(bits & 7));
        self.set_if(fields, "ptrAuthIsAddressDiscriminated", bits >> 4 & 1 == 1);
        fields.set("ptrAuthExtraDiscriminator", self.integer(bits >> 5 & 0xffff));
        self.set_if(fields, "ptrAuthIsaPointer", bits >> 21 & 1 == 1);
        self.set_if(fields, "ptrAuthAuthenticatesNullValues", bits >> 22 & 1 == 1);
    }

    fn big_integer(&mut self, value: &ApInt, is_unsigned: bool) -> Outcome<Metadata> {
        // Decimal digits take quadratic time.
        self.spend(u64::from(value.width() / 1024).pow(2))?;
        let value = if is_unsigned { value.to_unsigned() } else { value.to_signed() };
        Ok(self.word(&value.to_string()))
    }

    fn set_if(&mut self, fields: &mut Fields, name: &str, holds: bool) {
        if holds {
            fields.set(name, self.word("true"));
        }
    }
}

/// The number in a record for which LLVM's text has no field; `None` if the field is always there.
fn default_value(kind: NodeKind, spec: &FieldSpec) -> Option<u64> {
    use NodeKind::*;
    match (kind, spec.name) {
        (BasicType | FixedPointType, "tag") => Some(0x24),
        (StringType, "tag") => Some(0x12),
        (TemplateValueParameter, "tag") => Some(0x30),
        (MacroFile, "type") => Some(3),
        (CompileUnit, "splitDebugInlining") => Some(1),
        (CompositeType, "enumKind") => Some(u32::MAX.into()),
        (CompileUnit, "isOptimized" | "runtimeVersion" | "emissionKind")
        | (Subprogram, "scope" | "spFlags" | "isDefinition")
        | (GlobalVariable, "scope" | "isLocal" | "isDefinition")
        | (FixedPointType, "kind")
        | (File, "checksum")
        | (Label, "coroSuspendIdx") => None,
        _ => (!spec.required).then_some(0),
    }
}

/// Whether a field that may be a number or a node holds the id of metadata, and not the number.
fn holds_metadata(kind: NodeKind, is_size: bool, flags: u64) -> bool {
    match kind {
        NodeKind::CompositeType if is_size => flags & 4 != 0,
        NodeKind::Subrange => flags >> 1 != 0,
        _ => !is_size || flags & 2 != 0,
    }
}

/// How many numbers follow an operation of a `DIExpression`.
fn argument_count(op: u64) -> usize {
    match op {
        // bregx, and LLVM's fragment, convert and extract_bits
        0x92 | 0x1000 | DW_OP_LLVM_CONVERT | 0x1006 | 0x1007 => 2,
        // constu, consts, plus_uconst, breg0 to regx, deref_size, and LLVM's tag_offset, entry_value
        // and arg
        0x10 | 0x11 | 0x23 | 0x70..=0x90 | 0x94 | 0x1002 | 0x1003 | 0x1005 => 1,
        _ => 0,
    }
}

/// A number whose lowest bit says that the others are inverted.
fn rotated(field: u64) -> i64 {
    (field >> 1) as i64 ^ -((field & 1) as i64)
}

fn is_not_null(metadata: &Metadata) -> bool {
    *metadata != Metadata::Null
}
