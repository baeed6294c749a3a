//! Delta passes for instructions and their operands.

use irpad_ir::{Const, ConstKind, Editor, Inst, Module, Op, Type, Value};

use super::{Choose, Site, drop_inst, each_inst, plain};
use crate::transform::dead::{is_dead, remove_if_dead};

/// Whether a block is whole without `inst`.
pub fn is_optional(f: &Editor, inst: Inst) -> bool {
    !f.op(inst).is_terminator() && !f.op(inst).is_exception_pad()
}

pub fn instructions(module: &mut Module, choose: Choose) {
    each_inst(module, |f, inst| {
        if is_optional(f, inst) && choose(Site::inst(f, inst)) {
            drop_inst(f, inst);
        }
    });
}

/// Drops stores, calls and others whose results are not used.
pub fn effects(module: &mut Module, choose: Choose) {
    each_inst(module, |f, inst| {
        if is_optional(f, inst) && !f.is_used(inst.into()) && choose(Site::inst(f, inst)) {
            f.remove(inst);
        }
    });
}

pub fn dead_instructions(module: &mut Module, choose: Choose) {
    each_inst(module, |f, inst| {
        if is_dead(f, inst) && choose(Site::inst(f, inst)) {
            remove_if_dead(f, inst.into());
        }
    });
}

pub fn first_operands(module: &mut Module, choose: Choose) {
    bypass(module, choose, |fitting| fitting.first());
}

pub fn last_operands(module: &mut Module, choose: Choose) {
    bypass(module, choose, |fitting| fitting.get(1..)?.last());
}

/// Uses an operand of the same type in place of an instruction.
fn bypass(module: &mut Module, choose: Choose, pick: fn(&[Value]) -> Option<&Value>) {
    each_inst(module, |f, inst| {
        let operands = open_operands(f, inst).map(|index| f.operands(inst)[index]);
        let fitting: Vec<Value> =
            operands.filter(|&it| it != inst.into() && f.type_of(it) == f.ty(inst)).collect();
        if let Some(&operand) = pick(&fitting)
            && is_optional(f, inst)
            && choose(Site::inst(f, inst))
        {
            f.replace(inst, operand);
        }
    });
}

/// The places of the operands that may be another value: not labels, callees or cases.
pub fn open_operands(f: &Editor, inst: Inst) -> impl Iterator<Item = usize> {
    let range = match f.op(inst) {
        Op::Switch => 0..1,
        op => usize::from(op.call_site().is_some())..f.operands(inst).len(),
    };
    range.filter(move |&index| {
        !matches!(f.type_of(f.operands(inst)[index]), Type::LABEL | Type::METADATA | Type::TOKEN)
    })
}

/// Replaces the operands for which `simpler` has something.
fn substitute(
    module: &mut Module,
    choose: Choose,
    simpler: impl Fn(&mut Editor, Value) -> Option<Value>,
) {
    each_inst(module, |f, inst| {
        for index in open_operands(f, inst).collect::<Vec<_>>() {
            let old = f.operands(inst)[index];
            if let Some(new) = simpler(f, old).filter(|&new| new != old)
                && choose(Site::inst(f, inst).part(index))
            {
                f.set_operand(inst, index, new);
            }
        }
    });
}

pub fn zeros(module: &mut Module, choose: Choose) {
    substitute(module, choose, |f, value| {
        let ty = f.type_of(value);
        let is_shorter = f.module.types.is_aggregate(ty) || f.module.types.is_vector(ty);
        let stays = is_shorter && value.as_const().is_some_and(|it| is_undefined(f.module, it));
        (!stays).then(|| plain(f.module, ty).into())
    });
}

/// `poison` is no harder to read than `zeroinitializer`.
fn is_undefined(module: &Module, constant: Const) -> bool {
    matches!(module.constants[constant].kind, ConstKind::Undef | ConstKind::Poison)
}

pub fn ones(module: &mut Module, choose: Choose) {
    substitute(module, choose, |f, value| {
        let ty = f.type_of(value);
        f.module.types.int_width(ty)?;
        let is_zero = value.as_const().is_some_and(|constant| f.module.is_zero(constant));
        (!is_zero).then(|| f.module.const_signed(ty, 1).into())
    });
}

/// Uses the first argument of a type in place of later ones and of instructions.
pub fn shared_arguments(module: &mut Module, choose: Choose) {
    substitute(module, choose, |f, value| {
        let ty = f.type_of(value);
        f.params().find(|&param| f.type_of(param) == ty).filter(|_| value.as_const().is_none())
    });
}
