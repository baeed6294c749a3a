//! Sends each instruction to its encoding, and has those that only move lanes about.

use irpad_ir::{Body, CastOp, IndexPath, Inst, InstData, Op, Type};

use super::ordered::is_ordered;
use super::{Encoder, Typed};
use crate::prove::budget::{Result, unmodelled};
use crate::prove::memory::{Bits, Provenance};
use crate::prove::scalar::{Lanes, Scalar};
use crate::prove::term::Term;

impl<'t> Encoder<'_, 't> {
    pub(super) fn instruction(
        &mut self,
        body: &'t Body,
        inst: Inst,
        operands: &[Typed<'t>],
    ) -> Result<Lanes<'t>> {
        let data = body.data(inst);
        match (data.op, operands) {
            (Op::Alloca { .. }, [count]) => Ok(vec![self.alloca(body, inst, count.lanes[0])?]),
            (op, _) if is_ordered(op) => self.ordered(body, inst, operands),
            (Op::Load(_), [address]) => self.load(body, inst, address),
            (Op::Store(_), [value, address]) => self.store(body, inst, value, address),
            (Op::Call(_) | Op::Invoke(_), _) => self.call(body, inst, operands),
            _ => self.operation(data, operands),
        }
    }

    /// What a constant expression may do too.
    pub(super) fn operation(
        &mut self,
        data: InstData,
        operands: &[Typed<'t>],
    ) -> Result<Lanes<'t>> {
        let InstData { op, flags, ty } = data;
        let types = &self.module.types;
        self.shape(ty)?;
        match (op, operands) {
            (Op::Binary(op), _) if !op.is_float() => {
                self.each_lane(operands, |this, x| this.integer_binary(op, flags, x[0], x[1]))
            }
            (Op::ICmp(predicate), _) => {
                self.each_lane(operands, |this, x| this.compare(predicate, flags, x[0], x[1]))
            }
            (Op::Binary(_) | Op::FNeg | Op::FCmp(_), _) => self.float_operation(data, operands),
            (Op::Cast(cast), [value]) => match cast {
                CastOp::Bitcast => self.bitcast(value, ty),
                CastOp::Trunc | CastOp::ZExt | CastOp::SExt => {
                    let width = types.int_width(types.scalar(ty)).expect("an integer");
                    self.each_lane(operands, |this, x| this.integer_cast(cast, flags, x[0], width))
                }
                CastOp::PtrToInt | CastOp::PtrToAddr | CastOp::IntToPtr | CastOp::AddrSpaceCast => {
                    self.pointer_cast(value, ty)
                }
                _ => self.float_operation(data, operands),
            },
            (Op::Select, _) => {
                let chosen =
                    self.each_lane(operands, |this, x| Ok(this.select(x[0], x[1], x[2])))?;
                self.with_fast_math(data, chosen)
            }
            (Op::Freeze, _) => {
                let lanes = self.each_lane(operands, |this, x| Ok(this.freeze(x[0])))?;
                self.shared.undef.freeze(&lanes)?;
                Ok(lanes)
            }
            (Op::Gep { source }, _) => self.gep(source, flags, operands),
            (Op::ExtractElement, [vector, index]) => Ok(vec![self.element(vector, index.lanes[0])]),
            (Op::InsertElement, [vector, element, index]) => {
                Ok(self.with_element(vector, element.lanes[0], index.lanes[0]))
            }
            (Op::ShuffleVector, [first, second, mask]) => {
                Ok(shuffle(first, second, mask, self.shared.shuffles_undef()))
            }
            (Op::ExtractValue(path), [aggregate]) => {
                let (start, count) =
                    (self.first_lane(aggregate.ty, path)?, self.shape(ty)?.lane_count());
                Ok(aggregate.lanes[start..][..count].to_vec())
            }
            (Op::InsertValue(path), [aggregate, member]) => {
                let (start, mut lanes) = (self.first_lane(ty, path)?, aggregate.lanes.clone());
                lanes[start..][..member.lanes.len()].copy_from_slice(&member.lanes);
                Ok(lanes)
            }
            _ => unmodelled(format!("`{}`", op.keyword())),
        }
    }

    /// A scalar operand stands in every lane.
    pub(super) fn each_lane(
        &mut self,
        operands: &[Typed<'t>],
        mut operation: impl FnMut(&mut Self, &[Scalar<'t>]) -> Result<Scalar<'t>>,
    ) -> Result<Lanes<'t>> {
        let counts = operands.iter().map(|operand| operand.lanes.len());
        let count = counts.filter(|&count| count != 1).min().unwrap_or(1);
        let lane = |index: usize| {
            self.terms.budget.check()?;
            let lanes: Lanes = operands.iter().map(|it| it.lanes[index % it.lanes.len()]).collect();
            operation(self, &lanes)
        };
        (0..count).map(lane).collect()
    }

    fn select(&mut self, condition: Scalar<'t>, x: Scalar<'t>, y: Scalar<'t>) -> Scalar<'t> {
        let chosen = Scalar::select(self.settle(condition), x, y);
        self.unsettled_if(condition.undef, chosen.poisoned_if(condition.poison))
    }

    /// A pointer that was not well defined comes out pointing to nothing.
    fn freeze(&mut self, value: Scalar<'t>) -> Scalar<'t> {
        let undef = value.undef | value.poison.spread(value.bits.width());
        let nothing = Provenance::null(self.terms).only_if(value.provenance.is_pointer);
        let provenance = Provenance::select(value.is_ill_defined(), nothing, value.provenance);
        Scalar::pointer(self.settle(Scalar { undef, ..value }), provenance)
    }

    fn bitcast(&mut self, value: &Typed<'t>, ty: Type) -> Result<Lanes<'t>> {
        let (to, big_endian) = (self.shape(ty)?.cells[0], self.module.data_layout().big_endian);
        if to.lanes as usize == value.lanes.len() {
            return Ok(value.lanes.clone());
        }
        Ok(Bits::of_lanes(&value.lanes, big_endian).to_lanes(to.width, big_endian))
    }

    fn element(&mut self, vector: &Typed<'t>, index: Scalar<'t>) -> Scalar<'t> {
        let mut element = Scalar::poison(self.terms, vector.lanes[0].bits.width());
        for (is_chosen, &lane) in self.lane_tests(index, vector).into_iter().zip(&vector.lanes) {
            element = Scalar::select(is_chosen, lane, element);
        }
        self.unsettled_if(index.has_undef(), element.poisoned_if(index.poison))
    }

    fn with_element(
        &mut self,
        vector: &Typed<'t>,
        new: Scalar<'t>,
        index: Scalar<'t>,
    ) -> Lanes<'t> {
        let tests = self.lane_tests(index, vector);
        let poison = index.poison | !self.terms.any(tests.iter().copied());
        let lane = |(is_chosen, &old)| {
            self.unsettled_if(
                index.has_undef(),
                Scalar::select(is_chosen, new, old).poisoned_if(poison),
            )
        };
        tests.into_iter().zip(&vector.lanes).map(lane).collect()
    }

    /// For each lane, that `index` is its number.
    fn lane_tests(&mut self, index: Scalar<'t>, vector: &Typed<'t>) -> Vec<Term<'t>> {
        let index = self.settle(index);
        let index = index.resize(index.width().max(32));
        (0..vector.lanes.len() as u64).map(|lane| index.equals(index.like(lane))).collect()
    }

    /// Where a member starts among the lanes of an aggregate.
    fn first_lane(&mut self, mut ty: Type, path: IndexPath) -> Result<usize> {
        let (module, mut start) = (self.module, 0);
        for &index in &module.paths[path] {
            let member =
                |index: u32| module.types.member(ty, index.into()).expect("a verified path");
            for earlier in 0..index {
                start += self.shape(member(earlier))?.lane_count();
            }
            ty = member(index);
        }
        Ok(start)
    }
}

/// A mask element that is undef or poison gives poison, unless it `gives_undef`.
fn shuffle<'t>(
    first: &Typed<'t>,
    second: &Typed<'t>,
    mask: &Typed<'t>,
    gives_undef: bool,
) -> Lanes<'t> {
    let (both, like) = ([&first.lanes[..], &second.lanes].concat(), first.lanes[0].bits);
    let undef = Scalar { undef: !like.like(0), ..Scalar::defined(like.like(0)) };
    let missing = if gives_undef { undef } else { Scalar::poison(like.terms, like.width()) };
    let lane = |index: &Scalar<'t>| {
        let index = index.bits.as_u64().filter(|_| index.is_ill_defined().is_never());
        index.map_or(missing, |index| both[index as usize])
    };
    mask.lanes.iter().map(lane).collect()
}
