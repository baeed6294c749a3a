//! Folds the constant expressions among operands, so that one address has one spelling.

use irpad_ir::{Const, ConstKind, Editor, Inst, InstData, Op, Value};
use rustc_hash::FxHashMap;

use crate::simplify::simplify_operation;

/// What each expression of a module has been folded to.
#[derive(Default)]
pub struct FoldedConstants(FxHashMap<Const, Const>);

impl FoldedConstants {
    pub fn fold_operands(&mut self, f: &mut Editor, inst: Inst) {
        for index in 0..f.operands(inst).len() {
            let Value::Const(old) = f.operands(inst)[index] else { continue };
            let new = self.fold(f, old);
            if new != old {
                f.set_operand(inst, index, new.into());
            }
        }
    }

    /// Recurses no deeper than the parser lets constants nest.
    fn fold(&mut self, f: &mut Editor, constant: Const) -> Const {
        let ConstKind::Expr(expression) = &f.module.constants[constant].kind else {
            return constant;
        };
        if let Some(&folded) = self.0.get(&constant) {
            return folded;
        }
        let data = InstData {
            op: expression.op,
            flags: expression.flags,
            ty: f.module.constants[constant].ty,
        };
        if expression.in_range.is_some()
            || !matches!(data.op, Op::Gep { .. } | Op::Cast(_) | Op::Binary(_))
        {
            return constant;
        }
        let mut operands: Vec<Value> = expression.operands.iter().map(|&it| it.into()).collect();
        for operand in &mut operands {
            *operand = operand.as_const().map_or(*operand, |it| self.fold(f, it).into());
        }
        let folded =
            simplify_operation(f, data, &operands).and_then(Value::as_const).unwrap_or(constant);
        self.0.insert(constant, folded);
        folded
    }
}
