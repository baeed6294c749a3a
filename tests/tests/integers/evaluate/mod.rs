//! Runs the kernels, before and after. It tracks poison in each lane and byte, and stops at
//! undefined behaviour: a bad division, a branch on poison, an access out of bounds or misaligned.

mod memory;

use std::collections::HashMap;

use irpad_ir::{
    Align, BinaryOp, Body, CastOp, Const, ConstKind, GlobalId, Inst, Module, Op, Type, Value,
};
use num_bigint::BigUint;

use crate::numbers::{self, power, signed, wrap};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Byte {
    Known(u8),
    Poison,
}

/// A scalar is its bits, or poison. A pointer has its object above [`OFFSET_BITS`].
#[derive(Clone, Debug)]
enum Datum {
    Scalar(Option<BigUint>),
    Members(Vec<Datum>),
}

const OFFSET_BITS: u32 = 32;

impl Datum {
    fn known(number: impl Into<BigUint>) -> Self {
        Self::Scalar(Some(number.into()))
    }

    fn bits(&self) -> Option<&BigUint> {
        if let Self::Scalar(bits) = self { bits.as_ref() } else { None }
    }

    fn number(&self) -> Option<usize> {
        self.bits()?.try_into().ok()
    }

    /// A scalar is its own only member.
    fn members(&self) -> &[Datum] {
        if let Self::Members(members) = self { members } else { std::slice::from_ref(self) }
    }

    fn member_mut(&mut self, index: usize) -> Option<&mut Datum> {
        if let Self::Members(members) = self { members.get_mut(index) } else { None }
    }
}

pub struct Machine<'a> {
    module: &'a Module,
    objects: Vec<(Vec<Byte>, Align)>,
    globals: HashMap<GlobalId, Datum>,
}

