//! Switches lose the cases that they do not need, and become branches when few are left.

use irpad_analysis::known_bits;
use irpad_ir::{ApInt, Block, Editor, Inst, InstData, Op, Position, Type, Value};
use rustc_hash::FxHashSet;

use super::chains::Test;
use super::{LARGE, Simplifier, profile};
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
    let ruled_out = ruled_out(s, block, switch.value);
    switch.cases.retain(|case| {
        let constant = f.as_int(case.constant).expect("an integer");
        constant.and(&bits.zeros).is_zero()
            && constant.and(&bits.ones) == bits.ones
            && !is_dead_end(f, case.target)
            && !ruled_out.contains(&case.constant)
    });

    let unknown = bits.zeros.or(&bits.ones).not();
    let unknown_bits: u32 = unknown.to_le_bytes().iter().map(|byte| byte.count_ones()).sum();
    let is_covered = 1usize.checked_shl(unknown_bits) == Some(switch.cases.len());
    let is_redundant = is_covered && !is_dead_end(f, switch.default);
    let first = switch.cases.first().map(|case| case.target);
    let only = first.filter(|&first| switch.cases.iter().all(|case| case.target == first));
    if let Some(target) = only.filter(|_| is_covered || is_dead_end(f, switch.default)) {
        (switch.default, switch.default_weight) = (target, 0.0);
    } else if is_redundant {
        let origin = f.origin(end);
        switch.default = s.f.add_block("default.unreachable", Some(block), origin.span);
        let unreachable = InstData::new(Op::Unreachable, Type::VOID);
        s.f.at(Position::End(switch.default), origin).insert(unreachable, &[]);
    }

    let to_default = switch.cases.iter().filter(|case| case.target == switch.default);
    switch.default_weight += to_default.map(|case| case.weight).sum::<f64>();
    switch.cases.retain(|case| case.target != switch.default);
    let changes = switch.cases.len() < count || count < 2 || is_redundant;
    if changes {
        switch.write(s, block, profile::has_weights(&s.f, end));
    }
    changes
}

/// The cases of a test of `value` whose default is the only way into `block`.
fn ruled_out(s: &Simplifier, block: Block, value: Value) -> FxHashSet<Value> {
    let above = s.f.predecessors(block).next().filter(|&above| s.hangs_from(block, above));
    let test =
        above.and_then(|it| Test::of(s, it)).filter(|it| it.value == value && it.default == block);
    let switch = test.map(|test| test.as_switch(&s.f, &profile::weights(&s.f, test.end)));
    switch.into_iter().flat_map(|it| it.cases).map(|case| case.constant).collect()
}

/// A switch with two targets, of which one has a run of cases, tests for that run.
pub(super) fn compare_range(s: &mut Simplifier, block: Block) -> bool {
    let (f, end) = (&s.f, s.end(block));
    if !s.options.compares_ranges || f.op(end) != Op::Switch {
        return false;
    }
    let switch = Switch::of(f, end, &profile::weights(f, end));
    let mut targets = Vec::from_iter(Some(switch.default).filter(|&it| !is_dead_end(f, it)));
    for case in &switch.cases {
        targets.extend(Some(case.target).filter(|it| targets.len() < 3 && !targets.contains(it)));
    }
    let &[first, second] = &targets[..] else { return false };
    let run_of = |(inside, outside): (Block, Block)| {
        let cases = || switch.cases.iter().filter(|case| case.target == inside);
        let keys: FxHashSet<&ApInt> = cases().filter_map(|case| f.as_int(case.constant)).collect();
        let mut starts =
            keys.iter().filter(|key| !keys.contains(&key.sub(&ApInt::new(key.width(), 1))));
        let start =
            starts.next().filter(|_| starts.next().is_none() && inside != switch.default)?;
        Some((start.neg(), keys.len(), cases().map(|it| it.weight).sum::<f64>(), [inside, outside]))
    };
    let Some((shift, count, weight, targets)) =
        [(first, second), (second, first)].into_iter().find_map(run_of)
    else {
        return false;
    };
    let total: f64 = profile::weights(f, end).iter().sum();
    let weights = profile::has_weights(f, end).then(|| vec![weight, total - weight]);
    let mut b = s.f.before(end);
    let shift = Value::from(b.module.const_int(shift));
    let offset = b.add(switch.value, shift);
    let is_inside = b.icmp_ult(offset, count as u64);
    s.rewrite_end(block, Op::Br, &[is_inside, targets[0].into(), targets[1].into()]);
    profile::set_weights(&mut s.f, end, weights);
    true
}

/// A phi that gets the constant of a case from that case gets the tested value.
pub(super) fn forward_condition(s: &mut Simplifier, block: Block) -> bool {
    let (f, end) = (&s.f, s.end(block));
    if !s.options.forwards_switch_condition
        || f.op(end) != Op::Switch
        || f.successors(block).nth(LARGE).is_some()
    {
        return false;
    }
    let (switch, mut entries) = (Switch::of(f, end, &profile::weights(f, end)), Vec::new());
    for case in &switch.cases {
        let is_empty = s.hangs_from(case.target, block) && f.insts(case.target).nth(1).is_none();
        let (from, to) = s
            .jump(case.target)
            .filter(|_| is_empty)
            .map_or((block, case.target), |to| (case.target, to));
        if f.successors(from).filter(|&it| it == to).count() == 1 {
            let phis = f.phis(to).filter(|&phi| f.incoming_value(phi, from) == Some(case.constant));
            entries.extend(
                phis.filter_map(|phi| Some((phi, f.incoming_index(phi, from)? - 1, from == block))),
            );
        }
    }
    // Past an empty block, it pays only if that makes two ways alike.
    let pays = |&&(phi, _, is_direct): &&(Inst, usize, bool)| {
        is_direct || entries.iter().filter(|it| it.0 == phi).count() > 1
    };
    let chosen: Vec<_> =
        entries.iter().filter(pays).filter(|_| switch.value.as_const().is_none()).collect();
    chosen.iter().for_each(|&&(phi, index, _)| s.f.set_operand(phi, index, switch.value));
    !chosen.is_empty()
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
