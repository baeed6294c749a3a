//! Notes the values that one side computes, in the words of a counterexample.

use irpad_ir::{GlobalId, Inst, Op, Printer, Type};
use rustc_hash::FxHashMap;

use super::execute::Outside;
use super::explain::object_name;
use super::pair::Pair;
use super::trial::Trial;
use crate::stop::Outcome;
use crate::{Call, Machine, ObjectId, Reply, Traced, Val, World, show};

/// Where a trace is cut off. Nobody has asked for it yet, so it is kept short.
const MAX_VALUES: usize = 2_000;
const MAX_BYTES: usize = 1 << 17;

#[derive(Default)]
pub struct Trace {
    pub values: Vec<Traced>,
    pub is_cut: bool,
    /// The last call of a function without a body.
    pub last_call: Option<(GlobalId, Inst)>,
    bytes: usize,
    /// The name and the address of each alloca's object.
    locals: FxHashMap<ObjectId, (String, u64)>,
}

/// Stands between a machine and its outside.
pub struct Tracer<'a> {
    pub pair: &'a Pair<'a>,
    pub trial: &'a Trial,
    pub printer: Printer<'a>,
    pub outside: &'a mut dyn Outside,
    pub trace: &'a mut Trace,
}

impl Trace {
    pub fn text(
        &self,
        pair: &Pair,
        trial: &Trial,
        machine: &Machine,
        ty: Type,
        value: &Val,
    ) -> String {
        show(machine.module, ty, value, &|id| match trial.object(id) {
            Some(object) => Some((object_name(pair, trial, id), object.address)),
            None => self.locals.get(&id).cloned().or_else(|| {
                Some((object_name(pair, trial, id), machine.memory.object(id)?.address))
            }),
        })
    }
}

impl Outside for Tracer<'_> {
    fn effects(&self) -> usize {
        self.outside.effects()
    }

    fn has_halted(&self) -> bool {
        self.outside.has_halted()
    }
}

impl World for Tracer<'_> {
    fn call(&mut self, machine: &mut Machine, call: &Call) -> Outcome<Reply> {
        self.trace.last_call = Some((call.caller, call.inst));
        self.outside.call(machine, call)
    }

    fn computed(&mut self, machine: &Machine, function: GlobalId, inst: Inst, value: &Val) {
        let trace = &mut *self.trace;
        trace.is_cut = trace.values.len() >= MAX_VALUES || trace.bytes >= MAX_BYTES;
        let Some(body) = machine.module.body(function).filter(|_| !trace.is_cut) else { return };
        if let (Op::Alloca { .. }, Val::Pointer(pointer)) = (body.op(inst), value) {
            let local = (self.printer.value_text(function, inst.into()), pointer.address);
            trace.locals.extend(pointer.object.map(|id| (id, local)));
        }
        let value = trace.text(self.pair, self.trial, machine, body.ty(inst), value);
        trace.bytes += value.len();
        trace.values.push(Traced { function, inst, value, work_item: None });
    }
}
