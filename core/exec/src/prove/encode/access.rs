//! Loads, stores, and the intrinsics that copy and fill.

use irpad_ir::metadata::AliasTags;
use irpad_ir::{Align, Body, Inst, Intrinsic, Module};

use super::{Encoder, Typed};
use crate::prove::budget::{Result, unmodelled};
use crate::prove::choices::Side;
use crate::prove::memory::{Bits, Bytes, Change, Origins, Place, Provenance, Tag};
use crate::prove::scalar::{Lanes, Scalar};
use crate::prove::shape::{Cell, Kind};
use crate::prove::term::Term;

/// The bytes that an instruction accesses, if it is reached.
#[derive(Clone, Copy)]
pub struct Access<'t> {
    pub reach: Term<'t>,
    pub start: Place<'t>,
    pub length: Term<'t>,
    pub is_write: bool,
    pub tag: Tag,
}

impl<'t> Access<'t> {
    pub fn overlaps(&self, other: &Self) -> Term<'t> {
        let meets = self.start.is_within(other.start, other.length)
            | other.start.is_within(self.start, self.length);
        self.reach & other.reach & meets
    }

    /// In any iterations of the loops around the two.
    pub fn may_overlap(&self, other: &Self) -> bool {
        let [own, its] = [self, other].map(|it| it.start.object.origins);
        own.may_alias(its)
            && match self
                .start
                .constant_range(self.length)
                .zip(other.start.constant_range(other.length))
            {
                Some(((own, bytes), (its, others))) => {
                    own == its && bytes.start < others.end && others.start < bytes.end
                }
                None => true,
            }
    }

    pub fn surely_contains(&self, other: &Self) -> bool {
        let is_inside = || {
            let end = other
                .start
                .offset
                .distance_from(self.start.offset)?
                .to_u64()?
                .checked_add(other.length.as_u64()?)?;
            Some(end <= self.length.as_u64()?)
        };
        self.start.object.object == other.start.object.object
            && self.length.width() == other.length.width()
            && ((self.start.offset, self.length) == (other.start.offset, other.length)
                || is_inside() == Some(true))
    }
}

