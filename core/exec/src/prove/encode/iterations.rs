//! How often a loop is run: it is unrolled up to a bound, or else cut.
//!
//! Where the target has several loops for one of the source, or leaves the last iterations to other
//! code, the source's paths go to whichever cut the target's do.

use irpad_analysis::Loop;
use irpad_ir::{Block, Op, Value};

use super::Encoder;
use super::flow::Frame;
use super::order::Order;
use super::slots::{Bound, phi_behind};
use super::state::Arrival;
use crate::prove::budget::Result;
use crate::prove::choices::Side;
use crate::prove::invariants::CutId;
use crate::prove::term::Term;

/// An iteration whose exit test is a constant costs the solver little, so there may be this many
/// for each of the others.
const DECIDED_ITERATIONS: u32 = 64;

/// From a loop's entry to the end of its last iteration.
#[derive(Clone, Default)]
pub struct LoopRun<'t> {
    iterations: u32,
    undecided: u32,
    last_reach: Option<Term<'t>>,
    cutting: Option<Cutting<'t>>,
    /// The paths that wait at a cycle's header until those from its other entries have come round.
    early: Option<Arrival<'t>>,
}

#[derive(Clone)]
struct Cutting<'t> {
    /// The pairs whose cuts are still to come, the last first.
    pairs: Vec<usize>,
    /// How many iterations start before the cut is heeded again.
    to_pass: usize,
    is_open: bool,
    /// The paths on which the target did not enter the loop of the open cut.
    waiting: Option<Arrival<'t>>,
    has_remainder: bool,
    /// The iterations that the target may run after its only loop.
    remainder: usize,
}

