//! Arithmetic on pointers, and casts to and from them.

use irpad_ir::{BinaryOp, Flags, Type, TypeKind};
use rustc_hash::FxHashSet;

use super::integers::{loses_bits, overflows};
use super::{Encoder, Typed};
use crate::prove::budget::{Result, unmodelled};
use crate::prove::choices::Side;
use crate::prove::memory::{Extent, Origins, Provenance};
use crate::prove::scalar::{Lanes, Scalar};
use crate::prove::shape::Kind;
use crate::prove::term::{Node, Term};

const MAX_NESTED_CASES: u32 = 3;

/// What one index of a `getelementptr` adds to the address.
#[derive(Clone, Copy)]
enum Move {
    /// The index times this.
    Stride(u64),
    Field(u64),
}

impl<'t> Encoder<'_, 't> {
    pub(super) fn space_of(&self, ty: Type) -> u32 {
        self.module.types.address_space(self.module.types.scalar(ty)).expect("a pointer")
    }

    pub(super) fn extent(&mut self, pointer: Scalar<'t>, space: u32) -> Extent<'t> {
        self.extent_by_cases(pointer.bits, pointer.provenance, space, MAX_NESTED_CASES)
    }

    /// For a `phi` or `select` of pointers, the base is written so that the offset from it comes
    /// out as a selection of their offsets, and not as a difference of addresses.
    fn extent_by_cases(
        &mut self,
        address: Term<'t>,
        object: Provenance<'t>,
        space: u32,
        depth: u32,
    ) -> Extent<'t> {
        if let (1.., Node::Select(condition, first, second)) = (depth, object.object.node())
            && let Some([a, b]) = address.split_on(condition).or_else(|| {
                self.exposed
                    .iter()
                    .any(|it| it.0.provenance.object == first)
                    .then_some([address; 2])
            })
        {
            let x =
                self.extent_by_cases(a, Provenance { object: first, ..object }, space, depth - 1);
            let y =
                self.extent_by_cases(b, Provenance { object: second, ..object }, space, depth - 1);
            let base = address - condition.select(a - x.base, b - y.base);
            return Extent { space, base, size: condition.select(x.size, y.size) };
        }
        self.shared.objects.extent(object, space, address.width())
    }

    /// What a pointer that was made from an integer may access: some object that has escaped,
    /// and the same one for the same address.
    pub(super) fn exposed_at(&self, address: Term<'t>, space: u32) -> Provenance<'t> {
        let name = format!("exposed {space}");
        let object = Provenance::any(
            self.foreign_origins(),
            self.terms.apply(&name, &[address], Provenance::WIDTH),
        );
        if self.shared.objects.is_null_valid(space) {
            return object;
        }
        Provenance::select(address.is_zero(), Provenance::null(self.terms), object)
    }

    pub(super) fn note_comparison(&mut self, x: Scalar<'t>, y: Scalar<'t>) {
        let is_address = |it: Scalar| !it.provenance.is_pointer.is_never() && !it.bits.is_never();
        if is_address(x) && is_address(y) && x.provenance.object != y.provenance.object {
            self.note_address(x);
            self.note_address(y);
        }
    }

    fn note_address(&mut self, pointer: Scalar<'t>) {
        self.shared.observes_addresses = true;
        if self.side == Side::Target {
            self.shared.observed_by_target |= pointer.provenance.origins & Origins::LOCALS;
        }
    }

    /// An address that was computed from a pointer, and is still inside that one's object, can be
    /// inside no other.
    fn recovered(&mut self, address: Term<'t>, space: u32) -> Provenance<'t> {
        let mut provenance = self.exposed_at(address, space);
        let parts = address.nearest_parts();
        let is_source = |it: &&(Scalar<'t>, u32)| {
            it.1 == space && it.0.bits.width() == address.width() && parts.contains(&it.0.bits)
        };
        if let Some(&(pointer, _)) = self.exposed.iter().find(is_source) {
            let (_, is_inside) =
                self.locate(Scalar::pointer(address, pointer.provenance), space, address.like(1));
            provenance = Provenance::select(is_inside, pointer.provenance, provenance);
        }
        provenance
    }

    pub(super) fn pointer_cast(&mut self, value: &Typed<'t>, ty: Type) -> Result<Lanes<'t>> {
        if self.module.data_layout().text().split('-').any(has_unstable_pointers) {
            return unmodelled("casts of pointers in a target with non-integral ones");
        }
        let (from, to) = (self.shape(value.ty)?.cells[0], self.shape(ty)?.cells[0]);
        self.each_lane(std::slice::from_ref(value), |this, lanes| match (from.kind, to.kind) {
            (Kind::Pointer { space: from }, Kind::Pointer { space }) => {
                this.compute(lanes, |this, x| {
                    Ok(this.in_other_space(
                        Scalar::pointer(x[0], lanes[0].provenance),
                        from,
                        space,
                        to.width,
                    ))
                })
            }
            (_, Kind::Pointer { space }) => {
                let address = lanes[0].rearranged(|term| term.resize(to.width));
                Ok(Scalar { provenance: this.recovered(address.bits, space), ..address })
            }
            (from, _) => {
                this.note_address(lanes[0]);
                this.escape(lanes[0].provenance.origins);
                if let Kind::Pointer { space } = from {
                    this.exposed.push((lanes[0], space));
                }
                let address = lanes[0].rearranged(|term| term.resize(to.width));
                Ok(Scalar { provenance: Provenance::none(this.terms), ..address })
            }
        })
    }

    /// A pointer into an object keeps its offset. Only the target knows about any other.
    fn in_other_space(
        &mut self,
        pointer: Scalar<'t>,
        from: u32,
        to: u32,
        width: u32,
    ) -> Scalar<'t> {
        let Scalar { bits, provenance, .. } = pointer;
        let (old, new) =
            (self.extent(pointer, from), self.shared.objects.extent(provenance, to, width));
        let offset = bits - old.base;
        let unknown = self.terms.apply(&format!("cast {from} {to}"), &[bits], width);
        Scalar::pointer(
            offset.below(old.size).select(new.base + offset.resize(width), unknown),
            provenance,
        )
    }

    pub(super) fn gep(
        &mut self,
        source: Type,
        flags: Flags,
        operands: &[Typed<'t>],
    ) -> Result<Lanes<'t>> {
        let (space, moves) = (self.space_of(operands[0].ty), self.moves(source, operands)?);
        self.each_lane(operands, |this, lanes| {
            this.compute(lanes, |this, bits| {
                let base = Scalar::pointer(bits[0], lanes[0].provenance);
                let extent = flags.contains(Flags::INBOUNDS).then(|| this.extent(base, space));
                Ok(moved(base, extent, flags, &moves, &bits[1..]))
            })
        })
    }

    /// The distance between neighbours in an array.
    pub(super) fn stride(&self, ty: Type) -> Result<u64> {
        let types = &self.module.types;
        let (mut pending, mut seen) = (vec![ty], FxHashSet::default());
        while let Some(part) = pending.pop() {
            self.terms.budget.charge(1)?;
            match types[part] {
                TypeKind::Vector { scalable: true, .. } => return unmodelled("scalable vectors"),
                TypeKind::Target { .. } => return unmodelled("target-specific types"),
                _ if types.is_aggregate(part) && seen.insert(part) => {
                    pending.extend(types.parts(types.resolve(part)));
                }
                _ => {}
            }
        }
        self.module.alloc_size(ty).map_or_else(|| unmodelled("types without a size"), Ok)
    }

    fn moves(&self, source: Type, operands: &[Typed<'t>]) -> Result<Vec<Move>> {
        let (module, size) = (self.module, self.stride(source)?);
        let limit = 1 << (operands[0].lanes[0].bits.width() - 1);
        let (mut ty, mut moves) = (source, vec![Move::Stride(size)]);
        for index in operands.iter().skip(2) {
            let field = index.lanes[0].bits.as_u64().unwrap_or(0);
            let member = module.types.member(ty, field).expect("a verified index");
            let stride = module.element_stride(ty).expect("a part of a sized type");
            if module.types.is_vector(ty) && module.bit_size(member) != Some(8 * stride) {
                return unmodelled(
                    "`getelementptr` into a vector of elements that are not whole bytes",
                );
            }
            let layout = module.struct_layout(ty);
            moves.push(
                layout.map_or(Move::Stride(stride), |it| Move::Field(it.offsets[field as usize])),
            );
            ty = member;
        }
        if moves.iter().any(|&(Move::Stride(bytes) | Move::Field(bytes))| bytes >= limit) {
            return unmodelled("types as large as half of the address space");
        }
        Ok(moves)
    }
}

fn has_unstable_pointers(layout_item: &str) -> bool {
    ["ni:", "pu", "pe"].iter().any(|start| layout_item.starts_with(start))
}

/// `extent` is there for `inbounds`. As no object takes half of the address space, staying inside
/// one implies that neither the sum of the offsets nor the address wraps.
fn moved<'t>(
    base: Scalar<'t>,
    extent: Option<Extent<'t>>,
    flags: Flags,
    moves: &[Move],
    indices: &[Term<'t>],
) -> Scalar<'t> {
    let (terms, width) = (base.bits.terms, base.bits.width());
    let (nuw, nusw) = (flags.contains(Flags::NUW), flags.intersects(Flags::NUSW | Flags::INBOUNDS));
    let wraps = (flags & Flags::NUW) | if nusw { Flags::NSW } else { Flags::empty() };
    let is_outside = |address: Term<'t>| {
        extent.map_or(terms.bool(false), |extent| {
            extent.size.below(address - extent.base).as_detail()
        })
    };
    let (mut address, mut total) = (base.bits, base.bits.like(0));
    let (mut poison, mut strays) = (terms.bool(false), is_outside(address));
    for (&step, &index) in moves.iter().zip(indices) {
        let (count, unit) = match step {
            Move::Stride(bytes) => (index.resize_signed(width), address.like(bytes)),
            Move::Field(bytes) => (address.like(1), address.like(bytes)),
        };
        let (offset, next) = (count * unit, address + count * unit);
        poison |= loses_bits(wraps, index, width);
        if nusw {
            poison |= overflows(BinaryOp::Mul, true, count, unit);
            // What wraps in neither sense moves forwards.
            poison |= terms.bool(nuw) & count.sign() & !unit.is_zero();
        } else if nuw {
            poison |= overflows(BinaryOp::Mul, false, count, unit) | next.below(address);
        }
        if nusw && extent.is_none() {
            poison |= overflows(BinaryOp::Add, true, total, offset);
            poison |= offset.sign().select(address.below(next), next.below(address));
        }
        (address, total) = (next, total + offset);
        strays |= is_outside(address);
    }
    let has_index = terms.any(indices.iter().map(|index| !index.is_zero()));
    Scalar { bits: address, ..base }.poisoned_if(poison | (has_index & strays))
}
