//! What a function and all that it can reach are made of.

mod calls;

use irpad_ir::attributes::{AttrKind, Key, Payload};
use irpad_ir::metadata::NodeId;
use irpad_ir::{
    ApInt, Body, CastOp, Const, ConstKind, GlobalId, GlobalKind, Inst, Module, Op, Type,
};
use rustc_hash::FxHashSet;

use self::calls::could_break;
use super::effects::{Claims, Effects, Rights};
use super::version::Version;

/// Of constants and of types. More would only thin out the inputs that are drawn from them.
const MAX_SAMPLES: usize = 64;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Traits: u16 {
        const HAS_UNDEF = 1;
        const ALLOCATES = 1 << 1;
        const READS_ADDRESSES = 1 << 2;
        const MAKES_POINTERS = 1 << 3;
        const READS_FLOAT_BITS = 1 << 4;
        const STORES_FLOATS = 1 << 5;
        const LOADS_INTEGERS = 1 << 6;
        /// Metadata says that some accesses do not overlap.
        const SEPARATES_ACCESSES = 1 << 7;
        /// Metadata says that some memory does not change.
        const FIXES_MEMORY = 1 << 8;
        /// Some endless loop may be undefined.
        const MUST_PROGRESS = 1 << 9;
        const SYNCHRONISES = 1 << 10;
    }
}

pub struct Survey {
    /// The function itself, and then every global that it can reach.
    pub reached: Vec<GlobalId>,
    /// Those of them that are used in another way than by being called.
    pub addressed: FxHashSet<GlobalId>,
    /// The bits of integers and floats.
    pub constants: Vec<ApInt>,
    pub loaded_types: Vec<Type>,
    /// Those of the pointers that unknown functions return.
    pub returned_spaces: Vec<u32>,
    pub narrowest_pointer: u32,
    pub largest_alignment: u64,
    /// What none of the reached definitions rules out.
    pub effects: Effects,
    pub traits: Traits,
    /// A promise whose breach no run would show, as in "has `inalloca`".
    pub unmodelled: Option<String>,
    /// Whether it calls an unknown function for a result.
    pub asks_the_world: bool,
    type_tag: Option<NodeId>,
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

impl Survey {
    pub fn of(version: &Version, function: GlobalId) -> Self {
        let module = version.module;
        let mut survey = Self {
            reached: vec![function],
            addressed: FxHashSet::default(),
            constants: Vec::new(),
            loaded_types: Vec::new(),
            returned_spaces: Vec::new(),
            narrowest_pointer: 64,
            largest_alignment: 1,
            effects: Effects::all(),
            traits: Traits::empty(),
            unmodelled: None,
            asks_the_world: false,
            type_tag: None,
            stored_types: Vec::new(),
        };
        module.signature(function).params.iter().for_each(|&ty| survey.note_type(module, ty));
        let (mut seen, mut next) = (FxHashSet::from_iter([function]), 0);
        while let Some(&id) = survey.reached.get(next) {
            next += 1;
            survey.note_global(version, id);
            for constant in constants_of(module, id) {
                survey.note_constant(module, constant);
                survey.reached.extend(module.as_global(constant).filter(|&id| seen.insert(id)));
            }
        }
        let claims = Claims::of_function(module, function);
        let limits_capture = |index| {
            !claims.rights(index).contains(Rights::CAPTURE)
                && !claims.param_has(index, AttrKind::ByVal)
        };
        if survey.traits.contains(Traits::READS_ADDRESSES) && claims.params().any(limits_capture) {
            survey.leave_out("reads addresses, and promises not to capture one");
        }
        // LangRef leaves such a load undefined, unless it reads what a store of its type wrote.
        let is_ragged = |ty: Type| {
            !module.types.is_aggregate(ty) && module.bit_size(ty).is_some_and(|bits| bits % 8 != 0)
        };
        let is_punned =
            |&ty: &Type| is_ragged(ty) && survey.stored_types.iter().any(|&it| it != ty);
        if survey.loaded_types.iter().any(is_punned) {
            survey.leave_out("may load a part of a byte that was stored as another type");
        }
        survey
    }

    /// Whether anything but a NaN can come of a NaN's sign or payload.
    pub fn can_tell_nans_apart(&self) -> bool {
        self.traits.contains(Traits::READS_FLOAT_BITS)
            || self.traits.contains(Traits::STORES_FLOATS | Traits::LOADS_INTEGERS)
    }

