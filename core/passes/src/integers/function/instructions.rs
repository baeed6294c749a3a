//! Chooses the rewrite for each instruction, and holds the short ones.

use std::iter::successors;

use irpad_ir::{ApInt, DomTree, Inst, InstData, IntPredicate, Op, Position, Type, Value};
use rustc_hash::FxHashSet;

use super::{Rewriter, kept};
use crate::integers::arithmetic::Fill;

impl Rewriter<'_> {
    pub(super) fn instruction(&mut self, inst: Inst) {
        let (InstData { op, ty, .. }, operands) =
            (self.math.b.data(inst), self.math.b.operands(inst).to_vec());
        let gives_int = self.rewrites(ty) && !self.kept.result(inst);
        let takes_int = operands.first().is_some_and(|&first| self.is_rewritten(first));
        match (op, &operands[..]) {
            (Op::Phi, _) if self.kept.whole(inst) => {}
            _ if self.kept.whole(inst) => self.change_in_place(inst, op),
            (Op::Phi, _) => self.begin_phi(inst),
            (Op::Binary(op), &[x, y]) if gives_int => {
                let (x, y) = (self.int(x), self.int(y));
                let result = self.math.binary(op, &x, &y);
                self.define_int(inst, result);
            }
            (Op::ICmp(predicate), &[x, y]) if takes_int => {
                let (x, y) = (self.int(x), self.int(y));
                let holds = self.math.compare(predicate, &x, &y);
                self.define(inst, holds);
            }
            (Op::Select, &[condition, x, y]) if gives_int => {
                let (condition, x, y) = (self.lowered(condition), self.int(x), self.int(y));
                let condition = self.steady(condition);
                let chosen = self.math.select(condition, &x, &y);
                self.define_int(inst, chosen);
            }
            (Op::Freeze, &[x]) if gives_int => {
                let x = self.int(x);
                let frozen = self.math.map(&x, |b, chunk| b.freeze(chunk));
                self.define_int(inst, frozen);
            }
            (Op::ExtractElement | Op::InsertElement | Op::ShuffleVector, _) if gives_int => {
                self.move_lanes(inst, &operands);
            }
            (Op::ExtractValue(_) | Op::InsertValue(_), &[aggregate, ..])
                if self.lowering.affects(self.source_type(aggregate)) =>
            {
                self.access_member(inst, &operands);
            }
            (Op::Cast(op), &[value]) if gives_int || takes_int => self.cast(inst, op, value),
            (Op::Switch, _) if takes_int => self.switch(inst, operands),
            (Op::Load(access), &[address]) => self.load(inst, access, address),
            (Op::Store(access), &[value, address]) if takes_int => {
                self.store(inst, access, value, address)
            }
            (Op::Gep { source }, _) => self.gep(inst, source),
            (Op::Alloca { allocated, align, inalloca, swifterror }, _) => {
                let allocated = self.lower_type(allocated);
                self.change_in_place(inst, Op::Alloca { allocated, align, inalloca, swifterror });
            }
            (Op::Call(_) | Op::Invoke(_) | Op::CallBr(_), _) => self.call(inst),
            (Op::CatchPad | Op::CleanupPad, _) => {
                self.move_above_pads(inst);
                self.change_in_place(inst, op);
            }
            _ => self.change_in_place(inst, op),
        }
    }

    /// Nothing may stand before a pad, so its arguments are joined where the exception comes from.
    fn move_above_pads(&mut self, pad: Inst) {
        let b = &mut self.math.b;
        let tree = self.dominators.get_or_insert_with(|| DomTree::of(b));
        let dominators = successors(b.block_of(pad), |&block| tree.immediate_dominator(block));
        let mut exits = dominators.skip(1).filter_map(|block| b.terminator(block));
        let exit = exits.find(|&exit| !b.op(exit).is_exception_pad());
        b.position = exit.map_or(b.start_of(b.entry()), Position::Before);
    }

    /// Gives `inst` the operation `op`, and legal types wherever it does not keep the old ones.
    pub(super) fn change_in_place(&mut self, inst: Inst, op: Op) {
        let operands = self.legal_operands(inst);
        self.update(inst, op, &operands);
    }

    pub(super) fn legal_operands(&mut self, inst: Inst) -> Vec<Value> {
        let operands = self.math.b.operands(inst).to_vec();
        let legal = operands.into_iter().enumerate().map(|(index, value)| {
            let is_kept = self.kept.operand(inst, index);
            let is_whole =
                is_kept && value.as_inst().is_some_and(|source| self.kept.result(source));
            if self.is_rewritten(value)
                && !is_whole
                && !self.kept.whole(inst)
                && let Some((bits, fill)) = kept::address_use(&self.math.b, inst, index)
            {
                // Even one that was to be kept may have turned out to fit a chunk.
                self.address_integer(value, bits, fill)
            } else if is_kept {
                self.lowering.kept_types.push(self.source_type(value));
                self.restored(value)
            } else if !self.is_rewritten(value) {
                self.lowered(value)
            } else if matches!(self.math.b.op(inst), Op::ExtractElement | Op::InsertElement) {
                self.lane_index(value)
            } else {
                self.send(inst, index)
            }
        });
        legal.collect()
    }

    /// Writes only what differs, so that a pass with nothing to do changes nothing.
    pub(super) fn update(&mut self, inst: Inst, op: Op, operands: &[Value]) {
        self.math.name_after(self.stem(inst), &[]);
        let old = self.math.b.data(inst);
        let ty = if self.kept.result(inst) {
            self.lowering.kept_types.push(old.ty);
            old.ty
        } else {
            self.lowering.passed_type(self.math.b.module, old.ty)
        };
        if (op, ty) != (old.op, old.ty) {
            self.math.b.set_data(inst, InstData { op, ty, ..old });
        }
        if operands != self.math.b.operands(inst) {
            self.math.b.set_operands(inst, operands);
        }
        if self.lowering.affects(old.ty) {
            self.receive_result(inst, old.ty);
        }
    }

    fn begin_phi(&mut self, phi: Inst) {
        let ty = self.math.b.ty(phi);
        if self.rewrites(ty) {
            let phis = self.math.make(ty, |b, _, chunk_type| b.phi(chunk_type).into());
            self.define_int(phi, phis);
        } else if self.lowering.affects(ty) {
            let data = InstData { ty: self.lower_type(ty), ..self.math.b.data(phi) };
            self.math.b.set_data(phi, data);
            self.values.insert(phi.into(), phi.into());
        }
    }

    /// Gives a phi its incoming values, now that all of them are known.
    pub(super) fn complete_phi(&mut self, phi: Inst) {
        let incoming: Vec<_> = self.math.b.incoming(phi).collect();
        let phis = self.ints.get(&phi.into()).cloned();
        for (index, (value, from)) in incoming.into_iter().enumerate() {
            let edge = self.math.b.terminator(from).expect("a predecessor has a terminator");
            self.math.b.move_before(edge);
            if self.kept.whole(phi) {
                if self.math.b.op(edge).is_exception_pad() {
                    self.move_above_pads(edge);
                }
                let restored = self.restored(value);
                if restored != value {
                    self.math.b.set_operand(phi, 2 * index, restored);
                }
            } else if let Some(phis) = &phis {
                let x = self.int(value);
                self.math.add_incoming(phis, &x, from);
            } else if let lowered = self.lowered(value)
                && lowered != value
            {
                self.math.b.set_operand(phi, 2 * index, lowered);
            }
        }
    }

    /// Does to each vector of chunks what the instruction does to the vector.
    fn move_lanes(&mut self, inst: Inst, operands: &[Value]) {
        let (op, ty) = (self.math.b.op(inst), self.math.b.ty(inst));
        let (&place, vectors) = operands.split_last().expect("an index or a mask");
        let place = if op == Op::ShuffleVector {
            place
        } else {
            let index = self.lane_index(place);
            self.steady(index)
        };
        let vectors: Vec<_> = vectors.iter().map(|&vector| self.int(vector)).collect();
        let moved = self.math.make(ty, |b, index, chunk_type| {
            let chunks = vectors.iter().map(|vector| vector.chunks[index]);
            b.compute(op, chunk_type, &chunks.chain([place]).collect::<Vec<_>>())
        });
        self.define_int(inst, moved);
    }

    /// `extractvalue` or `insertvalue`.
    fn access_member(&mut self, inst: Inst, operands: &[Value]) {
        let (Op::ExtractValue(path) | Op::InsertValue(path)) = self.math.b.op(inst) else { return };
        let mut path = self.math.b.module.paths[path].to_vec();
        if let [pair] = operands
            && let Some((result, overflow)) = self.overflows.get(pair)
        {
            let member = if path[0] == 0 { result.clone() } else { self.math.single(*overflow) };
            return self.define_int(inst, member);
        }
        let (aggregate, mut ty) = (self.lowered(operands[0]), self.source_type(operands[0]));
        for index in &mut path {
            let module = &*self.math.b.module;
            let member = module.types.member(ty, (*index).into()).expect("a path to a member");
            (*index, ty) = (self.lowering.field_number(module, ty, *index), member);
        }
        if let Some(&member) = operands.get(1) {
            let member = self.stored(member);
            let changed = self.math.b.insert_value(aggregate, member, &path);
            return self.define(inst, changed);
        }
        let member = self.math.b.extract_value(aggregate, &path);
        if self.rewrites(ty) {
            let x = self.fetch_from(member, ty);
            self.define_int(inst, x);
        } else {
            self.define(inst, member);
        }
    }

    /// Switches on the low chunk if every case fits in it, else on the number of the case that
    /// matches. The edges stay as they are.
    fn switch(&mut self, inst: Inst, mut operands: Vec<Value>) {
        let x = self.int(operands[0]);
        let x = self.math.filled(&x, Fill::Zeros);
        let cases = operands[2..].iter().step_by(2).map(|&case| self.math.b.as_int(case).cloned());
        let cases: Vec<ApInt> = cases.map(|case| case.expect("a constant case")).collect();
        let width = self.math.b.lane_width(x.low());

        let labels: Vec<ApInt>;
        if cases.iter().all(|case| x.width - case.leading_zeros() <= width) {
            labels = cases.iter().map(|case| case.resize(width)).collect();
            let taken: FxHashSet<u64> = labels.iter().map(ApInt::low_word).collect();
            let no_case = (0..).find(|number| !taken.contains(number)).unwrap_or_default();
            let b = &mut self.math.b;
            let mut fits = b.int(Type::I1, 1);
            for &chunk in &x.chunks[1..] {
                let is_zero = b.icmp_eq(chunk, 0);
                fits = b.and(fits, is_zero);
            }
            let no_case = b.int_like(x.low(), no_case);
            operands[0] = b.select(fits, x.low(), no_case);
        } else {
            labels = (1..=cases.len() as u64).map(|number| ApInt::new(32, number)).collect();
            operands[0] = self.math.b.int(Type::I32, 0);
            for (case, label) in cases.iter().zip(&labels) {
                let case = self.math.constant_like(&x, case);
                let matches = self.math.compare(IntPredicate::Eq, &x, &case);
                let label = self.math.b.int_shaped(Type::I32, label.clone());
                operands[0] = self.math.b.select(matches, label, operands[0]);
            }
        }
        self.math.label(operands[0], "case");
        for (case, label) in operands[2..].iter_mut().step_by(2).zip(labels) {
            *case = self.math.b.module.const_int(label).into();
        }
        self.update(inst, Op::Switch, &operands);
    }
}