impl<'t> Encoder<'_, 't> {
    /// The paths that go on from the start of a block. They end where they have gone from a cut
    /// to the same again.
    pub(super) fn pass_cut(
        &mut self,
        frame: &Frame<'t>,
        order: &Order,
        position: usize,
        runs: &mut [LoopRun<'t>],
        mut arrival: Arrival<'t>,
    ) -> Result<Option<Arrival<'t>>> {
        let (body, block) = (frame.body, order.visits[position].block);
        runs[position].last_reach = Some(arrival.state.reach);
        let Some(inner) = order.loops.loop_for(block).filter(|_| self.is_cut(block)) else {
            return Ok(Some(arrival));
        };
        let run = &mut runs[order.position[inner.header()]];
        if run.iterations == 0 && order.loops.has_side_entry(body, inner) {
            run.early = Some(arrival);
            return Ok(None);
        }
        let cutting = run.cutting.get_or_insert_with(|| self.start_cutting(block));
        if cutting.to_pass > 0 {
            cutting.to_pass -= 1;
            return Ok(Some(arrival));
        }
        let is_own = |inst| body.block_of(inst).is_some_and(|it| order.loops.contains(inner, it));
        let carried: Vec<_> = frame.expected[position].iter().map(|&it| (it, is_own(it))).collect();
        if std::mem::take(&mut cutting.is_open) {
            let id = self.cuts.last().expect("the cut is open").id;
            let goes_round = self.follow_target(cutting.has_remainder, id, false);
            self.reach_cut_again(body, &carried, &arrival.only_if(goes_round))?;
            self.close_cut();
            arrival.only_if(!goes_round).join(&mut self.shared.history, &mut cutting.waiting);
            let Some(rest) = cutting.waiting.take() else { return Ok(None) };
            arrival = rest;
        }
        while let Some(pair) = cutting.pairs.pop() {
            let (id, has_more) =
                (self.next_cut(pair), !cutting.pairs.is_empty() || cutting.remainder > 0);
            let enters = self.follow_target(has_more, id, true);
            let mut entering = arrival.only_if(enters);
            if !entering.state.reach.is_never() {
                arrival.only_if(!enters).join(&mut self.shared.history, &mut cutting.waiting);
                let bounds = self.bounds(frame, order, inner);
                self.open_cut(id, body, &carried, &bounds, &mut entering)?;
                let cut = self.shared.pairing.loops[pair].cuts[self.side as usize];
                (cutting.is_open, cutting.to_pass) = (true, cut.expect("a cut").stride - 1);
                cutting.has_remainder &= has_more;
                return Ok(Some(entering));
            }
        }
        if cutting.remainder > 0 {
            cutting.remainder -= 1;
            return Ok(Some(arrival));
        }
        self.behaviour.runs_on.push(arrival.state.reach);
        Ok(None)
    }

    /// Whether to go round a loop again. What would go round too often is cut off.
    pub(super) fn repeats(
        &mut self,
        arrival: &mut Option<Arrival<'t>>,
        run: &mut LoopRun<'t>,
    ) -> bool {
        if let Some(early) = run.early.take() {
            early.join(&mut self.shared.history, arrival);
        }
        if let Some(cutting) = &mut run.cutting {
            if arrival.is_none() && std::mem::take(&mut cutting.is_open) {
                self.close_cut();
                (*arrival, cutting.to_pass) = (cutting.waiting.take(), 0);
            }
            if arrival.is_some() {
                return true;
            }
        } else if let Some(Arrival { state, .. }) = arrival {
            run.iterations += 1;
            run.undecided += u32::from(run.last_reach != Some(state.reach));
            let unrolling = self.shared.setting.unrolling;
            if run.undecided <= unrolling && run.iterations <= DECIDED_ITERATIONS * unrolling {
                return true;
            }
            self.behaviour.runs_on.push(state.reach);
        }
        (*arrival, *run) = (None, LoopRun::default());
        false
    }

    fn is_cut(&self, block: Block) -> bool {
        self.shared.setting.cuts_loops()
            && self.stack.len() == 1
            && self.pairs_at(block).next().is_some()
    }

    fn pairs_at(&self, block: Block) -> impl DoubleEndedIterator<Item = usize> {
        let (loops, side) = (&self.shared.pairing.loops, self.side as usize);
        (0..loops.len()).filter(move |&at| loops[at].cuts[side].is_some_and(|it| it.block == block))
    }

    fn start_cutting(&self, block: Block) -> Cutting<'t> {
        let (loops, side) = (&self.shared.pairing.loops, self.side as usize);
        let cut = |pair: usize| loops[pair].cuts[side].expect("a cut");
        let is_in_other_copy = |&pair: &usize| {
            loops[pair].parent.is_some_and(|parent| {
                let mut open = self.cuts.iter().map(|it| it.id.0);
                open.any(|it| it != parent && cut(it).block == cut(parent).block)
            })
        };
        let pairs: Vec<_> = self.pairs_at(block).rev().filter(|it| !is_in_other_copy(it)).collect();
        let has_remainder =
            self.side == Side::Source && pairs.iter().any(|&it| loops[it].has_remainder);
        let remainder = match pairs[..] {
            [pair] if has_remainder => (cut(pair).stride - 1).max(1),
            _ => 0,
        };
        let to_pass = pairs.last().map_or(0, |&first| cut(first).peeled);
        Cutting { pairs, to_pass, is_open: false, waiting: None, has_remainder, remainder }
    }

    /// That the target comes to a cut, if that is `wanted`; else true. It must not depend on an
    /// iteration that the source has yet to start, or assuming that would change the source's past.
    fn follow_target(&self, wanted: bool, id: CutId, is_entry: bool) -> Term<'t> {
        let edges = &self.shared.target_edges;
        let place = edges.iter().position(|it| (it.0, it.1) == (id, is_entry));
        let is_started = |it: &(CutId, bool, Term)| it.0.1 < self.next_cut(it.0.0).1;
        match place {
            None => self.terms.bool(!wanted),
            Some(at) if wanted && edges[..at].iter().all(is_started) => edges[at].2,
            Some(_) => self.terms.bool(true),
        }
    }

    fn bounds(&mut self, frame: &Frame<'t>, order: &Order, inner: &Loop) -> Vec<Bound<'t>> {
        let (body, mut bounds) = (frame.body, Vec::new());
        let blocks = order.loops.blocks(inner).filter(|_| self.shared.setting.has_ranges());
        for inst in blocks.flat_map(|it| body.insts(it)).collect::<Vec<_>>() {
            let (Op::ICmp(predicate), &[x, y]) = (body.op(inst), body.operands(inst)) else {
                continue;
            };
            for (counter, bound) in [(x, y), (y, x)] {
                let lanes = match bound {
                    Value::Param(index) => Some(frame.arguments[index as usize].clone()),
                    Value::Const(constant) => self.constant(constant).ok(),
                    Value::Inst(it) if order.loops.is_invariant(body, inner, bound) => {
                        frame.values.get(&it).cloned()
                    }
                    _ => None,
                };
                if let (Some(phi), Some(&[value])) = (phi_behind(body, counter), lanes.as_deref()) {
                    let bound = Bound { phi, value, is_signed: predicate.is_signed() };
                    bounds.extend(Some(bound).filter(|it| !bounds.contains(it)));
                }
            }
        }
        bounds
    }
}
