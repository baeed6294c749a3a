//! The attributes of a function that say what it does not do. Where the source has the same one,
//! the target's calls and accesses are compared with the source's. Any other must be seen to hold
//! from the text of the target.

use irpad_ir::attributes::{AttrKind, AttrView, CaptureInfo, MemoryEffects, Position};
use irpad_ir::{Body, Inst, Intrinsic, ModRef, Op, Value};

use super::Encoder;
use super::attributes::{Role, role, spelled};
use super::external::BROKEN_BY_CALLS;
use super::ordered::is_ordered;
use super::usage::{Root, Usage, intrinsic_access, roots};
use crate::prove::budget::{Result, unmodelled};
use crate::prove::choices::Side;
use crate::prove::memory::Origins;

impl Encoder<'_, '_> {
    /// For the function that has just been pushed on the stack.
    pub(super) fn check_promises(&mut self, body: &Body, attributes: AttrView) -> Result<()> {
        let (source, is_outermost) = (self.shared.source, self.stack.len() == 1);
        let original = source.attributes_of(self.shared.functions[Side::Source as usize]);
        let promises = attributes
            .all()
            .filter(|it| self.side == Side::Target && role(it.0, it.1) == Role::Promise);
        for promise @ (position, kind, _) in promises {
            let is_memory = position == Position::Function
                && (kind == AttrKind::Memory || kind.is_old_memory_effect());
            let is_inherited = match position {
                _ if is_memory => original.memory() - attributes.memory() == MemoryEffects::NONE,
                Position::Param(at) if Origins::parameter(at).is_none() => false,
                _ => original.at(position).any(|(kind, payload)| {
                    spelled(source, (position, kind, payload)) == spelled(self.module, promise)
                }),
            };
            let is_kept = is_outermost && is_inherited
                || match position {
                    Position::Param(index) => {
                        self.keeps_to_parameter(body, index, kind, attributes.captures(index))?
                    }
                    _ if is_memory => self.keeps_to_effects(body, attributes.memory())?,
                    // It is checked where the function returns.
                    Position::Result => kind == AttrKind::NoAlias,
                    _ => BROKEN_BY_CALLS.contains(&kind),
                };
            if !is_kept {
                return unmodelled(format!("`{}` in the target", kind.keyword()));
            }
        }
        Ok(())
    }

    /// LLVM ignores the attributes of an intrinsic's declaration, but not those of a call.
    pub(super) fn check_intrinsic_promises(
        &mut self,
        intrinsic: Intrinsic,
        site: AttrView,
    ) -> Result<()> {
        let touches_memory =
            intrinsic_access(intrinsic, 0).is_some() || intrinsic == Intrinsic::Assume;
        for (position, kind, _) in site.all() {
            let access = match position {
                Position::Param(index) => intrinsic_access(intrinsic, index),
                _ => None,
            };
            let is_kept = match kind {
                AttrKind::NoReturn => false,
                AttrKind::NoCapture | AttrKind::Captures => access.is_some(),
                AttrKind::ReadOnly if access.is_some() => access == Some(ModRef::READ),
                AttrKind::WriteOnly if access.is_some() => access == Some(ModRef::WRITE),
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

    fn keeps_to_parameter(
        &self,
        body: &Body,
        index: usize,
        kind: AttrKind,
        captures: CaptureInfo,
    ) -> Result<bool> {
        let usage = Usage::of(self.module, body, Value::Param(index as u32), &self.terms.budget)?;
        Ok(match kind {
            // It is checked where the function returns.
            AttrKind::Returned => true,
            // These are left to `aliasing`.
            AttrKind::NoAlias | AttrKind::Initializes => {
                self.stack.len() == 1 && Origins::parameter(index).is_some()
            }
            _ if usage.is_captured => false,
            AttrKind::NoCapture | AttrKind::Captures => {
                captures.other.contains(usage.compared)
                    && (!usage.is_returned || captures.anywhere().is_all())
            }
            AttrKind::ReadNone => usage.access.is_empty(),
            AttrKind::ReadOnly => !usage.access.writes(),
            AttrKind::WriteOnly => !usage.access.reads(),
            AttrKind::NoFree => !usage.is_passed,
            _ => false,
        })
    }

    fn keeps_to_effects(&self, body: &Body, allowed: MemoryEffects) -> Result<bool> {
        let has_pointers =
            body.params().any(|it| body.is_used(it) && self.may_hold_pointer(body, it));
        let unknown =
            if has_pointers { allowed.argument() & allowed.other() } else { allowed.other() };
        for inst in body.all_insts() {
            self.terms.budget.charge(1)?;
            let (accesses, elsewhere) = self.accesses(body, inst);
            if let Some(effects) = elsewhere
                && !(unknown.contains(effects.other())
                    && allowed.inaccessible().contains(effects.inaccessible()))
            {
                return Ok(false);
            }
            for (pointer, access) in accesses {
                let allows = |root| match root {
                    Root::Local => true,
                    Root::Parameter(_) => allowed.argument().contains(access),
                    Root::Global { is_constant } => is_constant || allowed.other().contains(access),
                    Root::Unknown => unknown.contains(access),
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
    fn accesses(&self, body: &Body, inst: Inst) -> (Vec<(Value, ModRef)>, Option<MemoryEffects>) {
        let (module, operands) = (self.module, body.operands(inst));
        let call = match (body.op(inst), module.call(body, inst)) {
            (op, _) if is_ordered(op) => return (Vec::new(), Some(MemoryEffects::UNKNOWN)),
            (Op::Load(_), _) => return (vec![(operands[0], ModRef::READ)], None),
            (Op::Store(_), _) => return (vec![(operands[1], ModRef::WRITE)], None),
            (_, None) => return (Vec::new(), None),
            (_, Some(call)) => call,
        };
        let callee = module.direct_callee(body, inst);
        let arguments = call.arguments.iter().copied().enumerate();
        if let Some(intrinsic) = callee.and_then(|callee| self.modelled_intrinsic(callee)) {
            let through = |(index, value)| Some((value, intrinsic_access(intrinsic, index)?));
            return (arguments.filter_map(through).collect(), None);
        }
        let attributes = module.attributes_of_call(callee, call.site.attributes);
        let accesses = arguments.map(|(index, value)| (value, attributes.access(index)));
        (accesses.collect(), Some(attributes.memory()))
    }
}
