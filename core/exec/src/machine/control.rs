//! Branches and phis.

use irpad_ir::{ApInt, Block, Op, Value};

use super::{Frame, Machine};
use crate::Val;
use crate::memory::Storage;
use crate::stop::{Outcome, undefined};
use crate::world::World;

impl Machine<'_> {
    /// Where the running terminator goes.
    #[inline]
    pub(super) fn target(&mut self, frame: &Frame) -> Outcome<Block> {
        let target = match (frame.body.op(frame.inst), frame.body.operands(frame.inst)) {
            (Op::Br, &[only]) => Some(only),
            (Op::Br, &[condition, if_true, if_false]) => {
                Some(if self.condition(frame, condition)?.is_zero() { if_false } else { if_true })
            }
            (Op::Switch, [value, default, cases @ ..]) => {
                let value = self.condition(frame, *value)?;
                self.spend(cases.len() as u64 / 16)?;
                let is_taken = |case: &&[Value]| {
                    case[0].as_const().and_then(|c| self.module.as_int(c)) == Some(&value)
                };
                Some(cases.chunks(2).find(is_taken).map_or(*default, |case| case[1]))
            }
            (Op::IndirectBr, [address, targets @ ..]) => {
                let address = self.operand(frame, *address)?;
                let is_here = |target: &Value| {
                    target.as_block().map(|block| Storage::Block(frame.function, block))
                        == self.code_at(&address)
                };
                match targets.iter().copied().find(is_here) {
                    None => {
                        return undefined(
                            "it branches to an address that is not among its targets",
                        );
                    }
                    found => found,
                }
            }
            _ => None,
        };
        target
            .and_then(Value::as_block)
            .map_or_else(|| undefined("control reaches 'unreachable'"), Ok)
    }

    /// All phis of the target read their values before any of them changes.
    #[inline]
    pub(super) fn jump(
        &mut self,
        frame: &mut Frame,
        target: Block,
        values: &mut Vec<Val>,
        world: &mut dyn World,
    ) -> Outcome<()> {
        let body = frame.body;
        values.clear();
        for phi in body.phis(target) {
            let place = body
                .incoming(phi)
                .position(|(_, from)| from == frame.block)
                .expect("an entry for each edge");
            self.spend(1 + place as u64 / 16)?;
            let value = self.operand(frame, body.operands(phi)[2 * place])?;
            values.push(self.with_float_flags(body.flags(phi), body.ty(phi), value));
        }
        let mut insts = body.insts(target);
        for (value, phi) in values.drain(..).zip(&mut insts) {
            self.define(frame, phi, value, world);
        }
        (frame.block, frame.inst) = (target, insts.next().expect("a terminator"));
        Ok(())
    }

    /// The function or block that a value is the address of.
    pub fn code_at(&self, address: &Val) -> Option<Storage> {
        let Val::Pointer(pointer) = address else { return None };
        let object = self.memory.object(self.memory.provenance(*pointer)?)?;
        (object.address == pointer.address).then_some(object.storage)
    }

    #[inline]
    fn condition(&mut self, frame: &Frame, operand: Value) -> Outcome<ApInt> {
        match self.operand(frame, operand)? {
            Val::Bits(bits) => Ok(bits),
            Val::Poison => undefined("it branches on poison"),
            _ => undefined("it branches on undef"),
        }
    }
}
