//! Decides, before anything changes, which operands and results must keep their old types.
//!
//! The casts that join and split the integers around such an instruction are kept too, or a second
//! run would expand them only to make them again.

mod glue;

use irpad_ir::BinaryOp::{SDiv, SRem, UDiv, URem};
use irpad_ir::CastOp::{FPToSI, FPToUI, IntToPtr, PtrToAddr, PtrToInt, SExt, SIToFP, UIToFP, ZExt};
use irpad_ir::{ConstKind, Editor, FloatKind, Inst, Intrinsic, Op, Type, Use, Value};
use rustc_hash::FxHashSet;

use super::intrinsics;
use crate::Context;
use crate::integers::arithmetic::Fill;
use crate::integers::globals::is_intrinsic;
use crate::integers::lowering::Lowering;
use crate::integers::target::{Goal, MAX_LANES, MAX_WIDTH};

#[derive(Clone, Copy, PartialEq)]
enum Reason {
    /// An address or size of up to 64 bits, which is expected to stay.
    Address,
    WideAddress,
    Atomic,
    Assembly,
    Intrinsic,
    Variadic,
    Opaque,
    FloatFormat,
    Funclets,
    Limits,
}

impl Reason {
    fn of_address(bits: u32) -> Self {
        if bits <= 64 { Self::Address } else { Self::WideAddress }
    }

    fn warning(self) -> Option<String> {
        let text = match self {
            Self::Address => return None,
            Self::WideAddress => "an address has this many bits",
            Self::Atomic => "narrower accesses would not be atomic",
            Self::Assembly => "inline assembly needs the types that it was written for",
            Self::Intrinsic => "this intrinsic has no known expansion",
            Self::Variadic => "the type of a variadic argument decides where the callee finds it",
            Self::Opaque => "only the target knows what its operands mean",
            Self::FloatFormat => "x86_fp80 and ppc_fp128 are not converted",
            Self::Funclets => "in a function with funclets, a helper cannot simply be called",
            Self::Limits => return Some(beyond_limits()),
        };
        Some(text.to_owned())
    }
}

pub fn beyond_limits() -> String {
    format!("the limits are {MAX_WIDTH} bits, and fixed vectors of {MAX_LANES} lanes")
}

#[derive(Default)]
pub struct Kept {
    whole: FxHashSet<Inst>,
    results: FxHashSet<Inst>,
    operands: FxHashSet<(Inst, usize)>,
    /// The kept results that have a use which is not kept.
    converted: FxHashSet<Inst>,
}

impl Kept {
    /// Whether nothing about `inst` changes.
    pub fn whole(&self, inst: Inst) -> bool {
        self.whole.contains(&inst)
    }

    pub fn result(&self, inst: Inst) -> bool {
        self.results.contains(&inst)
    }

    pub fn operand(&self, inst: Inst, index: usize) -> bool {
        self.operands.contains(&(inst, index))
    }

    pub fn has_only_kept_uses(&self, inst: Inst) -> bool {
        !self.converted.contains(&inst)
    }

    /// Warns of each instruction that is left illegal. `order` has definitions before uses.
    pub fn find(
        editor: &Editor,
        lowering: &mut Lowering,
        order: &[Inst],
        reserved_phis: &[Inst],
        context: &mut Context,
    ) -> Self {
        let has_funclets = editor.all_insts().any(|inst| is_funclet_pad(editor.op(inst)));
        let mut finder = Finder { editor, lowering, has_funclets, kept: Self::default() };
        reserved_phis.iter().for_each(|&phi| finder.keep_whole(phi));
        for &inst in order {
            if let Some(why) = finder.examine(inst).and_then(Reason::warning) {
                let op = editor.op(inst).keyword();
                context.report(editor.warning(inst, format!("this {op} is not legalised: {why}")));
            }
        }
        for &inst in order.iter().rev() {
            if finder.joins(inst) {
                finder.keep_whole(inst);
            }
        }
        for &inst in order {
            if finder.splits(inst) {
                finder.keep_whole(inst);
            }
        }
        let is_converted =
            |&inst: &Inst| finder.kept.result(inst) && !finder.has_only_kept_uses(inst);
        let converted = order.iter().copied().filter(is_converted).collect();
        Self { converted, ..finder.kept }
    }
}

