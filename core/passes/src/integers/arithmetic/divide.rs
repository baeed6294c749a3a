//! Division. What a shift or one legal division cannot do is left to a helper function, made once
//! for each width, which finds one bit of the quotient in each iteration of a loop.

use irpad_ir::BinaryOp::{self, LShr, SDiv, SRem, Shl, UDiv, URem};
use irpad_ir::attributes::{AttrKind, AttrSets, MemoryEffects};
use irpad_ir::{
    ApInt, Block, Body, Feature, GlobalId, GlobalKind, InstData, IntPredicate, Linkage, Module, Op,
    Position, Span, Type, Value,
};
use rustc_hash::FxHashMap;

use super::{Arithmetic, Fill, Int, names};
use crate::integers::tidy;

/// The helper for each width.
pub type Dividers = FxHashMap<u32, GlobalId>;

impl Arithmetic<'_> {
    pub(super) fn divide(&mut self, op: BinaryOp, x: &Int, y: &Int) -> Int {
        let signed = matches!(op, SDiv | SRem);
        if x.is_one_chunk() {
            let fill = Fill::signed_if(signed);
            let (x, y) = (self.filled(x, fill), self.filled(y, fill));
            return self.zip(&x, &y, |b, x, y| b.binary(op, x, y));
        }
        if !signed {
            return self.divide_unsigned(op, x, y);
        }
        let (x_negative, y_negative) = (self.is_negative(x), self.is_negative(y));
        let (x, y) = (self.negate_if(x_negative, x), self.negate_if(y_negative, y));
        let magnitude = self.divide_unsigned(if op == SDiv { UDiv } else { URem }, &x, &y);
        let negative = if op == SDiv { self.b.xor(x_negative, y_negative) } else { x_negative };
        self.negate_if(negative, &magnitude)
    }

    fn divide_unsigned(&mut self, op: BinaryOp, x: &Int, y: &Int) -> Int {
        if let Some(divisor) = self.as_constant(y) {
            let power = divisor.trailing_zeros();
            if power + divisor.leading_zeros() + 1 == x.width {
                let below = divisor.sub(&ApInt::new(x.width, 1));
                return match op {
                    UDiv => self.shift_by(LShr, x, power),
                    _ => self.with_constant(BinaryOp::And, x, &below),
                };
            }
            let dividend = self.as_constant(x);
            if let Some((quotient, remainder)) = dividend.and_then(|x| x.udiv_rem(&divisor)) {
                return self.constant_like(x, if op == UDiv { &quotient } else { &remainder });
            }
        }
        if let (Some(low), Some(divisor)) =
            (self.narrowed(x, Fill::Zeros), self.narrowed(y, Fill::Zeros))
        {
            let result = self.b.binary(op, low, divisor);
            return self.widen(result, x.width);
        }
        let lanes = self.lanes(x).into_iter().zip(self.lanes(y));
        let results: Vec<Int> = lanes.map(|(x, y)| self.call_divider(op, &x, &y)).collect();
        self.gather(self.b.type_of(x.low()), &results)
    }

    fn call_divider(&mut self, op: BinaryOp, x: &Int, y: &Int) -> Int {
        let divider = match self.dividers.get(&x.width) {
            Some(&divider) => divider,
            None => self.define_divider(x),
        };
        let both = self.b.call(divider, &[&x.chunks[..], &y.chunks[..]].concat()).into();
        let count = x.chunks.len() as u32;
        let fields = if op == UDiv { 0..count } else { count..2 * count };
        Int { width: x.width, chunks: fields.map(|field| self.b.member(both, field)).collect() }
    }

    /// It takes the chunks of the dividend and the divisor, and gives those of the quotient and
    /// the remainder.
    fn define_divider(&mut self, like: &Int) -> GlobalId {
        let (width, span) = (like.width, self.b.span());
        let types: Vec<Type> = like.chunks.iter().map(|&chunk| self.b.type_of(chunk)).collect();
        let module = &mut *self.b.module;
        let divider = declare_divider(module, width, &types.repeat(2), span);
        self.dividers.insert(width, divider);

        let mut body = Body::default();
        let [dividend, divisor] = ["dividend", "divisor"].map(|stem| {
            let chunks = types.iter().enumerate().map(|(index, &ty)| {
                let name = stem.to_owned() + &names::suffix(index, types.len());
                body.add_param(ty, Some(module.names.intern(name)))
            });
            Int { width, chunks: chunks.collect() }
        });
        let first = body.next_inst();
        module.set_body(divider, body);
        let mut editor = module.edit(divider);
        let blocks = ["entry", "step", "done"].map(|name| editor.add_block(name, None, span));
        let builder = editor.at(Position::End(blocks[0]), span.into());
        Arithmetic::new(builder, self.target, self.dividers)
            .long_division(blocks, &dividend, &divisor);
        tidy::tidy(&mut editor, first, &[]);
        divider
    }

    /// The dividend moves out at the top of `bits` as the quotient moves in at the bottom. The one
    /// branch depends on the count alone, so poison and a zero divisor do no harm.
    fn long_division(&mut self, [entry, step, done]: [Block; 3], dividend: &Int, divisor: &Int) {
        self.b.jump(step);
        self.b.position = Position::End(step);
        let turn = self.b.phi(Type::I32).into();
        let turn = self.named("turn", self.single(turn));
        let [bits, rest] = ["bits", "rest"].map(|name| {
            let phis = self.map(dividend, |b, chunk| b.phi(b.type_of(chunk)).into());
            self.named(name, phis)
        });

        let next_bit = self.is_negative(&bits);
        let trial = self.shift_in("trial", &rest, next_bit);
        let fits = self.compare(IntPredicate::Uge, &trial, divisor);
        self.named("fits", self.single(fits));
        let reduced = self.sub(&trial, divisor);
        let reduced = self.named("reduced", reduced);
        let remainder = self.select(fits, &reduced, &trial);
        let remainder = self.named("remainder", remainder);
        let quotient = self.shift_in("quotient", &bits, fits);
        let next = self.b.add(turn.low(), 1);
        let next = self.named("next", self.single(next));
        let more = self.b.icmp_ult(next.low(), dividend.width);
        self.named("more", self.single(more));
        self.b.branch(more, step, done);

        let (first_turn, zero) = (self.zero_like(&turn), self.zero_like(dividend));
        for (phis, first, later) in
            [(&turn, &first_turn, &next), (&bits, dividend, &quotient), (&rest, &zero, &remainder)]
        {
            self.add_incoming(phis, first, entry);
            self.add_incoming(phis, later, step);
        }

        self.b.position = Position::End(done);
        let ty = self.b.module.signature(self.b.function()).result;
        let result = self.b.assemble(ty, &[quotient.chunks, remainder.chunks].concat());
        let name = self.b.module.names.intern("result");
        self.name_after(Some(name), &[result]);
        self.b.insert(InstData::new(Op::Ret, Type::VOID), &[result]);
    }

    /// Gives each phi of `phis` its chunk of `value`.
    pub fn add_incoming(&mut self, phis: &Int, value: &Int, from: Block) {
        for (phi, &chunk) in phis.chunks.iter().zip(&value.chunks) {
            self.b.add_incoming(phi.as_inst().expect("a phi"), chunk, from);
        }
    }

    fn shift_in(&mut self, name: &str, x: &Int, bit: Value) -> Int {
        let (shifted, bit) = (self.shift_by(Shl, x, 1), self.widen(bit, x.width));
        let joined = self.binary(BinaryOp::Or, &shifted, &bit);
        self.named(name, joined)
    }

    fn named(&mut self, name: &str, x: Int) -> Int {
        let name = self.b.module.names.intern(name);
        self.name_after(Some(name), &x.chunks);
        x
    }
}

fn declare_divider(module: &mut Module, width: u32, chunks: &[Type], span: Span) -> GlobalId {
    let result = module.types.structure(chunks, false);
    let ty = module.types.function(result, chunks, false);
    let no_memory = if module.dialect().has(Feature::MemoryAttribute) {
        MemoryEffects::NONE.into()
    } else {
        AttrKind::ReadNone.into()
    };
    let pure = [AttrKind::NoUnwind.into(), AttrKind::WillReturn.into(), no_memory];
    let function = module.attributes.set(&pure);
    let attributes = module.attributes.list(AttrSets { function, ..AttrSets::default() });

    let divider = module.declare_function(format!("irpad.udivrem.i{width}").as_bytes(), ty, span);
    let global = module.global_mut(divider);
    global.linkage = Linkage::Internal;
    if let GlobalKind::Function(function) = &mut global.kind {
        function.attributes = attributes;
    }
    divider
}
