//! Landing pads, funclet pads, and the edges by which exceptions reach them.

use rustc_hash::FxHashMap;
use tiny_sort::stable::sort;

use super::checker::{BodyChecker, Verdict, WithNote};
use crate::{Block, Inst, MAX_NESTING, Op, Type, TypeKind, Value};

/// Where exceptions that leave a pad go, `None` being the caller, and an instruction that says so.
type Exits = FxHashMap<Inst, (Option<Inst>, Inst)>;

impl BodyChecker<'_, '_> {
    pub fn exception_handling(&self, inst: Inst) -> Verdict {
        let (op, operands) = (self.body.op(inst), self.body.operands(inst));
        let source = operands.first().and_then(|&operand| self.op_of(operand));
        let has_parent = || {
            matches!(source, Some(Op::CatchPad | Op::CleanupPad))
                || operands[0].as_const().is_some_and(|none| self.module.is_zero(none))
        };
        let (fits, wanted) = match op {
            Op::CatchRet => (source == Some(Op::CatchPad), "a catchpad"),
            Op::CleanupRet => (source == Some(Op::CleanupPad), "a cleanuppad"),
            Op::CatchPad => (matches!(source, Some(Op::CatchSwitch { .. })), "a catchswitch"),
            Op::CatchSwitch { .. } | Op::CleanupPad => {
                (has_parent(), "a catchpad, a cleanuppad or none")
            }
            _ => (true, ""),
        };
        require!(fits, "'{}' needs {wanted}, not {}", op.keyword(), self.text(operands[0]));
        let function = self.module.global(self.function).as_function();
        require!(
            matches!(op, Op::CatchRet | Op::CleanupRet)
                || function.is_some_and(|function| function.personality.is_some()),
            "'{}' needs {} to have a personality",
            op.keyword(),
            self.global_text(self.function)
        );
        if op.is_exception_pad() {
            let block = self.body.block_of(inst);
            require!(
                block.and_then(|block| self.pad_of(block)) == Some(inst),
                "'{}' must come first in its block, after any phis",
                op.keyword()
            );
            require!(block != Some(self.body.entry()), "no exception can reach the entry block");
        }
        match op {
            Op::Resume => self.exception_type(inst, self.type_of(operands[0])),
            Op::LandingPad { cleanup } => self.landing_pad(inst, cleanup),
            _ => Ok(()),
        }
    }

    fn landing_pad(&self, inst: Inst, cleanup: bool) -> Verdict {
        let clauses = self.body.operands(inst);
        require!(cleanup || !clauses.is_empty(), "a 'landingpad' needs 'cleanup' or a clause");
        for &clause in clauses {
            let ty = self.type_of(clause);
            require!(
                clause.as_const().is_some()
                    && (self.is_pointer(ty) || matches!(self.types[ty], TypeKind::Array { .. })),
                "the clause {} must be a constant: a pointer to catch, or an array to filter by",
                self.text(clause)
            );
        }
        self.exception_type(inst, self.body.ty(inst))
    }

    fn exception_type(&self, inst: Inst, ty: Type) -> Verdict {
        let (first, wanted) = self.first_exception.get().unwrap_or((inst, ty));
        self.first_exception.set(Some((first, wanted)));
        let same = || {
            require!(
                ty == wanted,
                "this exception is {}, but the others in this function are {}",
                self.type_text(ty),
                self.type_text(wanted)
            );
            Ok(())
        };
        same().with_note(self.span(first), "the first is here")
    }

    pub fn check_unwinding(&self) {
        let body = self.body;
        let mut exits = Exits::default();
        let mut pads = FxHashMap::default();
        pads.extend(body.blocks().filter_map(|block| Some((block, self.pad_of(block)?))));
        for terminator in body.blocks().filter_map(|block| body.terminator(block)) {
            let edges = self.edges(terminator, &pads);
            self.report(terminator, edges.and_then(|()| self.exits(terminator, &pads, &mut exits)));
        }
        self.check_unwind_cycles(exits);
    }

    fn edges(&self, terminator: Inst, pads: &FxHashMap<Block, Inst>) -> Verdict {
        let (op, operands) = (self.body.op(terminator), self.body.operands(terminator));
        let unwinds = self.unwind_target(terminator).is_some();
        for (index, operand) in operands.iter().enumerate() {
            let Value::Block(target) = *operand else { continue };
            let pad = pads.get(&target).copied();
            let pad_op = pad.map(|pad| self.body.op(pad));
            let name = || self.text(target);
            if unwinds && index + 1 == operands.len() {
                let fits = match pad_op {
                    Some(Op::LandingPad { .. }) => matches!(op, Op::Invoke(_)),
                    Some(pad_op) => pad_op != Op::CatchPad,
                    // A pad further down has been reported as misplaced.
                    None => self.body.insts(target).any(|it| self.body.op(it).is_exception_pad()),
                };
                let kinds = if let Op::Invoke(_) = op { "landingpad, " } else { "" };
                require!(
                    fits,
                    "'{}' unwinds to {}, which must start with a {kinds}cleanuppad or catchswitch",
                    op.keyword(),
                    name()
                );
            } else if let Op::CatchSwitch { .. } = op {
                let parent =
                    pad.filter(|_| pad_op == Some(Op::CatchPad)).map(|pad| self.parent(pad));
                require!(
                    parent == Some(Some(terminator)),
                    "the handler {} must start with a catchpad within this catchswitch",
                    name()
                );
            } else if let Some(pad_op) = pad_op {
                refuse!(
                    "{} starts with '{}', so only an exception may reach it",
                    name(),
                    pad_op.keyword()
                );
            }
        }
        Ok(())
    }

