//! `correlated-propagation`: uses what the branches on the way to an instruction say about its
//! operands.
//!
//! ```llvm
//!   %small = icmp ult i32 %x, 10              %small = icmp ult i32 %x, 10
//!   br i1 %small, label %then, label %else    br i1 %small, label %then, label %else
//! then:                                  => then:
//!   %negative = icmp slt i32 %x, 0            %wide = zext nneg i32 %x to i64
//!   %wide = sext i32 %x to i64                call void @use(i1 false, i64 %wide)
//!   call void @use(i1 %negative, i64 %wide)
//! ```

mod arithmetic;
mod calls;
mod choices;

use irpad_analysis::{ConstantRange, LazyValueInfo, ValueFact};
use irpad_ir::{
    BinaryOp, Const, Editor, Flags, Inst, InstData, IntPredicate, Module, Op, Type, Use, Value,
    reverse_post_order,
};

use crate::simplify::{comparison, simplify};
use crate::transform::ranges::{has_ranges, is_needless_mask, refine};
use crate::{Context, Group, Pass, optimisable, remarks};

pub const PASS: Pass = Pass {
    group: Group::Optimise,
    summary: "Fold comparisons and simplify arithmetic by the ranges that branches imply",
    origin: "LLVM. Ours follows no ranges of vectors, and gives a function's result no `range`.",
    options: &[remarks::OPTION],
    examples: &[example!("correlated-propagation")],
    ..Pass::new("correlated-propagation", run)
};

fn run(module: &mut Module, context: &mut Context) {
    for function in optimisable(module) {
        let f = &mut module.edit(function);
        let (mut propagator, mut insts) =
            (Propagator { info: LazyValueInfo::default(), context }, Vec::new());
        for block in reverse_post_order(f) {
            insts.extend(f.insts(block));
            for inst in insts.drain(..) {
                if f.block_of(inst).is_some() {
                    propagator.visit(f, inst);
                }
            }
        }
    }
}

/// The only value that fits `fact`.
pub fn constant_of(f: &mut Editor, fact: ValueFact) -> Option<Const> {
    match fact {
        ValueFact::Range(range) => Some(f.module.const_int(range.constant()?.clone())),
        ValueFact::Constant(constant) => Some(constant),
        _ => None,
    }
}

struct Propagator<'a, 'c> {
    info: LazyValueInfo,
    context: &'a mut Context<'c>,
}

impl Propagator<'_, '_> {
    fn visit(&mut self, f: &mut Editor, inst: Inst) -> Option<()> {
        use BinaryOp::{SDiv, SRem, UDiv, URem};
        match f.op(inst) {
            Op::Phi => self.phi(f, inst),
            Op::Select => self.select(f, inst),
            Op::Switch => self.switch(f, inst),
            Op::ICmp(predicate) => self.compare(f, inst, predicate),
            Op::Call(_) | Op::Invoke(_) => self.call(f, inst),
            Op::Ret => self.result(f, inst),
            Op::Binary(op @ (UDiv | URem | SDiv | SRem)) if has_ranges(f, inst) => {
                self.division(f, inst, op)
            }
            _ => {
                let range = &mut |f: &mut Editor, index| self.range(f, inst, index);
                if is_needless_mask(f, inst, range) {
                    return self.replace(f, inst, f.operands(inst)[0], "the mask clears no bit");
                }
                let what = refine(f, inst, range)?;
                self.context.explain(f, inst, what);
                Some(())
            }
        }
    }

    fn range(&mut self, f: &Editor, user: Inst, index: usize) -> ConstantRange {
        self.info.range_at_use(f.view(), Use { user, index })
    }

    fn replace(&mut self, f: &mut Editor, inst: Inst, value: Value, why: &str) -> Option<()> {
        self.context.explain(f, inst, &format!("replaced this: {why}"));
        if value.as_inst() > Some(inst) && f.name(value).is_none() {
            let name = f.name(inst.into());
            f.set_name(value, name);
        }
        f.replace(inst, value);
        Some(())
    }

    fn result(&mut self, f: &mut Editor, ret: Inst) -> Option<()> {
        let value = *f.operands(ret).first().filter(|it| it.as_const().is_none())?;
        // A `musttail` call must be what is returned.
        if f.definition(value).is_some_and(|(op, _)| op.call_site().is_some())
            && f.preceding(ret).next() == value.as_inst()
        {
            return None;
        }
        let fact = self.info.before(f.view(), value, ret);
        let constant = constant_of(f, fact)?;
        f.set_operand(ret, 0, constant.into());
        Some(())
    }

    fn compare(&mut self, f: &mut Editor, inst: Inst, predicate: IntPredicate) -> Option<()> {
        use IntPredicate::{Eq, Ne, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
        if f.operands(inst).iter().all(|operand| operand.as_const().is_some()) {
            let value = simplify(f, inst)?;
            return self.replace(f, inst, value, "both sides are constant");
        }
        if let Some(holds) = self.outcome(f, inst, predicate) {
            let truth = f.module.const_signed(Type::I1, holds.into());
            return self.replace(f, inst, truth.into(), "the ranges here decide it");
        }
        let unsigned = match predicate {
            Eq | Ne => return None,
            _ if !has_ranges(f, inst) => return None,
            Sgt => Ugt,
            Sge => Uge,
            Slt => Ult,
            Sle => Ule,
            unsigned => unsigned,
        };
        let (op, old) = (Op::ICmp(unsigned), f.data(inst));
        let flags = Flags::allowed_on(op, f.module.dialect().version) & Flags::SAMESIGN;
        if op == old.op && old.flags.contains(flags) {
            return None;
        }
        let (a, b) = (self.range(f, inst, 0), self.range(f, inst, 1));
        if a.is_non_negative() && b.is_non_negative() || a.is_negative() && b.is_negative() {
            f.set_data(inst, InstData { op, flags, ..old });
            self.context.explain(f, inst, "both sides have the same sign");
        }
        Some(())
    }

    fn outcome(&mut self, f: &Editor, inst: Inst, predicate: IntPredicate) -> Option<bool> {
        let (view, (lhs, rhs)) = (f.view(), (f.operands(inst)[0], f.operands(inst)[1]));
        if f.ty(inst) != Type::I1 {
            return None;
        }
        if let Some((predicate, value, Value::Const(bound))) = comparison(f, inst.into()) {
            let here = self.info.before(view, value, inst).compare(view, predicate, bound);
            return here
                .or_else(|| self.info.compare_on_edges(view, (predicate, value, bound), inst));
        }
        let width = has_ranges(f, inst).then(|| f.lane_width(lhs))?;
        let [a, b] = [lhs, rhs].map(|value| self.info.before(view, value, inst).range(width));
        a.compare(predicate, &b)
    }
}