impl Machine<'_> {
    /// The buffers after `@f` has run on them, end to end; `None` for undefined behaviour.
    pub fn run(module: &Module, buffers: &[Vec<Byte>]) -> Option<Vec<Byte>> {
        let mut machine = Machine { module, objects: Vec::new(), globals: HashMap::new() };
        machine.allocate(Vec::new(), Align::ONE);
        let aligns = [8, 2, 4].map(|bytes| Align::new(bytes).unwrap());
        let buffers = buffers.iter().zip(aligns);
        let pointers: Vec<Datum> =
            buffers.map(|(bytes, align)| machine.allocate(bytes.clone(), align)).collect();
        for id in module.globals() {
            let global = module.global(id);
            if let Some(value) = global.as_variable().and_then(|variable| variable.initializer) {
                let align = global.align.or(module.preferred_align(global.value_type))?;
                let bytes = machine.encode(&machine.constant(value), global.value_type);
                let pointer = machine.allocate(bytes, align);
                machine.globals.insert(id, pointer);
            }
        }
        machine.call(module.body(module.find_global("f")?)?, &pointers)?;
        Some(
            machine.objects[1..=pointers.len()]
                .iter()
                .flat_map(|(bytes, _)| bytes.clone())
                .collect(),
        )
    }

    fn call(&mut self, body: &Body, arguments: &[Datum]) -> Option<Datum> {
        let mut values: HashMap<Value, Datum> = body.params().zip(arguments.to_vec()).collect();
        let (mut previous, mut block) = (body.entry(), body.entry());
        loop {
            let get = |this: &Self, values: &HashMap<Value, Datum>, value| match value {
                Value::Const(constant) => this.constant(constant),
                _ => values.get(&value).cloned().unwrap_or(Datum::Scalar(None)),
            };
            let incoming = body.phis(block).map(|phi| {
                let (value, _) = body.incoming(phi).find(|&(_, from)| from == previous).unwrap();
                (phi.into(), get(self, &values, value))
            });
            values.extend(incoming.collect::<Vec<_>>());
            for inst in body.insts(block).filter(|&inst| body.op(inst) != Op::Phi) {
                let operands = body.operands(inst);
                let data: Vec<Datum> =
                    operands.iter().map(|&value| get(self, &values, value)).collect();
                let taken = match body.op(inst) {
                    Op::Ret => return Some(data.into_iter().next().unwrap_or(Datum::Scalar(None))),
                    Op::Br if operands.len() == 1 => 0,
                    Op::Br => 2 - data[0].number()?,
                    Op::Switch => {
                        let value = data[0].bits()?;
                        (2..data.len())
                            .step_by(2)
                            .find(|&case| data[case].bits() == Some(value))
                            .unwrap_or(0)
                            + 1
                    }
                    _ => {
                        values.insert(inst.into(), self.execute(body, inst, data)?);
                        continue;
                    }
                };
                (previous, block) = (block, operands[taken].as_block()?);
            }
        }
    }

    fn execute(&mut self, body: &Body, inst: Inst, mut data: Vec<Datum>) -> Option<Datum> {
        let (module, ty) = (self.module, body.ty(inst));
        let types: Vec<Type> =
            body.operands(inst).iter().map(|&v| module.type_of(body, v)).collect();
        let width = self.lane_bits(types[0]);
        let poison = || self.filled(ty, None);
        Some(match body.op(inst) {
            Op::Binary(op) => {
                self.check_division(op, &data, width)?;
                self.lanewise(ty, &data, |x| numbers::binary(op, &x[0], &x[1], width))
            }
            Op::ICmp(p) => {
                self.lanewise(ty, &data, |x| Some(numbers::compare(p, &x[0], &x[1], width).into()))
            }
            Op::FNeg => self.lanewise(ty, &data, |x| Some(&x[0] ^ power(width - 1))),
            Op::Cast(CastOp::Bitcast) => self.gather(&self.spread(&data[0], types[0]), ty),
            Op::Cast(op) => {
                self.lanewise(ty, &data, |x| numbers::cast(op, &x[0], width, self.lane_bits(ty)))
            }
            Op::Select => self.lanes(ty, |lane| {
                let condition = &data[0].members()[lane % data[0].members().len()];
                condition
                    .number()
                    .map_or(Datum::Scalar(None), |holds| data[2 - holds].members()[lane].clone())
            }),
            Op::Freeze => self.lanes(ty, |lane| {
                Datum::known(data[0].members()[lane].bits().cloned().unwrap_or_default())
            }),
            Op::ExtractElement => data[1]
                .number()
                .and_then(|lane| data[0].members().get(lane))
                .cloned()
                .unwrap_or_else(poison),
            Op::InsertElement => {
                match data[2].number().filter(|&lane| lane < data[0].members().len()) {
                    Some(changed) => self.lanes(ty, |lane| {
                        if lane == changed { &data[1] } else { &data[0].members()[lane] }.clone()
                    }),
                    None => poison(),
                }
            }
            Op::ShuffleVector => {
                let both = [data[0].members(), data[1].members()].concat();
                self.lanes(ty, |lane| both[data[2].members()[lane].number().unwrap()].clone())
            }
            Op::ExtractValue(path) => module.paths[path]
                .iter()
                .fold(&data[0], |outer, &i| &outer.members()[i as usize])
                .clone(),
            Op::InsertValue(path) => {
                let member = data.pop()?;
                *module.paths[path]
                    .iter()
                    .try_fold(&mut data[0], |outer, &i| outer.member_mut(i as usize))? = member;
                data.pop()?
            }
            Op::Alloca { allocated, align, .. } => {
                self.allocate(vec![Byte::Poison; module.alloc_size(allocated)? as usize], align)
            }
            Op::Load(access) => {
                let bytes = self.memory(&data[0], ty, access.align)?.to_vec();
                self.decode(&bytes, ty)
            }
            Op::Store(access) => {
                let bytes = self.encode(&data[0], types[0]);
                self.memory(&data[1], types[0], access.align)?.copy_from_slice(&bytes);
                Datum::Scalar(None)
            }
            Op::Gep { source } => self.address(source, &data),
            Op::Call(_) => {
                let callee = module.direct_callee(body, inst).unwrap();
                match module.intrinsic(callee) {
                    Some(known) => {
                        self.intrinsic(known.name(), ty, &data[1..], self.lane_bits(types[1]))
                    }
                    None => self.call(module.body(callee).unwrap(), &data[1..])?,
                }
            }
            op => panic!("no kernel has {op:?}"),
        })
    }

    fn check_division(&self, op: BinaryOp, data: &[Datum], width: u32) -> Option<()> {
        let is_signed = matches!(op, BinaryOp::SDiv | BinaryOp::SRem);
        let is_defined = |(x, y): (&Datum, &Datum)| {
            let may_be_least = x.bits().is_none_or(|x| *x == power(width - 1));
            y.bits().is_some_and(|y| {
                y.bits() > 0 && !(is_signed && may_be_least && signed(y, width) == (-1).into())
            })
        };
        let divides = is_signed || matches!(op, BinaryOp::UDiv | BinaryOp::URem);
        (!divides || data[0].members().iter().zip(data[1].members()).all(is_defined)).then_some(())
    }

    fn intrinsic(&self, name: &str, ty: Type, data: &[Datum], width: u32) -> Datum {
        let compute =
            |name, x: &[BigUint]| Some(wrap(numbers::intrinsic(name, x, width)?.0, width));
        if let Some(name) = name.strip_prefix("vector.reduce.") {
            let lanes = data[0].members().iter().map(|lane| lane.bits().cloned());
            let combine = |x: Option<BigUint>, y: Option<BigUint>| match BinaryOp::from_keyword(
                name.as_bytes(),
            ) {
                Some(op) => numbers::binary(op, &x?, &y?, width),
                None => compute(name, &[x?, y?]),
            };
            return Datum::Scalar(lanes.reduce(combine).unwrap());
        }
        let Some(&[result, flag]) = self.module.types.fields(ty) else {
            return self.lanewise(ty, data, |x| compute(name, x));
        };
        let overflow =
            self.lanewise(flag, data, |x| Some(numbers::intrinsic(name, x, width)?.1.into()));
        Datum::Members(vec![self.lanewise(result, data, |x| compute(name, x)), overflow])
    }

    fn lanes(&self, ty: Type, lane: impl Fn(usize) -> Datum) -> Datum {
        match self.module.types.member_count(ty) {
            Some(count) => Datum::Members((0..count as usize).map(lane).collect()),
            None => lane(0),
        }
    }

    fn lanewise(
        &self,
        ty: Type,
        data: &[Datum],
        op: impl Fn(&[BigUint]) -> Option<BigUint>,
    ) -> Datum {
        self.lanes(ty, |lane| {
            let bits = data
                .iter()
                .map(|datum| datum.members()[lane % datum.members().len()].bits().cloned());
            Datum::Scalar(bits.collect::<Option<Vec<_>>>().and_then(|bits| op(&bits)))
        })
    }

    fn lane_bits(&self, ty: Type) -> u32 {
        self.module.bit_size(self.module.types.scalar(ty)).unwrap() as u32
    }

    fn filled(&self, ty: Type, bits: Option<&BigUint>) -> Datum {
        self.lanes(ty, |index| match self.module.types.member(ty, index as u64) {
            Some(member) => self.filled(member, bits),
            None => Datum::Scalar(bits.cloned()),
        })
    }

    fn constant(&self, constant: Const) -> Datum {
        let irpad_ir::Constant { ty, kind } = &self.module.constants[constant];
        let operands: Vec<Datum> =
            kind.operands().iter().map(|&part| self.constant(part)).collect();
        match kind {
            ConstKind::Int(bits) | ConstKind::Float(bits) => {
                Datum::known(bits.to_unsigned().into_parts().1)
            }
            ConstKind::Zero => self.filled(*ty, Some(&BigUint::ZERO)),
            ConstKind::Aggregate(_) => Datum::Members(operands),
            ConstKind::Splat(_) => self.lanes(*ty, |_| operands[0].clone()),
            ConstKind::Bytes(bytes) => self.lanes(*ty, |index| Datum::known(bytes[index])),
            ConstKind::Global(id) => self.globals.get(id).cloned().unwrap_or(Datum::Scalar(None)),
            ConstKind::Expr(expr) => match expr.op {
                Op::Gep { source } => self.address(source, &operands),
                _ => operands[0].clone(),
            },
            _ => self.filled(*ty, None),
        }
    }
}