    /// Follows an unwind edge out of the pads that it leaves, which must all agree with it.
    fn exits(&self, terminator: Inst, pads: &FxHashMap<Block, Inst>, exits: &mut Exits) -> Verdict {
        let op = self.body.op(terminator);
        let mut inside = match op {
            Op::Invoke(_) => self.funclet_of(terminator),
            Op::CleanupRet => self.parent(terminator),
            Op::CatchSwitch { .. } => Some(terminator),
            _ => return Ok(()),
        };
        let target = match self.unwind_target(terminator).map(|block| pads.get(&block)) {
            Some(Some(&pad)) if !matches!(self.body.op(pad), Op::LandingPad { .. }) => Some(pad),
            Some(_) => return Ok(()),
            None => None,
        };
        let destination = target.and_then(|pad| self.parent(pad));
        require!(
            op != Op::CleanupRet || target.is_none() || inside != destination,
            "a 'cleanupret' must leave its cleanuppad, not enter a pad within it"
        );
        // Pads can contain each other in unreachable code.
        for _ in 0..MAX_NESTING {
            let Some(pad) = inside.filter(|_| inside != destination) else {
                require!(inside == destination, "an exception can enter only one pad at a time");
                break;
            };
            require!(target != Some(pad), "{} cannot handle its own exceptions", self.text(pad));
            let (agreed, witness) = *exits.entry(pad).or_insert((target, terminator));
            if agreed != target {
                return self.two_exits(pad).with_note(self.span(witness), "this goes elsewhere");
            }
            // A catchswitch cannot be `nounwind`, so "to caller" may mean that it never unwinds.
            if self.body.op(pad) == (Op::CatchSwitch { unwinds_to_caller: true }) {
                break;
            }
            inside = self.parent(pad);
        }
        Ok(())
    }

    fn two_exits(&self, pad: Inst) -> Verdict {
        refuse!("all exceptions that leave {} must unwind to the same place", self.text(pad))
    }

    fn check_unwind_cycles(&self, exits: Exits) {
        let mut starts: Vec<Inst> = exits.keys().copied().collect();
        sort(&mut starts);
        let mut reached_from = FxHashMap::default();
        for start in starts {
            let mut next = Some(start);
            while let Some(pad) = next {
                if let Some(&earlier) = reached_from.get(&pad) {
                    if earlier == start {
                        self.report(pad, self.unwind_cycle(pad));
                    }
                    break;
                }
                reached_from.insert(pad, start);
                next = exits.get(&pad).and_then(|exit| exit.0);
            }
        }
    }

    fn unwind_cycle(&self, pad: Inst) -> Verdict {
        refuse!("exceptions that leave {} come back to it", self.text(pad))
    }

    fn pad_of(&self, block: Block) -> Option<Inst> {
        let first = self.body.insts(block).find(|&inst| self.body.op(inst) != Op::Phi);
        first.filter(|&inst| self.body.op(inst).is_exception_pad())
    }

    /// The pad that a pad is within, or that a `cleanupret` returns from.
    fn parent(&self, inst: Inst) -> Option<Inst> {
        self.as_funclet_pad(*self.body.operands(inst).first()?)
    }

    fn funclet_of(&self, invoke: Inst) -> Option<Inst> {
        let call = self.module.call(self.body, invoke)?;
        let (_, inputs) = self.bundles_of(call).find(|(tag, _)| *tag == b"funclet")?;
        self.as_funclet_pad(*inputs.first()?)
    }

    fn as_funclet_pad(&self, value: Value) -> Option<Inst> {
        let is_pad =
            matches!(self.op_of(value)?, Op::CatchPad | Op::CleanupPad | Op::CatchSwitch { .. });
        value.as_inst().filter(|_| is_pad)
    }

    fn unwind_target(&self, terminator: Inst) -> Option<Block> {
        match self.body.op(terminator) {
            Op::Invoke(_) | Op::CleanupRet | Op::CatchSwitch { unwinds_to_caller: false } => {
                self.body.operands(terminator).last()?.as_block()
            }
            _ => None,
        }
    }
}
