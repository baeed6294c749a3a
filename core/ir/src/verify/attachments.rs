//! The metadata attachments that carry meaning, on instructions and on globals.

use std::mem::{Discriminant, discriminant};

use super::checker::{BodyChecker, Checker, Verdict, WithNote, counted};
use crate::metadata::{Attachment, Attachments, Metadata, NodeId, NodeKind};
use crate::{Align, ApInt, CastOp, ConstKind, GlobalId, Inst, Op, Type};

/// All that the rules for an instruction's attachments depend on: its kind of operation, whether
/// it is `inttoptr`, its type and its number of operands.
pub type AttachmentUse = (Attachments, Discriminant<Op>, bool, Type, usize);

impl BodyChecker<'_, '_> {
    pub fn check_attachments(&self, inst: Inst, list: Attachments) {
        let (op, count) = (self.body.op(inst), self.body.operands(inst).len());
        let is_inttoptr = op == Op::Cast(CastOp::IntToPtr);
        let usage = (list, discriminant(&op), is_inttoptr, self.body.ty(inst), count);
        let verdict = self.passed.attachments.once(usage, || {
            self.note_attachments(list);
            self.module.metadata[list].iter().try_for_each(|&Attachment { kind, node }| {
                let kind = self.module.names.lossy(kind);
                self.may_carry(inst, &kind)?;
                let span = self.module.metadata[node].span;
                self.attachment(inst, &kind, node).with_note(span, "the node is here")
            })
        });
        self.report(inst, verdict);
    }

    fn may_carry(&self, inst: Inst, kind: &str) -> Verdict {
        let (op, ty) = (self.body.op(inst), self.body.ty(inst));
        let is_load = matches!(op, Op::Load(_));
        let is_call = matches!(op, Op::Call(_) | Op::Invoke(_));
        let (fits, wanted) = match kind {
            "range" => (
                (is_load || is_call)
                    && self.holds_ints(ty)
                    && (!self.types.is_vector(ty) || self.may_be(16)),
                "a load or call of an integer",
            ),
            "nonnull" | "align" => (is_load && self.is_pointer(ty), "a load of a pointer"),
            "dereferenceable" | "dereferenceable_or_null" => (
                (is_load || op == Op::Cast(CastOp::IntToPtr)) && self.is_pointer(ty),
                "a load or inttoptr that gives a pointer",
            ),
            "fpmath" => (self.is_float_like(ty), "an instruction with a floating-point result"),
            "memprof" | "callsite" if self.is_at_least(15) => (op.call_site().is_some(), "a call"),
            "callee_type" | "alloc_token" if self.is_at_least(22) => {
                (op.call_site().is_some(), "a call")
            }
            "captures" if self.is_at_least(22) => (matches!(op, Op::Store(_)), "a store"),
            "noalias.addrspace" if self.is_at_least(22) => {
                (op.access().is_some() || is_call, "an instruction that touches memory")
            }
            "invariant.group" => (is_load || matches!(op, Op::Store(_)), "a load or a store"),
            "tbaa" => (
                op.access().is_some() || matches!(op, Op::Call(_) | Op::VaArg),
                "an instruction that touches memory",
            ),
            _ => return Ok(()),
        };
        require!(fits, "!{kind} belongs only on {wanted}");
        Ok(())
    }

