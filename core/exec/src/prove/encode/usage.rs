//! Where a pointer goes and where it comes from, by following the text of a function.

use irpad_ir::attributes::CaptureComponents;
use irpad_ir::{
    Body, CastOp, ConstKind, Flags, Inst, IntPredicate, Intrinsic, ModRef, Module, Op, Value,
};
use rustc_hash::FxHashSet;

use crate::prove::budget::{Budget, Result};

/// All that may be done with a pointer, or with those computed from it.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub access: ModRef,
    /// It is stored or converted, or a callee may keep it: anything may happen.
    pub is_captured: bool,
    pub is_returned: bool,
    /// A callee gets it.
    pub is_passed: bool,
    /// What comparisons tell of it.
    pub compared: CaptureComponents,
    /// By `llvm.lifetime.start`.
    pub is_started: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Root {
    Parameter(u32),
    Local,
    Global {
        is_constant: bool,
    },
    /// A load, a call, an integer: it may be based on whatever was captured.
    Unknown,
}

impl Usage {
    pub fn of(module: &Module, body: &Body, pointer: Value, budget: &Budget) -> Result<Self> {
        let (mut usage, mut pending, mut seen) =
            (Self::default(), vec![pointer], FxHashSet::default());
        let mut may_become_null =
            module.types.address_space(module.type_of(body, pointer)) != Some(0);
        let is_null = |it: Value| {
            it.as_const().is_some_and(|it| module.constants[it].kind == ConstKind::Zero)
        };
        while let Some(value) = pending.pop() {
            for user in body.uses(value).map(|found| found.user) {
                budget.charge(2)?;
                match body.op(user) {
                    op if derives(op) => {
                        may_become_null |= !matches!(op, Op::Phi | Op::Select)
                            && !body.flags(user).contains(Flags::INBOUNDS);
                        pending.extend(seen.insert(user).then_some(Value::Inst(user)))
                    }
                    Op::Load(_) => usage.access |= ModRef::READ,
                    Op::Store(_) if body.operands(user)[0] != value => {
                        usage.access |= ModRef::WRITE
                    }
                    Op::Ret => usage.is_returned = true,
                    Op::ICmp(IntPredicate::Eq | IntPredicate::Ne)
                        if is_null(body.operands(user)[1]) =>
                    {
                        usage.compared |= CaptureComponents::ADDRESS_IS_NULL
                    }
                    Op::ICmp(_) => usage.compared |= CaptureComponents::ADDRESS,
                    Op::Call(_) | Op::Invoke(_) => usage.add_call(module, body, user, value),
                    _ => usage.is_captured = true,
                }
            }
        }
        if may_become_null && !usage.compared.is_empty() {
            usage.compared = CaptureComponents::ADDRESS;
        }
        Ok(usage)
    }

    fn add_call(&mut self, module: &Module, body: &Body, inst: Inst, pointer: Value) {
        let call = module.call(body, inst).expect("a call");
        let callee = module.direct_callee(body, inst);
        let intrinsic = callee.and_then(|callee| module.intrinsic(callee));
        let attributes = module.attributes_of_call(callee, call.site.attributes);
        self.is_captured |= call.callee == pointer;
        if call.bundle_inputs.contains(&pointer) {
            self.compared = CaptureComponents::ADDRESS;
        }
        self.is_started |= intrinsic == Some(Intrinsic::LifetimeStart);
        for index in (0..call.arguments.len()).filter(|&index| call.arguments[index] == pointer) {
            let known = intrinsic.and_then(|intrinsic| intrinsic_access(intrinsic, index));
            self.access |= known.unwrap_or_else(|| attributes.access(index));
            self.is_passed |= known.is_none();
            self.is_captured |= known.is_none()
                && (intrinsic.is_some() || !attributes.captures(index).anywhere().is_empty());
        }
    }
}

/// What an intrinsic that works on memory does through one of its arguments.
pub fn intrinsic_access(intrinsic: Intrinsic, index: usize) -> Option<ModRef> {
    use Intrinsic::{
        LifetimeEnd, LifetimeStart, Memcpy, MemcpyInline, Memmove, Memset, MemsetInline,
    };
    match (intrinsic, index) {
        (LifetimeStart | LifetimeEnd, _) => Some(ModRef::WRITE),
        (Memcpy | MemcpyInline | Memmove | Memset | MemsetInline, 0) => Some(ModRef::WRITE),
        (Memcpy | MemcpyInline | Memmove, 1) => Some(ModRef::READ),
        _ => None,
    }
}

/// What a pointer may be based on.
pub fn roots(module: &Module, body: &Body, pointer: Value, budget: &Budget) -> Result<Vec<Root>> {
    let (mut roots, mut pending, mut seen) = (Vec::new(), vec![pointer], FxHashSet::default());
    while let Some(value) = pending.pop() {
        budget.charge(2)?;
        let is_pointer =
            module.types.address_space(module.types.scalar(module.type_of(body, value)));
        if is_pointer.is_none() || !seen.insert(value) {
            continue;
        }
        match value {
            Value::Param(index) => roots.push(Root::Parameter(index)),
            Value::Inst(inst) if derives(body.op(inst)) => pending.extend(body.operands(inst)),
            Value::Inst(inst) if matches!(body.op(inst), Op::Alloca { .. }) => {
                roots.push(Root::Local)
            }
            Value::Const(constant) => match &module.constants[constant].kind {
                ConstKind::Expr(expr) if derives(expr.op) => {
                    pending.extend(expr.operands.iter().map(|&operand| Value::Const(operand)));
                }
                ConstKind::Global(id) => {
                    let is_constant =
                        module.global(*id).as_variable().is_some_and(|it| it.constant);
                    roots.push(Root::Global { is_constant });
                }
                _ => roots.push(Root::Global { is_constant: false }),
            },
            _ => roots.push(Root::Unknown),
        }
    }
    Ok(roots)
}

/// Whether its result, if a pointer, is based on its pointer operands and nothing else.
fn derives(op: Op) -> bool {
    matches!(op, Op::Gep { .. } | Op::Phi | Op::Select | Op::Freeze)
        || matches!(op, Op::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast))
}
