//! Faults that no text can spell, but that a pass can make. The rest are in `tests/files/verify`.

use crate::{
    BinaryOp, Block, Body, ConstKind, Dialect, Flags, GlobalId, Inst, InstData, Module, Op, Origin,
    Pointers, Position, Span, Type, Value, verify,
};

/// `define i32 @f(i32 %p) { entry: %sum = add i32 %p, %p; ret i32 %sum }`
struct Sample {
    module: Module,
    function: GlobalId,
    body: Body,
    entry: Block,
    sum: Inst,
    ret: Inst,
}

impl Sample {
    fn new() -> Self {
        let mut module =
            Module::new(Dialect { version: 14, newest: 16, pointers: Pointers::Typed });
        let ty = module.types.function(Type::I32, &[Type::I32], false);
        let function = module.declare_function(b"f", ty, Span::default());
        let mut body = Body::default();
        let param = body.add_param(Type::I32, Some(module.names.intern("p")));
        let entry = body.create_block(Some(module.names.intern("entry")), Span::default());
        body.place_block(entry, None);
        let sum = append(&mut body, entry, Op::Binary(BinaryOp::Add), Type::I32, &[param, param]);
        let ret = append(&mut body, entry, Op::Ret, Type::VOID, &[sum.into()]);
        Self { module, function, body, entry, sum, ret }
    }

    /// Puts an instruction before the `ret`.
    fn insert(&mut self, op: Op, ty: Type, operands: &[Value]) {
        let inst = self.body.create(InstData::new(op, ty), operands, Origin::default());
        self.body.place(inst, Position::Before(self.ret));
    }

    fn messages(mut self) -> Vec<String> {
        self.module.set_body(self.function, self.body);
        verify(&self.module).into_iter().map(|diagnostic| diagnostic.message).collect()
    }
}

fn append(body: &mut Body, block: Block, op: Op, ty: Type, operands: &[Value]) -> Inst {
    let inst = body.create(InstData::new(op, ty), operands, Origin::default());
    body.place(inst, Position::End(block));
    inst
}

#[track_caller]
fn check(damage: impl FnOnce(&mut Sample), expected: &str) {
    let mut sample = Sample::new();
    damage(&mut sample);
    assert_eq!(sample.messages(), [expected]);
}

#[test]
fn a_broken_shape_is_reported() {
    check(|it| it.body = Body::default(), "the body of @f has no block");
    check(|it| it.body.detach(it.ret), "block %entry does not end in a terminator");
    check(
        |it| it.insert(Op::Unreachable, Type::VOID, &[]),
        "'unreachable' ends a block, but stands in the middle of %entry",
    );
    check(|it| it.body.truncate_operands(it.sum, 1), "the operands do not fit 'add'");
    check(
        |it| it.body.set_param_type(0, Type::I8),
        "the parameters in the body of @f are not those of its type, i32 (i32)",
    );
}

#[test]
fn uses_of_what_is_gone_are_reported() {
    check(
        |it| it.body.detach(it.sum),
        "this uses the result of an instruction ('add') that is no longer in the function",
    );
    check(
        |it| {
            let nowhere = it.body.create_block(None, Span::default());
            it.body.set_op(it.ret, Op::Br);
            it.body.set_operands(it.ret, &[nowhere.into()]);
        },
        "this names a block that is no longer in the function",
    );
    check(
        |it| {
            let ty = it.module.global(it.function).value_type;
            let other = it.module.declare_function(b"g", ty, Span::default());
            let address = it.module.const_global(other);
            it.module.remove_global(other);
            it.insert(Op::Freeze, it.module.constants[address].ty, &[address.into()]);
        },
        "this uses a global that is no longer in the module",
    );
}

#[test]
fn stale_types_and_flags_are_reported() {
    check(|it| it.insert(Op::Freeze, Type::I8, &[Value::Param(0)]), "this 'freeze' cannot give i8");
    check(
        |it| it.body.set_data(it.sum, InstData { flags: Flags::EXACT, ..it.body.data(it.sum) }),
        "'add' cannot have the flag 'exact'",
    );
    check(
        |it| {
            let pointer = it.module.pointer_to(Type::I8, 0);
            let address = it.module.constant(pointer, ConstKind::Global(it.function));
            it.insert(Op::Freeze, pointer, &[address.into()]);
        },
        "@f is used as i8*, but it is i32 (i32) in address space 0",
    );
    check(
        |it| {
            let [bytes, words] = [Type::I8, Type::I32].map(|ty| it.module.pointer_to(ty, 0));
            let base = it.module.const_zero(bytes).into();
            it.insert(Op::Gep { source: Type::I8 }, words, &[base, Value::Param(0)]);
        },
        "this 'getelementptr' cannot give i32*",
    );
}

/// A test thread's stack is too small for recursion this deep, and quadratic time would hang.
#[test]
fn a_long_chain_of_blocks_with_a_wide_phi_is_valid() {
    let mut sample = Sample::new();
    let Sample { module, body, entry, sum, ret, .. } = &mut sample;
    let exit = body.create_block(None, Span::default());
    body.place_block(exit, None);
    let phi = append(body, exit, Op::Phi, Type::I32, &[]);
    body.place(*ret, Position::End(exit));
    let condition = module.const_zero(Type::I1).into();
    let mut block = *entry;
    for _ in 0..100_000 {
        let next = body.create_block(None, Span::default());
        body.place_block(next, None);
        append(body, block, Op::Br, Type::VOID, &[condition, next.into(), exit.into()]);
        body.add_incoming(phi, Value::Inst(*sum), block);
        block = next;
    }
    append(body, block, Op::Unreachable, Type::VOID, &[]);
    assert_eq!(sample.messages(), [""; 0]);
}
