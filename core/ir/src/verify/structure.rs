//! The shape of a body, which the parser guarantees and only a faulty pass can break.

use std::ops::Range;

use super::checker::{BodyChecker, Verdict, WithNote};
use crate::{Block, CallSiteId, IdMap, Inst, Op, Type, Value};

/// What the walk over a body's structure leaves for the other rules. One serves all bodies.
#[derive(Default)]
pub struct BodyFacts {
    /// Instructions count from 1, on from one body to the next.
    pub positions: IdMap<Inst, u32>,
    last_position: u32,
    /// The phis, and all that use a result from neither their own block above them nor the entry.
    pub distant_users: Vec<Inst>,
    pub has_phis: bool,
    pub has_unwinding: bool,
    /// A `!dbg`, a debug record or a debug intrinsic.
    pub has_debug_info: bool,
}

impl BodyChecker<'_, '_> {
    /// Says whether the other rules are safe to apply.
    pub fn check_structure(&self, facts: &mut BodyFacts) -> bool {
        let header = self.header();
        let mut sound = header.is_ok();
        self.report_at(self.module.global(self.function).span, header);
        facts.distant_users.clear();
        (facts.has_phis, facts.has_unwinding, facts.has_debug_info) = (false, false, false);
        let mut entry = None;
        for block in self.body.blocks() {
            let first = facts.last_position + 1;
            for inst in self.body.insts_with_debug(block) {
                let is_near = self.note_inst(inst, first, entry.as_ref(), facts);
                let mut verdict = self.shape(inst, block);
                if !is_near {
                    verdict = verdict.and_then(|()| self.operands_exist(inst));
                    facts.distant_users.push(inst);
                }
                sound &= verdict.is_ok();
                self.report(inst, verdict);
            }
            // Without the terminator, whose result may exist on only one edge.
            entry.get_or_insert(first..facts.last_position);
            let ending = self.ending(block);
            sound &= ending.is_ok();
            self.report_at(self.body.block_span(block), ending);
        }
        sound
    }

    /// Numbers `inst`. True if its operands plainly exist, and dominate it: as most do.
    fn note_inst(
        &self,
        inst: Inst,
        first: u32,
        entry: Option<&Range<u32>>,
        facts: &mut BodyFacts,
    ) -> bool {
        let is_near = |&operand: &Value| match operand {
            Value::Inst(definition) => {
                let position = facts.positions[definition];
                (position >= first || entry.is_some_and(|entry| entry.contains(&position)))
                    && self.body.ty(definition) != Type::VOID
            }
            Value::Block(block) => self.body.has_block(block),
            Value::Const(_) | Value::Param(_) => true,
            Value::Wrapper(_) => false,
        };
        let (op, are_near) = (self.body.op(inst), self.body.operands(inst).iter().all(is_near));
        facts.last_position += 1;
        facts.positions[inst] = facts.last_position;
        facts.has_phis |= matches!(op, Op::Phi);
        facts.has_debug_info |= op.is_debug() || self.body.origin(inst).debug_location.is_some();
        facts.has_unwinding |=
            op.is_exception_pad() || matches!(op, Op::Invoke(_) | Op::CatchRet | Op::CleanupRet);
        are_near && !matches!(op, Op::Phi)
    }

    fn header(&self) -> Verdict {
        let name = || self.global_text(self.function);
        let global = self.module.global(self.function);
        let Some(signature) = global.as_function().and(self.types.signature(global.value_type))
        else {
            refuse!("{} has a body, but is not a function", name());
        };
        require!(self.body.blocks().next().is_some(), "the body of {} has no block", name());
        let params = self.body.params().map(|param| self.type_of(param));
        require!(
            params.eq(signature.params.iter().copied()),
            "the parameters in the body of {} are not those of its type, {}",
            name(),
            self.type_text(global.value_type)
        );
        Ok(())
    }

    fn ending(&self, block: Block) -> Verdict {
        require!(
            self.body.terminator(block).is_some(),
            "block {} does not end in a terminator",
            self.text(block)
        );
        Ok(())
    }

