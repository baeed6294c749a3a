//! Finds a run that has come back to a state that it has been in, and whether it was allowed to.

use irpad_analysis::LoopInfo;
use irpad_ir::attributes::AttrKind;
use irpad_ir::{GlobalId, Inst, Intrinsic, Module};
use rustc_hash::FxHashSet;

use super::execute::Ending;
use crate::machine::{Place, ThreadState};
use crate::memory::Memory;
use crate::{Machine, Reason, Stop, Thread};

/// Brent's method: the state is saved at ever longer intervals, and compared a few times in each.
#[derive(Default)]
pub struct CycleFinder {
    steps: u64,
    saved: Option<(Place, usize, ThreadState, Memory)>,
    comparisons_left: u32,
    /// What has run since the state was saved.
    visited: FxHashSet<Place>,
}

impl CycleFinder {
    /// How the run ends, if it is in a cycle. `effects` counts what the world has seen of it.
    pub fn check(
        &mut self,
        machine: &Machine,
        thread: &Thread,
        place: Place,
        effects: usize,
    ) -> Option<Result<Ending, Stop>> {
        self.steps += 1;
        if self.steps >= 1 << 11 && self.steps.is_power_of_two() {
            self.saved = Some((place, effects, thread.state(), machine.memory.clone()));
            self.comparisons_left = 4;
            self.visited.clear();
            return None;
        }
        let (old_place, old_effects, state, memory) =
            self.saved.as_ref().filter(|_| self.comparisons_left > 0)?;
        self.visited.insert(place);
        if (place, effects) != (*old_place, *old_effects) {
            return None;
        }
        self.comparisons_left -= 1;
        let has_returned = *state == thread.state() && memory.holds_the_same(&machine.memory);
        has_returned.then(|| match self.had_to_progress(machine.module, thread) {
            true => {
                Err(thread
                    .stop(Reason::Undefined("a loop that must make progress does not".into())))
            }
            false => Ok(Ending::Endless),
        })
    }

    fn had_to_progress(&self, module: &Module, thread: &Thread) -> bool {
        let body_of = |function| module.body(function).expect("a function that has run");
        let &(depth, function, _) = self.visited.iter().min().expect("a cycle has a place");
        let mut callers: Vec<(GlobalId, Inst)> = thread.calls().collect();
        callers.reverse();
        if callers[..depth].iter().any(|it| module.attributes_of(it.0).has(AttrKind::WillReturn)) {
            return true;
        }
        let is_progress = |&(_, function, inst): &Place| {
            module.intrinsic_call(body_of(function), inst) == Some(Intrinsic::Sideeffect)
        };
        let (body, own) = (body_of(function), self.visited.iter().filter(|it| it.0 == depth));
        let (loops, blocks) = (LoopInfo::of(body), own.filter_map(|it| body.block_of(it.2)));
        let mut around = blocks.clone().take(1).flat_map(|block| loops.loops_around(block));
        let whole = around.find(|outer| blocks.clone().all(|block| loops.contains(outer, block)));
        let is_marked = whole.is_some_and(|it| module.loop_must_progress(body, &it.latches));
        !self.visited.iter().any(is_progress)
            && (is_marked || module.attributes_of(function).has(AttrKind::MustProgress))
    }
}
