//! Which loops stand for each other, and how their iterations line up.

use std::cmp::Reverse;

use irpad_analysis::pointer::decompose;
use irpad_analysis::{Loop, LoopInfo};
use irpad_ir::attributes::AttrKind;
use irpad_ir::metadata::Metadata;
use irpad_ir::{BinaryOp, Block, DomTree, FunctionView, Inst, Op, Value, reverse_post_order};
use irpad_semantics::integers::is_division;
use rustc_hash::FxHashMap;

use super::{Function, Likeness, matches};
use crate::prove::budget::{Budget, Result};

const MAX_STRIDE: usize = 32;
const MAX_PEELED: usize = 8;
const MAX_PROMOTED: usize = 8;

/// Unswitching and unrolling leave several loops for one, which is then in as many pairs.
pub struct LoopPair {
    /// The source's and the target's. The target has none if the loop was deleted.
    pub cuts: [Option<Cut>; 2],
    /// The pair of the target's loop around this one.
    pub parent: Option<usize>,
    /// The target may leave its loop while the source goes on in its own.
    pub has_remainder: bool,
    /// Each side's stores to one place, which a phi of the target may stand for. Each runs in
    /// every iteration, and so before the cut.
    pub promoted: [Vec<Inst>; 2],
}

impl LoopPair {
    pub fn is_deleted(&self) -> bool {
        self.cuts[1].is_none()
    }

    pub fn needs_ranges(&self) -> bool {
        self.has_remainder || self.is_deleted()
    }
}

#[derive(Clone, Copy)]
pub struct Cut {
    pub block: Block,
    /// How many iterations are run before the cut.
    pub peeled: usize,
    /// How many iterations lie between two visits of the cut.
    pub stride: usize,
}

#[derive(Clone, Copy)]
struct LoopView<'a> {
    f: FunctionView<'a>,
    info: &'a LoopInfo,
    it: &'a Loop,
}

pub fn pairs(
    sides: [Function; 2],
    allocas: &FxHashMap<Inst, Inst>,
    budget: &Budget,
) -> Result<Vec<LoopPair>> {
    let infos = sides.map(|it| LoopInfo::of_cycles(it.2));
    let [old, new] = [0, 1].map(|at| {
        let (f, info) = (sides[at].0.view(sides[at].1), &infos[at]);
        let headed = |block| info.loop_for(block).filter(|it| it.header() == block);
        let loops = reverse_post_order(f.body).into_iter().filter_map(headed);
        loops.map(|it| LoopView { f, info, it }).filter(|it| it.can_repeat()).collect::<Vec<_>>()
    });
    let likenesses = [(0, &old), (1, &new)].map(|(at, loops)| {
        let likeness = |it: &LoopView| {
            Likeness::new(sides[at], Some(it.it.depth.into()), it.header().into(), it.insts())
        };
        loops.iter().map(likeness).collect::<Vec<_>>()
    });
    let mut originals = vec![None; new.len()];
    for (original, copy) in matches(&likenesses, false, budget)? {
        originals[copy] = Some(original);
    }
    for copy in 0..new.len() {
        let neighbours = [copy.wrapping_sub(1), copy + 1].map(|at| *originals.get(at)?);
        let rank = |&at: &usize| {
            let (own, its) = (&likenesses[1][copy], &likenesses[0][at]);
            (own.size == its.size, own.proportionality(its), neighbours.contains(&Some(at)))
        };
        originals[copy] = originals[copy].or_else(|| (0..old.len()).max_by_key(rank));
    }
    let (mut pairs, mut places) = (Vec::new(), FxHashMap::default());
    for (&new, original) in new.iter().zip(&originals) {
        budget.charge(new.f.all_insts().count() as u64)?;
        let Some(old) = original.map(|at| old[at]) else { continue };
        if new.must_progress() && !old.must_progress() {
            continue;
        }
        let is_only = originals.iter().filter(|it| *it == original).count() == 1;
        let parent = new.info.parent(new.it).and_then(|it| places.get(&it.header()).copied());
        places.insert(new.header(), pairs.len());
        pairs.push(LoopPair { parent, ..line_up(old, new, is_only, allocas) });
    }
    let unpaired = (0..old.len()).filter(|&at| !originals.contains(&Some(at))).map(|at| old[at]);
    pairs.extend(unpaired.filter(|it| it.may_be_deleted()).map(|it| LoopPair {
        cuts: [Some(Cut { block: it.header(), peeled: 0, stride: 1 }), None],
        parent: None,
        has_remainder: false,
        promoted: Default::default(),
    }));
    Ok(pairs)
}

