//! Inlining at an `invoke`: whatever the copied code throws must reach the invoke's handler.

use irpad_ir::{Block, ConstKind, Editor, Inst, InstData, Op, Position, Type, Value};

use crate::transform::cfg::{remove_incoming, split_block};
use crate::transform::merge::retain_metadata;

/// The `landingpad` that an `invoke` unwinds to, if it is not a funclet.
pub fn landing_pad(f: &Editor, invoke: Inst) -> Option<Inst> {
    let block = f.operands(invoke).last()?.as_block()?;
    let pad = f.insts(block).find(|&inst| f.op(inst) != Op::Phi)?;
    matches!(f.op(pad), Op::LandingPad { .. }).then_some(pad)
}

pub struct Handler {
    pad: Inst,
    phis: Vec<Inst>,
    /// The jump that stands for the invoke's normal edge. The phis name its block until the end.
    jump: Inst,
}

impl Handler {
    /// If `call` is an invoke, makes it a call and a jump.
    pub fn take_over(f: &mut Editor, call: Inst) -> Option<Self> {
        let Op::Invoke(site) = f.op(call) else { return None };
        let (pad, block) = (landing_pad(f, call)?, f.block_of(call)?);
        let phis = f.phis(f.block_of(pad)?).collect();
        let (kept, origin) = (f.operands(call).len() - 2, f.origin(call));
        let normal = f.operands(call)[kept].as_block()?;
        f.truncate_operands(call, kept);
        f.set_op(call, Op::Call(site));
        let jump = f.at(Position::End(block), origin).jump(normal);
        Some(Self { pad, phis, jump })
    }

    pub fn cover(self, f: &mut Editor, copied: &[Inst]) {
        let mut resumed = None;
        for &inst in copied.iter().rev() {
            match f.op(inst) {
                Op::Call(_) if can_be_invoked(f, inst) => self.make_invoke(f, inst),
                Op::LandingPad { cleanup } => self.add_clauses(f, inst, cleanup),
                Op::Resume => {
                    let (target, phis) = resumed.get_or_insert_with(|| self.split_after_pad(f));
                    self.resume_at(f, inst, *target, phis);
                }
                _ => {}
            }
        }
        let [handler, normal] = [self.pad, self.jump].map(|it| f.block_at(Position::Before(it)));
        remove_incoming(f, handler, normal);
    }

    fn make_invoke(&self, f: &mut Editor, call: Inst) {
        let (Op::Call(site), Position::Before(next)) = (f.op(call), f.after(call)) else { return };
        let [block, handler] = [call, self.pad].map(|it| f.block_at(Position::Before(it)));
        let rest = split_block(f, next, "");
        f.remove(f.terminator(block).expect("the jump to the rest"));
        let mut site = f.module.call_sites[site].clone();
        site.tail = None;
        let data = InstData::new(Op::Invoke(f.module.call_sites.intern(site)), f.ty(call));
        f.set_data(call, data);
        retain_metadata(f, call, |kind| kind != b"prof");
        f.push_operand(call, rest.into());
        f.push_operand(call, handler.into());
        for (&phi, value) in self.phis.iter().zip(self.incoming_values(f)) {
            f.add_incoming(phi, value, block);
        }
    }

    /// What the handler's phis took from the invoke.
    fn incoming_values(&self, f: &Editor) -> Vec<Value> {
        let block = f.block_at(Position::Before(self.jump));
        self.phis.iter().filter_map(|&phi| f.incoming_value(phi, block)).collect()
    }

    fn add_clauses(&self, f: &mut Editor, pad: Inst, cleanup: bool) {
        let cleanup = cleanup || f.op(self.pad) == Op::LandingPad { cleanup: true };
        f.set_op(pad, Op::LandingPad { cleanup });
        f.operands(self.pad).to_vec().into_iter().for_each(|clause| f.push_operand(pad, clause));
    }

    /// A block that a `resume` can jump to, with a phi for each of the handler's and for its pad.
    fn split_after_pad(&self, f: &mut Editor) -> (Block, Vec<Inst>) {
        let Position::Before(first) = f.after(self.pad) else { unreachable!("a whole block") };
        let handler = f.block_at(Position::Before(self.pad));
        let rest = split_block(f, first, "");
        let outer = self.phis.iter().copied().chain([self.pad]);
        let join = |outer: Inst| {
            let (ty, origin) = (f.ty(outer), f.origin(outer));
            let phi = f.at(Position::Before(first), origin).phi(ty);
            f.replace_all(outer.into(), phi.into());
            f.add_incoming(phi, outer.into(), handler);
            phi
        };
        (rest, outer.map(join).collect())
    }

    fn resume_at(&self, f: &mut Editor, resume: Inst, target: Block, phis: &[Inst]) {
        let block = f.block_at(Position::Before(resume));
        let values = self.incoming_values(f).into_iter().chain([f.operands(resume)[0]]);
        phis.iter().zip(values).for_each(|(&phi, value)| f.add_incoming(phi, value, block));
        f.set_operands(resume, &[target.into()]);
        f.set_data(resume, InstData::new(Op::Br, Type::VOID));
    }
}

/// Intrinsics and inline assembly can only be called.
fn can_be_invoked(f: &Editor, call: Inst) -> bool {
    let is_special = match f.operands(call)[0].as_const().map(|it| &f.module.constants[it].kind) {
        Some(ConstKind::InlineAsm(asm)) => !asm.unwind,
        Some(ConstKind::Global(id)) => f.module.global_name(*id).starts_with(b"llvm."),
        _ => false,
    };
    !is_special && f.module.effects(f, call).may_unwind()
}
