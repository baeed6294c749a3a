//! Returns, branches, and phis against the edges of the CFG.

use rustc_hash::FxHashSet;

use super::checker::{BodyChecker, Verdict, WithNote, counted};
use super::operations::Operation;
use crate::{Block, IdMap, Inst, Op, Type, Value};

/// The edges from one predecessor into the block being checked.
#[derive(Clone, Copy, Default)]
pub struct Edges {
    count: usize,
    /// The phi that named it last, with how many entries and which value.
    named: Option<(Inst, usize, Value)>,
}

impl BodyChecker<'_, '_> {
    pub fn control(&self, it: &Operation) -> Verdict {
        let first = || self.operand_type(it, 0);
        match it.op {
            Op::Ret => self.ret(it),
            Op::Br if it.operands.len() == 3 => {
                self.takes(it, first(), "an i1 condition", first() == Type::I1)
            }
            Op::Switch => self.switch(it),
            Op::IndirectBr => self.takes(it, first(), "a pointer", self.is_pointer(first())),
            Op::Phi => self.phi_types(it),
            _ => Ok(()),
        }
    }

    fn ret(&self, it: &Operation) -> Verdict {
        let given = it.operands.first().map_or(Type::VOID, |&value| self.type_of(value));
        let wanted = self.module.signature(self.function).result;
        require!(
            given == wanted,
            "this returns {}, but {} is declared to return {}",
            self.type_text(given),
            self.global_text(self.function),
            self.type_text(wanted)
        );
        Ok(())
    }

    fn switch(&self, it: &Operation) -> Verdict {
        let ty = self.operand_type(it, 0);
        self.takes(it, ty, "an integer", self.types.int_width(ty).is_some())?;
        let mut seen = FxHashSet::default();
        for &case in it.operands.iter().step_by(2).skip(1) {
            require!(
                case.as_const().is_some_and(|case| self.module.as_int(case).is_some()),
                "the case {} is not an integer constant",
                self.text(case)
            );
            require!(
                self.type_of(case) == ty,
                "the case {} is {}, but this switches on {}",
                self.text(case),
                self.type_text(self.type_of(case)),
                self.type_text(ty)
            );
            require!(seen.insert(case), "the case {} appears twice", self.text(case));
        }
        Ok(())
    }

    fn phi_types(&self, it: &Operation) -> Verdict {
        require!(it.ty != Type::TOKEN, "a phi cannot merge tokens");
        self.gives(it, it.ty != Type::VOID && !self.is_function(it.ty))?;
        for &value in it.operands.iter().step_by(2) {
            require!(
                self.type_of(value) == it.ty,
                "this phi gives {}, but its value {} is {}",
                self.type_text(it.ty),
                self.text(value),
                self.type_text(self.type_of(value))
            );
        }
        Ok(())
    }

    pub fn check_entry(&self) {
        let body = self.body;
        for branch in self.predecessors(body.entry()).filter_map(|from| body.terminator(from)) {
            self.report(branch, self.branch_to_entry());
        }
    }

    /// `edges` is blank before and after.
    pub fn check_phis(&self, edges: &mut IdMap<Block, Edges>) {
        let (body, mut sources) = (self.body, Vec::new());
        for block in body.blocks() {
            let mut first_other = None;
            for inst in body.insts_with_debug(block) {
                if !matches!(body.op(inst), Op::Phi) {
                    first_other.get_or_insert(inst);
                } else if let Some(other) = first_other {
                    let verdict = self.late_phi(inst, block);
                    self.report(inst, verdict.with_note(self.span(other), "this stands before it"));
                } else {
                    if sources.is_empty() {
                        self.count_edges(block, edges, &mut sources);
                    }
                    self.report(inst, self.phi_entries(inst, block, edges, &sources));
                }
            }
            for source in sources.drain(..) {
                edges[source] = Edges::default();
            }
        }
    }

    pub fn predecessors(&self, block: Block) -> impl Iterator<Item = Block> {
        self.body.predecessors(block).filter(|&from| self.body.has_block(from))
    }

    fn branch_to_entry(&self) -> Verdict {
        refuse!("nothing may branch to {}, the entry block", self.text(self.body.entry()))
    }

    fn late_phi(&self, phi: Inst, block: Block) -> Verdict {
        refuse!("the phi {} must be at the top of {}", self.text(phi), self.text(block))
    }

    fn count_edges(&self, to: Block, edges: &mut IdMap<Block, Edges>, sources: &mut Vec<Block>) {
        for from in self.predecessors(to) {
            edges[from].count += 1;
            if edges[from].count == 1 {
                sources.push(from);
            }
        }
    }

    fn phi_entries(
        &self,
        phi: Inst,
        block: Block,
        edges: &mut IdMap<Block, Edges>,
        sources: &[Block],
    ) -> Verdict {
        for (value, from) in self.body.incoming(phi) {
            require!(
                edges[from].count > 0,
                "this phi has an entry for {}, which does not branch to {}",
                self.text(from),
                self.text(block)
            );
            let named = edges[from].named.filter(|named| named.0 == phi);
            let (_, entries, earlier) = named.unwrap_or((phi, 0, value));
            require!(
                earlier == value,
                "this phi has two values for {}: {} and {}",
                self.text(from),
                self.text(earlier),
                self.text(value)
            );
            edges[from].named = Some((phi, entries + 1, value));
        }
        sources.iter().try_for_each(|&from| {
            let Edges { count, named } = edges[from];
            let entries = named.filter(|named| named.0 == phi).map_or(0, |named| named.1);
            let Some(branch) = self.body.terminator(from).filter(|_| entries != count) else {
                return Ok(());
            };
            let verdict = self.wrong_entry_count(from, count, entries);
            verdict.with_note(self.span(branch), "the branch is here")
        })
    }

    fn wrong_entry_count(&self, from: Block, edges: usize, entries: usize) -> Verdict {
        require!(entries > 0, "this phi has no entry for the predecessor {}", self.text(from));
        refuse!(
            "this phi needs an entry for each edge from {}: it has {entries} for {}",
            self.text(from),
            counted(edges, "edge")
        )
    }
}
