//! Constants, each checked once, wherever they are used.

use std::cell::Cell;

use super::checker::{BodyChecker, Callee, Checker, Verdict};
use super::operations::Operation;
use super::structure::is_computation;
use crate::metadata::Metadata;
use crate::{
    CastOp, Const, ConstExpr, ConstKind, Constant, GlobalId, GlobalKind, Id, Inst, Op, Type,
    TypeKind, Value,
};

impl BodyChecker<'_, '_> {
    /// The constants that an instruction uses.
    pub fn operands(&self, inst: Inst) -> Verdict {
        let site = self.body.op(inst).call_site();
        let arguments = site.map(|site| self.module.call_sites[site].argument_count as usize);
        for (index, &operand) in self.body.operands(inst).iter().enumerate() {
            // A callee may be an intrinsic or asm, and a bundle may name an intrinsic.
            let is_plain = arguments.is_none_or(|count| (1..=count).contains(&index));
            match operand {
                Value::Const(constant) if is_plain => self.constant_value(constant)?,
                Value::Const(constant) => self.constant(constant)?,
                Value::Wrapper(wrapper) => self.wrapped_constants(wrapper)?,
                _ => {}
            }
        }
        Ok(())
    }

    pub fn wrapped_constants(&self, wrapper: Inst) -> Verdict {
        let mut held = self.body.operands(wrapper).iter().filter_map(|value| value.as_const());
        held.try_for_each(|constant| self.constant(constant))
    }
}

