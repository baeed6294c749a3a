//! Turns a `select` into a branch where that lets an edge be threaded.

use irpad_analysis::is_never_undef_or_poison;
use irpad_ir::{Block, Editor, Inst, Op, Position, Type, Value};

use super::{Choice, MAX_EDGES, Threader, jump_target, phi_in};
use crate::simplify::comparison;
use crate::transform::cfg::split_block;

/// How many uses of a phi are searched for a `select`.
const MAX_USES: usize = 32;

impl Threader<'_, '_> {
    /// For a `select` in a predecessor, of which one side decides the branch.
    pub(super) fn unfold_incoming_select(&mut self, f: &mut Editor, choice: Choice) -> Option<()> {
        let test = comparison(f, choice.condition).filter(|_| f.op(choice.end) == Op::Br);
        let tested =
            test.map(|it| it.1).or((f.op(choice.end) == Op::Switch).then_some(choice.condition))?;
        let phi = phi_in(f, tested, choice.block)?;
        let view = f.view();
        let (select, from) = f.incoming(phi).take(MAX_EDGES).find_map(|(value, from)| {
            let (Op::Select, &[condition, yes, no]) = f.definition(value)? else { return None };
            let select = value.as_inst().filter(|&it| f.block_of(it) == Some(from))?;
            let can_unfold = f.uses(value).nth(1).is_none() && f.type_of(condition) == Type::I1;
            jump_target(f, from).filter(|_| can_unfold)?;
            let helps = test.is_none_or(|(predicate, _, bound)| {
                let mut outcome = |side| {
                    self.info.on_edge(view, side, from, choice.block).compare(
                        view,
                        predicate,
                        bound.as_const()?,
                    )
                };
                outcome(yes) != outcome(no)
            });
            helps.then_some((select, from))
        })?;
        self.unfold(f, select, phi, (from, choice.block))
    }

    /// For a `select` whose condition some edge into its block decides.
    pub(super) fn unfold_select_on_phi(&mut self, f: &mut Editor, block: Block) -> Option<()> {
        let users = |value: Inst| {
            let all = f.uses(value.into()).take(MAX_USES);
            all.filter(|it| it.index == 0 && f.block_of(it.user) == Some(block)).map(|it| it.user)
        };
        let is_unfoldable = |&inst: &Inst| match (f.op(inst), f.operands(inst)) {
            (Op::Select, &[condition, yes, no]) => {
                let is_logical =
                    f.ty(inst) == Type::I1 && yes.as_const().or(no.as_const()).is_some();
                f.type_of(condition) == Type::I1 && !is_logical
            }
            _ => false,
        };
        let through_compare = |user: Inst| match (f.op(user), f.operands(user)) {
            (Op::ICmp(_), &[_, bound]) if f.as_int(bound).is_some() => {
                users(user).next().filter(|_| f.uses(user.into()).nth(1).is_none())
            }
            _ => Some(user),
        };
        let has_literal = |&phi: &Inst| f.incoming(phi).any(|(value, _)| f.as_int(value).is_some());
        let phis = f
            .phis(block)
            .take_while(|_| !self.is_header[block])
            .take(MAX_EDGES)
            .filter(has_literal);
        let select = phis.flat_map(users).filter_map(through_compare).find(is_unfoldable)?;
        self.fuel = self.fuel.checked_sub(f.following(select).count())?;
        let rest = split_block(f, select, "");
        let (ty, name) = (f.ty(select), f.name(select.into()));
        let phi = f.before(select).phi(ty);
        f.set_name(phi.into(), name);
        f.replace_all(select.into(), phi.into());
        f.add_incoming(phi, select.into(), block);
        self.info.forget_accesses(block);
        self.unfold(f, select, phi, (block, rest))
    }

    /// `phi`, the only user of `select`, takes it in on an edge that is a plain jump.
    fn unfold(
        &mut self,
        f: &mut Editor,
        select: Inst,
        phi: Inst,
        (from, to): (Block, Block),
    ) -> Option<()> {
        self.context.explain(f, select, "made this a branch, so that an edge can be threaded");
        let (jump, origin) = (f.terminator(from)?, f.origin(select));
        let [condition, yes, no]: [Value; 3] = f.operands(select).try_into().ok()?;
        let is_defined = is_never_undef_or_poison(f.view(), condition);
        let condition = if is_defined { condition } else { f.before(jump).freeze(condition) };
        let side = f.add_block("select.unfold", Some(from), origin.span);
        f.place(jump, Position::End(side));
        f.at(Position::End(from), origin).branch(condition, side, to);
        for other in f.phis(to).collect::<Vec<_>>() {
            let value = if other == phi { yes } else { f.incoming_value(other, from)? };
            f.add_incoming(other, value, side);
        }
        let entry = f.incoming_index(phi, from)?;
        f.set_operand(phi, entry - 1, no);
        f.remove(select);
        Some(())
    }
}
