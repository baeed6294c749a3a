//! Replaces a load whose value is at hand on every path, with phis where the paths differ.

use irpad_analysis::memory::{Held, Join, Source};
use irpad_ir::{Block, Editor, Inst, Value};

use super::Round;
use super::coercion::AvailableValue;
use crate::transform::merge::merge_into;

impl Round<'_> {
    /// A load that is replaced stays until the round ends, to spare later ones its search.
    pub(super) fn visit_load(&mut self, f: &mut Editor, load: Inst) {
        self.loaded[load] = self.loaded_value(f, load);
        if let Some(value) = self.loaded[load] {
            f.replace_all(load.into(), value);
        }
        // The loads behind the value may still make the promises that this one made.
        if self.loaded[load].is_none() || !may_give_poison(f, load) {
            self.memory.remember(f.view(), load);
        }
    }

    fn loaded_value(&mut self, f: &mut Editor, load: Inst) -> Option<Value> {
        let (ty, address) = (f.ty(load), f.operands(load)[0]);
        let lookup = |inst, operands: &[Value], block: Block| {
            self.leaders.like(f, inst, operands, block).map(Value::Inst)
        };
        let contents =
            self.memory.contents(f.view(), load, address, f.module.store_size(ty)?, &lookup)?;
        // In a cycle that has just been cut off, no path leads to a source.
        contents.sources.first()?;
        let pieces = contents.sources.iter().map(|&source| match source {
            Source::Load(it) => {
                AvailableValue::of_load(f, it, self.loaded[it].unwrap_or(it.into()), ty)
            }
            Source::Write { write, offset } => AvailableValue::of_write(f, write, offset, ty),
            Source::Uninitialised => Some(AvailableValue::undefined(f, ty)),
        });
        let pieces: Vec<AvailableValue> = pieces.collect::<Option<_>>()?;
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

/// The value at a join: a new phi, or one that it simplifies to.
#[derive(Clone, Copy, PartialEq)]
enum Merged {
    Value(Value),
    Phi(usize),
}

/// Gives the value of the first join, or the only one of `values`.
fn place_phis(f: &mut Editor, load: Inst, joins: &[Join], values: &[Value]) -> Value {
    if values.iter().all(|&value| value == values[0]) {
        return values[0];
    }
    let merged = without_needless_phis(joins, values);
    let (ty, origin, name) = (f.ty(load), f.origin(load), f.name(load.into()));
    let mut phis = vec![None; joins.len()];
    for (number, join) in joins.iter().enumerate().filter(|it| merged[it.0] == Merged::Phi(it.0)) {
        let top = f.start_of(join.block);
        let phi = f.at(top, origin).phi(ty);
        f.set_name(phi.into(), name);
        phis[number] = Some(phi);
    }
    let value_of = |held| match resolve(&merged, values, held) {
        Merged::Value(value) => value,
        Merged::Phi(number) => phis[number].expect("a phi for each join that needs one").into(),
    };
    for (join, phi) in joins.iter().zip(&phis).filter_map(|(join, phi)| Some((join, (*phi)?))) {
        for &(held, from) in &join.incoming {
            f.add_incoming(phi, value_of(held), from);
        }
    }
    value_of(Held::Join(0))
}

/// A join that merges only itself and one other thing is that thing.
fn without_needless_phis(joins: &[Join], values: &[Value]) -> Vec<Merged> {
    let mut merged: Vec<Merged> = (0..joins.len()).map(Merged::Phi).collect();
    loop {
        let mut changed = false;
        for (number, join) in joins.iter().enumerate().rev() {
            let own = Merged::Phi(number);
            let incoming = join.incoming.iter().map(|&(held, _)| resolve(&merged, values, held));
            let mut others = incoming.filter(|&other| other != own);
            if merged[number] == own
                && let Some(first) = others.next()
                && others.all(|other| other == first)
            {
                (merged[number], changed) = (first, true);
            }
        }
        if !changed {
            return merged;
        }
    }
}

fn resolve(merged: &[Merged], values: &[Value], held: Held) -> Merged {
    let mut found = match held {
        Held::Source(number) => Merged::Value(values[number]),
        Held::Join(number) => Merged::Phi(number),
    };
    while let Merged::Phi(number) = found
        && merged[number] != found
    {
        found = merged[number];
    }
    found
}
