//! One view of instructions and constant expressions.

use irpad_ir::{Body, Const, ConstKind, Flags, FunctionView, Inst, Module, Op, TypeKind, Value};

use super::{fixed_alloc_size, is_scalable};

#[derive(Clone, Copy)]
pub struct Operation<'a> {
    pub op: Op,
    pub flags: Flags,
    values: &'a [Value],
    constants: &'a [Const],
}

impl<'a> Operation<'a> {
    #[inline]
    pub fn of(f: FunctionView<'a>, value: Value) -> Option<Self> {
        match value {
            Value::Inst(inst) => Some(Self::of_inst(f.body, inst)),
            Value::Const(constant) => Self::of_constant(f.module, constant),
            _ => None,
        }
    }

    pub fn of_inst(body: &'a Body, inst: Inst) -> Self {
        let data = body.data(inst);
        Self { op: data.op, flags: data.flags, values: body.operands(inst), constants: &[] }
    }

    pub fn of_constant(module: &'a Module, constant: Const) -> Option<Self> {
        let ConstKind::Expr(expr) = &module.constants[constant].kind else { return None };
        Some(Self { op: expr.op, flags: expr.flags, values: &[], constants: &expr.operands })
    }

    /// `None` past the last, and so for any operand of a removed instruction.
    pub fn operand(self, index: usize) -> Option<Value> {
        self.values.get(index).copied().or_else(|| self.constants.get(index).map(|&it| it.into()))
    }

    pub fn operands(self) -> impl Iterator<Item = Value> {
        (0..).map_while(move |index| self.operand(index))
    }

    /// What the literal indices of a scalar `getelementptr` add, modulo 2⁶⁴. Each other index goes
    /// to `scaled` with its stride, and may be refused.
    pub fn gep_offset(
        self,
        module: &Module,
        scaled: &mut dyn FnMut(Value, i64) -> Option<()>,
    ) -> Option<i64> {
        let Op::Gep { source: mut ty } = self.op else { return None };
        let mut offset = 0i64;
        for (place, index) in self.operands().enumerate().skip(1) {
            let literal = index.as_const().and_then(|constant| module.as_int(constant));
            if place > 1 {
                if module.types.fields(ty).is_some() {
                    let field = literal?.to_u64()?;
                    let start = *module.struct_layout(ty)?.offsets.get(field as usize)?;
                    if start != 0 && is_scalable(module, ty) {
                        return None;
                    }
                    offset = offset.wrapping_add(start as i64);
                    ty = module.types.member(ty, field)?;
                    continue;
                }
                let is_vector = matches!(module.types[ty], TypeKind::Vector { .. });
                ty = module.types.member(ty, 0)?;
                // Lanes are packed, and need not lie where the elements of an array would.
                if is_vector && module.bit_size(ty)? != module.alloc_size(ty)?.checked_mul(8)? {
                    return None;
                }
            }
            if literal.is_some_and(|int| int.is_zero()) {
                continue;
            }
            let stride = fixed_alloc_size(module, ty)? as i64;
            if let Some(int) = literal {
                let count = int.to_i64().unwrap_or(int.low_word() as i64);
                offset = offset.wrapping_add(count.wrapping_mul(stride));
            } else if stride != 0 {
                scaled(index, stride)?;
            }
        }
        Some(offset)
    }
}
