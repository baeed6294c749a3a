//! Answers `llvm.objectsize`, and simplifies what depends on the answer.

use irpad_analysis::pointer::{decompose, object_size};
use irpad_ir::{ApInt, Editor, GlobalId, Inst, Intrinsic, Op, Value};
use rustc_hash::FxHashSet;
use tiny_sort::stable::sort;

use crate::simplify::simplify;
use crate::transform::cfg::{fold_terminator, remove_unreachable_blocks};
use crate::transform::dead::is_dead;

/// How many pointers one question may look at, through selects and phis.
const MAX_POINTERS: usize = 32;

/// Notes the declarations of the calls that it removes.
pub fn fold(f: &mut Editor, replaced: &mut FxHashSet<GlobalId>) {
    let asks = |&inst: &Inst| {
        super::is_plain_call(f, inst)
            && f.module.intrinsic_call(f, inst) == Some(Intrinsic::Objectsize)
    };
    let mut users = Vec::new();
    for call in f.all_insts().filter(asks).collect::<Vec<_>>() {
        replaced.extend(f.module.direct_callee(f, call));
        let size = answer(f, call);
        let size = f.module.const_shaped(f.ty(call), size).into();
        users.extend(f.uses(call.into()).map(|it| it.user));
        f.replace(call, size);
    }
    simplify_all(f, users);
}

/// Goes in waves, so that a phi is not looked at again for each of its operands.
fn simplify_all(f: &mut Editor, mut wave: Vec<Inst>) {
    let mut has_cut_edges = false;
    while !wave.is_empty() {
        sort(&mut wave);
        wave.dedup();
        for inst in std::mem::take(&mut wave) {
            let Some(block) = f.block_of(inst) else { continue };
            if f.op(inst).is_terminator() {
                has_cut_edges |= fold_terminator(f, block);
            } else if f.is_used(inst.into())
                && let Some(value) = simplify(f, inst).filter(|&value| value != inst.into())
            {
                wave.extend(f.uses(inst.into()).map(|it| it.user));
                f.replace_all(inst.into(), value);
                if is_dead(f, inst) {
                    f.remove(inst);
                }
            }
        }
    }
    if has_cut_edges {
        remove_unreachable_blocks(f);
    }
}

fn answer(f: &Editor, call: Inst) -> ApInt {
    let (arguments, width) = (&f.operands(call)[1..], f.lane_width(call.into()));
    let is_set =
        |index| arguments.get(index).and_then(|&it| f.as_int(it)).is_some_and(ApInt::is_one);
    let (wants_minimum, is_null_unknown) = (is_set(1), is_set(2));
    let known =
        candidates(f, arguments[0], is_null_unknown).and_then(|sizes| match wants_minimum {
            true => sizes.into_iter().min(),
            false => sizes.into_iter().max(),
        });
    match known.filter(|size| size.checked_shr(width).unwrap_or(0) == 0) {
        Some(size) => ApInt::new(width, size),
        None if wants_minimum => ApInt::zero(width),
        None => ApInt::all_ones(width),
    }
}

/// The bytes that are left in each object that `pointer` may point into, if all are known.
fn candidates(f: &Editor, pointer: Value, is_null_unknown: bool) -> Option<Vec<u64>> {
    let (mut pending, mut sizes) = (vec![(pointer, 0_i64)], Vec::new());
    for _ in 0..MAX_POINTERS {
        let Some((pointer, beyond)) = pending.pop() else { return Some(sizes) };
        let (base, offset) = decompose(f.view(), pointer);
        let offset = offset.checked_add(beyond)?;
        match f.definition(base) {
            Some((Op::Select, &[_, a, b])) => pending.extend([(a, offset), (b, offset)]),
            Some((Op::Phi, entries)) => {
                let values = entries.iter().step_by(2).take(MAX_POINTERS);
                pending.extend(values.map(|&value| (value, offset)));
            }
            _ => {
                let is_nothing = base.as_const().is_some_and(|it| f.module.is_zero(it))
                    && (offset, is_null_unknown) == (0, false)
                    && f.module.types.address_space(f.type_of(base)) == Some(0);
                let size = object_size(f.view(), base).or_else(|| allocated_size(f, base));
                let size = size.or(is_nothing.then_some(0))?;
                sizes.push(u64::try_from(offset).map_or(0, |offset| size.saturating_sub(offset)));
            }
        }
    }
    None
}

/// What a call with `allocsize`, or of one of C's allocators, asks for.
fn allocated_size(f: &Editor, object: Value) -> Option<u64> {
    let (module, inst) = (&*f.module, object.as_inst()?);
    let call = module.call(f, inst)?;
    let callee = module.direct_callee(f, inst);
    let factors = match module.attributes_of_call(callee, call.site.attributes).alloc_size() {
        Some(factors) => factors,
        None => f.view().lib_func(inst)?.allocation()?.size.to_vec(),
    };
    factors.into_iter().try_fold(1_u64, |size, index: usize| {
        size.checked_mul(f.as_int(*call.arguments.get(index)?)?.to_u64()?)
    })
}