fn line_up(
    old: LoopView,
    new: LoopView,
    is_only: bool,
    allocas: &FxHashMap<Inst, Inst>,
) -> LoopPair {
    let is_rotated =
        is_only && !old.has_side_entry() && new.second_block().is_none() && new.leaves_at_latch();
    // A small latch is folded into the header instead.
    let is_folded = |second| old.it.latch() == Some(second) && new.header_starts_like(old);
    let rotated = old.second_block().filter(|&second| is_rotated && !is_folded(second));
    let stride = stride(old, new);
    let is_in_step = rotated.is_none() && stride == 1;
    let is_promoted = new.phis().count() > old.phis().count() || new.stores() < old.stores();
    let promoted = match is_in_step && is_only && is_promoted {
        true => old.stores_to_one_place(|alloca| !allocas.contains_key(&alloca)),
        false => Vec::new(),
    };
    let kept = if promoted.is_empty() { Vec::new() } else { new.stores_to_one_place(|_| false) };
    // What is hoisted may be undefined only where the source's first iteration is.
    let [(old_inside, old_outside), (new_inside, new_outside)] = [old, new].map(LoopView::risks);
    let has_hoisted = is_in_step && new_inside < old_inside && new_outside > old_outside;
    let both = usize::from(has_hoisted || !promoted.is_empty());
    let peeled = both + new.peeled_count().saturating_sub(old.peeled_count()).min(MAX_PEELED);
    LoopPair {
        cuts: [
            Some(Cut { block: rotated.unwrap_or(old.header()), peeled, stride }),
            Some(Cut { block: new.header(), peeled: both, stride: 1 }),
        ],
        parent: None,
        has_remainder: rotated.is_none() && stride > 1 && new.exits() < stride * old.exits(),
        promoted: [promoted, kept],
    }
}

/// How many copies of the source's body the target's has. Its induction variables tell, or else its exits.
fn stride(old: LoopView, new: LoopView) -> usize {
    let [before, after] = [old, new].map(|it| it.steps().map(|it| it.1).collect::<Vec<_>>());
    let is_step = |step: &&i64, copies: usize| after.contains(&step.wrapping_mul(copies as i64));
    let by_steps = (1..=MAX_STRIDE)
        .map(|copies| (before.iter().filter(|it| is_step(it, copies)).count(), Reverse(copies)))
        .max()
        .filter(|it| it.0 > 0);
    let copies = by_steps.map_or(new.exits() / old.exits().max(1), |it| it.1.0);
    let has_grown = new.insts().count() + 1 >= old.insts().count() + copies
        || new.has_vectors() && !old.has_vectors();
    if has_grown { copies.clamp(1, MAX_STRIDE) } else { 1 }
}

impl<'a> LoopView<'a> {
    fn header(self) -> Block {
        self.it.header()
    }

    fn contains(self, block: Block) -> bool {
        self.info.contains(self.it, block)
    }

