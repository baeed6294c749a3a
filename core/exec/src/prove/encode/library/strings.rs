//! The functions on bytes and strings.

use irpad_ir::callee::LibFunc;
use irpad_ir::{Intrinsic, Type};

use crate::prove::budget::Result;
use crate::prove::encode::call_sites::Site;
use crate::prove::encode::{Access, Encoder, Typed};
use crate::prove::memory::{Change, Place, Tag};
use crate::prove::scalar::{Lanes, Scalar};
use crate::prove::term::Term;

/// The longest comparison that is spelled out.
const MAX_COMPARED: u64 = 16;
/// The longest string that is taken for a constant.
const MAX_CONSTANT: u64 = 512;

pub fn returns_destination(function: LibFunc) -> bool {
    matches!(function, LibFunc::Strcpy | LibFunc::Memcpy | LibFunc::Memmove | LibFunc::Memset)
}

impl<'t> Encoder<'_, 't> {
    pub(super) fn string_call(
        &mut self,
        function: LibFunc,
        site: Site<'_, 't>,
    ) -> Result<Option<Scalar<'t>>> {
        let first = site.argument(0);
        let after = |length| Scalar { bits: first.bits + length, ..first };
        Ok(Some(match function {
            LibFunc::Strlen => {
                let length = self.scan(site, 0)?.0;
                Scalar::defined(length.resize(self.result_width(site)))
            }
            LibFunc::Strchr | LibFunc::Strrchr if constant_of(site.argument(1)) == Some(0) => {
                after(self.scan(site, 0)?.0)
            }
            LibFunc::Strcpy | LibFunc::Stpcpy
                if first.bits.width() == site.argument(1).bits.width() =>
            {
                let (length, read) = self.scan(site, 1)?;
                let written = self.access_through(site, 0, read.length, true)?;
                self.undefined_if(written.overlaps(&read));
                let copy =
                    Change::Copy { to: written.start, length: read.length, from: read.start };
                self.change(copy, written.tag);
                if function == LibFunc::Strcpy { first } else { after(length) }
            }
            LibFunc::Strcmp | LibFunc::Strncmp => return self.compare_strings(site),
            LibFunc::Memcpy | LibFunc::Memmove | LibFunc::Memset => {
                let (intrinsic, mut arguments) =
                    (function.intrinsic().expect("a row"), site.arguments.to_vec());
                if intrinsic == Intrinsic::Memset {
                    arguments[1].lanes[0] = site.argument(1).rearranged(|it| it.resize(8));
                }
                arguments.push(Typed {
                    ty: Type::I1,
                    lanes: vec![Scalar::defined(self.terms.bool(false))],
                });
                self.copy_or_fill(intrinsic, site.body, site.inst, &arguments)?;
                first
            }
            _ => return Ok(None),
        }))
    }

    pub(super) fn compare_memory(
        &mut self,
        function: LibFunc,
        site: Site<'_, 't>,
    ) -> Result<Option<Scalar<'t>>> {
        let (count, is_same) = (site.argument(2), site.argument(0) == site.argument(1));
        let short = count.bits.as_u64().filter(|&it| it <= MAX_COMPARED);
        if short.is_none() && !self.shared.setting.knows_library {
            return Ok(None);
        }
        self.demand(count)?;
        let left = self.access_through(site, 0, count.bits, false)?;
        let right = self.access_through(site, 1, count.bits, false)?;
        let sides = match short.or(is_same.then_some(0)) {
            Some(count) => [
                self.bytes_at(left.start, count, left.tag)?,
                self.bytes_at(right.start, count, right.tag)?,
            ],
            None => self.deciding_bytes([left.start, right.start], count.bits)?,
        };
        self.compare_bytes(&sides, site, function == LibFunc::Memcmp).map(Some)
    }

    /// The first two bytes of a long comparison that differ, as unknown functions of memory.
    fn deciding_bytes(
        &mut self,
        starts: [Place<'t>; 2],
        count: Term<'t>,
    ) -> Result<[Lanes<'t>; 2]> {
        let mut key = vec![count];
        for Place { object, offset } in starts {
            let version = self.shared.history.version(self.state.memory, object.origins)?;
            key.extend([version, object.object, offset]);
        }
        Ok(["left byte compared", "right byte compared"].map(|name| {
            let byte = self.terms.apply(name, &key, 9);
            vec![Scalar::defined(byte.extract(0, 8)).poisoned_if(byte.bit(8))]
        }))
    }

    /// The bytes before the first zero, or before this count, if they are all constants.
    pub(super) fn constant_text(
        &mut self,
        site: Site<'_, 't>,
        at: usize,
        count: Option<u64>,
    ) -> Result<Option<Vec<u8>>> {
        let start = self.start_of(site, at);
        let (text, next) = self.constant_prefix(start, count)?;
        if count.map_or(constant_of(next) != Some(0), |count| text.len() as u64 != count) {
            return Ok(None);
        }
        let length = start.offset.like(count.unwrap_or(text.len() as u64 + 1));
        self.access_through(site, at, length, false).map(|_| Some(text))
    }

    /// With the byte that follows it.
    fn constant_prefix(
        &mut self,
        start: Place<'t>,
        count: Option<u64>,
    ) -> Result<(Vec<u8>, Scalar<'t>)> {
        let mut text = Vec::new();
        loop {
            let length = text.len() as u64;
            let next = self.bytes_at(start.plus(length), 1, Tag::NONE)?[0];
            match constant_of(next).filter(|_| length < MAX_CONSTANT) {
                Some(byte) if count.map_or(byte != 0, |count| length < count) => {
                    text.push(byte as u8)
                }
                _ => return Ok((text, next)),
            }
        }
    }

    /// The length of a string, and the read of it with its terminator. Past its constant bytes, the
    /// length is an unknown function of memory, of which one step is spelled out.
    fn scan(&mut self, site: Site<'_, 't>, at: usize) -> Result<(Term<'t>, Access<'t>)> {
        let (terms, start) = (self.terms, self.start_of(site, at));
        let (text, next) = self.constant_prefix(start, None)?;
        let (rest, width) = (start.plus(text.len() as u64), start.offset.width());
        let mut length = start.offset.like(text.len() as u64);
        if constant_of(next) != Some(0) {
            let version = self.shared.history.version(self.state.memory, start.object.origins)?;
            let ask = |name, width| {
                [rest, rest.plus(1)]
                    .map(|it| terms.apply(name, &[version, it.object.object, it.offset], width))
            };
            let [own, shorter] = ask("length of string", width - 1).map(|it| it.resize(width));
            let [is_broken, is_rest_broken] = ask("poison in string", 1);
            let ends = next.bits.is_zero();
            let step = own.equals(ends.select(own.like(0), shorter.plus(1)))
                & is_broken.equals(next.is_ill_defined() | (!ends & is_rest_broken));
            self.shared.assumptions.push(self.state.reach.implies(step));
            self.undefined_if(is_broken);
            length = length + own;
        }
        Ok((length, self.access_through(site, at, length.plus(1), false)?))
    }

    /// Where one of the two is a short constant.
    fn compare_strings(&mut self, site: Site<'_, 't>) -> Result<Option<Scalar<'t>>> {
        let most = site.arguments.get(2).map_or(Some(u64::MAX), |it| constant_of(it.lanes[0]));
        let starts = [0, 1].map(|at| self.start_of(site, at));
        let mut counts = Vec::new();
        for start in starts {
            let (text, next) = self.constant_prefix(start, None)?;
            counts.extend((constant_of(next) == Some(0)).then_some(text.len() as u64 + 1));
        }
        let count = counts.into_iter().min().zip(most).map(|(count, most)| count.min(most));
        let Some(count) = count.filter(|&it| it <= MAX_COMPARED) else { return Ok(None) };
        let sides = [
            self.bytes_at(starts[0], count, Tag::NONE)?,
            self.bytes_at(starts[1], count, Tag::NONE)?,
        ];
        let mut length = starts[0].offset.like(0);
        for (a, b) in sides[0].iter().zip(&sides[1]).rev() {
            length = a.bits.equals(b.bits).select(length.plus(1), length.like(1));
        }
        for at in 0..2 {
            self.access_through(site, at, length, false)?;
        }
        self.compare_bytes(&sides, site, true).map(Some)
    }

    /// The first bytes that differ decide. C leaves open all of the result but its sign, and of
    /// `bcmp` that too.
    fn compare_bytes(
        &mut self,
        [left, right]: &[Lanes<'t>; 2],
        site: Site<'_, 't>,
        is_ordered: bool,
    ) -> Result<Scalar<'t>> {
        let width = self.result_width(site);
        let mut result = Scalar::defined(self.terms.int(width, 0));
        let Some((x, y)) = left.first().zip(right.first()) else { return Ok(result) };
        let open = self.shared.choices.any(self.side, "memcmp", &[x.bits, y.bits], width);
        let nonzero = open.is_zero().select(open.like(1), open);
        let low = open.extract(0, width - 1).resize(width);
        for (&a, &b) in left.iter().zip(right).rev() {
            let rest = result;
            result = self.compute(&[a, b], |_, x| {
                let ordered = x[0].below(x[1]).select(!low, low.is_zero().select(low.like(1), low));
                let unequal = Scalar::defined(if is_ordered { ordered } else { nonzero });
                Ok(Scalar::select(x[0].equals(x[1]), rest, unequal))
            })?;
        }
        Ok(result)
    }

    fn start_of(&mut self, site: Site<'_, 't>, at: usize) -> Place<'t> {
        let (pointer, space) = (site.argument(at), self.space_of(site.arguments[at].ty));
        self.locate(pointer, space, pointer.bits.like(1)).0
    }

    fn bytes_at(&mut self, start: Place<'t>, count: u64, tag: Tag) -> Result<Lanes<'t>> {
        if count == 0 {
            return Ok(Vec::new());
        }
        Ok(self.read(start, count as u32, tag)?.bits.to_lanes(8, false))
    }

    pub(super) fn access_through(
        &mut self,
        site: Site<'_, 't>,
        at: usize,
        length: Term<'t>,
        is_write: bool,
    ) -> Result<Access<'t>> {
        self.access(site.body, site.inst, &site.arguments[at], length, is_write)
    }
}

pub fn constant_of(value: Scalar) -> Option<u64> {
    value.bits.as_u64().filter(|_| value.is_ill_defined().is_never())
}
