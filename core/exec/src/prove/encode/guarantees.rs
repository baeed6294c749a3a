//! What attributes, metadata and `llvm.assume` say about a value.

use irpad_ir::attributes::{AttrKind, AttrView, Payload, Position};
use irpad_ir::metadata::{Metadata, NodeId};
use irpad_ir::{Align, ApInt, Body, Bundle, Inst, Op, Type};

use super::access::is_aligned;
use super::{Encoder, Typed};
use crate::prove::budget::Result;
use crate::prove::float::Float;
use crate::prove::scalar::{Lanes, Scalar};
use crate::prove::shape::Kind;
use crate::prove::term::Term;

/// Metadata that changes nothing that can be observed in a run that ends.
const HINTS: [&str; 9] = [
    "DIAssignID",
    "annotation",
    "heapallocsite",
    "llvm.loop",
    "nontemporal",
    "nosanitize",
    "prof",
    "srcloc",
    "unpredictable",
];

/// These are read where memory is accessed.
const ALIAS_TAGS: [&str; 5] = ["alias.scope", "invariant.load", "noalias", "tbaa", "tbaa.struct"];

pub enum Guarantee {
    NonNull,
    Aligned(Align),
    /// Half-open ranges, which may wrap.
    Within(Vec<(ApInt, ApInt)>),
    NotInClasses(u32),
    NoUndef,
    Dereferenceable {
        bytes: u64,
        or_null: bool,
    },
}

