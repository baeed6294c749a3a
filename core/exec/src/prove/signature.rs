//! The arguments that both functions get, and how a result of the target reads in the source's type.

use irpad_ir::{GlobalId, Module, Type};

use super::budget::Result;
use super::encode::Shared;
use super::memory::{Bits, Origins, Provenance};
use super::scalar::{Lanes, Scalar};
use super::shape::{Cell, Kind, Shape};
use super::term::Term;
use crate::Obstacle;
use crate::abi::Abi;
use crate::carrier::Carrier;

pub struct Signature<'t> {
    pub source_arguments: Vec<Lanes<'t>>,
    pub target_arguments: Vec<Lanes<'t>>,
    /// For each lane of the source's arguments, that it is undef.
    pub undef_lanes: Vec<Vec<Term<'t>>>,
    pub result: Option<Carrier>,
}

impl<'t> Signature<'t> {
    pub fn new(shared: &mut Shared<'t>, before: GlobalId, after: GlobalId) -> Result<Self> {
        let (source, target) = (shared.source, shared.target);
        let (old, new) = (source.signature(before), target.signature(after));
        if (old.params.len(), old.varargs) != (new.params.len(), new.varargs)
            || Abi::of_function(source, before) != Abi::of_function(target, after)
        {
            return Err(mismatch());
        }
        let (mut source_arguments, mut target_arguments, mut undef_lanes) =
            (Vec::new(), Vec::new(), Vec::new());
        for (index, (&old, &new)) in old.params.iter().zip(&new.params).enumerate() {
            let (shape, carrier) =
                (Shape::of(source, old)?, carrier((source, old), (target, new))?);
            shared.terms.budget.charge(10 * shape.lane_count() as u64)?;
            let lanes: Lanes = shape.lanes().map(|cell| argument(shared, index, cell)).collect();
            let (lanes, is_undef) =
                shared.undef.argument(lanes, source.attributes_of(before).may_be_undef(index));
            target_arguments.push(carrier.map_or_else(|| lanes.clone(), |it| pack(it, &lanes)));
            source_arguments.push(lanes);
            undef_lanes.push(is_undef);
        }
        let result = carrier((source, old.result), (target, new.result))?;
        Ok(Self { source_arguments, target_arguments, undef_lanes, result })
    }
}

/// The lanes that carry `lanes`. Their padding may be anything.
pub fn pack<'t>(carrier: Carrier, lanes: &[Scalar<'t>]) -> Lanes<'t> {
    let chunks = |lane: &Scalar<'t>| {
        let padding = carrier.chunks_per_lane() * carrier.chunk - carrier.width;
        let padding = (padding > 0).then(|| lane.bits.terms.variable(padding));
        let padded = lane.bits.terms.join([lane.bits].into_iter().chain(padding));
        let chunk = |index| Scalar::defined(padded.extract(index * carrier.chunk, carrier.chunk));
        let mut chunks: Lanes = (0..carrier.chunks_per_lane())
            .map(|index| chunk(index).poisoned_if(lane.poison))
            .collect();
        carrier.reorder(&mut chunks);
        chunks
    };
    lanes.iter().flat_map(chunks).collect()
}

pub fn unpack<'t>(carrier: Carrier, members: &[Scalar<'t>]) -> Lanes<'t> {
    let lane = |chunks: &[Scalar<'t>]| {
        let mut chunks = chunks.to_vec();
        carrier.reorder(&mut chunks);
        Bits::of_lanes(&chunks, false).extract(0, carrier.width).to_lanes(carrier.width, false)
    };
    members.chunks(carrier.chunks_per_lane() as usize).flat_map(lane).collect()
}

/// `None` if the types are alike.
fn carrier(before: (&Module, Type), after: (&Module, Type)) -> Result<Option<Carrier>> {
    if Shape::of(before.0, before.1)? == Shape::of(after.0, after.1)? {
        return Ok(None);
    }
    Carrier::between(before, after).map(Some).ok_or_else(mismatch)
}

fn mismatch() -> Obstacle {
    Obstacle::Incomparable("the signatures of the two functions do not correspond".into())
}

/// Any value or poison.
fn argument<'t>(shared: &mut Shared<'t>, index: usize, cell: Cell) -> Scalar<'t> {
    let terms = shared.terms;
    let (bits, poison) = (terms.variable(cell.width), terms.variable(1));
    let Kind::Pointer { space } = cell.kind else {
        return Scalar::defined(bits).poisoned_if(poison);
    };
    let object = Provenance::any(
        Origins::parameter(index).unwrap_or(Origins::OUTSIDE),
        terms.variable(Provenance::WIDTH),
    );
    shared.foreign_pointers.push(object);
    // The variable is the offset, since that is what bounds and aliasing are about.
    let address = shared.objects.extent(object, space, cell.width).base + bits;
    Scalar::pointer(address, object).poisoned_if(poison)
}