    fn shape(&self, inst: Inst, block: Block) -> Verdict {
        let (op, operands) = (self.body.op(inst), self.body.operands(inst));
        require!(
            !op.is_terminator() || self.body.terminator(block) == Some(inst),
            "'{}' ends a block, but stands in the middle of {}",
            op.keyword(),
            self.text(block)
        );
        require!(self.has_operands_of(op, operands), "the operands do not fit '{}'", op.keyword());
        Ok(())
    }

    fn operands_exist(&self, inst: Inst) -> Verdict {
        self.body.operands(inst).iter().try_for_each(|&operand| match operand {
            Value::Wrapper(wrapper) => {
                self.body.operands(wrapper).iter().try_for_each(|&held| self.exists(held))
            }
            _ => self.exists(operand),
        })
    }

    fn exists(&self, operand: Value) -> Verdict {
        match operand {
            Value::Inst(definition) => {
                self.is_a_value(definition).with_note(self.span(definition), "it came from here")
            }
            Value::Block(block) if !self.body.has_block(block) => {
                refuse!("this names a block that is no longer in the function")
            }
            _ => Ok(()),
        }
    }

    fn is_a_value(&self, definition: Inst) -> Verdict {
        let keyword = || self.body.op(definition).keyword();
        require!(
            self.body.block_of(definition).is_some_and(|block| self.body.has_block(block)),
            "this uses the result of an instruction ('{}') that is no longer in the function",
            keyword()
        );
        require!(
            self.body.ty(definition) != Type::VOID,
            "this uses an instruction ('{}') that has no result",
            keyword()
        );
        Ok(())
    }

    fn has_operands_of(&self, op: Op, operands: &[Value]) -> bool {
        let is_block = |value: &Value| value.as_block().is_some();
        let blocks_from = |first| operands.get(first..).is_some_and(|b| b.iter().all(is_block));
        let count = operands.len();
        let call_operands = |site: CallSiteId| {
            let site = &self.module.call_sites[site];
            let inputs: u32 = site.bundles.iter().map(|bundle| bundle.input_count).sum();
            (1 + site.argument_count + inputs) as usize
        };
        match op {
            Op::Ret => count <= 1,
            Op::Br => count == 1 && blocks_from(0) || count == 3 && blocks_from(1),
            Op::Switch | Op::Phi => {
                (count > 0 || op == Op::Phi)
                    && operands.chunks(2).all(|pair| pair.get(1).is_some_and(is_block))
            }
            Op::IndirectBr => blocks_from(1),
            Op::Call(site) | Op::DebugCall(site) => count == call_operands(site),
            Op::Invoke(site) => count == call_operands(site) + 2 && blocks_from(count - 2),
            Op::CallBr(site) => count > call_operands(site) && blocks_from(call_operands(site)),
            Op::CatchSwitch { unwinds_to_caller } => {
                count >= 3 - usize::from(unwinds_to_caller) && blocks_from(1)
            }
            Op::CatchRet => count == 2 && blocks_from(1),
            Op::CleanupRet => count <= 2 && blocks_from(1),
            Op::CatchPad | Op::CleanupPad => count >= 1,
            Op::LandingPad { .. } | Op::DebugRecord(_) => true,
            Op::Unreachable | Op::Fence { .. } => count == 0,
            Op::Resume | Op::Alloca { .. } | Op::Load(_) | Op::VaArg => count == 1,
            Op::Store(_) | Op::AtomicRmw(..) => count == 2,
            Op::CmpXchg { .. } => count == 3,
            _ => is_computation(op, count),
        }
    }
}

/// Whether `op` with so many operands is one that a constant expression could have.
pub fn is_computation(op: Op, operands: usize) -> bool {
    match op {
        Op::FNeg | Op::Cast(_) | Op::Freeze | Op::ExtractValue(_) => operands == 1,
        Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_) | Op::ExtractElement | Op::InsertValue(_) => {
            operands == 2
        }
        Op::Select | Op::InsertElement | Op::ShuffleVector => operands == 3,
        Op::Gep { .. } => operands >= 1,
        _ => false,
    }
}