impl<'t> Encoder<'_, 't> {
    pub(super) fn read(&mut self, place: Place<'t>, length: u32, tag: Tag) -> Result<Bytes<'t>> {
        self.shared.read(self.state.memory, place, length, tag)
    }

    pub(super) fn change(&mut self, change: Change<'t>, tag: Tag) {
        // The pointers that are our own to give away, and those that other code knows already.
        let (own, foreign) = match &change {
            Change::Write(_, bytes) => (bytes.origins(), Origins::NONE),
            Change::Copy { from, .. } => {
                (self.held_by(from.object.origins), self.foreign_origins())
            }
            Change::Call { stored, .. } => (Origins::NONE, *stored),
            _ => (Origins::NONE, Origins::NONE),
        };
        self.note_stored(change.origins(), own);
        self.note_writer(&change, tag, own | foreign);
        self.state.memory = self.shared.history.after(self.state.memory, change, tag);
    }

    pub(super) fn tag_of(&mut self, mut tags: AliasTags, is_invariant: bool) -> Result<Tag> {
        if self.stack.len() > 1 && (tags.scopes.take().is_some() | tags.noalias.take().is_some()) {
            self.ignore_promise("alias scopes in a callee")?;
        }
        let instance = |scope| self.scope_instances.get(&scope).copied().unwrap_or(0);
        Ok(self.shared.tags.tag((self.side, self.module), tags, is_invariant, instance))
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
        let is_there = self.is_alive(object) | self.is_on_stack(object);
        (Place { object, offset }, !pointer.is_ill_defined() & is_inside & is_there)
    }

    pub(super) fn load(
        &mut self,
        body: &Body,
        inst: Inst,
        address: &Typed<'t>,
    ) -> Result<Lanes<'t>> {
        let shape = self.shape(body.ty(inst))?;
        let Access { start: place, tag, .. } =
            self.access_plainly(body, inst, address, shape.size)?;
        let mut lanes = Vec::new();
        for &cell in &shape.cells {
            let place = place.plus(cell.offset.into());
            self.note_cell(place, cell);
            let bytes = self.read(place, cell.bytes(), tag)?;
            lanes.extend(self.decode(cell, &bytes));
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
        let access @ Access { start: to, tag, .. } =
            self.access_plainly(body, inst, address, shape.size)?;
        if let &[cell @ Cell { offset: 0, .. }] = &shape.cells[..] {
            self.note_store(inst, access, cell);
        }
        if shape.has_padding() {
            let length = to.offset.like(shape.size.into());
            self.change(Change::Fill { to, length, byte: Bytes::undef(self.terms, 1) }, tag);
        }
        let mut lanes = &value.lanes[..];
        for &cell in &shape.cells {
            let own = lanes.split_off(..cell.lanes as usize).expect("the lanes of its shape");
            let to = to.plus(cell.offset.into());
            self.note_cell(to, cell);
            self.change(Change::Write(to, bytes_of(self.module, cell, own)), tag);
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
        let length = length.lanes[0];
        self.demand(length)?;
        let written = self.access(body, inst, destination, length.bits, true)?;
        let (to, count) = (written.start, written.length);
        if matches!(intrinsic, Intrinsic::Memset | Intrinsic::MemsetInline) {
            let byte =
                Bytes::new(Bits::of_lanes(&origin.lanes, false), |_| Provenance::none(self.terms));
            self.change(Change::Fill { to, length: count, byte }, written.tag);
            return Ok(());
        }
        let read = self.access(body, inst, origin, length.bits, false)?;
        if intrinsic != Intrinsic::Memmove {
            self.undefined_if(written.overlaps(&read) & !to.distance_from(read.start).is_zero());
        }
        if self.shared.query.copies_no_poison
            && self.side == Side::Source
            && let Some(count @ 1..=16) = count.as_u64()
        {
            let bytes = self.read(read.start, count as u32, Tag::NONE)?;
            let is_pointer = self.terms.any(bytes.provenances.iter().map(|it| it.is_pointer));
            self.undefined_if(!bytes.bits.poison.is_zero() | is_pointer);
        }
        self.change(Change::Copy { to, length: count, from: read.start }, written.tag);
        Ok(())
    }

    fn decode(&mut self, cell: Cell, bytes: &Bytes<'t>) -> Lanes<'t> {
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
        let Kind::Pointer { space } = cell.kind else {
            // A pointer that is read as an integer may become a pointer again.
            self.escape(bytes.origins() - self.state.escapes.readable - Origins::OUTSIDE);
            return lanes;
        };
        for (parts, lane) in bytes.provenances.chunks(cell.width as usize / 8).zip(&mut lanes) {
            let is_whole = self
                .terms
                .all(parts.iter().map(|it| it.is_pointer & it.object.equals(parts[0].object)));
            // What is poison or undef needs no provenance, and bytes like that have none.
            let is_stored = is_whole | lane.poison | (!lane.undef).is_zero();
            let stored = parts[0].only_if(self.terms.bool(true));
            lane.provenance =
                Provenance::select(is_stored, stored, self.exposed_at(lane.bits, space));
            self.shared.whole_pointers.push(is_whole | lane.bits.is_zero());
        }
        lanes
    }

    fn access_plainly(
        &mut self,
        body: &Body,
        inst: Inst,
        address: &Typed<'t>,
        size: u32,
    ) -> Result<Access<'t>> {
        let access = body.op(inst).access().expect("a load or a store");
        let (pointer, operands) = (address.lanes[0], body.operands(inst));
        if size == 0 {
            // It is not settled whether such an access needs a valid pointer.
            self.ignore_promise("accesses of no bytes")?;
        } else {
            self.undefined_if(!is_aligned(pointer.bits, access.align));
        }
        self.access(body, inst, address, self.terms.int(32, size.into()), operands.len() == 2)
    }

    pub(super) fn access(
        &mut self,
        body: &Body,
        inst: Inst,
        address: &Typed<'t>,
        length: Term<'t>,
        is_write: bool,
    ) -> Result<Access<'t>> {
        let (start, mut is_valid) =
            self.locate(address.lanes[0], self.space_of(address.ty), length);
        if is_write {
            is_valid &= self.shared.objects.is_writable(start.object) & self.is_alive(start.object);
        }
        is_valid &= !self.is_ill_defined(address.lanes[0])?;
        self.undefined_if(!length.is_zero() & !is_valid);
        let (reach, length) =
            (self.state.reach & !length.is_zero(), length.resize(start.offset.width()));
        let (module, attached, first) =
            (self.module, body.attachments(inst), self.behaviour.accesses.len());
        let is_invariant =
            module.metadata.attached(&module.names, attached, "invariant.load").is_some()
                || !is_write && module.is_constant_space(self.space_of(address.ty));
        for (offset, size, tags) in module.tagged_parts(attached, length.as_u64().unwrap_or(0)) {
            let (length, tag) = (
                if size == 0 { length } else { length.like(size) },
                self.tag_of(tags, is_invariant)?,
            );
            self.behaviour.accesses.push(Access {
                reach,
                start: start.plus(offset),
                length,
                is_write,
                tag,
            });
        }
        Ok(self.behaviour.accesses[first])
    }
}

/// The bits that pad a value to whole bytes are undef, or poison if all of it is.
pub fn bytes_of<'t>(module: &Module, cell: Cell, lanes: &[Scalar<'t>]) -> Bytes<'t> {
    let (terms, big_endian) = (lanes[0].bits.terms, module.data_layout().big_endian);
    let mut bits = Bits::of_lanes(lanes, big_endian);
    if let padding @ 1.. = 8 * cell.bytes() - cell.bits() {
        let poison = terms.all(lanes.iter().map(|lane| lane.poison)).spread(padding);
        bits = Bits::join(&[bits, Bits { poison, ..Bits::undef(terms, padding) }]);
    }
    Bytes::new(bits.in_byte_order(big_endian), |byte| match cell.kind {
        Kind::Pointer { .. } => lanes[(8 * byte / cell.width) as usize].provenance,
        _ => Provenance::none(terms),
    })
}

pub fn is_aligned(address: Term<'_>, align: Align) -> Term<'_> {
    match align.bytes().trailing_zeros().min(address.width()) {
        0 => address.terms.bool(true),
        zeros => address.extract(0, zeros).is_zero(),
    }
}
