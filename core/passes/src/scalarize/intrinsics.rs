//! The intrinsics that work lane by lane, and those that reduce a vector to one value.

use irpad_ir::{BinaryOp, CallSite, Inst, InstData, Intrinsic, Op, TailKind, Type, Value};

use super::function::{Rule, Splitter};
use super::parts::{Part, ready};

const LANEWISE: &str = "abs acos arithmetic.fence asin atan atan2 bitreverse bswap canonicalize \
    ceil clmul copysign cos cosh ctlz ctpop cttz exp exp10 exp2 expect expect.with.probability \
    fabs floor fma fmuladd fptosi.sat fptoui.sat fptrunc.round frexp fshl fshr is.fpclass ldexp \
    llrint llround log log10 log2 lrint lround maximum maximumnum maxnum minimum minimumnum \
    minnum modf nearbyint pow powi ptrmask rint round roundeven sadd.sat sadd.with.overflow scmp \
    sdiv.fix sdiv.fix.sat sin sincos sincospi sinh smax smin smul.fix smul.fix.sat \
    smul.with.overflow sqrt sshl.sat ssub.sat ssub.with.overflow tan tanh trunc uadd.sat \
    uadd.with.overflow ucmp udiv.fix udiv.fix.sat umax umin umul.fix umul.fix.sat \
    umul.with.overflow ushl.sat usub.sat usub.with.overflow";

/// What a reduction does to two values.
#[derive(Clone, Copy)]
enum Step {
    Binary(BinaryOp),
    Call(Intrinsic),
}

impl Splitter<'_> {
    pub fn call_rule(&mut self, inst: Inst) -> Option<Rule> {
        let intrinsic = self.b.module.intrinsic_call(&self.b, inst)?;
        let site = self.b.module.call(&self.b, inst)?.site;
        if site.tail == Some(TailKind::MustTail) || !site.bundles.is_empty() {
            None
        } else if reduction_step(intrinsic).is_some() {
            self.shapes.only_illegal.then_some(Rule::Reduction)
        } else {
            self.scalar_overloads(inst).map(|_| Rule::Intrinsic)
        }
    }

    /// The lane-wise intrinsic that `inst` calls, and what to declare it with for one lane.
    fn scalar_overloads(&mut self, inst: Inst) -> Option<(Intrinsic, Vec<Type>)> {
        let intrinsic = self.b.module.intrinsic_call(&self.b, inst)?;
        let name = intrinsic.name();
        if !name.starts_with("experimental.constrained.")
            && !LANEWISE.split(' ').any(|listed| listed == name)
        {
            return None;
        }
        let signature = self.b.module.call(&self.b, inst)?.site.signature;
        let version = self.b.module.dialect().version;
        let types = &mut self.b.module.types;
        let signature = types.signature(signature)?;
        let scalars = |all: &[Type]| all.iter().map(|&ty| types.scalar(ty)).collect::<Vec<_>>();
        let (params, result) = (scalars(&signature.params), signature.result);
        let result = match types.fields(result).map(scalars) {
            Some(fields) => types.structure(&fields, false),
            None => types.scalar(result),
        };
        let scalar = types.function(result, &params, false);
        Some((intrinsic, intrinsic.overloads(types, scalar, version)?))
    }

    pub fn intrinsic(&mut self, inst: Inst) {
        let Some((intrinsic, overloads)) = self.scalar_overloads(inst) else { return };
        let span = self.b.span();
        let callee = self.b.module.declare_intrinsic(intrinsic, &overloads, span);
        let call = self.b.module.call(&self.b, inst).expect("a call");
        let signature = self.b.module.global(callee).value_type;
        let (site, arguments) =
            (CallSite { signature, ..call.site.clone() }, call.arguments.to_vec());
        let callee = self.b.module.const_global(callee).into();
        let lanes = self.part_count(self.b.type_of(arguments[0]));
        let columns = self.columns(&arguments, lanes);
        let call_for = |lane: usize| {
            let row: Vec<Value> = columns.iter().map(|column| column[lane]).collect();
            let call = self.b.call_with(site.clone(), callee, &row);
            self.inherit(call, inst, lane);
            Value::Inst(call)
        };
        let mut results: Vec<Value> = (0..lanes).map(call_for).collect();
        // Each lane gives a struct, where a struct of vectors is wanted.
        if let Some(fields) = self.b.module.types.fields(self.b.ty(inst)).map(<[Type]>::len) {
            let places = (0..fields as u32).flat_map(|it| results.iter().map(move |&of| (of, it)));
            results = places.map(|(result, field)| self.b.member(result, field)).collect();
        }
        self.define(inst, ready(results));
    }

    /// From the first lane to the last, which is the order that a sum of floats must keep.
    pub fn reduction(&mut self, inst: Inst) {
        let intrinsic = self.b.module.intrinsic_call(&self.b, inst);
        let Some(step) = intrinsic.and_then(reduction_step) else { return };
        let (data, arguments) = (self.b.data(inst), self.b.operands(inst)[1..].to_vec());
        let values: Vec<Value> = arguments.into_iter().flat_map(|it| self.values_of(it)).collect();
        let combine = |sum, &lane| {
            let next = match step {
                Step::Binary(op) => {
                    self.b.insert(InstData::new(Op::Binary(op), data.ty), &[sum, lane]).into()
                }
                Step::Call(intrinsic) => self.b.intrinsic(intrinsic, &[sum, lane]),
            };
            if let Value::Inst(new) = next {
                let data = InstData { flags: data.flags, ..self.b.data(new) };
                self.b.set_data(new, data);
            }
            next
        };
        let result = values[1..].iter().fold(values[0], combine);
        self.define(inst, vec![Part::Ready(result)]);
    }
}

fn reduction_step(intrinsic: Intrinsic) -> Option<Step> {
    Some(match intrinsic {
        Intrinsic::VectorReduceAdd => Step::Binary(BinaryOp::Add),
        Intrinsic::VectorReduceMul => Step::Binary(BinaryOp::Mul),
        Intrinsic::VectorReduceAnd => Step::Binary(BinaryOp::And),
        Intrinsic::VectorReduceOr => Step::Binary(BinaryOp::Or),
        Intrinsic::VectorReduceXor => Step::Binary(BinaryOp::Xor),
        Intrinsic::VectorReduceFadd => Step::Binary(BinaryOp::FAdd),
        Intrinsic::VectorReduceFmul => Step::Binary(BinaryOp::FMul),
        Intrinsic::VectorReduceSmax => Step::Call(Intrinsic::Smax),
        Intrinsic::VectorReduceSmin => Step::Call(Intrinsic::Smin),
        Intrinsic::VectorReduceUmax => Step::Call(Intrinsic::Umax),
        Intrinsic::VectorReduceUmin => Step::Call(Intrinsic::Umin),
        Intrinsic::VectorReduceFmax => Step::Call(Intrinsic::Maxnum),
        Intrinsic::VectorReduceFmin => Step::Call(Intrinsic::Minnum),
        Intrinsic::VectorReduceFmaximum => Step::Call(Intrinsic::Maximum),
        Intrinsic::VectorReduceFminimum => Step::Call(Intrinsic::Minimum),
        _ => return None,
    })
}
