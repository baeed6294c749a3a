//! Removes writes of what memory already holds.

use irpad_analysis::alias::AliasAnalysis;
use irpad_analysis::memory::{MemoryDependence, Source, is_plain_access};
use irpad_analysis::pointer::decompose;
use irpad_ir::{
    ApInt, ConstKind, Diagnostic, DomTree, Editor, Inst, Op, Value, reverse_post_order,
};

use super::{noun, remark, remove_write};

pub fn remove(
    f: &mut Editor,
    dominators: &DomTree,
    aliases: &AliasAnalysis,
    remarks: &mut Vec<Diagnostic>,
) {
    let mut search = MemoryDependence::new(f.view(), dominators, aliases);
    let insts: Vec<Inst> = reverse_post_order(f).into_iter().flat_map(|it| f.insts(it)).collect();
    for write in insts {
        if f.block_of(write).is_none() {
            continue;
        }
        let Some(witness) = witness(f, write, &mut search) else { continue };
        let message = format!("removed this {}: the bytes hold that already", noun(f, write));
        let mut remark = remark(f, write, message);
        if witness != write {
            let note =
                if matches!(f.op(witness), Op::Load(_)) { "read here" } else { "written here" };
            remark = remark.with_note(f.origin(witness).span, note);
        }
        remarks.push(remark);
        remove_write(f, write);
    }
}

/// An instruction that shows `write` to change nothing.
fn witness(f: &Editor, write: Inst, search: &mut MemoryDependence) -> Option<Inst> {
    let (value, address, size) = match (f.op(write), f.operands(write)) {
        (op, &[value, address]) if is_plain_access(op) => {
            (value, address, f.module.store_size(f.type_of(value))?)
        }
        _ => {
            let call = f.module.memory_intrinsic(f, write).filter(|call| !call.volatile)?;
            if let Some(source) = call.source {
                return (decompose(f.view(), source) == decompose(f.view(), call.destination))
                    .then_some(write);
            }
            (call.fill?, call.destination, f.as_int(call.length)?.to_u64()?)
        }
    };
    search.forget_loads();
    if let Some(load) = value.as_inst().filter(|&inst| is_plain_access(f.op(inst))) {
        search.remember(f.view(), load);
    }
    let contents = search.contents(f.view(), write, address, size, &|_, _, _| None)?;
    let mut witness = None;
    for source in contents.sources {
        let (earlier, holds) = match source {
            Source::Load(load) => (load, matches!(f.op(write), Op::Store(_))),
            Source::Write { write: earlier, .. } => (earlier, writes_alike(f, earlier, write)),
            Source::Zeroed(call) => (call, value.as_const().is_some_and(|it| f.module.is_zero(it))),
            Source::Unreached => continue,
            Source::Uninitialised | Source::Missing(_) => return None,
        };
        if !holds {
            return None;
        }
        witness = witness.or((earlier != write).then_some(earlier));
    }
    witness
}

/// Whether `earlier`, which covers the bytes of `later`, puts the same there.
fn writes_alike(f: &Editor, earlier: Inst, later: Inst) -> bool {
    let stored = |inst| matches!(f.op(inst), Op::Store(_)).then(|| f.operands(inst)[0]);
    let fill = |inst| f.module.memory_intrinsic(f, inst).and_then(|call| call.fill);
    // Equal values have equal sizes, so they lie at the same address too.
    stored(earlier).is_some_and(|value| stored(later) == Some(value))
        || fill(earlier).is_some_and(|byte| {
            fill(later) == Some(byte) || stored(later).is_some_and(|it| is_filled_with(f, it, byte))
        })
}

fn is_filled_with(f: &Editor, value: Value, byte: Value) -> bool {
    let (Some(constant), Some(byte)) = (value.as_const(), f.as_int(byte)) else { return false };
    let is_repeated = |bits: &ApInt| {
        bits.width().is_multiple_of(8)
            && bits.to_le_bytes().iter().all(|&it| byte.low_word() == it.into())
    };
    match &f.module.constants[constant].kind {
        ConstKind::Int(bits) | ConstKind::Float(bits) => is_repeated(bits),
        ConstKind::Zero => byte.is_zero(),
        _ => false,
    }
}