/// Whether the pass has anything to do or to say about `inst`.
pub fn is_concerned(editor: &Editor, lowering: &mut Lowering, inst: Inst) -> bool {
    let is_affected = |operand: &Value| {
        operand
            .as_const()
            .is_some_and(|constant| lowering.affects_constant(editor.module, constant))
    };
    editor.operands(inst).iter().any(is_affected)
        || types(editor, inst).any(|ty| lowering.affects(ty) || lowering.holds_given_up(ty))
}

/// Every type that `inst` gives, takes or names.
fn types(editor: &Editor, inst: Inst) -> impl Iterator<Item = Type> {
    let named = match editor.op(inst) {
        Op::Alloca { allocated: ty, .. } | Op::Gep { source: ty } => Some(ty),
        _ => None,
    };
    let site = editor.module.call(editor, inst).map(|call| call.site);
    let attributes =
        site.into_iter().flat_map(|site| Lowering::attribute_types(editor.module, site.attributes));
    let operands = editor.operands(inst).iter().map(|&operand| editor.type_of(operand));
    operands.chain([editor.ty(inst)]).chain(named).chain(attributes)
}

/// How many bits of an operand count, and how it is extended to them, if it is an address, an
/// offset or a size.
pub fn address_use(editor: &Editor, inst: Inst, index: usize) -> Option<(u32, Fill)> {
    let (layout, types) = (editor.module.data_layout(), &editor.module.types);
    let space = |ty| types.address_space(types.scalar(ty));
    Some(match editor.op(inst) {
        Op::Gep { .. } => (layout.index_bits(space(editor.ty(inst))?), Fill::Sign),
        Op::Alloca { .. } => (layout.index_bits(space(editor.ty(inst))?), Fill::Zeros),
        Op::Cast(IntToPtr) => (layout.pointer_bits(space(editor.ty(inst))?), Fill::Zeros),
        Op::Call(_) if index == 3 && intrinsics::takes_length(editor, inst) => {
            (layout.index_bits(space(editor.type_of(editor.operands(inst)[1]))?), Fill::Zeros)
        }
        _ => return None,
    })
}

fn is_funclet_pad(op: Op) -> bool {
    matches!(op, Op::CatchPad | Op::CleanupPad)
}

struct Finder<'a> {
    editor: &'a Editor<'a>,
    lowering: &'a mut Lowering,
    has_funclets: bool,
    kept: Kept,
}

