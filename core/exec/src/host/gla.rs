//! LunarGLASS's operations on vectors of booleans.

use irpad_ir::Intrinsic::{VectorReduceAnd, VectorReduceOr};
use irpad_ir::{BinaryOp, Flags, InstData, Op, Type};

use super::arguments::misdeclared;
use crate::Val;
use crate::bytes::filled;
use crate::machine::{Application, Machine};
use crate::stop::Outcome;
use crate::world::Call;

impl Machine<'_> {
    pub(super) fn gla_call(&mut self, name: &str, call: &Call) -> Outcome<Option<Val>> {
        let reduction = match name.strip_prefix("llvm.gla.").and_then(|it| it.split('.').next()) {
            Some("any") => Some(VectorReduceOr),
            Some("all") => Some(VectorReduceAnd),
            Some("not") => None,
            _ => return Ok(None),
        };
        let (types, (vector, first)) = (&self.module.types, call.argument(0)?);
        let (arguments, result) = (call.arguments, call.result_type);
        if arguments.len() != 1
            || !types.is_vector(first)
            || types.scalar(first) != Type::I1
            || result != if reduction.is_some() { Type::I1 } else { first }
        {
            return misdeclared();
        }
        if let Some(intrinsic) = reduction {
            let flags = Flags::empty();
            return self.apply(Application { intrinsic, flags, arguments, first, result });
        }
        let operands = [vector.clone(), filled(self.module, first, &mut |_| Val::bool(true))?];
        self.compute(InstData::new(Op::Binary(BinaryOp::Xor), first), first, &operands).map(Some)
    }
}
