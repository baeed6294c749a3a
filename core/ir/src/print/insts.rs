//! Instructions.

use super::Printer;
use crate::metadata::Metadata;
use crate::{Access, Flags, Inst, InstData, Name, Op, Ordering, TailKind, Type, TypeKind, Value};

/// How LLVM continues an `invoke`, `callbr` or `landingpad` on another line.
const CONTINUATION: &str = "\n          ";

impl Printer<'_> {
    pub(super) fn inst(&mut self, inst: Inst) {
        let body = self.body();
        let InstData { op, flags, ty } = body.data(inst);
        let location = body.origin(inst).debug_location;
        if let Op::DebugRecord(kind) = op {
            self.push(kind.keyword());
            self.push("(");
            self.list(body.operands(inst).iter().copied(), Self::value);
            self.push(", ");
            self.metadata(location.map_or(Metadata::Null, Metadata::Node));
            return self.push(")");
        }
        if ty != Type::VOID {
            self.value(inst.into());
            self.push(" = ");
        }
        if let Some(tail) = op.call_site().and_then(|site| self.module.call_sites[site].tail) {
            self.word(tail.keyword());
        }
        self.opcode(op, flags);
        self.operands(inst, op, ty, body.operands(inst));
        self.op_suffix(op, ty);
        if let Some(location) = location {
            self.push(", !dbg ");
            self.node_reference(location);
        }
        self.attachments(body.attachments(inst), ", ");
    }

    /// The opcode and the words between it and the operands.
    pub(super) fn opcode(&mut self, op: Op, flags: Flags) {
        self.push(op.keyword());
        if !flags.is_empty() {
            self.flags(flags & Flags::allowed_on(op, self.module.dialect().version));
        }
        if let Some(access) = op.access() {
            let is_load_or_store = matches!(op, Op::Load(_) | Op::Store(_));
            self.push_if(is_load_or_store && access.ordering.is_some(), " atomic");
            self.push_if(matches!(op, Op::CmpXchg { weak: true, .. }), " weak");
            self.push_if(access.volatile, " volatile");
        }
        match op {
            Op::ICmp(predicate) => self.after_space(predicate.keyword()),
            Op::FCmp(predicate) => self.after_space(predicate.keyword()),
            Op::AtomicRmw(operation, _) => self.after_space(operation.keyword()),
            _ => {}
        }
    }

    fn flags(&mut self, mut flags: Flags) {
        if flags.contains(Flags::INBOUNDS) {
            flags.remove(Flags::NUSW);
        }
        for &(keyword, flag) in &Flags::KEYWORDS {
            if flags.is_empty() {
                break;
            } else if flags.contains(flag) {
                self.after_space(keyword);
                flags.remove(flag);
            }
        }
    }

    /// What follows the operands.
    pub(super) fn op_suffix(&mut self, op: Op, ty: Type) {
        match op {
            Op::Cast(_) | Op::VaArg => {
                self.push(if matches!(op, Op::VaArg) { ", " } else { " to " });
                self.ty(ty);
            }
            Op::ExtractValue(path) | Op::InsertValue(path) => {
                self.push(", ");
                self.list(self.module.paths[path].iter().copied(), Self::number);
            }
            Op::Load(access) | Op::Store(access) | Op::AtomicRmw(_, access) => {
                self.access(access, None);
            }
            Op::CmpXchg { access, failure, .. } => self.access(access, Some(failure)),
            Op::Fence { ordering, scope } => self.ordering(scope, ordering),
            _ => {}
        }
    }

    fn operands(&mut self, inst: Inst, op: Op, ty: Type, operands: &[Value]) {
        match (op, operands) {
            (Op::Call(_) | Op::DebugCall(_) | Op::Invoke(_) | Op::CallBr(_), _) => self.call(inst),
            (Op::Ret, []) => self.push(" void"),
            (Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_), &[lhs, rhs]) => {
                self.typed_values(" ", &[lhs], ", ");
                self.value(rhs);
            }
            (Op::ShuffleVector, &[first, second, Value::Const(mask)]) => {
                self.typed_values(" ", &[first, second], ", ");
                self.shuffle_mask(mask);
            }
            (Op::Load(_), _) => self.type_and_values(ty, operands),
            (Op::Gep { source }, _) => self.type_and_values(source, operands),
            (Op::Alloca { .. }, &[count]) => self.alloca(op, ty, count),
            (Op::Phi, _) => self.phi(ty, operands),
            (Op::Switch, _) => {
                let (head, cases) = operands.split_at(2);
                self.typed_values(" ", head, " [");
                cases.chunks(2).for_each(|case| self.typed_values("\n    ", case, ""));
                self.push("\n  ]");
            }
            (Op::IndirectBr, [address, targets @ ..]) => {
                self.typed_values(" ", &[*address], ", ");
                self.typed_values("[", targets, "]");
            }
            (Op::LandingPad { cleanup }, _) => self.landing_pad(ty, cleanup, operands),
            (Op::CatchPad | Op::CleanupPad, [parent, arguments @ ..]) => {
                self.pad(" within ", *parent);
                self.typed_values(" [", arguments, "]");
            }
            (Op::CatchSwitch { unwinds_to_caller }, [parent, rest @ ..]) => {
                let (handlers, unwind) =
                    rest.split_at(rest.len() - usize::from(!unwinds_to_caller));
                self.pad(" within ", *parent);
                self.typed_values(" [", handlers, "]");
                self.unwind_target(unwind);
            }
            (Op::CatchRet, [pad, target @ ..]) => {
                self.pad(" from ", *pad);
                self.typed_values(" to ", target, "");
            }
            (Op::CleanupRet, [pad, unwind @ ..]) => {
                self.pad(" from ", *pad);
                self.unwind_target(unwind);
            }
            (_, []) => {}
            _ => self.typed_values(" ", operands, ""),
        }
    }

    fn call(&mut self, inst: Inst) {
        let (module, body) = (self.module, self.body());
        let Some(call) = module.call(body, inst) else { return };
        let attributes = &module.attributes[call.site.attributes];
        let varargs = module.types.signature(call.site.signature).is_some_and(|s| s.varargs);
        self.convention(call.site.convention);
        self.attributes(attributes.result);
        let space = module.types.address_space(module.type_of(body, call.callee));
        if !matches!(body.op(inst), Op::CallBr(_)) {
            self.code_address_space(space.unwrap_or(0));
        }
        self.push(" ");
        self.ty(if varargs { call.site.signature } else { body.ty(inst) });
        self.push(" ");
        self.value(call.callee);
        self.push("(");
        self.list(call.arguments.iter().enumerate(), |printer, (index, &argument)| {
            printer.ty(module.type_of(body, argument));
            printer.attributes(attributes.param(index));
            printer.push(" ");
            printer.value(argument);
        });
        if call.site.tail == Some(TailKind::MustTail)
            && let Some((caller, _)) = self.function
        {
            self.ellipsis(module.signature(caller).varargs, call.arguments.len());
        }
        self.push(")");
        self.group_reference(attributes.function);

        let mut inputs = call.bundle_inputs;
        self.push_if(!call.site.bundles.is_empty(), " [ ");
        self.list(&call.site.bundles, |printer, bundle| {
            let own = inputs.split_off(..bundle.input_count as usize).unwrap_or_default();
            printer.string(bundle.tag);
            printer.typed_values("(", own, ")");
        });
        self.push_if(!call.site.bundles.is_empty(), " ]");

        if let [normal, others @ ..] = call.targets {
            self.push(CONTINUATION);
            self.typed_values("to ", &[*normal], "");
            match body.op(inst) {
                Op::Invoke(_) => self.unwind_target(others),
                _ => self.typed_values(" [", others, "]"),
            }
        }
    }

    fn alloca(&mut self, op: Op, ty: Type, count: Value) {
        let Op::Alloca { allocated, align, inalloca, swifterror } = op else { return };
        self.push_if(inalloca, " inalloca");
        self.push_if(swifterror, " swifterror");
        self.push(" ");
        self.ty(allocated);
        let constant_count = count.as_const().and_then(|count| self.module.as_int(count));
        if !constant_count.is_some_and(|count| count.is_one() && count.width() == 32) {
            self.typed_values(", ", &[count], "");
        }
        self.align(align);
        if let Some(space @ 1..) = self.module.types.address_space(ty) {
            self.push(", ");
            self.address_space(space);
        }
    }

    fn phi(&mut self, ty: Type, operands: &[Value]) {
        self.push(" ");
        self.ty(ty);
        self.push(" ");
        self.list(operands.chunks(2), |printer, pair| {
            printer.push("[ ");
            printer.list(pair.iter().copied(), Self::value);
            printer.push(" ]");
        });
    }

    fn landing_pad(&mut self, ty: Type, cleanup: bool, clauses: &[Value]) {
        self.push(" ");
        self.ty(ty);
        if cleanup {
            self.push(CONTINUATION);
            self.push("cleanup");
        }
        for &clause in clauses {
            let kind = &self.module.types[self.module.type_of(self.body(), clause)];
            let keyword = if matches!(kind, TypeKind::Array { .. }) { "filter " } else { "catch " };
            self.push(CONTINUATION);
            self.typed_values(keyword, &[clause], "");
        }
    }

    fn pad(&mut self, before: &str, pad: Value) {
        self.push(before);
        self.value(pad);
    }

    fn unwind_target(&mut self, target: &[Value]) {
        self.typed_values(" unwind ", target, if target.is_empty() { "to caller" } else { "" });
    }

    fn access(&mut self, access: Access, failure: Option<Ordering>) {
        if let Some(ordering) = access.ordering {
            self.ordering(access.scope, ordering);
        }
        if let Some(failure) = failure {
            self.after_space(failure.keyword());
        }
        self.align(access.align);
    }

    fn ordering(&mut self, scope: Option<Name>, ordering: Ordering) {
        self.optional_string(" syncscope(", scope);
        self.push_if(scope.is_some(), ")");
        self.after_space(ordering.keyword());
    }

    fn after_space(&mut self, word: &str) {
        self.push(" ");
        self.push(word);
    }

    fn type_and_values(&mut self, ty: Type, values: &[Value]) {
        self.push(" ");
        self.ty(ty);
        self.typed_values(", ", values, "");
    }

    #[inline(always)]
    fn typed_values(&mut self, before: &str, values: &[Value], after: &str) {
        self.push(before);
        self.typed_list(values);
        self.push(after);
    }

    fn typed_list(&mut self, values: &[Value]) {
        self.list(values.iter().copied(), |printer, value| {
            printer.ty(printer.module.type_of(printer.body(), value));
            printer.push(" ");
            printer.value(value);
        });
    }

    pub(super) fn value(&mut self, value: Value) {
        match value {
            Value::Const(constant) => self.constant(constant),
            Value::Wrapper(wrapper) => {
                let is_list = self.body().op(wrapper) == Op::Wrap { arg_list: true };
                let (before, after) = if is_list { ("!DIArgList(", ")") } else { ("", "") };
                self.typed_values(before, self.body().operands(wrapper), after);
            }
            Value::Inst(_) | Value::Param(_) | Value::Block(_) => {
                self.push("%");
                self.local(value);
            }
        }
    }
}