impl Finder<'_> {
    /// Keeps what must be kept of `inst`, and says why.
    fn examine(&mut self, inst: Inst) -> Option<Reason> {
        if let Some(reason) = self.obstacle(inst) {
            self.keep_whole(inst);
            return Some(reason);
        }
        let mut reason = self.result_obstacle(inst);
        if reason.is_some() {
            self.kept.results.insert(inst);
        }
        for index in 0..self.editor.operands(inst).len() {
            if let Some(obstacle) = self.operand_obstacle(inst, index) {
                self.kept.operands.insert((inst, index));
                reason = Some(obstacle);
            }
        }
        if self.is_beyond_limits(inst) { Some(Reason::Limits) } else { reason }
    }

    fn keep_whole(&mut self, inst: Inst) {
        self.kept.whole.insert(inst);
        self.lowering.kept_types.extend(types(self.editor, inst));
        if self.lowering.affects(self.editor.ty(inst)) {
            self.kept.results.insert(inst);
        }
        let operands = 0..self.editor.operands(inst).len();
        let affected: Vec<_> =
            operands.filter(|&i| self.lowering.affects(self.operand_type(inst, i))).collect();
        self.kept.operands.extend(affected.into_iter().map(|index| (inst, index)));
    }

    fn obstacle(&self, inst: Inst) -> Option<Reason> {
        let (editor, target) = (self.editor, self.lowering.target);
        let has_rewritten = || types(editor, inst).any(|ty| self.rewrites(ty));
        let is_unconverted = |ty| {
            let kind = editor.module.types.float_kind(editor.module.types.scalar(ty));
            matches!(kind, Some(FloatKind::X86Fp80 | FloatKind::PpcFp128))
        };
        match editor.op(inst) {
            Op::Cast(_) | Op::ExtractElement | Op::InsertElement | Op::ShuffleVector
                if self.is_beyond_limits(inst) =>
            {
                Some(Reason::Limits)
            }
            Op::Cast(FPToSI | FPToUI | SIToFP | UIToFP) if target.goal == Goal::Expand => {
                (has_rewritten() && types(editor, inst).any(is_unconverted))
                    .then_some(Reason::FloatFormat)
            }
            Op::Binary(UDiv | SDiv | URem | SRem) if target.goal == Goal::Expand => {
                (self.has_funclets && has_rewritten()).then_some(Reason::Funclets)
            }
            Op::Call(_) | Op::Invoke(_) | Op::CallBr(_) => self.call_obstacle(inst),
            op => (op.access()?.ordering.is_some() && has_rewritten()).then_some(Reason::Atomic),
        }
    }

    fn call_obstacle(&self, inst: Inst) -> Option<Reason> {
        let (editor, module) = (self.editor, &*self.editor.module);
        let callee = module.call(editor, inst)?.callee.as_const()?;
        if !types(editor, inst).any(|ty| self.lowering.affects(ty)) {
            return None;
        }
        if let ConstKind::InlineAsm(_) = module.constants[callee].kind {
            return Some(Reason::Assembly);
        }
        module.as_global(callee).filter(|&id| is_intrinsic(module, id))?;
        // Promotion has no chunks for the wide integers of an `scmp`.
        let is_unsplit = |ty| {
            let width = module.types.int_width(module.types.scalar(ty));
            width > Some(self.lowering.target.chunk) && !self.rewrites(ty)
        };
        match intrinsics::called(editor, inst) {
            _ if self.is_beyond_limits(inst) => Some(Reason::Limits),
            _ if types(editor, inst).any(is_unsplit) => Some(Reason::Intrinsic),
            _ if intrinsics::takes_length(editor, inst) => None,
            Some(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd) => Some(Reason::Address),
            known => known.and_then(intrinsics::expansion).is_none().then_some(Reason::Intrinsic),
        }
    }

    fn result_obstacle(&self, inst: Inst) -> Option<Reason> {
        let (editor, ty, target) = (self.editor, self.editor.ty(inst), self.lowering.target);
        match editor.op(inst) {
            Op::VaArg if target.goal == Goal::Expand && self.lowering.holds_rewritten(ty) => {
                Some(Reason::Variadic)
            }
            Op::Cast(op @ (PtrToInt | PtrToAddr)) if self.rewrites(ty) => {
                let pointer = editor.module.types.scalar(self.operand_type(inst, 0));
                let width = editor.lane_width(inst.into());
                let is_whole =
                    width > target.chunk && editor.module.bit_size(pointer) == Some(width.into());
                (is_whole || op == PtrToAddr).then(|| Reason::of_address(width))
            }
            _ => None,
        }
    }

    fn operand_obstacle(&self, inst: Inst, index: usize) -> Option<Reason> {
        let (editor, module, target) = (self.editor, &*self.editor.module, self.lowering.target);
        let value = editor.operands(inst)[index];
        if !self.lowering.holds_rewritten(editor.type_of(value)) {
            return None;
        }
        if let Some((bits, fill)) = address_use(editor, inst, index) {
            let is_whole = bits > target.chunk && editor.lane_width(value) == bits;
            return (is_whole && !self.fits_a_chunk(value, fill)).then(|| Reason::of_address(bits));
        }
        if is_funclet_pad(editor.op(inst)) {
            return Some(Reason::Opaque);
        }
        let call = module.call(editor, inst)?;
        if index > call.arguments.len() {
            return Some(Reason::Opaque);
        }
        let is_variadic = index > module.types.signature(call.site.signature)?.params.len();
        (is_variadic && target.goal == Goal::Expand).then_some(Reason::Variadic)
    }

    fn fits_a_chunk(&self, value: Value, fill: Fill) -> bool {
        let (editor, chunk, signed) = (self.editor, self.lowering.target.chunk, fill == Fill::Sign);
        match editor.definition(value) {
            Some((Op::Cast(SExt), &[source])) => signed && editor.lane_width(source) <= chunk,
            Some((Op::Cast(ZExt), &[source])) => {
                editor.lane_width(source) + u32::from(signed) <= chunk
            }
            _ => editor.int_or_splat(value).is_some_and(|int| {
                self.lowering.address_number(&int, int.width(), signed).width() <= chunk
            }),
        }
    }

    fn has_only_kept_uses(&self, inst: Inst) -> bool {
        self.editor.uses(inst.into()).all(|Use { user, index }| self.kept.operand(user, index))
    }

    fn is_beyond_limits(&self, inst: Inst) -> bool {
        types(self.editor, inst).any(|ty| self.lowering.holds_given_up(ty))
    }

    fn rewrites(&self, ty: Type) -> bool {
        self.lowering.target.rewrites(&self.editor.module.types, ty)
    }

    fn operand_type(&self, inst: Inst, index: usize) -> Type {
        self.editor.type_of(self.editor.operands(inst)[index])
    }
}
