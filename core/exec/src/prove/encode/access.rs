//! Loads, stores, and the intrinsics that copy and fill.

use irpad_ir::{Align, Body, Inst, Intrinsic, Value};

use super::usage::{Root, roots};
use super::{Encoder, Typed};
use crate::prove::budget::{Result, unmodelled};
use crate::prove::choices::Side;
use crate::prove::memory::{Bits, Bytes, Change, Place, Provenance};
use crate::prove::scalar::{Lanes, Scalar};
use crate::prove::shape::{Cell, Kind};
use crate::prove::term::Term;

/// The `noalias` parameters of the function itself, and the accesses that might break them.
#[derive(Default)]
pub struct Restricted<'t> {
    pub parameters: Vec<u32>,
    accesses: Vec<(Span<'t>, Option<u32>)>,
}

/// The bytes that an instruction accesses, if it is reached.
#[derive(Clone, Copy)]
struct Span<'t> {
    reach: Term<'t>,
    start: Place<'t>,
    length: Term<'t>,
    is_write: bool,
}

impl<'t> Span<'t> {
    fn overlaps(self, other: Self) -> Term<'t> {
        let meets = self.start.is_within(other.start, other.length)
            | other.start.is_within(self.start, self.length);
        self.reach & other.reach & meets
    }
}

