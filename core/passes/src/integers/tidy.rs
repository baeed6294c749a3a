//! Merges equal instructions among those that the pass made, and drops the unused ones. So each
//! expansion can build all that it might need, and the user's own instructions are never touched.

use irpad_ir::{Editor, IdMap, Inst, Op, Value};
use smallvec::SmallVec;

use crate::DenseMap;

/// Tidies the instructions from `first` on. The values in `wanted` stay even without a use.
pub fn tidy(editor: &mut Editor, first: Inst, wanted: &[Value]) {
    if editor.next_inst() == first {
        return;
    }
    let mut live = IdMap::<Inst, bool>::default();
    for inst in wanted.iter().filter_map(|value| value.as_inst()) {
        live[inst] = true;
    }
    merge_equals(editor, first, &mut live);

    let is_root = |&inst: &Inst| {
        live[inst]
            || has_effect(editor.op(inst))
            || editor.uses(inst.into()).any(|it| it.user < first)
    };
    let placed = editor.insts_since(first).filter(|&inst| editor.block_of(inst).is_some());
    let mut pending: Vec<Inst> = placed.filter(is_root).collect();
    pending.iter().for_each(|&inst| live[inst] = true);
    while let Some(inst) = pending.pop() {
        for operand in editor.operands(inst).iter().filter_map(|operand| operand.as_inst()) {
            if operand >= first && !std::mem::replace(&mut live[operand], true) {
                pending.push(operand);
            }
        }
    }
    for inst in editor.insts_since(first).rev() {
        if !live[inst] && editor.block_of(inst).is_some() && !editor.op(inst).is_debug() {
            editor.remove(inst);
        }
    }
}

/// Within each block. The only calls that the pass makes are of pure functions.
fn merge_equals(editor: &mut Editor, first: Inst, live: &mut IdMap<Inst, bool>) {
    for block in editor.blocks().collect::<Vec<_>>() {
        let mut seen = DenseMap::default();
        for inst in editor.insts(block).filter(|&inst| inst >= first).collect::<Vec<_>>() {
            let data = editor.data(inst);
            if has_effect(data.op) || matches!(data.op, Op::Load(_) | Op::Phi) {
                continue;
            }
            let operands = SmallVec::<[Value; 2]>::from_slice(editor.operands(inst));
            let earliest = *seen.entry((data, operands)).or_insert(inst);
            if earliest != inst {
                let span = editor.origin(inst).span;
                if span != editor.origin(earliest).span {
                    editor.add_span(earliest, span);
                }
                live[earliest] |= live[inst];
                editor.replace(inst, earliest.into());
            }
        }
    }
}

fn has_effect(op: Op) -> bool {
    match op {
        Op::Load(access) => access.volatile,
        Op::Store(_) => true,
        _ => op.is_terminator(),
    }
}
