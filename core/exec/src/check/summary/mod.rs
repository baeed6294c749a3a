//! What a function and all that it can reach are made of.

mod calls;

use irpad_ir::attributes::{AttrKind, AttrView, Position};
use irpad_ir::{ApInt, Body, CastOp, Const, ConstKind, GlobalId, Inst, Module, Op, Type};
use rustc_hash::FxHashSet;

use self::calls::could_break;
use super::version::Version;

/// Of constants and of types. More would only thin out the inputs that are drawn from them.
const MAX_SAMPLES: usize = 64;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Traits: u16 {
        const HAS_UNDEF = 1;
        const ALLOCATES = 1 << 1;
        const MAKES_POINTERS = 1 << 3;
        const READS_FLOAT_BITS = 1 << 4;
        const STORES_FLOATS = 1 << 5;
        const LOADS_INTEGERS = 1 << 6;
        /// `!tbaa`, scopes or `!invariant.load`.
        const ALIAS_TAGS = 1 << 7;
        const DECLARES_SCOPES = 1 << 8;
        /// Metadata that is not modelled says that some accesses do not overlap.
        const SEPARATES_ACCESSES = 1 << 9;
        /// The target or other threads have a say: volatile, atomics, or null as an address.
        const DEPENDS_ON_TARGET = 1 << 10;
    }
}

pub struct Summary {
    /// The function itself, and then every global that it can reach.
    pub reached: Vec<GlobalId>,
    /// Those of them that are used in another way than by being called.
    pub addressed: FxHashSet<GlobalId>,
    /// The bits of integers and floats.
    pub constants: Vec<ApInt>,
    pub loaded_types: Vec<Type>,
    /// The sizes of what `getelementptr` steps over.
    pub strides: Vec<u64>,
    pub narrowest_pointer: u32,
    pub largest_alignment: u64,
    pub traits: Traits,
    /// How many calls of `llvm.memcpy` and `llvm.memmove` there are.
    pub copy_count: usize,
    /// The claims whose breach no run would show, as in "has `inalloca`".
    pub unmodelled: Vec<String>,
    /// Whether it calls an unknown function for a result.
    pub asks_the_world: bool,
    stored_types: Vec<Type>,
}

/// The constants that a global holds or its body uses, and their parts, each once.
pub fn constants_of(module: &Module, id: GlobalId) -> Vec<Const> {
    let operands = module
        .body(id)
        .into_iter()
        .flat_map(|it| it.all_insts().flat_map(|inst| it.operands(inst)));
    let roots = operands.filter_map(|operand| operand.as_const());
    let mut pending: Vec<Const> = roots.chain(module.global(id).constants()).collect();
    let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
    while let Some(constant) = pending.pop() {
        if seen.insert(constant) {
            found.push(constant);
            pending.extend(module.constants[constant].kind.operands());
        }
    }
    found
}

impl Summary {
    pub fn of(version: &Version, function: GlobalId, is_source: bool) -> Self {
        let module = version.module;
        let mut summary = Self {
            reached: vec![function],
            addressed: FxHashSet::default(),
            constants: Vec::new(),
            loaded_types: Vec::new(),
            strides: Vec::new(),
            narrowest_pointer: 64,
            largest_alignment: 1,
            copy_count: 0,
            traits: Traits::empty(),
            unmodelled: Vec::new(),
            asks_the_world: false,
            stored_types: Vec::new(),
        };
        module.signature(function).params.iter().for_each(|&ty| summary.note_type(module, ty));
        let (mut seen, mut next) = (FxHashSet::from_iter([function]), 0);
        while let Some(&id) = summary.reached.get(next) {
            next += 1;
            summary.note_global(version, id, is_source);
            for constant in constants_of(module, id) {
                summary.note_constant(module, constant);
                summary.reached.extend(module.as_global(constant).filter(|&id| seen.insert(id)));
            }
        }
        // LangRef leaves such a load undefined, unless it reads what a store of its type wrote.
        let is_ragged = |ty: Type| {
            !module.types.is_aggregate(ty) && module.bit_size(ty).is_some_and(|bits| bits % 8 != 0)
        };
        let is_punned =
            |&ty: &Type| is_ragged(ty) && summary.stored_types.iter().any(|&it| it != ty);
        if summary.loaded_types.iter().any(is_punned) {
            summary.leave_out("may load a part of a byte that was stored as another type");
        }
        summary
    }

    /// Whether anything but a NaN can come of a NaN's sign or payload.
    pub fn can_tell_nans_apart(&self) -> bool {
        self.traits.contains(Traits::READS_FLOAT_BITS)
            || self.traits.contains(Traits::STORES_FLOATS | Traits::LOADS_INTEGERS)
    }

    fn leave_out(&mut self, claim: impl Into<String>) {
        sample(&mut self.unmodelled, &claim.into());
    }

    fn note_global(&mut self, version: &Version, id: GlobalId, is_source: bool) {
        let module = version.module;
        module
            .global(id)
            .constants()
            .for_each(|held| self.addressed.extend(module.as_global(held)));
        let Some(body) = module.body(id) else { return };
        let attributes = module.attributes_of(id);
        if attributes.null_is_valid() {
            self.traits |= Traits::DEPENDS_ON_TARGET;
        }
        // In the target, the callee's own check holds it to them.
        if id != self.reached[0] && could_break(module, body, attributes) && is_source {
            self.leave_out(format!(
                "calls {}, whose attributes limit what it may do",
                version.name(id)
            ));
        }
        self.note_rare_attributes(attributes);
        for (key, value) in attributes.texts() {
            let is_lax = key.starts_with(b"denormal-fp-math")
                && !matches!(value, b"ieee" | b"ieee,ieee")
                || key.ends_with(b"-fp-math") && value == b"true";
            if is_lax {
                self.leave_out(format!("has the attribute \"{}\"", key.escape_ascii()));
            }
        }
        body.all_insts().for_each(|inst| self.note_inst(module, body, inst));
    }