    fn attachment(&self, inst: Inst, kind: &str, id: NodeId) -> Verdict {
        let node = &self.module.metadata[id];
        let only = node.values().next().filter(|_| node.fields.len() == 1);
        let bytes = only.and_then(|value| self.int_in(value)).filter(|int| int.width() == 64);
        let (fits, wanted) = match kind {
            "range" => return self.ranges(id, self.types.scalar(self.body.ty(inst))),
            "noalias.addrspace" if self.is_at_least(22) => return self.ranges(id, Type::I32),
            "callsite" if self.is_at_least(15) => (
                !node.fields.is_empty() && node.values().all(|it| self.int_in(it).is_some()),
                "at least one integer",
            ),
            "llvm.access.group" if self.is_at_least(15) => {
                (node.values().all(|it| it.as_node().is_some()), "nodes")
            }
            "prof" => return self.profile(inst, id),
            "tbaa" => return self.access_tag(id),
            "alias.scope" | "noalias" => (
                node.values().all(|scope| self.is_alias_scope(scope)),
                "scopes, each with a domain",
            ),
            "align" => (
                bytes.is_some_and(|it| Align::new(it.low_word()).is_some()),
                "one i64 that is a power of two, at most 2^32",
            ),
            "dereferenceable" | "dereferenceable_or_null" => (bytes.is_some(), "one i64"),
            "fpmath" => {
                (only.is_some_and(|ulps| self.is_positive_float(ulps)), "one positive float")
            }
            "nonnull" => (node.fields.is_empty() || !self.is_at_least(17), "nothing"),
            "annotation" => (
                !node.fields.is_empty()
                    && node
                        .values()
                        .all(|it| self.string_in(it).is_some() || it.as_node().is_some()),
                "at least one string",
            ),
            _ => return Ok(()),
        };
        require!(fits, "the node of !{kind} must hold {wanted}");
        Ok(())
    }

    fn profile(&self, inst: Inst, id: NodeId) -> Verdict {
        let node = &self.module.metadata[id];
        let Some(name) = node.values().next().and_then(|name| self.string_in(name)) else {
            refuse!("the node of !prof must start with a string");
        };
        if name != b"branch_weights" {
            require!(node.fields.len() > 1, "the node of !prof must hold more than its kind");
            return Ok(());
        }
        let weights = || node.values().skip_while(|&value| self.string_in(value).is_some());
        let operands = self.body.operands(inst);
        let wanted = match self.body.op(inst) {
            Op::Invoke(_) => weights().count().clamp(1, 2),
            Op::Call(_) => 1,
            Op::Select => 2,
            Op::Br | Op::Switch | Op::IndirectBr | Op::CallBr(_) => {
                operands.iter().filter(|operand| operand.as_block().is_some()).count()
            }
            op => refuse!("'{}' cannot have branch weights", op.keyword()),
        };
        require!(
            weights().count() == wanted,
            "this '{}' needs {}, not {}",
            self.body.op(inst).keyword(),
            counted(wanted, "branch weight"),
            weights().count()
        );
        require!(weights().all(|it| self.int_in(it).is_some()), "branch weights must be integers");
        Ok(())
    }
}

