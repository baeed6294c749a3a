//! A value's rank grows with how late it can be computed. Constants have none.

use irpad_ir::{BinaryOp, Block, Editor, IdMap, Inst, Op, Value};

use crate::simplify::complemented;

pub struct Ranks {
    known: IdMap<Inst, Option<u64>>,
}

impl Ranks {
    pub fn of(f: &Editor, order: &[Block]) -> Self {
        let mut ranks = Self { known: IdMap::default() };
        for (number, &block) in (1..).zip(order) {
            let mut rank = number << 32;
            for inst in f.insts(block).filter(|&inst| !f.module.is_speculatable(f, inst)) {
                rank += 1;
                ranks.known[inst] = Some(rank);
            }
        }
        ranks
    }

    pub fn get(&mut self, f: &Editor, value: Value) -> u64 {
        if let Some(rank) = self.at_hand(value) {
            return rank;
        }
        // Phis have ranks from the start, so no cycle is met.
        let mut pending = Vec::from_iter(value.as_inst());
        while let Some(&inst) = pending.last() {
            let operands = f.operands(inst);
            match operands.iter().find(|&&operand| self.at_hand(operand).is_none()) {
                Some(operand) => pending.extend(operand.as_inst()),
                None => {
                    let highest = operands.iter().filter_map(|&it| self.at_hand(it)).max();
                    self.known[inst] =
                        Some(highest.unwrap_or(0) + u64::from(!is_inversion(f, inst)));
                    pending.pop();
                }
            }
        }
        self.at_hand(value).expect("just computed")
    }

    pub fn at_hand(&self, value: Value) -> Option<u64> {
        match value {
            Value::Inst(inst) => self.known[inst],
            Value::Param(index) => Some(u64::from(index) + 3),
            _ => Some(0),
        }
    }
}

/// A negation or a complement has its operand's rank, so that the two meet.
fn is_inversion(f: &Editor, inst: Inst) -> bool {
    f.op(inst) == Op::FNeg || negated(f, inst.into()).or(complemented(f, inst.into())).is_some()
}

pub fn negated(f: &Editor, value: Value) -> Option<Value> {
    let (Op::Binary(BinaryOp::Sub), &[zero, x]) = f.definition(value)? else { return None };
    f.int_or_splat(zero)?.is_zero().then_some(x)
}
