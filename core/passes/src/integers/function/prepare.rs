//! Brings a function into a shape in which every conversion has a place to stand.

use irpad_ir::{
    Builder, Const, ConstKind, Constant, Editor, Inst, Module, Op, Position, Use, Value,
};
use rustc_hash::FxHashMap;

use super::kept::Kept;
use crate::integers::lowering::{Lowering, is_plain};
use crate::transform::expressions::expand;

/// Turns the constant expressions that compute on rewritten integers into instructions.
pub fn unfold_constants(editor: &mut Editor, lowering: &mut Lowering) {
    // A phi may name a block twice, and must have the same value for both.
    let mut for_phis = FxHashMap::default();
    for inst in editor.all_insts().collect::<Vec<_>>() {
        for index in 0..editor.operands(inst).len() {
            let Value::Const(constant) = editor.operands(inst)[index] else { continue };
            if !lowering.affects_constant(editor.module, constant) || needs_constants(editor, inst)
            {
                continue;
            }
            let (folded, origin) = (lowering.folded(editor.module, constant), editor.origin(inst));
            let value = if editor.op(inst) == Op::Phi {
                let start = editor.start_of(editor.entry());
                *for_phis
                    .entry(folded)
                    .or_insert_with(|| unfold(&mut editor.at(start, origin), lowering, folded))
            } else {
                unfold(&mut editor.before(inst), lowering, folded)
            };
            if value != constant.into() {
                editor.set_operand(inst, index, value);
            }
        }
    }
}

fn needs_constants(editor: &Editor, inst: Inst) -> bool {
    let callee = editor.module.call(editor, inst).and_then(|call| call.callee.as_const());
    let is_assembly =
        |callee: Const| matches!(editor.module.constants[callee].kind, ConstKind::InlineAsm(_));
    editor.op(inst).is_exception_pad() || callee.is_some_and(is_assembly)
}

fn unfold(b: &mut Builder, lowering: &mut Lowering, constant: Const) -> Value {
    let mut stays = |module: &mut Module, part: Const| {
        let Constant { ty, ref kind } = module.constants[part];
        if matches!(kind, ConstKind::Splat(_)) && module.types.lanes(ty).is_none() {
            return true;
        }
        match lowering.target.rewrites(&module.types, ty) {
            true => is_plain(module, part),
            false => lowering.is_literal(module, part),
        }
    };
    expand(b, constant, &mut stays, |b, ty, parts| b.assemble(ty, parts))
}

/// The result of an `invoke` or a `callbr` exists only on its edges. Where a phi takes it straight
/// from one, the edge gets a block for the conversion.
pub fn split_result_edges(editor: &mut Editor, lowering: &Lowering, kept: &Kept, insts: &[Inst]) {
    for &inst in insts {
        let is_rewritten = lowering.target.rewrites(&editor.module.types, editor.ty(inst));
        if !(editor.op(inst).is_terminator() && (is_rewritten || kept.result(inst))) {
            continue;
        }
        let from = editor.block_at(Position::Before(inst));
        for (index, target) in editor.operands(inst).to_vec().into_iter().enumerate() {
            let Value::Block(target) = target else { continue };
            let entries = editor.phis(target).filter_map(|phi| {
                let place = editor.incoming(phi).position(|(_, block)| block == from)?;
                Some(Use { user: phi, index: 2 * place })
            });
            let entries: Vec<Use> = entries.collect();
            if entries.iter().all(|entry| editor.operands(entry.user)[entry.index] != inst.into()) {
                continue;
            }
            let origin = editor.origin(inst);
            let edge = editor.add_block("result", Some(from), origin.span);
            editor.at(Position::End(edge), origin).jump(target);
            editor.set_operand(inst, index, edge.into());
            for entry in entries {
                editor.set_operand(entry.user, entry.index + 1, edge.into());
            }
        }
    }
}

/// Nothing may stand between a phi of a `catchswitch` block and a pad that takes it, so the pad
/// gets a phi that keeps its type. Gives back those phis.
pub fn reserve_phis_for_pads(editor: &mut Editor, lowering: &Lowering) -> Vec<Inst> {
    let is_pad = |editor: &Editor, inst| editor.op(inst).is_exception_pad();
    let mut takers: Vec<Inst> = editor.all_insts().filter(|&inst| is_pad(editor, inst)).collect();
    let (mut reserved, mut copies) = (Vec::new(), FxHashMap::default());
    while let Some(taker) = takers.pop() {
        for index in 0..editor.operands(taker).len() {
            let Value::Inst(phi) = editor.operands(taker)[index] else { continue };
            let exit = editor.block_of(phi).and_then(|block| editor.terminator(block));
            if editor.op(phi) != Op::Phi
                || !lowering.affects(editor.ty(phi))
                || !exit.is_some_and(|exit| is_pad(editor, exit))
            {
                continue;
            }
            let own = *copies.entry(phi).or_insert_with(|| {
                let is_shared = editor.uses(phi.into()).any(|used| !is_pad(editor, used.user));
                let (data, operands) = (editor.data(phi), editor.operands(phi).to_vec());
                let own = if is_shared { editor.before(phi).insert(data, &operands) } else { phi };
                reserved.push(own);
                takers.push(own);
                own
            });
            if own != phi {
                editor.set_operand(taker, index, own.into());
            }
        }
    }
    reserved
}