impl<'t> Encoder<'_, 't> {
    pub(super) fn with_attributes(
        &mut self,
        attributes: AttrView,
        position: Position,
        value: Typed<'t>,
    ) -> Result<Lanes<'t>> {
        let guarantee = |(kind, payload)| self.guarantee_of_attribute(kind, payload);
        let guarantees: Vec<Guarantee> = attributes.at(position).filter_map(guarantee).collect();
        self.guarantee(&guarantees, value.ty, value.lanes)
    }

    pub(super) fn guarantees_of_metadata(
        &mut self,
        body: &Body,
        inst: Inst,
    ) -> Result<Vec<Guarantee>> {
        let (module, mut guarantees) = (self.module, Vec::new());
        for attachment in &module.metadata[body.attachments(inst)] {
            let kind = module.names.lossy(attachment.kind);
            match self.guarantee_of_metadata(body.op(inst), &kind, attachment.node) {
                Some(guarantee) => guarantees.push(guarantee),
                None if HINTS.contains(&&*kind) || ALIAS_TAGS.contains(&&*kind) => {}
                None => self.ignore_promise(format!("`!{kind}`"))?,
            }
        }
        Ok(guarantees)
    }

    /// Those that give poison come first, since the others make poison undefined.
    pub(super) fn guarantee(
        &mut self,
        guarantees: &[Guarantee],
        ty: Type,
        mut lanes: Lanes<'t>,
    ) -> Result<Lanes<'t>> {
        if guarantees.is_empty() {
            return Ok(lanes);
        }
        for (cell, lane) in self.shape(ty)?.lanes().zip(&mut lanes) {
            for guarantee in guarantees {
                lane.poison |= self.is_excluded(guarantee, cell.kind, *lane)?;
            }
            for guarantee in guarantees {
                if matches!(guarantee, Guarantee::NoUndef | Guarantee::Dereferenceable { .. }) {
                    self.demand(*lane)?;
                }
                let is_broken = self.is_broken(guarantee, cell.kind, *lane);
                self.undefined_if(is_broken);
            }
        }
        Ok(lanes)
    }

    pub(super) fn assume(
        &mut self,
        condition: Scalar<'t>,
        bundles: &[Bundle],
        mut inputs: &[Typed<'t>],
    ) -> Result<()> {
        self.demand(condition)?;
        self.undefined_if(!condition.bits);
        for bundle in bundles {
            let tag = self.module.names.lossy(bundle.tag);
            let own = inputs.split_off(..bundle.input_count as usize).expect("its inputs");
            let is_pointer =
                own.first().is_some_and(|it| self.module.types.address_space(it.ty).is_some());
            match assumption(&tag, own, is_pointer) {
                Some((guarantee, value)) => {
                    self.guarantee(&[guarantee, Guarantee::NoUndef], value.ty, value.lanes)?;
                }
                None if tag == "ignore" => {}
                None => self.ignore_promise(format!("this \"{tag}\" assumption"))?,
            }
        }
        Ok(())
    }

    /// Whether the guarantee turns a value into poison.
    fn is_excluded(
        &mut self,
        guarantee: &Guarantee,
        kind: Kind,
        lane: Scalar<'t>,
    ) -> Result<Term<'t>> {
        let terms = self.terms;
        Ok(match (guarantee, kind) {
            (Guarantee::NonNull, _) if self.is_inside_named_object(lane) => terms.bool(false),
            (Guarantee::NonNull, _) => self.settle(lane).is_zero(),
            (Guarantee::Aligned(align), _) => !is_aligned(self.settle(lane), *align),
            (Guarantee::NotInClasses(classes), Kind::Float(kind)) => {
                Float::new(self.settle(lane), kind)?.is_in(*classes)
            }
            (Guarantee::Within(ranges), _) => {
                let bits = self.settle(lane);
                !terms.any(ranges.iter().map(|(low, high)| {
                    (bits - terms.constant(low.clone())).below(terms.constant(high.sub(low)))
                }))
            }
            _ => terms.bool(false),
        })
    }

    fn is_inside_named_object(&self, pointer: Scalar<'t>) -> bool {
        let object = self
            .shared
            .objects
            .find(pointer.provenance)
            .filter(|it| it.extent.base.width() == pointer.bits.width());
        object
            .filter(|it| {
                pointer.undef.is_never() && !self.shared.objects.is_null_valid(it.extent.space)
            })
            .is_some_and(|it| {
                pointer
                    .bits
                    .distance_from(it.extent.base)
                    .and_then(|offset| offset.to_u64())
                    .is_some_and(|offset| offset <= it.least_size)
            })
    }

    /// Whether the guarantee makes a value undefined behaviour.
    fn is_broken(&mut self, guarantee: &Guarantee, kind: Kind, lane: Scalar<'t>) -> Term<'t> {
        match (guarantee, kind) {
            (&Guarantee::Dereferenceable { bytes, or_null }, Kind::Pointer { space }) => {
                let (_, is_valid) = self.locate(lane, space, self.terms.int(64, bytes));
                let is_excused = self.terms.bool(or_null) & lane.bits.is_zero();
                !(is_valid | is_excused)
            }
            _ => self.terms.bool(false),
        }
    }

    fn guarantee_of_attribute(&self, kind: AttrKind, payload: Payload) -> Option<Guarantee> {
        let module = self.module;
        Some(match (kind, payload) {
            (AttrKind::NonNull, _) => Guarantee::NonNull,
            (AttrKind::NoUndef, _) => Guarantee::NoUndef,
            (AttrKind::Align, Payload::Int(bytes)) => Guarantee::Aligned(Align::new(bytes)?),
            _ if module.dereferenceable_by(kind, payload, true).is_some() => {
                let bytes = module.dereferenceable_by(kind, payload, true)?;
                Guarantee::Dereferenceable {
                    bytes,
                    or_null: kind == AttrKind::DereferenceableOrNull,
                }
            }
            (AttrKind::Range, Payload::Range(low, high)) => {
                Guarantee::Within(vec![(module.as_int(low)?.clone(), module.as_int(high)?.clone())])
            }
            (_, Payload::FpClass(classes)) => Guarantee::NotInClasses(classes.bits().into()),
            _ => return None,
        })
    }

    fn guarantee_of_metadata(&self, op: Op, kind: &str, node: NodeId) -> Option<Guarantee> {
        let int = |value| match value {
            Metadata::Const(constant) => self.module.as_int(constant).cloned(),
            _ => None,
        };
        let ints: Vec<ApInt> =
            self.module.metadata[node].values().map(int).collect::<Option<_>>()?;
        let number = || ints.first()?.to_u64().filter(|&number| number > 0);
        Some(match (op, kind) {
            (Op::Load(_) | Op::Call(_) | Op::Invoke(_), "range") => Guarantee::Within(
                ints.chunks_exact(2).map(|pair| (pair[0].clone(), pair[1].clone())).collect(),
            ),
            (Op::Load(_), "nonnull") => Guarantee::NonNull,
            (Op::Load(_), "noundef") => Guarantee::NoUndef,
            (Op::Load(_), "align") => Guarantee::Aligned(Align::new(number()?)?),
            (Op::Load(_), "dereferenceable" | "dereferenceable_or_null") => {
                Guarantee::Dereferenceable { bytes: number()?, or_null: kind != "dereferenceable" }
            }
            _ => return None,
        })
    }
}

/// What a bundle of `llvm.assume` says, and of which value.
fn assumption<'t>(
    tag: &str,
    inputs: &[Typed<'t>],
    is_pointer: bool,
) -> Option<(Guarantee, Typed<'t>)> {
    let (mut value, rest) = inputs.split_first().map(|(value, rest)| (value.clone(), rest))?;
    let number = |input: &Typed| match input.lanes[..] {
        [lane] if lane.is_ill_defined().is_never() => lane.bits.as_u64(),
        _ => None,
    };
    let numbers: Vec<u64> = rest.iter().map(number).collect::<Option<_>>()?;
    let guarantee = match (tag, &numbers[..]) {
        ("noundef", []) => Guarantee::NoUndef,
        _ if !is_pointer => return None,
        ("nonnull", []) => Guarantee::NonNull,
        ("dereferenceable", &[bytes @ (1..)]) => {
            Guarantee::Dereferenceable { bytes, or_null: false }
        }
        ("align", &[bytes]) => Guarantee::Aligned(Align::new(bytes)?),
        ("align", &[bytes, _]) => {
            let address = &mut value.lanes[0].bits;
            *address = *address - rest[1].lanes[0].bits.resize_signed(address.width());
            Guarantee::Aligned(Align::new(bytes)?)
        }
        _ => return None,
    };
    Some((guarantee, value))
}
