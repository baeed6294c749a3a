//! Makes a phi of a load that a branch depends on, where some predecessor has its value at hand.

use irpad_analysis::alias::{AliasResult, Iteration, MemoryLocation};
use irpad_analysis::memory::is_plain_access;
use irpad_ir::{Block, Editor, Inst, Op, Position, Value};

use super::copy::{can_leave, divert};
use super::folds::unfrozen;
use super::{Choice, Threader, distinct_predecessors, jump_target, only_predecessor, phi_in};
use crate::simplify::comparison;
use crate::transform::joins::{always_continues, fold_trivial_phis};
use crate::transform::merge::merge_into;

/// How many instructions are searched, before the load and on each edge.
const MAX_DISTANCE: usize = 6;

enum Found {
    Access(Inst),
    /// A write, or the limit of the search.
    Obstacle,
    Nothing,
}

impl Threader<'_, '_> {
    pub(super) fn merge_loads(&mut self, f: &mut Editor, choice: Choice) -> Option<()> {
        let condition = unfrozen(f, choice.condition);
        let test = comparison(f, condition).filter(|it| it.2.as_const().is_some());
        let load = test.map_or(condition, |it| it.1).as_inst()?;
        let (op @ Op::Load(_), &[pointer]) = (f.op(load), f.operands(load)) else { return None };
        let block = f
            .block_of(load)
            .filter(|&it| is_plain_access(op) && only_predecessor(f, it).is_none())?;
        let phi = phi_in(f, pointer, block);
        if phi.is_none() && pointer.as_inst().is_some_and(|it| f.block_of(it) == Some(block)) {
            return None;
        }
        match self.search(f, load, pointer, load, &mut { MAX_DISTANCE }) {
            Found::Access(access) => {
                let value = value_of(f, access, load);
                f.replace(load, value);
                return Some(());
            }
            Found::Obstacle => return None,
            Found::Nothing => {}
        }
        let pointer_from =
            |f: &Editor, from| phi.map_or(Some(pointer), |it| f.incoming_value(it, from));
        let (mut found, mut missing) = (Vec::new(), Vec::new());
        for from in distinct_predecessors(f, block)? {
            match self.search_above(f, load, pointer_from(f, from)?, from) {
                Some(access) => found.push((from, access)),
                None => missing.push(from),
            }
        }
        let can_move =
            f.preceding(load).all(|it| always_continues(f, it) && !f.op(it).is_exception_pad());
        if found.is_empty() || !can_move || !missing.iter().all(|&from| can_leave(f, from)) {
            return None;
        }
        self.context.explain(f, load, "made this a phi: some predecessors have its value at hand");
        if !missing.is_empty() {
            let from = edge_for(f, block, &missing);
            let (pointer, end) = (pointer_from(f, from)?, f.terminator(from)?);
            let (data, origin, attachments) = (f.data(load), f.origin(load), f.attachments(load));
            let copy = f.at(Position::Before(end), origin).insert(data, &[pointer]);
            f.set_attachments(copy, attachments);
            found.push((from, copy));
        }
        let (top, origin, ty, name) =
            (f.start_of(block), f.origin(load), f.ty(load), f.name(load.into()));
        let merged = f.at(top, origin).phi(ty);
        for from in f.predecessors(block).collect::<Vec<_>>() {
            let value = value_of(f, found.iter().find(|it| it.0 == from)?.1, load);
            f.add_incoming(merged, value, from);
        }
        f.set_name(merged.into(), name);
        f.replace(load, merged.into());
        Some(())
    }

    /// From the end of `block`, and on through blocks that have one way in.
    fn search_above(
        &self,
        f: &Editor,
        load: Inst,
        pointer: Value,
        mut block: Block,
    ) -> Option<Inst> {
        let mut steps = MAX_DISTANCE;
        loop {
            let end = f.terminator(block).filter(|&end| !f.module.effects(f, end).writes())?;
            steps = steps.checked_sub(1)?;
            match self.search(f, load, pointer, end, &mut steps) {
                Found::Access(access) => return Some(access),
                Found::Obstacle => return None,
                Found::Nothing => block = only_predecessor(f, block)?,
            }
        }
    }

    fn search(
        &self,
        f: &Editor,
        load: Inst,
        pointer: Value,
        start: Inst,
        steps: &mut usize,
    ) -> Found {
        let view = f.view();
        let wanted = MemoryLocation { pointer, ..MemoryLocation::of(view, load).expect("a load") };
        for inst in f.preceding(start) {
            if *steps == 0 || pointer == inst.into() {
                return Found::Obstacle;
            }
            *steps -= 1;
            let accessed = MemoryLocation::of(view, inst).filter(|_| is_plain_access(f.op(inst)));
            if accessed.is_some_and(|it| self.aliases.alias(view, it, wanted) == AliasResult::Must)
                && f.type_of(accessed_value(f, inst)) == f.ty(load)
            {
                return Found::Access(inst);
            }
            if self.aliases.mod_ref(view, inst, wanted).writes()
                && !self.aliases.are_tagged_apart(view, load, inst, Iteration::Any)
            {
                return Found::Obstacle;
            }
        }
        Found::Nothing
    }
}

fn accessed_value(f: &Editor, access: Inst) -> Value {
    if let Op::Store(_) = f.op(access) { f.operands(access)[0] } else { access.into() }
}

/// The value of `access`, made fit to stand for `load`.
fn value_of(f: &mut Editor, access: Inst, load: Inst) -> Value {
    if let Op::Load(_) = f.op(access) {
        merge_into(f, access, load);
    }
    accessed_value(f, access)
}

/// A block that only jumps to `block`, and that all its edges from `sources` go through.
fn edge_for(f: &mut Editor, block: Block, sources: &[Block]) -> Block {
    if let [only] = *sources
        && jump_target(f, only).is_some()
    {
        return only;
    }
    let (middle, phis) = divert(f, block, sources, ".split");
    let origin = f.block_span(block).into();
    f.at(Position::End(middle), origin).jump(block);
    phis.into_iter().for_each(|(old, new)| f.add_incoming(old, new.into(), middle));
    fold_trivial_phis(f, middle);
    middle
}
