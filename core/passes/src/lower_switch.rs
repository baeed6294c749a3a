//! `lower-switch`: a switch becomes a binary search over the ranges of its cases.
//!
//! ```llvm
//! switch i8 %x, label %else [       NodeBlock:
//!   i8 1, label %a                    %Pivot = icmp slt i8 %x, 7
//!   i8 2, label %a           =>       br i1 %Pivot, label %LeafBlock, label %LeafBlock1
//!   i8 7, label %b                  LeafBlock:
//! ]                                   %x.off = add i8 %x, -1
//!                                     %SwitchLeaf = icmp ule i8 %x.off, 1
//!                                     br i1 %SwitchLeaf, label %a, label %else
//! ```

use irpad_ir::{
    ApInt, Block, Body, Builder, DomTree, Editor, Inst, InstData, IntPredicate, Module, Op,
    Position, Type, Value,
};
use rustc_hash::FxHashMap;
use tiny_sort::stable::sort_by;

use crate::transform::cfg::remove_unreachable_blocks;
use crate::transform::edges::{Route, is_dead_end, reroute};
use crate::transform::merge::retain_metadata;
use crate::{Context, Group, Pass};

pub const PASS: Pass = Pass {
    aliases: &["lowerswitch"],
    group: Group::Lower,
    summary: "Turn each switch into a balanced tree of comparisons",
    origin: "LLVM, and Beignet's last step but one. Ours takes the bounds of the value from its \
             type alone, and keeps !llvm.loop on the new back edges.",
    examples: &[example!("lower-switch")],
    ..Pass::new("lower-switch", run)
};

/// The values from `low` to `high`, both included, in signed order.
#[derive(Clone)]
struct Range {
    low: ApInt,
    high: ApInt,
}

struct Case {
    range: Range,
    target: Block,
    /// How far the range could be widened, as the values in between never occur.
    reach: Range,
}

fn run(module: &mut Module, _: &mut Context) {
    for function in module.definitions() {
        let f = &mut module.edit(function);
        let terminators = f.blocks().filter_map(|block| f.terminator(block));
        let switches: Vec<Inst> = terminators.filter(|&it| f.op(it) == Op::Switch).collect();
        if switches.is_empty() {
            continue;
        }
        let (dominators, mut has_orphans) = (DomTree::of(f), false);
        for switch in switches {
            let default = f.operands(switch)[1];
            lower(f, switch, &dominators);
            has_orphans |= !f.is_used(default);
        }
        if has_orphans {
            remove_unreachable_blocks(f);
        }
    }
}

fn lower(f: &mut Editor, switch: Inst, dominators: &DomTree) {
    let (block, origin) = (f.block_at(Position::Before(switch)), f.origin(switch));
    let value = f.operands(switch)[0];
    let mut default = f.operands(switch)[1].as_block().expect("a block");
    let width = f.module.types.int_width(f.type_of(value)).expect("an integer");
    let bounds = Range { low: ApInt::signed_min(width), high: ApInt::signed_max(width) };
    let mut cases = sorted_cases(f, switch);
    if is_dead_end(f, default) {
        close_gaps(&mut cases, &bounds);
        default = most_common_target(&cases).unwrap_or(default);
    }
    cases.retain(|case| case.target != default);

    let b = f.at(Position::Before(switch), origin);
    let mut tree = Tree { b, value, default, last: block, routes: Vec::new() };
    let root = tree.search(block, &cases, bounds);
    let mut routes = tree.routes;
    reroute(f, block, &mut routes);

    f.set_operands(switch, &[root.into()]);
    f.set_data(switch, InstData::new(Op::Br, Type::VOID));
    retain_metadata(f, switch, |kind| kind == b"llvm.loop");
    move_to_back_edges(f, switch, &routes, |target| dominators.dominates(target, block));
}

/// Neighbours with one target are one case.
fn sorted_cases(f: &Editor, switch: Inst) -> Vec<Case> {
    let pairs = f.operands(switch)[2..].chunks_exact(2);
    let mut values: Vec<(&ApInt, Block)> =
        pairs.filter_map(|pair| Some((f.as_int(pair[0])?, pair[1].as_block()?))).collect();
    sort_by(&mut values, |a, b| a.0.cmp_signed(b.0));
    let runs = values.chunk_by(|a, b| a.1 == b.1 && b.0.sub(a.0).is_one());
    let case = |run: &[(&ApInt, Block)]| {
        let range = Range { low: run[0].0.clone(), high: run[run.len() - 1].0.clone() };
        Case { reach: range.clone(), range, target: run[0].1 }
    };
    runs.map(case).collect()
}