impl<'t> Encoder<'_, 't> {
    pub(super) fn read(&mut self, place: Place<'t>, length: u32) -> Result<Bytes<'t>> {
        self.shared.history.read(&self.shared.objects, self.state.memory, place, length)
    }

    pub(super) fn change(&mut self, change: Change<'t>) {
        self.state.memory = self.shared.history.after(self.state.memory, change);
    }

    /// Where a pointer points, and whether `length` bytes may be read there.
    pub(super) fn locate(
        &mut self,
        pointer: Scalar<'t>,
        space: u32,
        length: Term<'t>,
    ) -> (Place<'t>, Term<'t>) {
        let (object, extent) = (pointer.provenance, self.extent(pointer, space));
        let (offset, width) = (pointer.bits - extent.base, pointer.bits.width());
        let fits = length.resize(width).resize(length.width()).equals(length);
        let is_inside = fits & extent.holds(offset, length.resize(width));
        let is_there = self.is_alive(object) | self.is_marked(object);
        (Place { object, offset }, !pointer.is_ill_defined() & is_inside & is_there)
    }

    pub(super) fn load(
        &mut self,
        body: &Body,
        inst: Inst,
        address: &Typed<'t>,
    ) -> Result<Lanes<'t>> {
        let shape = self.shape(body.ty(inst))?;
        let place = self.access_plainly(body, inst, address, shape.size)?;
        let mut lanes = Vec::new();
        for &cell in &shape.cells {
            let bytes = self.read(place.plus(cell.offset), cell.bytes())?;
            lanes.extend(self.decode(cell, bytes));
        }
        Ok(lanes)
    }

    pub(super) fn store(
        &mut self,
        body: &Body,
        inst: Inst,
        value: &Typed<'t>,
        address: &Typed<'t>,
    ) -> Result<Lanes<'t>> {
        let shape = self.shape(value.ty)?;
        let to = self.access_plainly(body, inst, address, shape.size)?;
        if shape.has_padding() {
            let length = to.offset.like(shape.size.into());
            self.change(Change::Fill { to, length, byte: Bytes::undef(self.terms, 1) });
        }
        let mut lanes = &value.lanes[..];
        for &cell in &shape.cells {
            let own = lanes.split_off(..cell.lanes as usize).expect("the lanes of its shape");
            self.change(Change::Write(to.plus(cell.offset), self.bytes_of(cell, own)));
        }
        Ok(Vec::new())
    }

    /// `memcpy`, `memmove` or `memset`, of any length.
    pub(super) fn copy_or_fill(
        &mut self,
        intrinsic: Intrinsic,
        body: &Body,
        inst: Inst,
        arguments: &[Typed<'t>],
    ) -> Result<()> {
        let [destination, origin, length, is_volatile] = arguments else {
            return unmodelled(format!("`llvm.{}` with an alignment argument", intrinsic.name()));
        };
        if !is_volatile.lanes[0].bits.is_never() {
            return unmodelled("volatile accesses");
        }
        let (length, operands) = (length.lanes[0], &body.operands(inst)[1..]);
        self.undefined_if(length.is_ill_defined());
        let written = self.access(body, operands[0], destination, length.bits, true)?;
        let (to, count) = (written.start, written.length);
        if matches!(intrinsic, Intrinsic::Memset | Intrinsic::MemsetInline) {
            let byte =
                Bytes::new(Bits::of_lanes(&origin.lanes, false), |_| Provenance::none(self.terms));
            self.change(Change::Fill { to, length: count, byte });
            return Ok(());
        }
        let read = self.access(body, operands[1], origin, length.bits, false)?;
        if intrinsic != Intrinsic::Memmove {
            self.undefined_if(written.overlaps(read) & !to.distance_from(read.start).is_zero());
        }
        if self.shared.copies_no_poison
            && self.side == Side::Source
            && let Some(count @ 1..=16) = count.as_u64()
        {
            let bytes = self.read(read.start, count as u32)?;
            let is_pointer =
                self.terms.any((0..count as u32).map(|at| bytes.provenance(at).is_pointer()));
            self.undefined_if(!bytes.bits.poison.is_zero() | is_pointer);
        }
        self.change(Change::Copy { to, length: count, from: read.start });
        Ok(())
    }

    /// The bits that pad a value to whole bytes are undef, or poison if all of it is.
    pub(super) fn bytes_of(&self, cell: Cell, lanes: &[Scalar<'t>]) -> Bytes<'t> {
        let big_endian = self.module.data_layout().big_endian;
        let mut bits = Bits::of_lanes(lanes, big_endian);
        if let padding @ 1.. = 8 * cell.bytes() - cell.bits() {
            let poison = self.terms.all(lanes.iter().map(|lane| lane.poison)).spread(padding);
            bits = Bits::join(&[bits, Bits { poison, ..Bits::undef(self.terms, padding) }]);
        }
        Bytes::new(bits.in_byte_order(big_endian), |byte| match cell.kind {
            Kind::Pointer { .. } => lanes[(8 * byte / cell.width) as usize].provenance,
            _ => Provenance::none(self.terms),
        })
    }

    fn decode(&mut self, cell: Cell, bytes: Bytes<'t>) -> Lanes<'t> {
        let big_endian = self.module.data_layout().big_endian;
        let bits = bytes.bits.in_byte_order(big_endian);
        let mut lanes = bits.extract(0, cell.bits()).to_lanes(cell.width, big_endian);
        if let padding @ 1.. = 8 * cell.bytes() - cell.bits() {
            // Such a load is defined only after a store of its own type, and only the target
            // knows what that leaves in the padding.
            let padding = bits.extract(cell.bits(), padding);
            let is_known =
                self.terms.apply(&format!("padding {}", cell.bits()), &[padding.value], 1);
            let is_proper = padding.poison.is_zero() & ((!padding.undef).is_zero() | is_known);
            lanes.iter_mut().for_each(|lane| lane.poison |= !is_proper);
        }
        if let Kind::Pointer { space } = cell.kind {
            for (start, lane) in (0..).step_by(cell.width as usize / 8).zip(&mut lanes) {
                let first = bytes.provenance(start);
                let others =
                    (1..cell.width / 8).map(|at| bytes.provenance(start + at).equals(first));
                let is_whole = first.is_pointer() & self.terms.all(others);
                let stored = first.only_if(self.terms.bool(true));
                lane.provenance =
                    Provenance::select(is_whole, stored, self.exposed_at(lane.bits, space));
                self.shared.whole_pointers.push(is_whole | lane.bits.is_zero());
            }
        }
        lanes
    }

    fn access_plainly(
        &mut self,
        body: &Body,
        inst: Inst,
        address: &Typed<'t>,
        size: u32,
    ) -> Result<Place<'t>> {
        let access = body.op(inst).access().expect("a load or a store");
        if access.volatile || access.ordering.is_some() {
            return unmodelled("volatile or atomic accesses");
        }
        let (pointer, operands) = (address.lanes[0], body.operands(inst));
        if size == 0 {
            // It is not settled whether such an access needs a valid pointer.
            self.ignore_promise("accesses of no bytes")?;
        } else {
            self.undefined_if(!is_aligned(pointer.bits, access.align));
        }
        let (operand, length) = (operands[operands.len() - 1], self.terms.int(32, size.into()));
        Ok(self.access(body, operand, address, length, operands.len() == 2)?.start)
    }

    fn access(
        &mut self,
        body: &Body,
        operand: Value,
        address: &Typed<'t>,
        length: Term<'t>,
        is_write: bool,
    ) -> Result<Span<'t>> {
        let (start, mut is_valid) =
            self.locate(address.lanes[0], self.space_of(address.ty), length);
        if is_write {
            is_valid &= self.shared.objects.is_writable(start.object) & self.is_alive(start.object);
        }
        is_valid &= !self.is_ill_defined(address.lanes[0])?;
        self.undefined_if(!length.is_zero() & !is_valid);
        let (reach, length) =
            (self.state.reach & !length.is_zero(), length.resize(start.offset.width()));
        let span = Span { reach, start, length, is_write };
        if !self.restricted.parameters.is_empty() && !start.object.is_local().is_always() {
            self.check_restricted(body, operand, span)?;
        }
        Ok(span)
    }

    /// No byte that is written may be accessed both through a `noalias` parameter and otherwise.
    fn check_restricted(&mut self, body: &Body, pointer: Value, span: Span<'t>) -> Result<()> {
        let basis = |root: &Root| match *root {
            Root::Parameter(index) if self.restricted.parameters.contains(&index) => Some(index),
            _ => None,
        };
        let mut bases: Vec<_> =
            roots(self.module, body, pointer, &self.terms.budget)?.iter().map(basis).collect();
        bases.dedup();
        let (&[basis], 1) = (&bases[..], self.stack.len()) else {
            return self.ignore_promise("`noalias` where it is unclear what a pointer is based on");
        };
        for &(other, other_basis) in &self.restricted.accesses {
            self.terms.budget.charge(1)?;
            if basis != other_basis && (span.is_write || other.is_write) {
                self.behaviour.undefined |= span.overlaps(other);
            }
        }
        self.restricted.accesses.push((span, basis));
        Ok(())
    }
}

pub fn is_aligned(address: Term<'_>, align: Align) -> Term<'_> {
    match align.bytes().trailing_zeros().min(address.width()) {
        0 => address.terms.bool(true),
        zeros => address.extract(0, zeros).is_zero(),
    }
}
