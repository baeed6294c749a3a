//! The ranges that `range` attributes and `!range` metadata state.

use irpad_ir::attributes::{AttrKind, Payload};
use irpad_ir::metadata::Metadata;
use irpad_ir::{ApInt, Const, FunctionView, Module, Value};

use super::ConstantRange;
use crate::pointer::value_attribute;

/// The range outside which a parameter, a load or a call is poison, if it has one.
pub fn declared_range(f: FunctionView, value: Value) -> Option<ConstantRange> {
    let module = f.module;
    if let Some(Payload::Range(start, end)) = value_attribute(f, value, AttrKind::Range) {
        return half_open(module, start, end);
    }
    let list = module.metadata.attached(&module.names, f.attachments(value.as_inst()?), "range")?;
    let pieces = module.metadata[list].fields.chunks_exact(2).map(|pair| {
        let (Metadata::Const(start), Metadata::Const(end)) = (pair[0].value, pair[1].value) else {
            return None;
        };
        half_open(module, start, end)
    });
    pieces.reduce(|a, b| Some(a?.union(&b?)))?
}

fn half_open(module: &Module, start: Const, end: Const) -> Option<ConstantRange> {
    let (start, end) = (module.as_int(start)?, module.as_int(end)?);
    Some(ConstantRange::between(start.clone(), end.sub(&ApInt::new(end.width(), 1))))
}
