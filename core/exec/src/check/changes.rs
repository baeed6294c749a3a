//! The instructions that differ between the two sides, which a test has to run.
//!
//! The instructions are aligned as the lines of a diff are. One is unchanged if it has a partner,
//! and its operands are the partners of that one's.

use imara_diff::{Algorithm, Diff, InternedInput};
use irpad_ir::{Block, Body, GlobalId, IdMap, Inst, Module, Op, Printer, Value};

use super::describe::{Describer, Numbers};
use super::observe::Milestone;
use super::pair::{Pair, Side};

#[derive(Clone, Copy)]
pub struct Change {
    pub is_source: bool,
    pub inst: Inst,
    /// It has run once this has.
    pub milestone: Milestone,
}

/// Those in the function, and in the functions that only the target has. One that no defined run
/// could get past is left out.
pub fn changes(pair: &Pair) -> Vec<Change> {
    let (sides, mut numbers) = ([&pair.source, &pair.target], Numbers::default());
    let bodies = sides.map(|side| side.module.body(side.function).expect("a defined function"));
    let insts = bodies.map(|body| body.all_insts().collect::<Vec<_>>());
    let [old, new] = [0, 1].map(|at| {
        let mut describer = Describer::new(sides[at].version, at == 1, &mut numbers);
        insts[at].iter().map(|&inst| describer.instruction(bodies[at], inst)).collect::<Vec<_>>()
    });
    let mut input = InternedInput::default();
    input.update_before(old.iter().map(|it| it.0));
    input.update_after(new.iter().map(|it| it.0));
    let diff = Diff::compute(Algorithm::Myers, &input);
    let kept = (0..old.len()).filter(|&at| !diff.is_removed(at as u32));
    let pairs: Vec<_> = kept.zip((0..new.len()).filter(|&at| !diff.is_added(at as u32))).collect();

    let mut partners = [(); 2].map(|()| IdMap::<Inst, Option<(Inst, bool)>>::default());
    for &(a, b) in &pairs {
        let has_same_constants = old[a].1 == new[b].1;
        partners[0][insts[0][a]] = Some((insts[1][b], has_same_constants));
        partners[1][insts[1][b]] = Some((insts[0][a], has_same_constants));
    }
    let mut all = Vec::new();
    for at in [1, 0] {
        let alignment =
            Alignment { own: bodies[at], other: bodies[1 - at], partners: &partners[at] };
        all.extend(changes_in(sides[at], sides[at].function, |inst| alignment.changed_edges(inst)));
    }
    let (target, source) = (&pair.target, pair.source.module);
    let is_new =
        |&&id: &&GlobalId| target.version.partner(id).is_none_or(|id| source.body(id).is_none());
    for &function in target.summary.reached[1..]
        .iter()
        .filter(is_new)
        .filter(|&&id| target.module.body(id).is_some())
    {
        all.extend(changes_in(target, function, |_| Some(Vec::new())));
    }
    all
}

impl Change {
    pub fn text(&self, pair: &Pair) -> String {
        let (side, name) =
            if self.is_source { (&pair.source, "source") } else { (&pair.target, "target") };
        let ((function, last, next), mut printer) = (self.milestone, Printer::new(side.module));
        let body = side.module.body(function).expect("a defined function");
        let mut label = |block: Option<Block>| {
            block.map(|it| printer.value_text(function, it.into())).unwrap_or_default()
        };
        let place = match next {
            Some(_) => format!("on the way from {} to {}", label(body.block_of(last)), label(next)),
            None => format!("in {}", label(body.block_of(self.inst))),
        };
        let elsewhere = if function == side.function {
            String::new()
        } else {
            format!(" of {}", side.version.name(function))
        };
        let line = printer.inst_text(function, self.inst);
        format!(
            "the {name}'s `{}` {place}{elsewhere}",
            line.split(", !")
                .next()
                .unwrap_or_default()
                .split_whitespace()
                .collect::<Vec<_>>()
                .join(" ")
        )
    }
}

struct Alignment<'a> {
    own: &'a Body,
    other: &'a Body,
    /// Each with whether its constants are the same too.
    partners: &'a IdMap<Inst, Option<(Inst, bool)>>,
}

