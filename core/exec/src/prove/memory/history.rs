//! The contents of memory, as a graph of changes that a read searches backwards.

use rustc_hash::FxHashMap;

use super::{Bits, Bytes, Objects, Provenance, Reach};
use crate::prove::budget::Result;
use crate::prove::term::{Term, Terms};

/// A state of memory. Equal changes to equal states give equal states, in either function.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Moment(u32);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place<'t> {
    pub object: Provenance<'t>,
    pub offset: Term<'t>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Change<'t> {
    Write(Place<'t>, Bytes<'t>),
    Fill {
        to: Place<'t>,
        length: Term<'t>,
        byte: Bytes<'t>,
    },
    Copy {
        to: Place<'t>,
        length: Term<'t>,
        from: Place<'t>,
    },
    /// The call with this number writes what it likes, to any object it can reach or only to these.
    Call {
        number: Term<'t>,
        only: Option<Vec<Provenance<'t>>>,
    },
    /// Control came another way if the condition holds.
    Merge(Term<'t>, Moment),
}

pub struct History<'t> {
    terms: &'t Terms,
    /// Entry `n` leads to moment `n + 1`.
    changes: Vec<(Moment, Change<'t>)>,
    moments: FxHashMap<(Moment, Change<'t>), Moment>,
    versions: Vec<Term<'t>>,
    version_numbers: FxHashMap<(Term<'t>, Change<'t>), u64>,
    reads: FxHashMap<Read<'t>, Bytes<'t>>,
    /// The bytes that were read as the caller left them.
    pub initial_reads: Vec<(Place<'t>, Bytes<'t>)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Read<'t> {
    moment: Moment,
    place: Place<'t>,
    length: u32,
}

/// The outcome of one step of a search: the bytes, or another read that must be done first.
type Step<'t> = std::result::Result<Bytes<'t>, Read<'t>>;

impl Moment {
    pub const START: Self = Self(0);
}

impl<'t> Place<'t> {
    pub fn plus(self, bytes: u32) -> Self {
        Self { offset: self.offset.plus(bytes.into()), ..self }
    }

    /// How far it is above `start`. Below it, the distance wraps to more than any object's size.
    pub fn distance_from(self, start: Self) -> Term<'t> {
        let width = self.offset.width().max(start.offset.width());
        self.offset.resize(width) - start.offset.resize(width)
    }

    pub fn is_within(self, start: Self, length: Term<'t>) -> Term<'t> {
        let is_same = self.object.equals(start.object);
        if is_same.is_never() {
            return is_same;
        }
        let distance = self.distance_from(start);
        is_same & distance.below(length.resize(distance.width()))
    }
}

impl<'t> History<'t> {
    pub fn new(terms: &'t Terms) -> Self {
        let (changes, moments, version_numbers, reads, initial_reads) = Default::default();
        let versions = vec![terms.int(32, 0)];
        Self { terms, changes, moments, versions, version_numbers, reads, initial_reads }
    }

    pub fn after(&mut self, before: Moment, change: Change<'t>) -> Moment {
        if matches!(change, Change::Merge(_, other) if other == before) {
            return before;
        }
        self.terms.budget.spend(60);
        if let Some(&moment) = self.moments.get(&(before, change.clone())) {
            return moment;
        }
        let version = self.next_version(self.version(before), &change);
        self.versions.push(version);
        self.changes.push((before, change.clone()));
        let moment = Moment(self.changes.len() as u32);
        self.moments.insert((before, change), moment);
        moment
    }

    /// A number that is equal at two moments only if all that a callee can read is.
    pub fn version(&self, moment: Moment) -> Term<'t> {
        self.versions[moment.0 as usize]
    }

    pub fn read(
        &mut self,
        objects: &Objects<'t>,
        moment: Moment,
        place: Place<'t>,
        length: u32,
    ) -> Result<Bytes<'t>> {
        let wanted = Read { moment, place, length };
        let mut pending = vec![wanted];
        while let Some(&read) = pending.last() {
            self.terms.budget.charge(16)?;
            match self.done(read).or_else(|_| self.step(objects, read)) {
                Ok(bytes) => {
                    self.reads.insert(read, bytes);
                    pending.pop();
                }
                Err(first) => pending.push(first),
            }
        }
        Ok(self.reads[&wanted])
    }

    fn next_version(&mut self, version: Term<'t>, change: &Change<'t>) -> Term<'t> {
        let unused = self.versions.len() as u64;
        match *change {
            Change::Merge(condition, other) => condition.select(self.version(other), version),
            Change::Write(to, _) | Change::Fill { to, .. } | Change::Copy { to, .. }
                if to.object.is_private().is_always() =>
            {
                version
            }
            // Its source may be private, and so not be covered by the version.
            Change::Copy { .. } => version.like(unused),
            _ => version
                .like(*self.version_numbers.entry((version, change.clone())).or_insert(unused)),
        }
    }

    fn done(&self, read: Read<'t>) -> Step<'t> {
        self.reads.get(&read).copied().ok_or(read)
    }

    fn step(&mut self, objects: &Objects<'t>, read: Read<'t>) -> Step<'t> {
        let Read { moment, place, length } = read;
        let Some(index) = moment.0.checked_sub(1) else {
            return if length == 1 {
                Ok(self.initial(objects, place))
            } else {
                self.bytewise(read)
            };
        };
        let (before, ref change) = self.changes[index as usize];
        let older = || self.done(Read { moment: before, ..read });
        let (to, written) = match *change {
            Change::Merge(condition, other) => {
                let (older, other) = (older()?, self.done(Read { moment: other, ..read })?);
                return Ok(Bytes::select(condition, other, older));
            }
            Change::Call { number, ref only } => {
                let is_exposed = is_exposed(objects, place.object, only.as_deref());
                return match length {
                    _ if is_exposed.is_never() => older(),
                    1 => Ok(after_call(number, place, is_exposed, older()?)),
                    _ => self.bytewise(read),
                };
            }
            Change::Write(to, bytes) => (to, to.offset.like(bytes.length().into())),
            Change::Fill { to, length, .. } | Change::Copy { to, length, .. } => (to, length),
        };
        let is_same = place.object.equals(to.object);
        if is_same.is_never() {
            return older();
        }
        let distance = place.distance_from(to);
        let start = distance.as_constant().and_then(|distance| distance.to_i64());
        let hit = match (start.map(i128::from), written.as_u64().map(i128::from)) {
            (Some(start), Some(end)) if start >= end || start + i128::from(length) <= 0 => {
                return older();
            }
            (Some(start), Some(end)) if start >= 0 && start + i128::from(length) <= end => is_same,
            _ if length == 1 => place.is_within(to, written),
            _ => return self.bytewise(read),
        };
        let older = if hit.is_always() { None } else { Some(older()?) };
        let newer = match (change, start) {
            (Change::Write(_, bytes), Some(start)) => bytes.slice(start as u32, length),
            (Change::Write(_, bytes), None) => {
                Bytes::pick(distance, bytes.length(), |index| bytes.slice(index, 1))
            }
            (&Change::Fill { byte, .. }, _) => Bytes::join(&vec![byte; length as usize]),
            (&Change::Copy { from, .. }, _) => {
                let offset = from.offset + distance.resize(from.offset.width());
                self.done(Read { moment: before, place: Place { offset, ..from }, length })?
            }
            _ => unreachable!("calls and merges have no range"),
        };
        Ok(older.map_or(newer, |older| Bytes::select(hit, newer, older)))
    }

    fn bytewise(&self, read: Read<'t>) -> Step<'t> {
        let byte = |index| self.done(Read { place: read.place.plus(index), length: 1, ..read });
        Ok(Bytes::join(&(0..read.length).map(byte).collect::<std::result::Result<Vec<_>, _>>()?))
    }

    fn initial(&mut self, objects: &Objects<'t>, place: Place<'t>) -> Bytes<'t> {
        let (is_local, undef) = (place.object.is_local(), Bytes::undef(self.terms, 1));
        if is_local.is_always() {
            return undef;
        }
        let unknown =
            unknown_byte("initial", &[place.object.0, place.offset.resize(64)], Reach::Caller);
        self.initial_reads.push((place, unknown));
        let mut byte = Bytes::select(is_local, undef, unknown);
        for case in place.object.0.constant_cases().into_iter().map(Provenance) {
            let contents = objects.find(case).and_then(|object| object.contents.as_ref());
            if let Some(contents) = contents.filter(|contents| !contents.is_empty()) {
                let known =
                    Bytes::pick(place.offset, contents.len() as u32, |at| contents[at as usize]);
                byte = Bytes::select(place.object.equals(case), known, byte);
            }
        }
        byte
    }
}

