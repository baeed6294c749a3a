//! The contents of memory: a read searches the changes backwards.

use rustc_hash::FxHashMap;

use super::versions::Versions;
use super::{
    Bits, Bytes, Change, Changes, Moment, Objects, Origins, Place, Provenance, Tag, Tags, Writer,
};
use crate::prove::budget::Result;
use crate::prove::term::{Term, Terms};

pub struct History<'t> {
    terms: &'t Terms,
    changes: Changes<'t>,
    versions: Versions<'t>,
    reads: FxHashMap<Read<'t>, Bytes<'t>>,
    /// The parameters that are `noalias` in both functions.
    pub noalias: Origins,
    /// The bytes that were read as the caller left them, or the event with this number.
    pub unknown_reads: Vec<(Option<Term<'t>>, Place<'t>, Bytes<'t>)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Read<'t> {
    moment: Moment,
    place: Place<'t>,
    length: u32,
    tag: Tag,
}

/// The outcome of one step of a search: the bytes, or another read that must be done first.
type Step<'t> = std::result::Result<Bytes<'t>, Read<'t>>;

impl<'t> History<'t> {
    pub fn new(terms: &'t Terms) -> Self {
        let (changes, versions, reads, noalias, unknown_reads) = Default::default();
        Self { terms, changes, versions, reads, noalias, unknown_reads }
    }

    pub fn after(&mut self, before: Moment, change: Change<'t>, tag: Tag) -> Moment {
        self.changes.after(self.terms, before, change, tag)
    }

    /// A number that is equal at two moments only if all memory of these origins is.
    pub fn version(&mut self, moment: Moment, origins: Origins) -> Result<Term<'t>> {
        self.versions.at(self.terms, &self.changes, moment, origins.with_aliases())
    }

    /// Passes over the writes that `noalias` or the tags say are elsewhere. Were one not, the
    /// source would be undefined, and [`aliasing`](crate::prove::aliasing) sees to the target.
    pub fn read(
        &mut self,
        (objects, tags): (&Objects<'t>, &Tags),
        moment: Moment,
        (place, length): (Place<'t>, u32),
        tag: Tag,
    ) -> Result<Bytes<'t>> {
        let wanted = Read { moment, place, length, tag };
        let mut pending = vec![wanted];
        while let Some(&read) = pending.last() {
            self.terms.budget.charge(8)?;
            match self.done(read).or_else(|_| self.step(objects, tags, read)) {
                Ok(bytes) => {
                    self.reads.insert(read, bytes);
                    pending.pop();
                }
                Err(first) => pending.push(first),
            }
        }
        Ok(self.reads[&wanted].clone())
    }

    fn done(&self, read: Read<'t>) -> Step<'t> {
        self.reads.get(&read).cloned().ok_or(read)
    }

    fn step(&mut self, objects: &Objects<'t>, tags: &Tags, read: Read<'t>) -> Step<'t> {
        let (place, own, noalias) = (read.place, read.place.object.origins, self.noalias);
        let is_constant = tags.is_invariant(read.tag) && Origins::CALLER.contains(own);
        let may_hit = |origins: Origins, tag| {
            !is_constant
                && own.may_alias(origins)
                && !own.is_kept_apart(origins, noalias)
                && !tags.excludes(read.tag, tag)
        };
        let mut moment = read.moment;
        let (before, change) = loop {
            self.terms.budget.spend(1);
            match self.changes.to(moment.index()) {
                Some((before, change, tag))
                    if !matches!(change, Change::Merge(..)) && !may_hit(change.origins(), *tag) =>
                {
                    moment = *before
                }
                _ if moment != read.moment => return self.done(Read { moment, ..read }),
                Some((before, change, _)) => break (*before, change),
                None if read.length == 1 => return Ok(self.initial(objects, place)),
                None => return self.bytewise(read),
            }
        };
        let older = || self.done(Read { moment: before, ..read });
        let over_older = |hit: Term<'t>, newer: Bytes<'t>| match hit.is_always() {
            true => Ok(newer),
            false => Ok(Bytes::select(hit, &newer, &older()?)),
        };
        // What is constant is as it was at the start, whatever came between.
        let is_writable = objects.is_writable(place.object);
        let over_unknown =
            |hit: Term<'t>, byte: Bytes<'t>| match hit.is_always() && !is_writable.is_always() {
                true => Ok(Bytes::select(
                    is_writable,
                    &byte,
                    &self.done(Read { moment: Moment::START, ..read })?,
                )),
                false => over_older(hit & is_writable, byte),
            };
        match *change {
            Change::Merge(condition, other) => {
                over_older(condition, self.done(Read { moment: other, ..read })?)
            }
            Change::Call { number, ref given, reached, stored, ref lent } => {
                let is_given =
                    self.terms.any(given.iter().map(|it| it.is_same_object(place.object)));
                let hit = is_given | objects.is_among(place.object, reached);
                if (hit & is_writable).is_never() {
                    return older();
                } else if read.length > 1 {
                    return self.bytewise(read);
                }
                let mut byte = unknown_byte("written", number, place, stored);
                for (at, local) in lent.iter().enumerate() {
                    let object = Provenance::numbered(self.terms, Origins::NONE, at);
                    let own = unknown_byte("lent", number, Place { object, ..place }, stored);
                    byte = Bytes::select(local.is_same_object(place.object), &own, &byte);
                }
                let bytes = over_unknown(hit, byte.clone())?;
                self.unknown_reads.push((Some(number), place, byte));
                Ok(bytes)
            }
            Change::Iterations { key, ref writers } => {
                let writers = writers.iter().filter(|it| may_hit(it.origins, it.tag));
                let hits: Vec<_> =
                    writers.map(|it| (writes(objects, it, read), it.stored)).collect();
                let hit = self.terms.any(hits.iter().map(|it| it.0));
                if (hit & is_writable).is_never() {
                    return older();
                } else if read.length > 1 {
                    return self.bytewise(read);
                }
                let stored: Origins =
                    hits.iter().filter(|it| !it.0.is_never()).map(|it| it.1).collect();
                over_unknown(hit, unknown_byte("iterated", key, place, stored | older()?.origins()))
            }
            _ => self.step_over_span(read, before, change),
        }
    }

    fn step_over_span(&self, read: Read<'t>, before: Moment, change: &Change<'t>) -> Step<'t> {
        let (Read { place, length, .. }, (to, written)) = (read, change.span().expect("a span"));
        let older = || self.done(Read { moment: before, ..read });
        let is_same = place.object.is_same_object(to.object);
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
                Bytes::pick(distance.as_detail(), bytes.length(), |index| bytes.slice(index, 1))
            }
            (Change::Fill { byte, .. }, _) => Bytes::join(&vec![byte.clone(); length as usize]),
            (&Change::Copy { from, .. }, _) => {
                let offset = from.offset + distance.resize(from.offset.width());
                self.done(Read {
                    moment: before,
                    place: Place { offset, ..from },
                    length,
                    tag: Tag::NONE,
                })?
            }
            _ => unreachable!("only these have a span"),
        };
        Ok(older.map_or_else(|| newer.clone(), |older| Bytes::select(hit, &newer, &older)))
    }

    fn bytewise(&self, read: Read<'t>) -> Step<'t> {
        let byte = |index: u32| {
            self.done(Read { place: read.place.plus(index.into()), length: 1, ..read })
        };
        Ok(Bytes::join(&(0..read.length).map(byte).collect::<std::result::Result<Vec<_>, _>>()?))
    }

    fn initial(&mut self, objects: &Objects<'t>, place: Place<'t>) -> Bytes<'t> {
        let undef = Bytes::undef(self.terms, 1);
        if Origins::LOCALS.contains(place.object.origins) {
            return undef;
        }
        let unknown = unknown_byte("initial", self.terms.bool(false), place, Origins::OUTSIDE);
        let mut byte = Bytes::select(place.object.is_local(), &undef, &unknown);
        self.unknown_reads.push((None, place, unknown));
        for object in place.object.object.constant_cases() {
            let contents = objects
                .find(Provenance { object, ..place.object })
                .and_then(|it| it.contents.as_ref());
            if let Some(contents) = contents.filter(|contents| !contents.is_empty()) {
                let known = Bytes::pick(place.offset, contents.len() as u32, |at| {
                    contents[at as usize].clone()
                });
                byte = Bytes::select(place.object.object.equals(object), &known, &byte);
            }
        }
        byte
    }
}

/// Whether a writer may change any byte of a read.
fn writes<'t>(objects: &Objects<'t>, writer: &Writer, read: Read<'t>) -> Term<'t> {
    let Place { object, offset } = read.place;
    match &writer.range {
        Some((number, range)) => {
            // The code may not have named that object yet.
            let written = Provenance::numbered(offset.terms, writer.origins, *number);
            let last = offset.plus((read.length - 1).into());
            let room = range.end - range.start + u64::from(read.length - 1);
            object.is_same_object(written) & (last - last.like(range.start)).below(last.like(room))
        }
        None => objects.is_among(object, writer.origins),
    }
}

/// Any byte without undef bits.
fn unknown_byte<'t>(name: &str, key: Term<'t>, place: Place<'t>, origins: Origins) -> Bytes<'t> {
    let key = [key, place.object.object, place.offset.resize(64)];
    let all = key[0].terms.apply(name, &key, 17 + Provenance::WIDTH);
    let (value, poison) = (all.extract(0, 8), all.extract(8, 8));
    let object = Provenance::any(origins, all.extract(17, Provenance::WIDTH));
    Bytes::new(Bits { value, undef: value.like(0), poison }, |_| object.only_if(all.bit(16)))
}
