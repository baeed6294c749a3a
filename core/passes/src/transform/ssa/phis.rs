//! Removes the new phis that turn out to have only one value.

use irpad_analysis::is_never_poison;
use irpad_ir::{ConstKind, DomTree, Editor, Inst, Op, Value};
use rustc_hash::FxHashSet;

/// Phis older than the oldest of `phis` are left alone.
pub fn remove_trivial(f: &mut Editor, tree: &DomTree, mut phis: Vec<Inst>) {
    let Some(&oldest) = phis.iter().min() else { return };
    let mut queued = FxHashSet::default();
    // In rounds, so that a large phi is not looked at again for each operand that changes.
    while !phis.is_empty() {
        queued.clear();
        for phi in std::mem::take(&mut phis) {
            let Some(value) = only_value(f, tree, phi) else { continue };
            let users = f.uses(phi.into()).map(|found| found.user);
            phis.extend(
                users.filter(|&it| it >= oldest && f.op(it) == Op::Phi && queued.insert(it)),
            );
            f.replace(phi, value);
        }
    }
}

fn only_value(f: &mut Editor, tree: &DomTree, phi: Inst) -> Option<Value> {
    let block = f.block_of(phi)?;
    let (mut only, mut undef, mut poison) = (None, None, None);
    for (value, _) in f.incoming(phi).filter(|&(value, _)| value != phi.into()) {
        match value.as_const().map(|constant| &f.module.constants[constant].kind) {
            Some(ConstKind::Undef) => undef = Some(value),
            Some(ConstKind::Poison) => poison = Some(value),
            _ if *only.get_or_insert(value) != value => return None,
            _ => {}
        }
    }
    let Some(value) = only else { return undef.or(poison) };
    let is_available = value.as_inst().is_none_or(|inst| {
        let is_above = |home| home != block && tree.dominates(home, block);
        !f.op(inst).is_terminator() && f.block_of(inst).is_some_and(is_above)
    });
    let stands_for_the_rest =
        || is_available && (undef.is_none() || is_never_poison(f.view(), value));
    (undef.or(poison).is_none() || stands_for_the_rest()).then_some(value)
}