    fn note_rare_attributes(&mut self, attributes: AttrView) {
        use AttrKind::*;
        let is_copy = |at| attributes.param_has(at, ByVal);
        let is_rare = |&(position, kind, _): &_| match position {
            Position::Function => matches!(kind, StrictFp | Naked | NoCreateUndefOrPoison),
            Position::Result => kind == NoAlias,
            Position::Param(at) if is_copy(at) => {
                matches!(kind, ReadNone | ReadOnly | WriteOnly | Initializes)
            }
            Position::Param(_) => matches!(kind, InAlloca | Preallocated),
        };
        for (_, kind, _) in attributes.all().filter(is_rare) {
            self.leave_out(format!("has the attribute '{}'", kind.keyword()));
        }
    }

    fn note_constant(&mut self, module: &Module, constant: Const) {
        self.note_type(module, module.constants[constant].ty);
        let kind = &module.constants[constant].kind;
        self.addressed.extend(kind.operands().iter().filter_map(|&part| module.as_global(part)));
        match kind {
            ConstKind::Int(bits) | ConstKind::Float(bits) => sample(&mut self.constants, bits),
            ConstKind::Undef => self.traits |= Traits::HAS_UNDEF,
            ConstKind::Expr(expr) => {
                self.note_op(module, expr.op, module.constants[expr.operands[0]].ty);
                if expr.in_range.is_some() {
                    self.leave_out("has 'inrange'");
                }
            }
            _ => {}
        }
    }

    fn note_inst(&mut self, module: &Module, body: &Body, inst: Inst) {
        let (op, operands) = (body.op(inst), body.operands(inst));
        self.note_type(module, body.ty(inst));
        self.note_op(
            module,
            op,
            operands.first().map_or(Type::VOID, |&it| module.type_of(body, it)),
        );
        let others = operands.iter().skip(op.call_site().is_some().into());
        self.addressed.extend(others.filter_map(|it| module.as_global(it.as_const()?)));
        if let Some(access) = op.access() {
            self.largest_alignment = self.largest_alignment.max(access.align.bytes());
            if access.volatile || access.ordering.is_some() {
                self.traits |= Traits::DEPENDS_ON_TARGET;
            }
        }
        match op {
            Op::Gep { source } => {
                sample(&mut self.strides, &module.alloc_size(source).unwrap_or(1))
            }
            Op::Load(_) => self.note_load(module, body.ty(inst)),
            Op::Store(_) => sample(&mut self.stored_types, &module.type_of(body, operands[0])),
            Op::AtomicRmw(..) | Op::CmpXchg { .. } => {
                self.note_load(module, module.type_of(body, operands[1]));
            }
            _ => self.note_call(module, body, inst),
        }
        for attachment in &module.metadata[body.attachments(inst)] {
            match &module.names[attachment.kind] {
                b"tbaa" | b"tbaa.struct" | b"noalias" | b"invariant.load" => {
                    self.traits |= Traits::ALIAS_TAGS
                }
                b"llvm.access.group" | b"invariant.group" => {
                    self.traits |= Traits::SEPARATES_ACCESSES
                }
                kind @ (b"callees" | b"captures" | b"nofree" | b"noalias.addrspace") => {
                    self.leave_out(format!("has !{}", String::from_utf8_lossy(kind)));
                }
                _ => {}
            }
        }
    }

    /// `first` is the type of the first operand.
    fn note_op(&mut self, module: &Module, op: Op, first: Type) {
        let scalar = module.types.scalar(first);
        let may_be_float =
            module.types.float_kind(scalar).is_some() || module.types.is_aggregate(first);
        self.traits |= match op {
            Op::Alloca { .. } => Traits::ALLOCATES,
            Op::Cast(CastOp::IntToPtr) => Traits::MAKES_POINTERS,
            Op::Cast(CastOp::Bitcast) if may_be_float => Traits::READS_FLOAT_BITS,
            Op::Store(_) if may_be_float => Traits::STORES_FLOATS,
            Op::Fence { .. } => Traits::DEPENDS_ON_TARGET,
            _ => Traits::empty(),
        };
    }

    fn note_load(&mut self, module: &Module, ty: Type) {
        sample(&mut self.loaded_types, &ty);
        if module.types.float_kind(module.types.scalar(ty)).is_none() {
            self.traits |= Traits::LOADS_INTEGERS;
        }
    }

    fn note_type(&mut self, module: &Module, ty: Type) {
        if let Some(space) = module.types.address_space(module.types.scalar(ty)) {
            if space != 0 {
                self.traits |= Traits::DEPENDS_ON_TARGET;
            }
            let bits = module.data_layout().pointer_bits(space);
            self.narrowest_pointer = self.narrowest_pointer.min(bits);
        }
    }
}

fn sample<T: Clone + PartialEq>(samples: &mut Vec<T>, item: &T) {
    if samples.len() < MAX_SAMPLES && !samples.contains(item) {
        samples.push(item.clone());
    }
}