    fn leave_out(&mut self, promise: impl Into<String>) {
        self.unmodelled.get_or_insert_with(|| promise.into());
    }

    fn note_global(&mut self, version: &Version, id: GlobalId) {
        let module = version.module;
        module
            .global(id)
            .constants()
            .for_each(|held| self.addressed.extend(module.as_global(held)));
        let (GlobalKind::Function(function), Some(body)) =
            (&module.global(id).kind, module.body(id))
        else {
            return;
        };
        let claims = Claims::of_function(module, id);
        self.effects &= claims.effects();
        if claims.has(AttrKind::MustProgress) || claims.has(AttrKind::WillReturn) {
            self.traits |= Traits::MUST_PROGRESS;
        }
        if id != self.reached[0] && could_break(module, body, claims) {
            self.leave_out(format!("calls {}, whose attributes make promises", version.name(id)));
        }
        self.note_rare_attributes(claims);
        for attribute in &module.attributes[module.attributes[function.attributes].function] {
            if let (Key::Text(key), Payload::Text(value)) = (attribute.key, attribute.payload) {
                let (key, value) = (module.names.lossy(key), module.names.lossy(value));
                let is_lax = key.starts_with("denormal-fp-math")
                    && !matches!(&*value, "ieee" | "ieee,ieee")
                    || key.ends_with("-fp-math") && value == "true";
                if is_lax {
                    self.leave_out(format!("has the attribute \"{key}\""));
                }
            }
        }
        body.all_insts().for_each(|inst| self.note_inst(module, body, inst));
    }

    fn note_rare_attributes(&mut self, claims: Claims) {
        use AttrKind::{
            ByVal, InAlloca, Initializes, Naked, NoAlias, NoCreateUndefOrPoison,
            NullPointerIsValid, Preallocated, ReadNone, ReadOnly, StrictFp, SwiftError, WriteOnly,
        };
        let on_copy = |kind| {
            claims.params().any(|at| claims.param_has(at, ByVal) && claims.param_has(at, kind))
        };
        let found = [NullPointerIsValid, StrictFp, Naked, NoCreateUndefOrPoison]
            .into_iter()
            .find(|&kind| claims.has(kind))
            .or([InAlloca, Preallocated, SwiftError, Initializes]
                .into_iter()
                .find(|&kind| claims.first_param_with(kind).is_some()))
            .or([ReadNone, ReadOnly, WriteOnly].into_iter().find(|&kind| on_copy(kind)))
            .or(claims.result(NoAlias).map(|_| NoAlias));
        if let Some(kind) = found {
            self.leave_out(format!("has the attribute '{}'", kind.keyword()));
        }
        if claims
            .params()
            .any(|index| claims.captures(index).is_some_and(|info| !info.anywhere().is_empty()))
        {
            self.leave_out("allows only some captures of a pointer");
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
        }
        match op {
            Op::Load(_) => self.note_load(module, body.ty(inst)),
            Op::Store(_) => sample(&mut self.stored_types, &module.type_of(body, operands[0])),
            Op::AtomicRmw(..) | Op::CmpXchg { .. } => {
                self.note_load(module, module.type_of(body, operands[1]));
            }
            _ => self.note_call(module, body, inst),
        }
        for attachment in &module.metadata[body.attachments(inst)] {
            match &module.names[attachment.kind] {
                b"tbaa" if *self.type_tag.get_or_insert(attachment.node) == attachment.node => {}
                b"tbaa" | b"tbaa.struct" | b"noalias" | b"llvm.access.group" => {
                    self.traits |= Traits::SEPARATES_ACCESSES;
                }
                b"invariant.load" | b"invariant.group" => {
                    self.traits |= Traits::SEPARATES_ACCESSES | Traits::FIXES_MEMORY;
                }
                b"llvm.loop" => self.traits |= Traits::MUST_PROGRESS,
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
            Op::Cast(CastOp::PtrToInt | CastOp::PtrToAddr) => Traits::READS_ADDRESSES,
            Op::ICmp(_) if module.types.address_space(scalar).is_some() => Traits::READS_ADDRESSES,
            Op::Cast(CastOp::IntToPtr) => Traits::MAKES_POINTERS,
            Op::Cast(CastOp::Bitcast) if may_be_float => Traits::READS_FLOAT_BITS,
            Op::Store(_) if may_be_float => Traits::STORES_FLOATS,
            Op::Fence { .. } => Traits::SYNCHRONISES,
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
