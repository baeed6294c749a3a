//! What a loop does to memory, and which of its accesses that holds in place.

use irpad_analysis::alias::{AliasAnalysis, Iteration, MemoryLocation, ModRef};
use irpad_ir::{Access, Editor, Inst, Op, Ordering, Position, Type};

use crate::loops::copy::declares_scope;
use crate::loops::{SimpleLoop, is_hint};

/// No access is compared with more others than this.
pub const MAX_ACCESSES: usize = 250;

pub struct Accesses<'a> {
    pub aliases: &'a AliasAnalysis,
    /// Each list has those that have since left the loop too.
    pub all: Vec<Inst>,
    writes: Vec<Inst>,
    /// `Any` if each iteration opens alias scopes of its own.
    scopes: Iteration,
}

impl<'a> Accesses<'a> {
    pub fn of(f: &Editor, it: &SimpleLoop, aliases: &'a AliasAnalysis) -> Self {
        let mut all = it.insts(f);
        all.retain(|&inst| touches_memory(f, inst));
        let writes = all.iter().copied().filter(|&inst| f.module.effects(f, inst).writes());
        let scopes = if declares_scope(f, &it.blocks) { Iteration::Any } else { Iteration::Same };
        Self { aliases, writes: writes.collect(), all, scopes }
    }

    /// What `inst` may do to the memory of `access`, a load or a store.
    pub fn effect(&self, f: &Editor, inst: Inst, access: Inst) -> ModRef {
        match MemoryLocation::of(f.view(), access) {
            _ if self.aliases.are_tagged_apart(f.view(), access, inst, self.scopes) => {
                ModRef::empty()
            }
            Some(location) => self.aliases.mod_ref(f.view(), inst, location),
            None => ModRef::all(),
        }
    }

    /// An access that keeps `inst`, whose operands are invariant, from being hoisted.
    pub fn conflict(&self, f: &Editor, it: &SimpleLoop, inst: Inst) -> Option<Inst> {
        if !touches_memory(f, inst) || self.reads_constant(f, inst) {
            return None;
        }
        let is_store = matches!(f.op(inst), Op::Store(_));
        let others = if is_store { &self.all } else { &self.writes };
        if others.len() > MAX_ACCESSES {
            return Some(others[0]);
        }
        let mut others =
            others.iter().copied().filter(|&other| other != inst && it.holds(f, other));
        others.find(|&other| match f.op(inst) {
            // A load below the store reads the same before and after the move.
            Op::Store(_) => {
                let effect = self.effect(f, other, inst);
                effect.writes() || effect.reads() && !self.comes_before(f, it, inst, other)
            }
            Op::Load(_) => self.effect(f, other, inst).writes(),
            _ => {
                !f.op(other).access().is_some_and(is_unordered)
                    || self.effect(f, inst, other).reads()
            }
        })
    }

    /// Whether `inst` would read at the exits what it last read in the loop.
    pub fn allows_sinking(&self, f: &Editor, it: &SimpleLoop, inst: Inst) -> bool {
        let is_above = |&write: &Inst| {
            f.block_of(write) == f.block_of(inst) && self.comes_before(f, it, write, inst)
        };
        !f.module.effects(f, inst).writes()
            && (!touches_memory(f, inst)
                || self.reads_constant(f, inst)
                || self.all.len() <= MAX_ACCESSES && self.writes.iter().all(is_above))
    }

    fn reads_constant(&self, f: &Editor, inst: Inst) -> bool {
        let module = &f.module;
        matches!(f.op(inst), Op::Load(_))
            && (module
                .metadata
                .attached(&module.names, f.attachments(inst), "invariant.load")
                .is_some()
                || MemoryLocation::of(f.view(), inst)
                    .is_some_and(|location| self.aliases.is_constant_memory(f.view(), location)))
    }

    fn comes_before(&self, f: &Editor, it: &SimpleLoop, first: Inst, second: Inst) -> bool {
        let [upper, lower] = [first, second].map(|inst| f.block_at(Position::Before(inst)));
        match upper == lower {
            true => self.all.iter().find(|&&inst| inst == first || inst == second) == Some(&first),
            false => it.tree.dominates(upper, lower),
        }
    }
}

fn touches_memory(f: &Editor, inst: Inst) -> bool {
    !f.module.effects(f, inst).memory().is_empty() && !is_hint(f, inst)
}

pub fn is_unordered(access: Access) -> bool {
    !access.volatile && matches!(access.ordering, None | Some(Ordering::Unordered))
}

/// Of a load or a store.
pub fn accessed_type(f: &Editor, inst: Inst) -> Type {
    if let Op::Store(_) = f.op(inst) { f.type_of(f.operands(inst)[0]) } else { f.ty(inst) }
}