/// Whether a call may write to an object.
fn is_exposed<'t>(
    objects: &Objects<'t>,
    object: Provenance<'t>,
    only: Option<&[Provenance<'t>]>,
) -> Term<'t> {
    let terms = object.0.terms;
    let is_named = |only: &[Provenance<'t>]| terms.any(only.iter().map(|it| it.equals(object)));
    !object.is_private() & objects.is_writable(object) & only.map_or(terms.bool(true), is_named)
}

fn after_call<'t>(
    number: Term<'t>,
    place: Place<'t>,
    is_exposed: Term<'t>,
    older: Bytes<'t>,
) -> Bytes<'t> {
    let key = [number, place.object.0, place.offset.resize(64)];
    let is_written = is_exposed & number.terms.apply("writes", &key, 1);
    Bytes::select(is_written, unknown_byte("written", &key, Reach::Callees), older)
}

/// Any byte without undef bits.
fn unknown_byte<'t>(name: &str, key: &[Term<'t>], reach: Reach) -> Bytes<'t> {
    let all = key[0].terms.apply(name, key, 16 + Provenance::WIDTH);
    let (value, poison) = (all.extract(0, 8), all.extract(8, 8));
    let object = Provenance::any(reach, |width| all.extract(16, width));
    Bytes::new(Bits { value, undef: value.like(0), poison }, |_| object.only_if(all.sign()))
}
