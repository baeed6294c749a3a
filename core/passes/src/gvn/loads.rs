//! Replaces a load whose value is at hand on every path, with phis where the paths differ.

use irpad_analysis::memory::{Held, Join, Source};
use irpad_ir::{Block, ConstKind, Editor, Inst, Op, Value};

use super::Round;
use super::coercion::AvailableValue;
use crate::transform::merge::merge_into;
use crate::transform::ssa::web::{Merged, Web};

impl Round<'_, '_> {
    pub(super) fn visit_load(&mut self, f: &mut Editor, load: Inst) {
        if !f.is_used(load.into()) {
            return f.remove(load);
        }
        match self.loaded_value(f, load) {
            Some(value) => {
                self.context.explain(f, load, "replaced this load: its value is at hand");
                self.replace_load(f, load, value);
            }
            // Its address may have changed since the round began.
            None => self.memory.remember(f.view(), load),
        }
    }

    /// A load that is replaced stays until the round ends, to spare later ones its search. Not so
    /// if its metadata would then stay on the loads behind the value, where later ones lack it.
    fn replace_load(&mut self, f: &mut Editor, load: Inst, value: Value) {
        if may_give_poison(f, load) {
            return f.replace(load, value);
        }
        self.loaded[load] = Some(value);
        f.replace_all(load.into(), value);
        self.memory.remember(f.view(), load);
    }

    fn loaded_value(&mut self, f: &mut Editor, load: Inst) -> Option<Value> {
        let ty = f.ty(load);
        let lookup = |inst, operands: &[Value], block: Block| {
            let is_zero = |index: &Value| index.as_const().is_some_and(|it| f.module.is_zero(it));
            if matches!(f.op(inst), Op::Gep { .. }) && operands[1..].iter().all(is_zero) {
                return Some(operands[0]);
            }
            self.leaders.like(f, inst, operands, block).map(Value::Inst)
        };
        let contents = self.memory.partial_contents(f.view(), load, &lookup)?;
        // In a cycle that no path enters, none leads to a source.
        contents.sources.first()?;
        let constant =
            |f: &mut Editor, kind| AvailableValue::Ready(f.module.constant(ty, kind).into());
        let pieces = contents.sources.iter().map(|&source| match source {
            Source::Load(it) => {
                AvailableValue::of_load(f, it, self.loaded[it].unwrap_or(it.into()), ty)
            }
            Source::Write { write, offset } => AvailableValue::of_write(f, write, offset, ty),
            Source::Uninitialised => Some(constant(f, ConstKind::Undef)),
            Source::Zeroed(_) => {
                f.module.has_zero(ty).then(|| AvailableValue::Ready(f.module.const_zero(ty).into()))
            }
            // What is missing is filled in below.
            Source::Unreached | Source::Missing(_) => Some(constant(f, ConstKind::Poison)),
        });
        let mut pieces: Vec<AvailableValue> = pieces.collect::<Option<_>>()?;
        for (place, inserted) in self.load_where_missing(f, load, &contents)? {
            pieces[place] = AvailableValue::Ready(inserted.into());
        }
        for &source in &contents.sources {
            if let Source::Load(earlier) = source {
                merge_into(f, earlier, load);
            }
        }
        let (first_new, name) = (f.next_inst(), f.name(load.into()));
        let values: Vec<Value> = pieces.into_iter().map(|piece| piece.build(f, load)).collect();
        let value = place_phis(f, load, &contents.joins, &values);
        if value.as_inst() >= Some(first_new) {
            f.set_name(value, name);
        }
        Some(value).filter(|&value| value != load.into())
    }
}

fn may_give_poison(f: &Editor, load: Inst) -> bool {
    let mut kinds =
        f.module.metadata[f.attachments(load)].iter().map(|it| &f.module.names[it.kind]);
    kinds.any(|kind| matches!(kind, b"range" | b"nonnull" | b"align" | b"nofpclass"))
}

/// Gives the value of the first join, or the only one of `values`.
fn place_phis(f: &mut Editor, load: Inst, joins: &[Join], values: &[Value]) -> Value {
    if values.iter().all(|&value| value == values[0]) {
        return values[0];
    }
    let edge = |&(held, from): &(Held, Block)| match held {
        Held::Source(number) => (Merged::Value(values[number]), from),
        Held::Join(number) => (Merged::Join(number), from),
    };
    let joins = joins.iter().map(|join| (join.block, join.incoming.iter().map(edge).collect()));
    let (ty, origin, name) = (f.ty(load), f.origin(load), f.name(load.into()));
    Web { joins: joins.collect() }.build(f, ty, origin, name)[0]
}