impl Checker<'_> {
    pub fn global_attachments(&self, id: GlobalId) -> Verdict {
        let global = self.module.global(id);
        self.note_attachments(global.attachments);
        for &Attachment { kind, node } in &self.module.metadata[global.attachments] {
            self.global_attachment(id, &self.module.names.lossy(kind), node)?;
        }
        let all = self.module.metadata[global.attachments].iter();
        let mut profiles = all.filter(|it| &self.module.names[it.kind] == b"prof");
        let Some(profile) = profiles.next().filter(|_| global.as_function().is_some()) else {
            return Ok(());
        };
        let name = || self.global_text(id);
        require!(self.is_defined(id), "{} is only declared, so it cannot have !prof", name());
        require!(profiles.next().is_none(), "{} has more than one !prof", name());
        let mut values = self.module.metadata[profile.node].values();
        let fits = match values.next().and_then(|kind| self.string_in(kind)) {
            Some(b"function_entry_count" | b"synthetic_function_entry_count") => {
                matches!(values.next(), Some(Metadata::Const(_)))
            }
            kind => kind == Some(b"unknown") && values.next().is_some(),
        };
        require!(fits, "the !prof of {} must hold \"function_entry_count\" and a number", name());
        Ok(())
    }

    fn global_attachment(&self, id: GlobalId, kind: &str, node: NodeId) -> Verdict {
        let node = &self.module.metadata[node];
        let only = match *node.fields {
            [only] => {
                if let Metadata::Const(constant) = only.value {
                    Some(constant)
                } else {
                    None
                }
            }
            _ => None,
        };
        let ty = only.map(|constant| self.module.constants[constant].ty);
        let (fits, wanted) = match kind {
            "associated" if self.is_at_least(19) => (
                ty.is_some_and(|ty| self.is_pointer(ty))
                    && only.and_then(|it| self.global_behind(it)) != Some(id),
                "one pointer to something else",
            ),
            "absolute_symbol" if self.is_at_least(19) => {
                let bits =
                    self.module.data_layout().pointer_bits(self.module.global(id).address_space);
                let is_address = |it| self.int_in(it).is_some_and(|it| it.width() == bits);
                (
                    !node.fields.is_empty()
                        && node.fields.len().is_multiple_of(2)
                        && node.values().all(is_address),
                    "pairs of addresses",
                )
            }
            "kcfi_type"
                if self.is_at_least(16) && self.module.global(id).as_function().is_some() =>
            {
                (ty == Some(Type::I32), "one i32")
            }
            _ => return Ok(()),
        };
        require!(fits, "the node of !{kind} must hold {wanted}");
        Ok(())
    }

    fn note_attachments(&self, list: Attachments) {
        let mut roots = self.roots.borrow_mut();
        for &Attachment { kind, node } in &self.module.metadata[list] {
            match &self.module.names[kind] {
                // LLVM takes the locations out of loop metadata when it drops debug info.
                b"dbg" | b"DIAssignID" | b"heapallocsite" | b"llvm.loop" => roots.debug.push(node),
                _ => roots.kept.push(node),
            }
        }
    }

    fn ranges(&self, id: NodeId, ty: Type) -> Verdict {
        let bound =
            |value| self.int_in(value).filter(|it| Some(it.width()) == self.types.int_width(ty));
        let bounds: Option<Vec<&ApInt>> = self.module.metadata[id].values().map(bound).collect();
        let Some(bounds) = bounds.filter(|all| !all.is_empty() && all.len() % 2 == 0) else {
            refuse!("the node of !range must hold pairs of {}", self.type_text(ty));
        };
        let ranges: Vec<&[&ApInt]> = bounds.chunks(2).collect();
        // With its end, so that a range which merely touches another counts too.
        let reaches = |range: &[&ApInt], point: &ApInt| {
            point.sub(range[0]).cmp_unsigned(&range[1].sub(range[0])).is_le()
        };
        for (index, &range) in ranges.iter().enumerate() {
            let (low, high) = (range[0], range[1]);
            require!(low != high, "the range from {low} to {high} is empty");
            let Some(&previous) = ranges[..index].last() else { continue };
            require!(previous[0].cmp_signed(low).is_lt(), "the range from {low} is out of order");
            let wrapped_to = Some(ranges[0]).filter(|_| index + 1 == ranges.len());
            let meets = |other| reaches(other, low) || reaches(range, other[0]);
            require!(
                !meets(previous) && !wrapped_to.is_some_and(meets),
                "the range from {low} to {high} overlaps or touches another"
            );
        }
        Ok(())
    }

    fn is_alias_scope(&self, scope: Metadata) -> bool {
        // A scope has an identity, a domain and perhaps a name. A domain lacks the second.
        let fields = |value: Metadata, least: usize| {
            let node = &self.module.metadata[value.as_node()?];
            let is_string = |index: usize| self.string_in(node.fields[index].value).is_some();
            let fits = node.kind == NodeKind::Tuple
                && (node.fields.len() == least
                    || node.fields.len() == least + 1 && is_string(least))
                && (is_string(0) || self.is_same_metadata(node.fields[0].value, value));
            fits.then_some(&node.fields)
        };
        fields(scope, 2).and_then(|scope| fields(scope[1].value, 1)).is_some()
    }

    fn is_positive_float(&self, value: Metadata) -> bool {
        let Metadata::Const(constant) = value else { return false };
        let ConstKind::Float(bits) = &self.module.constants[constant].kind else {
            return false;
        };
        let value = f32::from_bits(bits.low_word() as u32);
        bits.width() == 32 && value.is_finite() && value > 0.0
    }
}
