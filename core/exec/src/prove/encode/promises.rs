//! Checks that the target keeps what its attributes promise. That the source
//! made the same promise shows nothing, as the two bodies differ.

use irpad_ir::attributes::AttrKind;
use irpad_ir::{Body, Inst, Intrinsic, Op, Value};

use super::Encoder;
use super::attributes::{Access, Attributed, Effects, Position, Role, role};
use super::external::BROKEN_BY_CALLS;
use super::usage::{Root, Usage, intrinsic_access, roots};
use crate::prove::budget::{Result, unmodelled};
use crate::prove::choices::Side;

impl Encoder<'_, '_> {
    /// For the function that has just been pushed on the stack.
    pub(super) fn check_promises(&mut self, body: &Body, attributes: Attributed) -> Result<()> {
        for (position, kind, _) in attributes.all(body.params().len()) {
            if role(position, kind) != Role::Promise {
                continue;
            }
            let is_kept = match position {
                Position::Parameter(index) => self.keeps_to_parameter(body, index as u32, kind)?,
                _ if self.side == Side::Source => continue,
                Position::Function if kind == AttrKind::Memory || kind.is_old_memory_effect() => {
                    attributes.effects().map_or(Ok(false), |it| self.keeps_to_effects(body, it))?
                }
                _ => BROKEN_BY_CALLS.contains(&kind),
            };
            if !is_kept && self.side == Side::Target {
                return unmodelled(format!("`{}` in the target", kind.keyword()));
            }
        }
        Ok(())
    }

    /// LLVM ignores the attributes of an intrinsic's declaration, but not those of a call.
    pub(super) fn check_intrinsic_promises(
        &self,
        intrinsic: Intrinsic,
        site: Attributed,
        count: usize,
    ) -> Result<()> {
        let touches_memory =
            intrinsic_access(intrinsic, 0).is_some() || intrinsic == Intrinsic::Assume;
        for (position, kind, _) in site.all(count) {
            let access = match position {
                Position::Parameter(index) => intrinsic_access(intrinsic, index),
                _ => None,
            };
            let is_kept = match kind {
                AttrKind::NoReturn => false,
                AttrKind::NoCapture | AttrKind::Captures => access.is_some(),
                AttrKind::ReadOnly if access.is_some() => access == Some(Access::READ),
                AttrKind::WriteOnly if access.is_some() => access == Some(Access::WRITE),
                _ if kind == AttrKind::Memory || kind.is_old_memory_effect() => !touches_memory,
                _ => role(position, kind) != Role::Promise || BROKEN_BY_CALLS.contains(&kind),
            };
            if !is_kept {
                self.ignore_promise(format!(
                    "`{}` on `llvm.{}`",
                    kind.keyword(),
                    intrinsic.name()
                ))?;
            }
        }
        Ok(())
    }

    fn keeps_to_parameter(&mut self, body: &Body, index: u32, kind: AttrKind) -> Result<bool> {
        let usage = Usage::of(self.module, body, Value::Param(index), &self.terms.budget)?;
        Ok(match kind {
            // It is checked where the function returns.
            AttrKind::Returned => true,
            _ if usage.is_captured => false,
            AttrKind::NoCapture | AttrKind::Captures => !usage.is_compared,
            AttrKind::ReadNone => usage.access == Access::default(),
            AttrKind::ReadOnly => !usage.access.writes,
            AttrKind::WriteOnly => !usage.access.reads,
            AttrKind::NoFree => !usage.is_passed,
            AttrKind::NoAlias if self.stack.len() == 1 => {
                self.restricted.parameters.push(index);
                true
            }
            _ => false,
        })
    }

    fn keeps_to_effects(&self, body: &Body, allowed: Effects) -> Result<bool> {
        let has_pointers =
            body.params().any(|it| body.is_used(it) && self.may_hold_pointer(body, it));
        let unknown =
            if has_pointers { allowed.argument.and(allowed.other) } else { allowed.other };
        for inst in body.all_insts() {
            self.terms.budget.charge(1)?;
            let (accesses, elsewhere) = self.accesses(body, inst);
            if let Some(effects) = elsewhere
                && !(unknown.allows(effects.other)
                    && allowed.inaccessible.allows(effects.inaccessible))
            {
                return Ok(false);
            }
            for (pointer, access) in accesses {
                let allows = |root| match root {
                    Root::Local => true,
                    Root::Parameter(_) => allowed.argument.allows(access),
                    Root::Global { is_constant } => is_constant || allowed.other.allows(access),
                    Root::Unknown => unknown.allows(access),
                };
                if !roots(self.module, body, pointer, &self.terms.budget)?.into_iter().all(allows) {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    fn may_hold_pointer(&self, body: &Body, value: Value) -> bool {
        let (types, ty) = (&self.module.types, self.module.type_of(body, value));
        types.address_space(types.scalar(ty)).is_some() || types.is_aggregate(ty)
    }

    /// What an instruction does through its operands, and the effects of a callee.
    fn accesses(&self, body: &Body, inst: Inst) -> (Vec<(Value, Access)>, Option<Effects>) {
        let (module, operands) = (self.module, body.operands(inst));
        let call = match (body.op(inst), module.call(body, inst)) {
            (Op::Load(_), _) => return (vec![(operands[0], Access::READ)], None),
            (Op::Store(_), _) => return (vec![(operands[1], Access::WRITE)], None),
            (_, None) => return (Vec::new(), None),
            (_, Some(call)) => call,
        };
        let callee = module.direct_callee(body, inst);
        let arguments = call.arguments.iter().copied().enumerate();
        if let Some(intrinsic) = callee.and_then(|callee| self.modelled_intrinsic(callee)) {
            let through = |(index, value)| Some((value, intrinsic_access(intrinsic, index)?));
            return (arguments.filter_map(through).collect(), None);
        }
        let attributes = Attributed::new(module, callee, Some(call.site.attributes));
        let accesses = arguments.map(|(index, value)| (value, attributes.access_through(index)));
        (accesses.collect(), Some(attributes.effects().unwrap_or(Effects::ANY)))
    }
}
