//! Comparisons of one value with several constants become a switch.

use irpad_ir::{BinaryOp, Block, Editor, Inst, IntPredicate, Op, Position, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::switches::{Case, Switch};
use super::{Simplifier, profile};
use crate::transform::cfg::target_for;
use crate::transform::edges::{Route, reroute};
use crate::transform::merge::share_spans;

/// A longer `or` of comparisons is not searched again each time that it grows.
const MAX_TERMS: usize = 256;

/// A switch, or a branch on `value == constant`, which is a switch with one case.
#[derive(Clone, Copy)]
pub(super) struct Test {
    pub end: Inst,
    pub value: Value,
    pub default: Block,
    /// Set for a branch.
    pub only_case: Option<(Value, Block)>,
}

impl Test {
    pub fn of(s: &Simplifier, block: Block) -> Option<Self> {
        let (f, end) = (&s.f, s.end(block));
        if let (Op::Switch, &[value, Value::Block(default), ..]) = (f.op(end), f.operands(end)) {
            return Some(Self { end, value, default, only_case: None });
        }
        let (condition, [yes, no]) = s.open_branch(block)?;
        let (value, constant, is_equal) = equality(f, condition)?;
        let (target, default) = if is_equal { (yes, no) } else { (no, yes) };
        Some(Self { end, value, default, only_case: Some((constant, target)) })
    }

    pub fn target_for(self, f: &Editor, known: Value) -> Block {
        let target = match self.only_case {
            Some((constant, target)) => (constant == known).then_some(target),
            None => target_for(f.module, f, self.end, known),
        };
        target.unwrap_or(self.default)
    }

    /// `weights` are those of its edges.
    pub fn as_switch(self, f: &Editor, weights: &[f64]) -> Switch {
        let Some((constant, target)) = self.only_case else {
            return Switch::of(f, self.end, weights);
        };
        let side = usize::from(f.operands(self.end)[1] != target.into());
        let cases = vec![Case { constant, target, weight: weights[side] }];
        Switch {
            value: self.value,
            default: self.default,
            default_weight: weights[1 - side],
            cases,
        }
    }
}

/// The value and the constant that `condition` compares, and whether it asks for them to be equal.
fn equality(f: &Editor, condition: Value) -> Option<(Value, Value, bool)> {
    use IntPredicate::{Eq, Ne};
    let inst = condition.as_inst()?;
    let (Op::ICmp(predicate @ (Eq | Ne)), &[lhs, rhs]) = (f.op(inst), f.operands(inst)) else {
        return None;
    };
    let (value, constant) = if f.as_int(lhs).is_some() { (rhs, lhs) } else { (lhs, rhs) };
    f.as_int(constant).map(|_| (value, constant, predicate == Eq))
}

pub(super) fn starts_chain(s: &Simplifier, block: Block) -> bool {
    Test::of(s, block).is_some_and(|test| link(s, block, test.default, test.value).is_some())
}

/// The test in `block`, if that does nothing but go on testing `value` for `head`.
fn link(s: &Simplifier, head: Block, block: Block, value: Value) -> Option<Test> {
    let (f, test) = (&s.f, Test::of(s, block).filter(|test| test.value == value)?);
    let is_condition = |inst: Inst| {
        test.only_case.is_some()
            && f.operands(test.end)[0] == inst.into()
            && s.has_one_use(inst.into())
    };
    let is_link = s.hangs_from(block, head)
        && f.preceding(test.end).all(is_condition)
        && [test.end, s.end(head)].iter().all(|&end| profile::loop_of(f, end).is_none());
    is_link.then_some(test)
}

/// `if (x == 1) ... else if (x == 2) ...`
pub(super) fn join_tests(s: &mut Simplifier, head: Block) -> bool {
    let Some(first) = Test::of(s, head).filter(|_| starts_chain(s, head)) else { return false };
    let mut has_weights = profile::has_weights(&s.f, first.end);
    let mut switch = first.as_switch(&s.f, &profile::weights(&s.f, first.end));
    let mut seen: FxHashSet<Value> = switch.cases.iter().map(|case| case.constant).collect();
    // The edges of the switch so far are in `switch` alone, but the phis already have them.
    let (mut links, mut last) = (Vec::new(), head);
    while let Some(test) = link(s, last, switch.default, switch.value)
        && switch.default != head
    {
        last = switch.default;
        has_weights |= profile::has_weights(&s.f, test.end);
        let mut more =
            test.as_switch(&s.f, &profile::divide(&s.f, test.end, switch.default_weight));
        more.cases.retain(|case| seen.insert(case.constant));
        take_over_edges(&mut s.f, head, last, &mut more);
        share_spans(&mut s.f, first.end, test.end);
        (switch.default, switch.default_weight) = (more.default, more.default_weight);
        switch.cases.append(&mut more.cases);
        links.push(last);
    }
    switch.write(s, head, has_weights);
    links.into_iter().for_each(|link| s.delete(link));
    true
}

/// Makes the edges of `switch`, which ends `link`, come from `head`. Where a phi already has
/// another value for `head`, they go through a new block.
fn take_over_edges(f: &mut Editor, head: Block, link: Block, switch: &mut Switch) {
    let origin = f.origin(f.terminator(link).expect("a whole block"));
    let (mut routes, mut entrances) = (Vec::new(), FxHashMap::default());
    let targets = switch.cases.iter_mut().map(|case| &mut case.target);
    for target in targets.chain([&mut switch.default]) {
        let to = *target;
        *target = *entrances.entry(to).or_insert_with(|| {
            let agrees = |phi| {
                f.incoming_value(phi, head).is_none_or(|it| Some(it) == f.incoming_value(phi, link))
            };
            if f.phis(to).all(agrees) {
                return to;
            }
            let from = f.add_block("switch.edge", Some(link), origin.span);
            f.at(Position::End(from), origin).jump(to);
            routes.push(Route { from, to });
            from
        });
        routes.extend((*target == to).then_some(Route { from: head, to }));
    }
    reroute(f, link, &mut routes);
}

/// `if (x == 1 || x == 2)` and `if (x != 1 && x != 2)`
pub(super) fn split_condition(s: &mut Simplifier, block: Block) -> bool {
    let Some((condition, targets)) = s.open_branch(block) else { return false };
    let Some((side, (value, constants))) =
        (0..2).find_map(|side| Some((side, listed_constants(s, condition, side == 0)?)))
    else {
        return false;
    };
    let end = s.end(block);
    let weights = profile::weights(&s.f, end);
    let weight = weights[side] / constants.len() as f64;
    let case = |constant| Case { constant, target: targets[side], weight };
    let cases = constants.into_iter().map(case).collect();
    let switch =
        Switch { value, default: targets[1 - side], default_weight: weights[1 - side], cases };
    switch.write(s, block, profile::has_weights(&s.f, end));
    true
}

/// A value and two or more constants, if `condition` is `truth` exactly when it is one of them.
fn listed_constants(s: &Simplifier, condition: Value, truth: bool) -> Option<(Value, Vec<Value>)> {
    terms(&s.f, condition, truth)?;
    let (mut tested, mut constants, mut stack) = (None, Vec::new(), vec![condition]);
    for _ in 0..2 * MAX_TERMS {
        let Some(term) = stack.pop() else {
            constants.reverse();
            return Some((tested?, constants)).filter(|(_, constants)| constants.len() > 1);
        };
        if let Some(parts) = terms(&s.f, term, truth).filter(|_| s.has_one_use(term)) {
            stack.extend(parts);
            continue;
        }
        let (value, constant, is_equal) = equality(&s.f, term)?;
        if is_equal != truth || *tested.get_or_insert(value) != value {
            return None;
        }
        if !constants.contains(&constant) {
            constants.push(constant);
        }
    }
    None
}

/// The two conditions of which either makes `condition` come out as `truth`.
fn terms(f: &Editor, condition: Value, truth: bool) -> Option<[Value; 2]> {
    let inst = condition.as_inst().filter(|&inst| f.ty(inst) == Type::I1)?;
    let is_truth = |value| f.as_int(value).is_some_and(|int| int.is_one() == truth);
    match (f.op(inst), f.operands(inst), truth) {
        (Op::Binary(BinaryOp::Or), &[a, b], true) | (Op::Binary(BinaryOp::And), &[a, b], false) => {
            Some([a, b])
        }
        (Op::Select, &[a, fixed, b], true) | (Op::Select, &[a, b, fixed], false) => {
            is_truth(fixed).then_some([a, b])
        }
        _ => None,
    }
}