impl Checker<'_> {
    /// A constant in a place that needs a real value.
    #[inline]
    pub fn constant_value(&self, constant: Const) -> Verdict {
        once(&self.passed.values[constant.index()], || self.new_value(constant))
    }

    fn new_value(&self, constant: Const) -> Verdict {
        self.constant(constant)?;
        match self.module.constants[constant].kind {
            ConstKind::Global(id) if self.callees[id] != Callee::Ordinary => {
                refuse!("{} is an intrinsic, so it has no address", self.global_text(id))
            }
            ConstKind::Global(id) if self.is_at_least(19) && self.is_linker_list(id) => {
                refuse!("{} is for the linker, and cannot be used", self.global_text(id))
            }
            ConstKind::InlineAsm(_) => refuse!("inline assembly can only be called"),
            ConstKind::Zero => {
                let ty = self.module.constants[constant].ty;
                let had_zero = matches!(self.types[ty], TypeKind::Target { name, .. }
                    if &self.module.names[name] == b"spirv.Image" && !self.is_at_least(19));
                require!(
                    had_zero || self.module.has_zero(ty),
                    "{} has no zero",
                    self.type_text(ty)
                );
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn is_linker_list(&self, id: GlobalId) -> bool {
        let name = self.module.global_name(id).strip_prefix(b"llvm.");
        matches!(name, Some(b"used" | b"compiler.used" | b"global_ctors" | b"global_dtors"))
    }

    pub fn constant(&self, constant: Const) -> Verdict {
        let Constant { ty, kind } = &self.module.constants[constant];
        match kind {
            ConstKind::Global(id) => self.address(*id, *ty),
            ConstKind::BlockAddress { function, slot } => self.block_address(*function, *slot),
            ConstKind::Metadata(Metadata::Node(node)) => {
                self.roots.borrow_mut().kept.push(*node);
                Ok(())
            }
            ConstKind::Metadata(Metadata::Const(held)) => self.constant(*held),
            _ if kind.operands().is_empty() => Ok(()),
            _ => once(&self.passed.compounds[constant.index()], || self.compound(*ty, kind)),
        }
    }

    fn compound(&self, ty: Type, kind: &ConstKind) -> Verdict {
        kind.operands().iter().try_for_each(|&operand| self.constant_value(operand))?;
        match kind {
            ConstKind::Expr(expr) => self.expression(ty, expr),
            ConstKind::Aggregate(members) => {
                require!(
                    self.types.member_count(ty) == Some(members.len() as u64),
                    "a constant of {} has the wrong number of members",
                    self.type_text(ty)
                );
                (0..).zip(members).try_for_each(|(index, &member)| self.member(ty, index, member))
            }
            ConstKind::Splat(element) => self.member(ty, 0, *element),
            ConstKind::DsoLocalEquivalent(target) => {
                let global = self.module.as_global(*target).map(|id| self.module.global(id));
                require!(
                    global.is_some_and(|global| self.is_function(global.value_type)),
                    "'dso_local_equivalent' needs a function, or an alias or ifunc for one"
                );
                Ok(())
            }
            ConstKind::NoCfi(target) => {
                require!(self.module.as_global(*target).is_some(), "'no_cfi' needs a global");
                Ok(())
            }
            ConstKind::PtrAuth(operands) => self.signed_pointer(operands),
            _ => Ok(()),
        }
    }

    fn member(&self, aggregate: Type, index: u64, member: Const) -> Verdict {
        let ty = self.module.constants[member].ty;
        require!(
            self.types.member(aggregate, index) == Some(ty),
            "member {index} of a constant of {} cannot be {}",
            self.type_text(aggregate),
            self.type_text(ty)
        );
        Ok(())
    }

    fn expression(&self, ty: Type, expr: &ConstExpr) -> Verdict {
        let ConstExpr { op, flags, .. } = *expr;
        require!(
            is_computation(op, expr.operands.len()),
            "a constant '{}' has the wrong number of operands",
            op.keyword()
        );
        let operands: Vec<Value> = expr.operands.iter().map(|&operand| operand.into()).collect();
        let operation = Operation { op, flags, ty, operands: &operands, body: None };
        self.flags(&operation)?;
        self.computation(&operation)
    }

    fn signed_pointer(&self, operands: &[Const]) -> Verdict {
        for (index, &operand) in operands.iter().enumerate() {
            let ty = self.module.constants[operand].ty;
            let is_int = |wanted| ty == wanted && self.module.as_int(operand).is_some();
            let (fits, wanted) = match index {
                1 => (is_int(Type::I32), "an i32 constant"),
                2 => (is_int(Type::I64), "an i64 constant"),
                _ => (self.is_pointer(ty), "a pointer"),
            };
            require!(fits, "operand {} of 'ptrauth' must be {wanted}", index + 1);
        }
        Ok(())
    }

    fn address(&self, id: GlobalId, ty: Type) -> Verdict {
        require!(self.module.has_global(id), "this uses a global that is no longer in the module");
        let global = self.module.global(id);
        let pointee = self.module.dialect().is_typed().then_some(global.value_type);
        require!(
            self.types.address_space(ty) == Some(global.address_space)
                && self.types.pointee(ty) == pointee,
            "{} is used as {}, but it is {} in address space {}",
            self.global_text(id),
            self.type_text(ty),
            self.type_text(global.value_type),
            global.address_space
        );
        Ok(())
    }

    fn block_address(&self, function: GlobalId, slot: u32) -> Verdict {
        let found = self.module.body(function).and_then(|body| {
            let block = *body.addressed_blocks().get(slot as usize)?;
            body.has_block(block).then_some((body, block))
        });
        let Some((body, block)) = found else {
            refuse!("this 'blockaddress' names a block that is no longer in the module");
        };
        require!(
            block != body.entry(),
            "the entry block of {} has no address",
            self.global_text(function)
        );
        Ok(())
    }

    /// The pointer under any casts and `getelementptr`s that add nothing.
    fn without_casts(&self, mut constant: Const) -> Const {
        while let ConstKind::Expr(expr) = &self.module.constants[constant].kind
            && let [base, indices @ ..] = &*expr.operands
            && matches!(expr.op, Op::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast) | Op::Gep { .. })
            && indices.iter().all(|&index| self.module.is_zero(index))
        {
            constant = *base;
        }
        constant
    }

    /// The global that a constant is the address of, casts aside.
    pub fn global_behind(&self, constant: Const) -> Option<GlobalId> {
        self.module.as_global(self.without_casts(constant))
    }

    /// A literal number, or an expression of them, which LLVM folds as it reads.
    pub fn is_number(&self, constant: Const) -> bool {
        match &self.module.constants[constant].kind {
            ConstKind::Int(_) | ConstKind::Float(_) => true,
            ConstKind::Expr(expr) => expr.operands.iter().all(|&operand| self.is_number(operand)),
            _ => false,
        }
    }

    /// Whether the module holds the global's contents.
    pub fn is_defined(&self, id: GlobalId) -> bool {
        match &self.module.global(id).kind {
            GlobalKind::Variable(variable) => variable.initializer.is_some(),
            GlobalKind::Function(_) => self.module.body(id).is_some(),
            GlobalKind::Alias { .. } | GlobalKind::IFunc { .. } => true,
        }
    }
}

#[inline]
fn once(has_passed: &Cell<bool>, rule: impl FnOnce() -> Verdict) -> Verdict {
    if !has_passed.get() {
        rule()?;
        has_passed.set(true);
    }
    Ok(())
}
