//! What a function does with a pointer, and what is known of the one that it returns.

use irpad_analysis::pointer::value_attribute;
use irpad_ir::attributes::{AttrKind, CaptureComponents, CaptureInfo, ModRef};
use irpad_ir::{CastOp, Flags, FunctionView, Inst, IntPredicate, Linkage, Op, Use, Value};
use rustc_hash::FxHashSet;

/// Many parameters can share the uses behind a phi.
const MAX_USES: usize = 4096;

pub(super) struct Usage {
    pub captures: CaptureInfo,
    pub access: ModRef,
}

impl Usage {
    /// `None` if anything may happen.
    pub fn of(f: FunctionView, root: Value) -> Option<Self> {
        let mut usage = Self { captures: CaptureInfo::NONE, access: ModRef::empty() };
        let (mut pending, mut seen, mut fuel) = (vec![root], FxHashSet::default(), MAX_USES);
        while let Some(pointer) = pending.pop() {
            for used in f.uses(pointer) {
                fuel = fuel.checked_sub(1)?;
                if usage.add(f, root, used)? && seen.insert(used.user) {
                    pending.push(used.user.into());
                }
            }
        }
        usage.captures.ret |= usage.captures.other;
        Some(usage)
    }

    /// Says whether the result of the user may be a copy of the pointer.
    fn add(&mut self, f: FunctionView, root: Value, Use { user, index }: Use) -> Option<bool> {
        match f.op(user) {
            Op::Gep { .. } | Op::Phi | Op::Select => return Some(true),
            Op::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast) => return Some(true),
            Op::Load(access) if !access.volatile => self.access |= ModRef::READ,
            Op::Store(access) if !access.volatile && index == 1 => self.access |= ModRef::WRITE,
            Op::AtomicRmw(_, access) | Op::CmpXchg { access, .. }
                if !access.volatile && index == 0 =>
            {
                self.access = ModRef::all();
            }
            Op::ICmp(predicate) => {
                let (this, other) = (f.operands(user)[index], f.operands(user)[1 - index]);
                let is_null_test = matches!(predicate, IntPredicate::Eq | IntPredicate::Ne)
                    && this == root
                    && other.as_const().is_some_and(|it| f.module.is_zero(it));
                self.captures.other |= match is_null_test {
                    true => CaptureComponents::ADDRESS_IS_NULL,
                    false => CaptureComponents::ADDRESS,
                };
            }
            Op::Ret => self.captures.ret = CaptureComponents::all(),
            Op::Call(_) | Op::Invoke(_) if index == 0 => self.access |= ModRef::READ,
            Op::Call(_) | Op::Invoke(_) => return self.add_argument(f, root, user, index - 1),
            _ => return None,
        }
        Some(false)
    }

    fn add_argument(
        &mut self,
        f: FunctionView,
        root: Value,
        call: Inst,
        index: usize,
    ) -> Option<bool> {
        let (module, operands) = (f.module, f.module.call(f.body, call)?);
        let has = |kind| module.argument_attribute(f.body, call, index, kind).is_some();
        let callee = module.direct_callee(f.body, call);
        let is_volatile = module.memory_intrinsic(f.body, call).is_some_and(|it| it.volatile);
        if index >= operands.arguments.len() || is_volatile {
            return None;
        }
        // Handing a parameter on to itself adds nothing, but it may come back as the result.
        if callee == Some(f.function())
            && root == Value::Param(index as u32)
            && !has(AttrKind::ByVal)
        {
            self.captures.other |= match operands.arguments[index] == root {
                true => CaptureComponents::empty(),
                false => CaptureComponents::ADDRESS,
            };
            return Some(module.types.address_space(f.ty(call)).is_some());
        }
        let effects = module.effects(f.body, call);
        let captures = match has(AttrKind::NoCapture) {
            true => CaptureInfo::NONE,
            false => module.attributes_of_call(callee, operands.site.attributes).captures(index),
        };
        self.captures.other |= captures.other;
        self.access |= effects.arguments & module.argument_access(f.body, call, index);
        // A copy that the callee leaves in memory may be used by anything later.
        if captures.other.has_provenance() && effects.writes() {
            let may_write = captures.other.contains(CaptureComponents::PROVENANCE);
            self.access |= if may_write { ModRef::all() } else { ModRef::READ };
        }
        Some(has(AttrKind::Returned) || !captures.anywhere().is_empty())
    }
}

/// Whether `test` holds of all that the `results` choose among, or are offsets within.
fn all_sources(f: FunctionView, results: &[Value], test: impl Fn(Value) -> bool) -> bool {
    let (mut pending, mut seen) = (results.to_vec(), FxHashSet::default());
    while let Some(value) = pending.pop() {
        let is_in_bounds = value.as_inst().is_some_and(|it| f.flags(it).contains(Flags::INBOUNDS));
        match f.definition(value) {
            _ if !seen.insert(value) => {}
            Some((Op::Phi, entries)) => pending.extend(entries.iter().step_by(2)),
            Some((Op::Select, operands)) => pending.extend(&operands[1..]),
            Some((Op::Cast(CastOp::Bitcast), operands)) => pending.push(operands[0]),
            Some((Op::Gep { .. }, operands)) if is_in_bounds => pending.push(operands[0]),
            _ if test(value) => {}
            _ => return false,
        }
    }
    true
}

pub(super) fn are_never_null(f: FunctionView, results: &[Value], space: u32) -> bool {
    !f.module.null_is_valid(f.function(), space)
        && all_sources(f, results, |value| match value.as_const() {
            Some(constant) => (f.module.as_global(constant))
                .is_some_and(|id| f.module.global(id).linkage != Linkage::ExternWeak),
            None => value_attribute(f, value, AttrKind::NonNull).is_some(),
        })
}

/// Each is null, or an allocation of which the function keeps no copy.
pub(super) fn are_fresh(f: FunctionView, results: &[Value]) -> bool {
    all_sources(f, results, |value| match value {
        Value::Const(constant) => f.module.is_zero(constant),
        Value::Inst(_) => {
            value_attribute(f, value, AttrKind::NoAlias).is_some()
                && Usage::of(f, value).is_some_and(|it| !it.captures.other.has_provenance())
        }
        _ => false,
    })
}
