//! The type table.

use irpad_ir::{FloatKind, Label, MAX_NESTING, Signature, Span, Type, TypeKind};
use rustc_hash::FxHashSet;

use crate::bitstream::{Block, Records};
use crate::codes::ty as code;
use crate::fault::{Fault, OrDamaged, Outcome, lookup, require};
use crate::reader::Reader;
use crate::record::{Record, address_space, int_width};

#[derive(Default)]
pub struct TypeTable {
    /// Named structs are there from the start, since only they can be used before their record.
    by_id: Vec<Option<Type>>,
}

impl TypeTable {
    #[inline]
    pub fn get(&self, id: u64) -> Outcome<Type> {
        lookup(&self.by_id, id).copied().flatten().or_damaged("a type is not defined")
    }

    pub fn count(&self) -> u64 {
        self.by_id.len() as u64
    }
}

impl Reader<'_> {
    pub fn read_types(&mut self, block: Block) -> Outcome {
        require(self.types.by_id.is_empty(), "there are two type tables")?;
        let records = block.records(&self.block_info)?;
        let has = |code| records.iter().any(|record| record.code == code);
        self.choose_pointers(has(code::POINTER), has(code::OPAQUE_POINTER));
        self.declare_structs(&records)?;
        for (id, (name, record)) in definitions(&records).enumerate() {
            let ty = match self.types.by_id[id] {
                Some(named) => self.define_struct(named, record),
                None => self.type_kind(name, record).and_then(|kind| self.intern_type(kind)),
            };
            self.types.by_id[id] = Some(ty.map_err(|fault| fault.at(record.offset))?);
        }
        match self.module.types.too_deep_struct() {
            Some(_) => Err(Fault::past_limit(format!(
                "a struct contains itself, or nests more than {MAX_NESTING} deep"
            ))),
            None => Ok(()),
        }
    }

    /// A type that a value can have.
    #[inline]
    pub fn value_type(&self, id: u64) -> Outcome<Type> {
        let ty = self.types.get(id)?;
        let is_valid = !matches!(ty, Type::VOID | Type::LABEL | Type::METADATA)
            && self.module.types.signature(ty).is_none();
        require(is_valid, "a value has a type that none can have")?;
        Ok(ty)
    }

    fn declare_structs(&mut self, records: &Records) -> Outcome {
        let (mut names, mut unnamed) = (FxHashSet::default(), 0);
        for (name, record) in definitions(records) {
            if !matches!(record.code, code::OPAQUE | code::STRUCT_NAMED) {
                self.types.by_id.push(None);
                continue;
            }
            let name = name.map(|name| self.name(name));
            let name = name.map(|name| self.identifier(name)).transpose()?;
            let label = name.map_or(Label::Number(unnamed), Label::Name);
            unnamed += u32::from(name.is_none());
            require(names.insert(label), "two structs have one name")?;
            self.types.by_id.push(Some(self.module.types.declare_struct(label)));
        }
        Ok(())
    }

    fn define_struct(&mut self, named: Type, record: Record) -> Outcome<Type> {
        let body = (record.code == code::STRUCT_NAMED).then(|| self.structure(record));
        let body = body.map(|kind| self.intern_type(kind?)).transpose()?;
        self.module.types.define_struct(named, body, Span::default());
        Ok(named)
    }

    fn type_kind(&mut self, name: Option<Record>, mut record: Record) -> Outcome<TypeKind> {
        Ok(match record.code {
            code::VOID => TypeKind::Void,
            code::LABEL => TypeKind::Label,
            code::METADATA => TypeKind::Metadata,
            code::TOKEN => TypeKind::Token,
            code::X86_AMX => TypeKind::X86Amx,
            code::X86_MMX => TypeKind::X86Mmx,
            code::HALF => TypeKind::Float(FloatKind::Half),
            code::BFLOAT => TypeKind::Float(FloatKind::BFloat),
            code::FLOAT => TypeKind::Float(FloatKind::Float),
            code::DOUBLE => TypeKind::Float(FloatKind::Double),
            code::X86_FP80 => TypeKind::Float(FloatKind::X86Fp80),
            code::FP128 => TypeKind::Float(FloatKind::Fp128),
            code::PPC_FP128 => TypeKind::Float(FloatKind::PpcFp128),
            code::INTEGER => TypeKind::Int(int_width(record.next()?)?),
            code::POINTER => {
                let pointee = self.types.get(record.next()?)?;
                let is_invalid =
                    matches!(pointee, Type::VOID | Type::LABEL | Type::METADATA | Type::TOKEN);
                require(!is_invalid, "a pointer's pointee is invalid")?;
                let pointee = self.module.dialect().is_typed().then_some(pointee);
                TypeKind::Pointer { space: address_space(record.next_or_zero())?, pointee }
            }
            code::OPAQUE_POINTER => {
                TypeKind::Pointer { space: address_space(record.next()?)?, pointee: None }
            }
            code::ARRAY => {
                TypeKind::Array { length: record.next()?, element: self.member(record.next()?)? }
            }
            code::VECTOR => self.vector(record)?,
            code::STRUCT_ANON => self.structure(record)?,
            code::FUNCTION => TypeKind::Function(self.signature(record)?),
            code::TARGET_TYPE => self.target_type(name, record)?,
            other => return Err(Fault::unknown("type record", other)),
        })
    }

    fn vector(&self, mut record: Record) -> Outcome<TypeKind> {
        use TypeKind::{Float, Int, Pointer, Target};
        let (lanes, element) = (record.next_u32()?, self.types.get(record.next()?)?);
        let is_scalar = matches!(
            self.module.types[element],
            Int(_) | Float(_) | Pointer { .. } | Target { .. }
        );
        require(lanes > 0 && is_scalar, "a vector type is invalid")?;
        Ok(TypeKind::Vector { element, lanes, scalable: record.next_or_zero() != 0 })
    }

    fn structure(&self, mut record: Record) -> Outcome<TypeKind> {
        let packed = record.next_bool()?;
        let fields = record.fields.iter().map(|&id| self.member(id)).collect::<Outcome<_>>()?;
        Ok(TypeKind::Struct { fields, packed })
    }

    fn member(&self, id: u64) -> Outcome<Type> {
        let ty = self.value_type(id)?;
        require(ty != Type::TOKEN, "an array or struct holds a token")?;
        Ok(ty)
    }

    fn signature(&self, mut record: Record) -> Outcome<Signature> {
        let value_or = |others: &[Type], id| match self.types.get(id)? {
            ty if others.contains(&ty) => Ok(ty),
            _ => self.value_type(id),
        };
        let (varargs, result) = (record.next_bool()?, value_or(&[Type::VOID], record.next()?)?);
        let params = record.fields.iter().map(|&id| value_or(&[Type::LABEL, Type::METADATA], id));
        Ok(Signature { result, params: params.collect::<Outcome<_>>()?, varargs })
    }

    fn target_type(&mut self, name: Option<Record>, mut record: Record) -> Outcome<TypeKind> {
        let name = self.module.names.intern(name.map(|name| name.text()).unwrap_or_default());
        let count = record.next()?;
        let types = record.take(count)?.iter().map(|&id| self.types.get(id));
        let types = types.collect::<Outcome<_>>()?;
        self.needs(16);
        Ok(TypeKind::Target {
            name,
            types,
            ints: record.fields.iter().map(|&it| it as u32).collect(),
        })
    }

    fn intern_type(&mut self, kind: TypeKind) -> Outcome<Type> {
        let ty = self.module.types.intern(kind);
        if self.module.types.nesting(ty) > MAX_NESTING {
            return Err(Fault::past_limit(format!("a type nests more than {MAX_NESTING} deep")));
        }
        Ok(ty)
    }
}

/// The record of each type, after that of its name if it has one.
fn definitions<'r>(records: &'r Records) -> impl Iterator<Item = (Option<Record<'r>>, Record<'r>)> {
    let mut name = None;
    records.iter().filter_map(move |record| match record.code {
        code::NUMENTRY => None,
        code::STRUCT_NAME => {
            name = Some(record).filter(|name| !name.is_empty());
            None
        }
        _ => Some((name.take(), record)),
    })
}
