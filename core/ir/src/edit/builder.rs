//! Makes instructions, working out their types and folding those whose result is already known.

use std::ops::{Deref, DerefMut};

use super::Editor;
use crate::attributes::AttrList;
use crate::{
    Access, BinaryOp, Block, CallSite, CastOp, Flags, GlobalId, Inst, InstData, IntPredicate, Op,
    Origin, Position, Span, Type, Value,
};

/// A cursor in a function. Everything that it builds carries its origin.
pub struct Builder<'m> {
    editor: Editor<'m>,
    pub position: Position,
    origin: Origin,
}

impl<'m> Deref for Builder<'m> {
    type Target = Editor<'m>;

    fn deref(&self) -> &Editor<'m> {
        &self.editor
    }
}

impl DerefMut for Builder<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.editor
    }
}

impl<'m> Builder<'m> {
    pub(super) fn new(editor: Editor<'m>, position: Position, origin: Origin) -> Self {
        Self { editor, position, origin }
    }

    /// Builds at `position` from now on; what is built comes from `origin`.
    pub fn move_to(&mut self, position: Position, origin: Origin) {
        (self.position, self.origin) = (position, origin);
    }

    /// Builds before `inst` from now on, in its name.
    pub fn move_before(&mut self, inst: Inst) {
        self.move_to(Position::Before(inst), self.origin(inst));
    }

    /// The source that what is built now comes from.
    pub fn span(&self) -> Span {
        self.origin.span
    }

    /// Inserts exactly this instruction.
    pub fn insert(&mut self, data: InstData, operands: &[Value]) -> Inst {
        let inst = self.editor.create(data, operands, self.origin);
        self.editor.place(inst, self.position);
        inst
    }

    /// Inserts an instruction without side effects, unless it folds to a value that exists.
    pub fn compute(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        let folded = self.editor.fold(op, ty, operands);
        folded.unwrap_or_else(|| self.insert(InstData::new(op, ty), operands).into())
    }

    /// `value` as the integer type `ty`, or in each lane of a vector of integers.
    pub fn int(&mut self, ty: Type, value: i64) -> Value {
        self.module.const_signed(ty, value).into()
    }

    pub fn binary(&mut self, op: BinaryOp, lhs: Value, rhs: Value) -> Value {
        self.compute(Op::Binary(op), self.type_of(lhs), &[lhs, rhs])
    }

    pub fn icmp(&mut self, predicate: IntPredicate, lhs: Value, rhs: Value) -> Value {
        let compared = self.type_of(lhs);
        let ty = self.module.types.shaped_like(compared, Type::I1);
        self.compute(Op::ICmp(predicate), ty, &[lhs, rhs])
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.compute(Op::Select, self.type_of(if_true), &[condition, if_true, if_false])
    }

    pub fn cast(&mut self, op: CastOp, value: Value, ty: Type) -> Value {
        self.compute(Op::Cast(op), ty, &[value])
    }

    /// `pointer`, fit to access a `pointee` through. Only typed pointers need a bitcast for that.
    pub fn pointer_as(&mut self, pointer: Value, pointee: Type) -> Value {
        let shape = self.type_of(pointer);
        let types = &self.module.types;
        let space = types.address_space(types.scalar(shape)).expect("a pointer");
        let scalar = self.module.pointer_to(pointee, space);
        let ty = self.module.types.shaped_like(shape, scalar);
        self.cast(CastOp::Bitcast, pointer, ty)
    }

    pub fn gep(&mut self, source: Type, base: Value, indices: &[Value], flags: Flags) -> Value {
        let base = self.pointer_as(base, source);
        let typed: Vec<_> = indices.iter().map(|&i| (self.type_of(i), i.as_const())).collect();
        let base_type = self.type_of(base);
        let ty = self.module.gep_result(source, base_type, &typed).expect("indices that fit");
        let operands = [&[base], indices].concat();
        self.insert(InstData { op: Op::Gep { source }, flags, ty }, &operands).into()
    }

    pub fn load(&mut self, ty: Type, address: Value, access: Access) -> Inst {
        let address = self.pointer_as(address, ty);
        self.insert(InstData::new(Op::Load(access), ty), &[address])
    }

    pub fn store(&mut self, value: Value, address: Value, access: Access) -> Inst {
        let address = self.pointer_as(address, self.type_of(value));
        self.insert(InstData::new(Op::Store(access), Type::VOID), &[value, address])
    }

    /// Calls a function with its own type and calling convention.
    pub fn call(&mut self, callee: GlobalId, arguments: &[Value]) -> Inst {
        let global = self.module.global(callee);
        let (signature, convention) =
            (global.value_type, global.as_function().map(|f| f.convention));
        let address = self.module.const_global(callee).into();
        let site = CallSite {
            signature,
            argument_count: arguments.len() as u32,
            convention: convention.flatten(),
            tail: None,
            attributes: AttrList::default(),
            bundles: Box::default(),
        };
        self.call_with(site, address, arguments)
    }

    /// Calls whatever `callee` points at, as `site` describes it.
    pub fn call_with(&mut self, site: CallSite, callee: Value, operands: &[Value]) -> Inst {
        let ty = self.module.types.signature(site.signature).expect("a function type").result;
        let callee = self.pointer_as(callee, site.signature);
        let site = self.module.call_sites.intern(site);
        self.insert(InstData::new(Op::Call(site), ty), &[&[callee], operands].concat())
    }

    /// A phi that has yet to get its [`add_incoming`](crate::Body::add_incoming)s.
    pub fn phi(&mut self, ty: Type) -> Inst {
        self.insert(InstData::new(Op::Phi, ty), &[])
    }

    pub fn jump(&mut self, target: Block) -> Inst {
        self.insert(InstData::new(Op::Br, Type::VOID), &[target.into()])
    }

    pub fn branch(&mut self, condition: Value, if_true: Block, if_false: Block) -> Inst {
        self.insert(
            InstData::new(Op::Br, Type::VOID),
            &[condition, if_true.into(), if_false.into()],
        )
    }
}
