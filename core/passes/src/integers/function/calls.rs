//! Parameters, arguments and results. A rewritten integer travels in its carrier; the sender fills
//! the padding, and the receiver assumes nothing about it.

use irpad_ir::attributes::{AttrKind, AttrList};
use irpad_ir::{CallSite, Inst, Intrinsic, Op, TailKind, Type, Value};

use super::{Rewriter, intrinsics};
use crate::integers::arithmetic::Fill;
use crate::integers::target::Goal;

impl Rewriter<'_> {
    pub(super) fn receive_parameters(&mut self) {
        for index in 0..self.math.b.params().len() as u32 {
            let ty = self.math.b.param_type(index);
            if self.lowering.affects(ty) {
                let passed = self.lowering.passed_type(self.math.b.module, ty);
                self.math.b.set_param_type(index, passed);
                self.receive(Value::Param(index), ty);
            }
        }
    }

    /// Converts the result of an instruction that was changed in place, and had the type `ty`.
    pub(super) fn receive_result(&mut self, inst: Inst, ty: Type) {
        let (b, value) = (&self.math.b, Value::Inst(inst));
        let position = match (b.op(inst), b.operands(inst)) {
            (Op::Invoke(_), &[.., Value::Block(normal), _]) => b.after_phis(normal),
            (Op::CallBr(_), _) => return,
            _ => b.after(inst),
        };
        self.math.b.position = position;
        if !self.kept.result(inst) {
            if self.lowering.holds_rewritten(ty) {
                let lasting = self.lasting_metadata(inst);
                self.math.b.set_attachments(inst, lasting);
            }
            self.receive(value, ty);
        } else if self.kept.has_only_kept_uses(inst) {
            // Nothing asks for another form.
        } else if self.rewrites(ty) {
            let x = self.split(value);
            self.math.name_after(self.stem(inst), &x.chunks);
            self.ints.insert(value, x);
        } else {
            let lowered = self.admit(value, ty);
            self.values.insert(value, lowered);
        }
    }

    /// Takes in a value that had the type `ty`, and now has the type in which that is passed.
    fn receive(&mut self, value: Value, ty: Type) {
        if !self.rewrites(ty) {
            self.values.insert(value, value);
            return;
        }
        let x = self.math.unpack(value, ty);
        let b = &self.math.b;
        let call = value.as_inst().and_then(|inst| b.module.call(b, inst));
        // Nothing may stand between a `musttail` call and the `ret` of its result.
        if self.math.target.padded(x.width) == x.width
            || call.is_some_and(|call| call.site.tail == Some(TailKind::MustTail))
        {
            self.carriers.insert(value);
        }
        self.math.name_after(b.name(value), &x.chunks);
        self.ints.insert(value, x);
    }

    /// An operand of a call or a `ret`, in its carrier.
    pub(super) fn send(&mut self, inst: Inst, index: usize) -> Value {
        let value = self.math.b.operands(inst)[index];
        if self.carriers.contains(&value) {
            return value;
        }
        let (target, ty) = (self.math.target, self.source_type(value));
        let signed = target.goal == Goal::Promote && self.is_sign_extended(inst, index);
        let (x, carrier) = (self.int(value), target.carrier(&mut self.math.b.module.types, ty));
        self.math.pack(&x, Fill::signed_if(signed), carrier)
    }

    fn is_sign_extended(&self, inst: Inst, index: usize) -> bool {
        let (b, module) = (&self.math.b, &*self.math.b.module);
        let of_function = |id| module.global(id).as_function().map(|function| function.attributes);
        let says_so = |set| module.attributes.has(set, AttrKind::SignExt);
        let Some(call) = module.call(b, inst) else {
            return of_function(b.function())
                .is_some_and(|list| says_so(module.attributes[list].result));
        };
        let callee =
            call.callee.as_const().and_then(|callee| of_function(module.as_global(callee)?));
        let mut lists = callee.into_iter().chain([call.site.attributes]);
        lists.any(|list: AttrList| says_so(module.attributes[list].param(index - 1)))
    }

    pub(super) fn call(&mut self, inst: Inst) {
        let b = &self.math.b;
        let (op, call) = (b.op(inst), b.module.call(b, inst).expect("a call"));
        let (site, arguments) = (call.site.clone(), call.arguments.to_vec());
        let intrinsic =
            intrinsics::called(b, inst).filter(|_| self.lowering.affects(site.signature));
        if let Some(expansion) = intrinsic.and_then(intrinsics::expansion) {
            return self.expand_intrinsic(inst, expansion, &arguments);
        }

        let changed_type = |(index, &argument)| match self.kept.operand(inst, index) {
            true => Type::VOID,
            false => self.source_type(argument),
        };
        let types: Vec<Type> = (1..).zip(&arguments).map(changed_type).collect();
        let result = b.ty(inst);
        let mut operands = self.legal_operands(inst);
        let signature = match intrinsic {
            Some(intrinsic) => self.redeclare(intrinsic, &mut operands),
            None => self.lower_type(site.signature),
        };
        let module = &mut *self.math.b.module;
        let attributes = self.lowering.lower_attributes(module, site.attributes, result, &types);
        let site = module.call_sites.intern(CallSite { signature, attributes, ..site });
        self.update(inst, op.with_call_site(site), &operands);
    }

    /// Calls the `memcpy`, `memmove` or `memset` that takes these operands, and gives its type.
    fn redeclare(&mut self, intrinsic: Intrinsic, operands: &mut [Value]) -> Type {
        let b = &mut self.math.b;
        let overloaded: &[usize] =
            if intrinsic == Intrinsic::Memset { &[1, 3] } else { &[1, 2, 3] };
        let overloads: Vec<Type> =
            overloaded.iter().map(|&index| b.type_of(operands[index])).collect();
        let span = b.span();
        let callee = b.module.declare_intrinsic(intrinsic, &overloads, span);
        operands[0] = b.module.const_global(callee).into();
        b.module.global(callee).value_type
    }
}