impl Alignment<'_> {
    /// `None` if the instruction is unchanged. Of a phi or a terminator, the blocks whose edges have
    /// changed, if that is known.
    fn changed_edges(&self, inst: Inst) -> Option<Vec<Block>> {
        let (op, own) = (self.own.op(inst), self.own.operands(inst));
        let Some((partner, has_same_constants)) = self.partners[inst] else {
            return Some(Vec::new());
        };
        let pairs = || own.iter().zip(self.other.operands(partner));
        let differs = |(&a, &b): (&Value, &Value)| !self.corresponds(a, b);
        if has_same_constants && !pairs().any(differs) {
            return None;
        }
        // A phi and a switch have a block after each value, and any of their constants may be the one.
        let mut is_changed = false;
        let edges = pairs().filter_map(|pair| {
            let follows_change = is_changed && matches!(op, Op::Phi | Op::Switch);
            is_changed = differs(pair) || !has_same_constants && pair.0.as_const().is_some();
            pair.0.as_block().filter(|_| follows_change || std::mem::take(&mut is_changed))
        });
        Some(edges.collect())
    }

    fn corresponds(&self, own: Value, other: Value) -> bool {
        let partner = |inst| self.partners[inst].map(|it| it.0);
        match (own, other) {
            (Value::Inst(own), Value::Inst(other)) => partner(own) == Some(other),
            (Value::Block(own), Value::Block(other)) => {
                let ends = [self.own.insts(own).next(), self.own.terminator(own)];
                ends.into_iter()
                    .flatten()
                    .filter_map(partner)
                    .any(|it| self.other.block_of(it) == Some(other))
            }
            (Value::Const(_), Value::Const(_)) | (Value::Wrapper(_), Value::Wrapper(_)) => true,
            _ => own == other,
        }
    }
}

fn changes_in(
    side: &Side,
    function: GlobalId,
    changed_edges: impl Fn(Inst) -> Option<Vec<Block>>,
) -> Vec<Change> {
    let (module, mut all) = (side.module, Vec::new());
    let body = module.body(function).expect("a defined function");
    let is_live = live_blocks(module, body);
    for block in body.blocks().filter(|&block| is_live[block]) {
        let insts: Vec<Inst> = body.insts(block).collect();
        let (mut milestone, start) = (insts[insts.len() - 1], all.len());
        for &inst in insts.iter().rev() {
            milestone = if body.op(inst).call_site().is_some() { inst } else { milestone };
            let Some(edges) = changed_edges(inst).filter(|_| body.op(milestone) != Op::Unreachable)
            else {
                continue;
            };
            let edge =
                |other| if body.op(inst) == Op::Phi { (other, block) } else { (block, other) };
            let edges = edges
                .into_iter()
                .map(edge)
                .filter(|&(from, to)| is_live[from] && targets(module, body, from).contains(&to));
            let edges = edges.map(|(from, to)| {
                (function, body.terminator(from).expect("a terminator"), Some(to))
            });
            let milestones = edges.chain([(function, milestone, None)]);
            all.extend(milestones.map(|milestone| Change {
                is_source: side.is_source,
                inst,
                milestone,
            }));
        }
        all[start..].reverse();
    }
    all
}

fn live_blocks(module: &Module, body: &Body) -> IdMap<Block, bool> {
    let (mut is_live, mut pending) = (IdMap::<Block, bool>::default(), vec![body.entry()]);
    while let Some(block) = pending.pop() {
        if !std::mem::replace(&mut is_live[block], true) {
            pending.extend(targets(module, body, block));
        }
    }
    is_live
}

/// The successors that a defined run may go on to.
fn targets(module: &Module, body: &Body, block: Block) -> Vec<Block> {
    let last = body.terminator(block).expect("a terminator");
    let constant = |value: &Value| module.as_int(value.as_const()?);
    let never_returns =
        |inst| module.call_has(body, inst, irpad_ir::attributes::AttrKind::NoReturn);
    let never_unwinds = || !module.effects(body, last).may_unwind();
    let taken: Vec<Value> = match (body.op(last), body.operands(last)) {
        _ if body.insts(block).any(|inst| inst != last && never_returns(inst)) => Vec::new(),
        (Op::Br, [condition, yes, no]) if constant(condition).is_some() => {
            vec![*if constant(condition).is_some_and(|it| it.is_zero()) { no } else { yes }]
        }
        (Op::Switch, [value, default, cases @ ..]) if constant(value).is_some() => {
            vec![cases.chunks(2).find(|case| case[0] == *value).map_or(*default, |case| case[1])]
        }
        (Op::Invoke(_), [.., normal, pad]) => {
            let ways = [(*normal, never_returns(last)), (*pad, never_unwinds())];
            ways.into_iter().filter(|way| !way.1).map(|way| way.0).collect()
        }
        (_, operands) => operands.to_vec(),
    };
    let is_dead_end = |&block: &Block| {
        let first = body
            .insts(block)
            .find(|&it| body.op(it).is_terminator() || body.op(it).call_site().is_some());
        first.is_some_and(|it| body.op(it) == Op::Unreachable)
    };
    taken.into_iter().filter_map(Value::as_block).filter(|it| !is_dead_end(it)).collect()
}
