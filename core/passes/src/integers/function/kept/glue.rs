//! The casts that join and split the integers around an instruction that is kept.

use irpad_ir::CastOp::{Bitcast, SExt, Trunc, ZExt};
use irpad_ir::{Inst, Op, Use, Value};

use super::Finder;

impl Finder<'_> {
    /// Whether `inst` only makes, from legal values, an operand that is kept.
    pub(super) fn joins(&self, inst: Inst) -> bool {
        let editor = self.editor;
        let is_legal = |value| !self.lowering.affects(editor.type_of(value));
        let is_glue = match (editor.op(inst), editor.operands(inst)) {
            (Op::InsertValue(_), _) => true,
            (Op::Cast(Bitcast | Trunc | ZExt | SExt), &[source]) if is_legal(source) => true,
            (Op::Cast(Trunc), &[source]) => {
                matches!(editor.definition(source), Some((Op::Cast(Bitcast), &[v])) if is_legal(v))
            }
            _ => false,
        };
        is_glue && editor.is_used(inst.into()) && self.has_only_kept_uses(inst)
    }

    /// Whether `inst` only takes a kept result apart.
    pub(super) fn splits(&self, inst: Inst) -> bool {
        let editor = self.editor;
        let Some(&Value::Inst(source)) = editor.operands(inst).first() else { return false };
        let gives_legal = |inst| !self.lowering.affects(editor.ty(inst));
        let is_legal_cast =
            |Use { user, .. }| editor.op(user) == Op::Cast(Bitcast) && gives_legal(user);
        self.kept.result(source)
            && match editor.op(inst) {
                Op::ExtractValue(_) => true,
                Op::Cast(Bitcast | Trunc | ZExt) if gives_legal(inst) => true,
                Op::Cast(ZExt) => {
                    editor.is_used(inst.into()) && editor.uses(inst.into()).all(is_legal_cast)
                }
                _ => false,
            }
    }
}