    fn insts(self) -> impl Iterator<Item = Inst> + 'a {
        self.info.blocks(self.it).flat_map(move |block| self.f.body.insts(block))
    }

    fn phis(self) -> impl Iterator<Item = Inst> + 'a {
        self.f.body.phis(self.header())
    }

    fn stores(self) -> usize {
        self.insts().filter(|&it| matches!(self.f.op(it), Op::Store(_))).count()
    }

    fn has_vectors(self) -> bool {
        let mut operands = self.insts().flat_map(|it| self.f.body.operands(it));
        operands.any(|&it| self.f.module.types.is_vector(self.f.type_of(it)))
    }

    fn leaves(self, block: Block) -> bool {
        self.f.successors(block).any(|next| !self.contains(next))
    }

    fn exits(self) -> usize {
        self.info.blocks(self.it).filter(|&block| self.leaves(block)).count()
    }

    fn has_side_entry(self) -> bool {
        self.info.has_side_entry(self.f.body, self.it)
    }

    fn leaves_at_latch(self) -> bool {
        self.it.latches.iter().any(|&latch| self.leaves(latch))
    }

    /// `indvars` leaves a loop that it has made useless with a constant branch.
    fn can_repeat(self) -> bool {
        let leaves_at_once = |block: Block| {
            let end = self.f.terminator(block).filter(|&it| self.f.op(it) == Op::Br)?;
            let &[condition, yes, no] = self.f.operands(end) else { return None };
            let taken = if self.f.as_int(condition)?.is_zero() { no } else { yes };
            Some(!self.contains(taken.as_block()?))
        };
        ![Some(self.header()), self.it.latch()]
            .into_iter()
            .flatten()
            .any(|block| leaves_at_once(block) == Some(true))
    }

    fn must_progress(self) -> bool {
        let (module, attributes) = (self.f.module, self.f.module.attributes_of(self.f.function()));
        attributes.has(AttrKind::MustProgress)
            || attributes.has(AttrKind::WillReturn)
            || module.loop_must_progress(self.f.body, &self.it.latches)
    }

    /// One that counts from a constant to a constant was more likely unrolled.
    fn may_be_deleted(self) -> bool {
        let (f, is_constant) = (self.f, |it: Value| it.as_const().is_some());
        let has_constant_end = self.info.blocks(self.it).filter(|&it| self.leaves(it)).any(|it| {
            let test = f.terminator(it).and_then(|end| f.definition(f.operands(end)[0]));
            matches!(test, Some((Op::ICmp(_), &[_, end])) if is_constant(end))
        });
        let has_constant_start =
            self.steps().any(|it| f.incoming(it.0).any(|it| is_constant(it.0)));
        self.must_progress() && !(has_constant_start && has_constant_end)
    }

    /// Of a loop that tests first, the block that rotation would make its header.
    fn second_block(self) -> Option<Block> {
        let is_own =
            |&block: &Block| self.info.loop_for(block).is_some_and(|it| it.id() == self.it.id());
        let inside: Vec<_> =
            self.f.successors(self.header()).filter(|&it| self.contains(it)).collect();
        match inside[..] {
            [next] if self.leaves(self.header()) && !self.leaves_at_latch() => {
                Some(next).filter(is_own)
            }
            _ => None,
        }
    }

    fn header_starts_like(self, other: Self) -> bool {
        let [own, its] = [self, other].map(|it| {
            let ops = it.f.insts(it.header()).map(|inst| it.f.op(inst));
            ops.filter(|op| *op != Op::Phi && !op.is_terminator())
                .map(Op::keyword)
                .collect::<Vec<_>>()
        });
        own.starts_with(&its)
    }

    /// The phis that grow by a constant, with that.
    fn steps(self) -> impl Iterator<Item = (Inst, i64)> + 'a {
        let f = self.f;
        self.phis().filter_map(move |phi| {
            let (mut value, mut total) = (f.incoming_value(phi, self.it.latch()?)?, 0_i64);
            for _ in 0..MAX_STRIDE {
                let (base, step) = match f.definition(value)? {
                    (Op::Binary(BinaryOp::Add), &[base, step]) => (base, f.as_int(step)?.to_i64()?),
                    (Op::Gep { .. }, _) => decompose(f, value),
                    _ => return None,
                };
                (value, total) = (base, total.wrapping_add(step));
                if value == phi.into() {
                    return Some((phi, total));
                }
            }
            None
        })
    }

    /// How many instructions may be undefined, in the loop and outside it.
    fn risks(self) -> (usize, usize) {
        let is_risky = |&inst: &Inst| match self.f.op(inst) {
            Op::Binary(op) => is_division(op),
            Op::Br => self.f.operands(inst).len() > 1,
            op => matches!(op, Op::Load(_) | Op::Store(_) | Op::Call(_) | Op::Switch),
        };
        let inside = self.insts().filter(is_risky).count();
        (inside, self.f.all_insts().filter(is_risky).count() - inside)
    }

    /// As `loop-unroll` notes it in `!llvm.loop`.
    fn peeled_count(self) -> usize {
        let module = self.f.module;
        let property =
            module.loop_property(self.f.body, &self.it.latches, "llvm.loop.peeled.count");
        match property.and_then(|it| module.metadata[it].values().nth(1)) {
            Some(Metadata::Const(count)) => {
                module.as_int(count).map_or(0, |it| it.low_word() as usize)
            }
            _ => 0,
        }
    }

    /// An alloca that `is_lost` has cells instead.
    fn stores_to_one_place(self, is_lost: impl Fn(Inst) -> bool) -> Vec<Inst> {
        let (f, dominators) = (self.f, DomTree::of(self.f.body));
        let is_sure =
            |&&block: &&Block| self.it.latches.iter().all(|&it| dominators.dominates(block, it));
        let is_promotable = |&inst: &Inst| {
            let (Op::Store(access), &[_, pointer]) = (f.op(inst), f.operands(inst)) else {
                return false;
            };
            let (base, _) = decompose(f, pointer);
            let is_lost = base
                .as_inst()
                .is_some_and(|it| matches!(f.op(it), Op::Alloca { .. }) && is_lost(it));
            access.is_simple() && !is_lost && self.is_invariant(base)
        };
        let insts = self.it.own_blocks.iter().filter(is_sure).flat_map(|&it| f.body.insts(it));
        insts.filter(is_promotable).take(MAX_PROMOTED).collect()
    }

    /// It may be an address that is yet to be hoisted.
    fn is_invariant(self, pointer: Value) -> bool {
        let is_outside = |&it: &Value| self.info.is_invariant(self.f.body, self.it, it);
        is_outside(&pointer)
            || matches!(self.f.definition(pointer), Some((Op::Gep { .. }, parts)) if parts.iter().all(is_outside))
    }
}
