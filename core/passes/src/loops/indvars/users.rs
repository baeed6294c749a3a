//! Simplifies the instructions that use an induction variable, by what is known of its range.

use irpad_analysis::scalar_evolution::Comparison;
use irpad_ir::{BinaryOp, Block, CastOp, Flags, Inst, InstData, IntPredicate, Op, Type, Value};
use rustc_hash::FxHashSet;

use super::Indvars;
use super::widen::Extension;
use crate::loops::expander::set_flags;
use crate::loops::updater::block_of_use;
use crate::transform::dead::is_dead;

impl Indvars<'_, '_, '_> {
    /// Gives the widest legal type that the variable is extended to.
    pub(super) fn simplify_users(&mut self, phi: Inst) -> Option<Extension> {
        self.evolution().of(phi.into())?;
        let (mut seen, mut pending) = (FxHashSet::from_iter([phi]), vec![phi]);
        let mut widest: Option<Extension> = None;
        while let Some(operand) = pending.pop() {
            let users = self.f.uses(operand.into()).map(|used| used.user);
            let users: Vec<Inst> =
                users.filter(|&it| self.it.holds(self.f, it) && seen.insert(it)).collect();
            for user in users {
                if is_dead(self.f, user) {
                    self.unused.push(user.into());
                } else if self.simplify_user(user, operand) {
                    pending.push(operand);
                } else if let Op::Cast(op @ (CastOp::SExt | CastOp::ZExt)) = self.f.op(user) {
                    let width = self.f.module.types.int_width(self.f.ty(user));
                    let known = widest.map_or((0, false), |it| (it.width, it.signed));
                    if let Some(width) =
                        width.filter(|it| self.legal_widths.contains(it) && *it >= known.0)
                    {
                        widest = Some(Extension {
                            width,
                            signed: op == CastOp::SExt || known == (width, true),
                        });
                    }
                } else if self.affine(user.into()).is_some() {
                    self.strengthen(user);
                    pending.push(user);
                }
            }
        }
        widest
    }

    /// Whether `user` is now unused.
    fn simplify_user(&mut self, user: Inst, operand: Inst) -> bool {
        let better = match self.f.op(user) {
            Op::ICmp(_) => self.simplify_comparison(user),
            Op::Phi => None,
            _ => self
                .invariant_value(user)
                .or_else(|| self.simplify_division(user, operand))
                .or_else(|| {
                    let is_same_type = self.f.ty(user) == self.f.ty(operand);
                    let mut evolution = self.evolution();
                    let (a, b) = (evolution.of(user.into())?, evolution.of(operand.into())?);
                    (is_same_type && a == b).then_some(operand.into())
                }),
        };
        if let Some(better) = better {
            self.remark(
                user,
                format_args!("the variable's evolution decides this {}", self.f.op(user).keyword()),
            );
            self.replace(user, better);
        }
        better.is_some()
    }

    fn invariant_value(&mut self, inst: Inst) -> Option<Value> {
        let (id, ty) = (self.id, self.f.ty(inst));
        let mut evolution = self.evolution();
        let scev = evolution.of(inst.into()).filter(|&scev| evolution.is_invariant(scev, id))?;
        let is_cheap = self.expander.is_cheap(self.f, &self.memo, scev);
        is_cheap.then(|| self.expander.expand_as(self.f, &self.memo, scev, ty))
    }

    /// The block of all uses of `inst`, if there is one, since more is known there.
    fn place_of_use(&self, inst: Inst) -> Option<Block> {
        let mut blocks = self.f.uses(inst.into()).map(|used| block_of_use(self.f, used));
        let first =
            blocks.next().filter(|&first| self.it.contains(first) && blocks.all(|it| it == first));
        first.or(self.f.block_of(inst))
    }

    fn simplify_comparison(&mut self, icmp: Inst) -> Option<Value> {
        use IntPredicate::{Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
        let (block, mut evolution) = (self.place_of_use(icmp)?, self.evolution());
        let asked = evolution.comparison(icmp.into())?;
        let mut outcomes = [(asked, true), (asked.inverse(), false)].into_iter();
        if let Some((_, truth)) = outcomes.find(|&(asked, _)| evolution.holds_in(asked, block)) {
            return Some(self.f.module.const_signed(Type::I1, truth.into()).into());
        }
        let unsigned = [(Sgt, Ugt), (Sge, Uge), (Slt, Ult), (Sle, Ule)];
        let (_, unsigned) = unsigned.into_iter().find(|pair| pair.0 == asked.predicate)?;
        if evolution.is_non_negative(asked.lhs) && evolution.is_non_negative(asked.rhs) {
            self.f.set_op(icmp, Op::ICmp(unsigned));
            set_flags(self.f, icmp, Flags::SAMESIGN);
        }
        None
    }

    /// Signed ones become unsigned in place. A remainder may be its dividend.
    fn simplify_division(&mut self, inst: Inst, operand: Inst) -> Option<Value> {
        use BinaryOp::{SDiv, SRem, UDiv, URem};
        let (Op::Binary(op @ (SDiv | SRem | URem)), &[a, b]) = self.f.definition(inst.into())?
        else {
            return None;
        };
        let (block, mut evolution) = (self.f.block_of(inst)?, self.evolution());
        let (lhs, rhs) = (evolution.of(a)?, evolution.of(b)?);
        (op == URem || evolution.is_non_negative(lhs)).then_some(())?;
        let predicate = if op == URem { IntPredicate::Ult } else { IntPredicate::Slt };
        if op != SDiv
            && a == operand.into()
            && evolution.holds_in(Comparison { predicate, lhs, rhs }, block)
        {
            return Some(a);
        }
        if op != URem && evolution.is_non_negative(rhs) {
            let data = InstData {
                op: Op::Binary(if op == SDiv { UDiv } else { URem }),
                ..self.f.data(inst)
            };
            self.f.set_data(inst, data);
        }
        None
    }

    /// Adds the flags that the ranges of the operands prove.
    fn strengthen(&mut self, inst: Inst) -> Option<()> {
        use BinaryOp::{Add, Mul, Sub};
        let (Op::Binary(op @ (Add | Sub | Mul)), &[a, b]) = self.f.definition(inst.into())? else {
            return None;
        };
        let (mut flags, mut evolution) = (self.f.flags(inst), self.evolution());
        let operands = [evolution.of(a)?, evolution.of(b)?];
        for (flag, signed) in [(Flags::NUW, false), (Flags::NSW, true)] {
            if !flags.contains(flag) && evolution.cannot_overflow(op, &operands, signed) {
                flags |= flag;
            }
        }
        set_flags(self.f, inst, flags);
        Some(())
    }
}
