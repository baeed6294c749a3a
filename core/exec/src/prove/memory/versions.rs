//! Numbers for states of memory, by which two calls that only read are seen to read the same.

use rustc_hash::FxHashMap;

use super::{Change, Changes, Moment, Origins, Place};
use crate::prove::budget::Result;
use crate::prove::term::{Term, Terms};

const WIDTH: u32 = 16;

/// For each set of origins, the version at each moment so far.
#[derive(Default)]
pub struct Versions<'t>(FxHashMap<Origins, Vec<Term<'t>>>);

impl<'t> Versions<'t> {
    pub fn at(
        &mut self,
        terms: &'t Terms,
        changes: &Changes<'t>,
        moment: Moment,
        origins: Origins,
    ) -> Result<Term<'t>> {
        let versions = self.0.entry(origins).or_insert_with(|| vec![terms.int(WIDTH, 0)]);
        while versions.len() <= moment.index() {
            terms.budget.charge(2)?;
            let (before, change, _) =
                changes.to(versions.len()).expect("a later moment than the start");
            let old = versions[before.index()];
            let step = |name, parts: &[&[Term<'t>]]| terms.apply(name, &parts.concat(), WIDTH);
            let at = |place: &Place<'t>| [old, place.object.object, place.offset];
            versions.push(match change {
                Change::Merge(condition, other) => condition.select(versions[other.index()], old),
                _ if !origins.meets(change.origins()) => old,
                Change::Write(to, bytes) => step("write", &[&at(to), &bytes.parts()]),
                Change::Fill { to, length, byte } => {
                    step("fill", &[&at(to), &[*length], &byte.parts()])
                }
                Change::Copy { to, length, from } if origins.contains(from.object.origins) => {
                    step("copy", &[&at(to), &[*length], &at(from)])
                }
                Change::Copy { .. } => terms.variable(WIDTH),
                Change::Call { number, reached, .. }
                    if reached.with_aliases().contains(origins) =>
                {
                    step("all written", &[&[*number]])
                }
                Change::Call { number, .. } => step("written to", &[&[old, *number]]),
                Change::Iterations { key, .. } => step("iterations", &[&[old, *key]]),
            });
        }
        Ok(versions[moment.index()])
    }
}
