//! Whether a run kept to what the checked function's attributes say of the whole call.
//!
//! The source is let off if it may have broken one, and the target is blamed only if it surely has.

use irpad_ir::ModRef;
use irpad_ir::attributes::{AttrKind, CaptureComponents, MemoryEffects};
use rustc_hash::FxHashSet;

use super::aliasing::overlap_breach;
use super::carry::backward;
use super::execute::{Ending, Run};
use super::pair::{Pair, Side};
use super::trial::Trial;
use crate::world::Touch;
use crate::{Basis, ObjectId, Val};

#[derive(Clone, Copy)]
pub struct Breach {
    pub why: &'static str,
    /// Otherwise it gives poison, or it depends on what an integer's pointer is based on.
    pub is_sure: bool,
}

/// One side's run, with all that its attributes speak of.
#[derive(Clone, Copy)]
pub struct Conduct<'a> {
    pub pair: &'a Pair<'a>,
    pub trial: &'a Trial,
    pub side: &'a Side<'a>,
    pub run: &'a Run<'a>,
}

impl Conduct<'_> {
    /// A sure one if there is any.
    pub fn breach(self) -> Option<Breach> {
        let must_return = self.side.attributes.has(AttrKind::WillReturn);
        let stuck = (must_return && !self.run.came_back())
            .then_some(Breach { why: "a willreturn function does not return", is_sure: true });
        let all = [
            stuck,
            self.wrong_result(),
            self.forbidden_access(),
            self.forbidden_free(),
            self.forbidden_capture(),
            self.left_uninitialised(),
            overlap_breach(self),
        ];
        all.into_iter().flatten().min_by_key(|breach| !breach.is_sure)
    }

    /// The arguments whose address the run looked at, against their `captures`.
    pub fn leaked_addresses(self) -> impl Iterator<Item = (usize, bool)> {
        self.run.observed.address_uses.iter().copied().filter(move |&(index, is_null_test)| {
            let needed = if is_null_test {
                CaptureComponents::ADDRESS_IS_NULL
            } else {
                CaptureComponents::ADDRESS
            };
            !self.side.attributes.captures(index).other.contains(needed)
        })
    }

    /// A pointer that was made from an integer has the basis of the only way to its object.
    pub fn basis(self, touch: Touch) -> Basis {
        let id = touch.pointer.object.expect("the object that was reached");
        if touch.pointer.basis.is_known() {
            return touch.pointer.basis;
        }
        match self.trial.arguments_into(id).collect::<Vec<_>>()[..] {
            [] => Basis::NONE,
            [only] if !self.trial.is_public(id) => Basis::argument(only),
            _ => Basis::UNKNOWN,
        }
    }

    /// Whether the caller can tell what is done to an object.
    fn is_callers(self, id: ObjectId) -> bool {
        self.trial.object(id).is_some()
            && !self.trial.global(self.pair, id).is_some_and(|it| it.is_constant)
    }

    fn forbidden_access(self) -> Option<Breach> {
        let (attributes, memory) = (self.side.attributes, self.side.attributes.memory());
        let by_argument: Vec<ModRef> =
            (0..self.trial.arguments.len()).map(|at| attributes.access(at)).collect();
        if memory == MemoryEffects::UNKNOWN && by_argument.iter().all(|it| it.is_all()) {
            return None;
        }
        let mut written = FxHashSet::default();
        let touches = self
            .run
            .observed
            .touches()
            .filter(|it| it.pointer.object.is_some_and(|id| self.is_callers(id)));
        let breaches = touches.filter_map(|touch| {
            let basis = self.basis(touch);
            let allowed = match basis.index() {
                Some(index) => by_argument[index],
                None if basis.is_known() => memory.other(),
                None => by_argument.iter().fold(memory.other(), |all, &one| all & one),
            };
            let (mut bytes, is_sure) =
                ((0..touch.size).map(|at| touch.pointer.address + at), basis.is_known());
            match (touch.is_write, allowed.reads(), allowed.writes()) {
                (true, _, false) => Some(Breach {
                    why: "it writes memory that its attributes say it does not",
                    is_sure,
                }),
                (true, false, true) => {
                    written.extend(bytes);
                    None
                }
                (false, false, false) => Some(Breach {
                    why: "it reads memory that its attributes say it does not",
                    is_sure,
                }),
                (false, false, true) if !bytes.all(|at| written.contains(&at)) => Some(Breach {
                    why: "it reads write-only memory before it writes it",
                    is_sure: false,
                }),
                _ => None,
            }
        });
        breaches.min_by_key(|breach| !breach.is_sure)
    }

    fn forbidden_free(self) -> Option<Breach> {
        let attributes = self.side.attributes;
        let keeps =
            |at| attributes.param_has(at, AttrKind::NoFree) || !attributes.access(at).writes();
        let mut freed = self.trial.ids().filter(|&id| self.run.machine.memory.object(id).is_none());
        freed.find_map(|id| {
            let ways: Vec<usize> = self.trial.arguments_into(id).collect();
            let is_sure = !attributes.may_free() || ways.len() == 1 && !self.trial.is_public(id);
            (!attributes.may_free() || ways.into_iter().any(keeps)).then_some(Breach {
                why: "it frees memory that its attributes say it does not",
                is_sure,
            })
        })
    }

    fn forbidden_capture(self) -> Option<Breach> {
        let attributes = self.side.attributes;
        if !self.run.came_back()
            || attributes.params().all(|at| attributes.captures(at).other.is_all())
        {
            return None;
        }
        let result = if let Ending::Returned(value) = &self.run.ending {
            value.pointers()
        } else {
            Vec::new()
        };
        let returned =
            result.into_iter().filter(|it| it.object.is_some()).filter_map(|it| it.basis.index());
        let objects = self.trial.ids().filter_map(|id| self.run.machine.memory.object(id));
        let held = objects.flat_map(|it| &it.bytes).filter(|it| it.object.is_some());
        let stored =
            held.filter_map(|byte| byte.basis.index()).map(|at| attributes.captures(at).other);
        let mut allowed = returned.map(|at| attributes.captures(at).anywhere()).chain(stored);
        // Without its provenance the copy is wrong only if it is used.
        let allowed =
            allowed.find(|it| !it.contains(CaptureComponents::ADDRESS) || !it.has_provenance())?;
        let why = "it captures a pointer that its attributes say it does not";
        Some(Breach { why, is_sure: !allowed.contains(CaptureComponents::ADDRESS) })
    }

    fn left_uninitialised(self) -> Option<Breach> {
        let (attributes, has_returned) =
            (self.side.attributes, matches!(self.run.ending, Ending::Returned(_)));
        let is_kept = |(index, argument): (usize, &Val)| {
            let Val::Pointer(start) = argument else { return true };
            let own =
                || self.run.observed.touches().filter(|&it| self.basis(it).index() == Some(index));
            attributes.initializes(index).iter().flat_map(|&(low, high)| low..high).all(|offset| {
                let address = start.offset(offset as u64).address;
                let first = own().find(|it| address.wrapping_sub(it.pointer.address) < it.size);
                first.map_or(!has_returned, |it| it.is_write && !it.volatile)
            })
        };
        let is_small = |at| {
            attributes.initializes(at).iter().all(|range| range.1.abs_diff(range.0) <= 1 << 12)
        };
        let mut arguments = self
            .trial
            .arguments
            .iter()
            .enumerate()
            .filter(|it| !attributes.param_has(it.0, AttrKind::ByVal));
        let why = "it may not write all that it 'initializes' before it reads it";
        (!arguments.all(|it| is_small(it.0) && is_kept(it)))
            .then_some(Breach { why, is_sure: false })
    }

    fn wrong_result(self) -> Option<Breach> {
        let index = self.side.attributes.param_with(AttrKind::Returned)?;
        let Ending::Returned(result) = &self.run.ending else { return None };
        let (source, argument) = (&self.pair.source, &self.trial.arguments[index]);
        let result = backward(
            result,
            (source.module, source.result()),
            (self.side.module, self.side.result()),
        );
        let surely_differ = |pair: (&Val, &Val)| match pair {
            (Val::Bits(a), Val::Bits(b)) => a != b,
            (Val::Pointer(a), Val::Pointer(b)) => a.address != b.address,
            _ => false,
        };
        let is_sure = source.params()[index] == source.result()
            && result.scalars().into_iter().zip(argument.scalars()).any(surely_differ);
        let why = "it returns something other than its 'returned' argument";
        // Poison may be returned for a poison argument in any form.
        (result != *argument && (self.side.is_source || argument.is_defined()))
            .then_some(Breach { why, is_sure })
    }
}
