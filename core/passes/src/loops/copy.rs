//! Copies instructions within a function.

use irpad_ir::{Block, Editor, Inst, Intrinsic, Position, Value};
use rustc_hash::FxHashMap;

use crate::transform::merge::retain_metadata;

/// What stands for each value in a copy. One that is not here stands for itself.
#[derive(Default)]
pub struct ValueMap(FxHashMap<Value, Value>);

impl ValueMap {
    pub fn get(&self, value: Value) -> Value {
        self.0.get(&value).copied().unwrap_or(value)
    }

    pub fn block(&self, block: Block) -> Block {
        self.get(block.into()).as_block().expect("a block stands for a block")
    }

    pub fn set(&mut self, old: impl Into<Value>, new: impl Into<Value>) {
        self.0.insert(old.into(), new.into());
    }

    /// Puts a copy of `inst` at `position`. From then on the copy stands for it.
    pub fn copy(&mut self, f: &mut Editor, inst: Inst, position: Position) -> Inst {
        let mut operands = f.operands(inst).to_vec();
        for operand in &mut operands {
            *operand = match *operand {
                Value::Wrapper(wrapper) => {
                    let held: Vec<Value> =
                        f.operands(wrapper).iter().map(|&it| self.get(it)).collect();
                    let (data, origin) = (f.data(wrapper), f.origin(wrapper));
                    Value::Wrapper(f.create(data, &held, origin))
                }
                value => self.get(value),
            };
        }
        let (data, origin) = (f.data(inst), f.origin(inst));
        let (name, attachments) = (f.name(inst.into()), f.attachments(inst));
        let copy = f.at(position, origin).insert(data, &operands);
        f.set_name(copy.into(), name);
        f.set_attachments(copy, attachments);
        self.set(inst, copy);
        copy
    }
}

pub fn declares_scope(f: &Editor, blocks: &[Block]) -> bool {
    let mut insts = blocks.iter().flat_map(|&block| f.insts(block));
    insts.any(|inst| f.module.intrinsic_call(f, inst) == Some(Intrinsic::NoaliasScopeDecl))
}

/// A scope that is declared in a loop holds within one iteration, and copies would share it. So
/// if `copied` declares one, the accesses in `blocks` lose theirs.
pub fn forget_scopes(f: &mut Editor, copied: &[Block], blocks: &[Block]) {
    if declares_scope(f, copied) {
        for inst in blocks.iter().flat_map(|&block| f.insts(block)).collect::<Vec<_>>() {
            retain_metadata(f, inst, |kind| kind != b"noalias" && kind != b"alias.scope");
        }
    }
}