/// Lets each case reach up to the next, and the outer ones to the bounds.
fn close_gaps(cases: &mut Vec<Case>, bounds: &Range) {
    cases.dedup_by(|next, case| {
        if next.target == case.target {
            case.range.high = next.range.high.clone();
        }
        next.target == case.target
    });
    let mut high = bounds.high.clone();
    for case in cases.iter_mut().rev() {
        case.reach.high = std::mem::replace(&mut high, below(&case.range.low));
    }
    if let Some(first) = cases.first_mut() {
        first.reach.low = bounds.low.clone();
    }
}

fn most_common_target(cases: &[Case]) -> Option<Block> {
    let mut counts = FxHashMap::<Block, usize>::default();
    cases.iter().for_each(|case| *counts.entry(case.target).or_default() += 1);
    cases.iter().map(|case| case.target).max_by_key(|target| counts[target])
}

fn below(value: &ApInt) -> ApInt {
    value.sub(&ApInt::new(value.width(), 1))
}

/// Hands the metadata of `jump` on to the branches that go to the header of a loop.
fn move_to_back_edges(
    f: &mut Editor,
    jump: Inst,
    routes: &[Route],
    is_header: impl Fn(Block) -> bool,
) {
    let attachments = f.attachments(jump);
    retain_metadata(f, jump, |_| false);
    let body: &mut Body = f;
    for route in routes.iter().filter(|route| is_header(route.to)) {
        body.set_attachments(body.terminator(route.from).expect("a whole block"), attachments);
    }
}

struct Tree<'m> {
    b: Builder<'m>,
    value: Value,
    default: Block,
    /// New blocks go after this one.
    last: Block,
    /// The edges out of the tree.
    routes: Vec<Route>,
}

impl Tree<'_> {
    /// Where `parent` must go to choose among `cases`, for a value that is within `bounds`. Each
    /// level halves the cases, so the recursion is shallow.
    fn search(&mut self, parent: Block, cases: &[Case], bounds: Range) -> Block {
        let target = match cases {
            [] => self.default,
            [case] if case.reach.low == bounds.low && case.reach.high == bounds.high => case.target,
            [case] => return self.leaf(case, &bounds),
            _ => return self.node(cases, bounds),
        };
        self.routes.push(Route { from: parent, to: target });
        target
    }

    fn node(&mut self, cases: &[Case], Range { low, high }: Range) -> Block {
        let (lower, upper) = cases.split_at(cases.len() / 2);
        let pivot = &upper[0].range.low;
        let block = self.open_block("NodeBlock");
        let is_lower = self.compare("Pivot", IntPredicate::Slt, self.value, pivot);
        let lower = self.search(block, lower, Range { low, high: below(pivot) });
        let upper = self.search(block, upper, Range { low: pivot.clone(), high });
        self.b.position = Position::End(block);
        self.b.branch(is_lower, lower, upper);
        block
    }

    fn leaf(&mut self, case: &Case, bounds: &Range) -> Block {
        let block = self.open_block("LeafBlock");
        let Range { low, high } = &case.range;
        let (predicate, value, limit) = if low == high {
            (IntPredicate::Eq, self.value, low.clone())
        } else if case.reach.low == bounds.low {
            (IntPredicate::Sle, self.value, high.clone())
        } else if case.reach.high == bounds.high {
            (IntPredicate::Sge, self.value, low.clone())
        } else {
            (IntPredicate::Ule, self.offset_from(low), high.sub(low))
        };
        let matches = self.compare("SwitchLeaf", predicate, value, &limit);
        self.b.branch(matches, case.target, self.default);
        self.routes.extend([case.target, self.default].map(|to| Route { from: block, to }));
        block
    }

    fn offset_from(&mut self, low: &ApInt) -> Value {
        let negated = Value::from(self.b.module.const_int(low.neg()));
        let offset = self.b.add(self.value, negated);
        if let Some(name) = self.b.name(self.value).filter(|_| offset != self.value) {
            let name = self.b.module.names.with_suffix(name, ".off");
            self.b.set_name(offset, Some(name));
        }
        offset
    }

    fn open_block(&mut self, name: &str) -> Block {
        let span = self.b.span();
        self.last = self.b.add_block(name, Some(self.last), span);
        self.b.position = Position::End(self.last);
        self.last
    }

    fn compare(&mut self, name: &str, predicate: IntPredicate, lhs: Value, rhs: &ApInt) -> Value {
        let (rhs, name) = (self.b.module.const_int(rhs.clone()), self.b.module.names.intern(name));
        let test = self.b.insert(InstData::new(Op::ICmp(predicate), Type::I1), &[lhs, rhs.into()]);
        self.b.set_name(test.into(), Some(name));
        test.into()
    }
}
