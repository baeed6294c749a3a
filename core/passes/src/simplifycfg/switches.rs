//! Switches lose the cases that they do not need, and become branches when few are left.

use irpad_analysis::known_bits;
use irpad_ir::{Block, Editor, Inst, Op, Value};

use super::{Simplifier, profile};
use crate::transform::cfg::target_for;
use crate::transform::edges::is_dead_end;

pub(super) struct Switch {
    pub value: Value,
    pub default: Block,
    pub default_weight: f64,
    pub cases: Vec<Case>,
}

pub(super) struct Case {
    pub constant: Value,
    pub target: Block,
    pub weight: f64,
}

impl Switch {
    pub fn of(f: &Editor, switch: Inst, weights: &[f64]) -> Self {
        let mut pairs = f.operands(switch).chunks_exact(2).zip(weights).map(|(pair, &weight)| {
            Case { constant: pair[0], target: pair[1].as_block().expect("a block"), weight }
        });
        let Case { constant: value, target, weight } = pairs.next().expect("a default");
        Self { value, default: target, default_weight: weight, cases: pairs.collect() }
    }

    /// Ends `block` with this, or with a branch if that will do.
    pub fn write(self, s: &mut Simplifier, block: Block, has_weights: bool) {
        let (end, default) = (s.end(block), self.default.into());
        let weights = match &self.cases[..] {
            [] => return s.jump_to(block, self.default),
            [case] => {
                let is_case = s.f.before(end).icmp_eq(self.value, case.constant);
                if s.f.name(self.value).is_some() {
                    let name = s.f.module.names.intern("cond");
                    s.f.set_name(is_case, Some(name));
                }
                s.rewrite_end(block, Op::Br, &[is_case, case.target.into(), default]);
                vec![case.weight, self.default_weight]
            }
            cases => {
                let pairs = cases.iter().flat_map(|case| [case.constant, case.target.into()]);
                let operands: Vec<Value> = [self.value, default].into_iter().chain(pairs).collect();
                s.rewrite_end(block, Op::Switch, &operands);
                [self.default_weight].into_iter().chain(cases.iter().map(|it| it.weight)).collect()
            }
        };
        profile::set_weights(&mut s.f, end, has_weights.then_some(weights));
    }
}

pub(super) fn prune(s: &mut Simplifier, block: Block) -> bool {
    let end = s.end(block);
    if s.f.op(end) != Op::Switch {
        return false;
    }
    if fold_select(s, block) {
        return true;
    }
    let mut switch = Switch::of(&s.f, end, &profile::weights(&s.f, end));
    let (f, count, bits) = (&s.f, switch.cases.len(), known_bits(s.f.view(), switch.value));
    switch.cases.retain(|case| {
        let constant = f.as_int(case.constant).expect("an integer");
        constant.and(&bits.zeros).is_zero()
            && constant.and(&bits.ones) == bits.ones
            && !is_dead_end(f, case.target)
    });

    // With no other value to tell them from, the cases of the last target need no test if a
    // branch is all that is then left.
    let unknown = bits.zeros.or(&bits.ones).not();
    let unknown_bits: u32 = unknown.to_le_bytes().iter().map(|byte| byte.count_ones()).sum();
    let is_covered = 1usize.checked_shl(unknown_bits) == Some(switch.cases.len());
    if is_covered || is_dead_end(f, switch.default) {
        let leaves_branch =
            |&target: &Block| switch.cases.iter().filter(|it| it.target != target).nth(1).is_none();
        let mut candidates = switch.cases.iter().rev().take(2).map(|case| case.target);
        let last = candidates.clone().next().filter(|_| is_covered);
        if let Some(target) = candidates.find(leaves_branch).or(last) {
            (switch.default, switch.default_weight) = (target, 0.0);
        }
    }

    let to_default = switch.cases.iter().filter(|case| case.target == switch.default);
    switch.default_weight += to_default.map(|case| case.weight).sum::<f64>();
    switch.cases.retain(|case| case.target != switch.default);
    let changes = switch.cases.len() < count || count < 2;
    if changes {
        switch.write(s, block, profile::has_weights(&s.f, end));
    }
    changes
}

/// A switch on a choice of two constants is a branch on the condition of that choice.
fn fold_select(s: &mut Simplifier, block: Block) -> bool {
    let (f, end) = (&s.f, s.end(block));
    let Some(select) = f.operands(end)[0].as_inst() else { return false };
    let (Op::Select, &[condition, yes, no]) = (f.op(select), f.operands(select)) else {
        return false;
    };
    let [Some(yes), Some(no)] = [yes, no].map(|value| target_for(f.module, f, end, value)) else {
        return false;
    };
    if yes == no {
        s.jump_to(block, yes);
    } else {
        let weights = profile::has_weights(f, select).then(|| profile::weights(f, select));
        s.rewrite_end(block, Op::Br, &[condition, yes.into(), no.into()]);
        profile::set_weights(&mut s.f, end, weights);
    }
    true
}
