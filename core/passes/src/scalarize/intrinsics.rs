//! The intrinsics that work lane by lane, and those that reduce a vector to one value.

use irpad_ir::{CallSite, Inst, InstData, Intrinsic, Op, Step, TailKind, Type, Value};

use super::function::{Rule, Splitter};
use super::parts::{Part, ready};

impl Splitter<'_> {
    pub fn call_rule(&mut self, inst: Inst) -> Option<Rule> {
        let intrinsic = self.b.module.intrinsic_call(&self.b, inst)?;
        let site = self.b.module.call(&self.b, inst)?.site;
        if site.tail == Some(TailKind::MustTail) || !site.bundles.is_empty() {
            None
        } else if intrinsic.reduction_step().is_some() {
            self.shapes.only_illegal.then_some(Rule::Reduction)
        } else {
            self.scalar_overloads(inst).map(|_| Rule::Intrinsic)
        }
    }

    /// The lane-wise intrinsic that `inst` calls, and what to declare it with for one lane.
    fn scalar_overloads(&mut self, inst: Inst) -> Option<(Intrinsic, Vec<Type>)> {
        let intrinsic =
            self.b.module.intrinsic_call(&self.b, inst).filter(|it| it.is_lanewise())?;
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
        let Some(step) = intrinsic.and_then(Intrinsic::reduction_step) else { return };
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
