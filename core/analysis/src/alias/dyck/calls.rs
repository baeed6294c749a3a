//! What calls, parameters and results say about cells.
//!
//! A class of functions has one cell for their results and one for each parameter. A call binds
//! those of its callee's class, so an indirect call needs no list of targets.

use irpad_ir::attributes::AttrKind;
use irpad_ir::callee::{Contents, LibFunc};
use irpad_ir::{ApInt, Body, GlobalId, Inst, Intrinsic, MemoryIntrinsic, Type, Value};

use super::classes::Reach;
use super::constraints::Solver;

/// A copy of up to so many pointers keeps each of them apart from the others.
const MAX_COPIED_WORDS: u64 = 32;

impl Solver<'_> {
    pub fn parameters(&mut self, function: GlobalId, body: &Body) {
        if !self.is_internal(function) {
            return body.params().for_each(|param| self.make_unknown(param));
        }
        let callee = self.global_cell(function);
        for (index, param) in (1..).zip(body.params()) {
            let slot = self.dyck.classes.slot(callee, index);
            self.flow(param, slot);
        }
        if self.module.signature(function).varargs {
            self.dyck.classes.set_variadic(callee, 1 + body.params().len());
        }
    }

    pub fn result(&mut self, function: GlobalId, value: Value) {
        if !self.is_internal(function) {
            return self.escape(value);
        }
        let callee = self.global_cell(function);
        let slot = self.dyck.classes.slot(callee, 0);
        self.flow(value, slot);
    }

    pub fn call(&mut self, body: &Body, inst: Inst) {
        use Intrinsic::{
            Assume, InvariantEnd, LaunderInvariantGroup, LifetimeEnd, LifetimeStart, Objectsize,
            Prefetch, StripInvariantGroup, ThreadlocalAddress,
        };
        let module = self.module;
        let Some(call) = module.call(body, inst) else { return };
        let intrinsic = module.intrinsic_call(body, inst);
        if let Some(Assume | InvariantEnd | LifetimeStart | LifetimeEnd | Objectsize | Prefetch) =
            intrinsic
        {
            return;
        }
        call.bundle_inputs.iter().for_each(|&input| self.escape(input));
        if let Some(memory) = module.memory_intrinsic(body, inst) {
            self.copy_or_fill(memory);
        } else if let Some(LaunderInvariantGroup | StripInvariantGroup | ThreadlocalAddress) =
            intrinsic
        {
            let result = self.address(inst.into());
            self.flow(call.arguments[0], result);
        } else if let Some(callee) =
            module.direct_callee(body, inst).filter(|&it| !self.is_internal(it))
        {
            call.arguments.iter().for_each(|&argument| self.escape(argument));
            if let Some(result) = self.cell(inst.into()) {
                self.dyck.classes.mark(result, self.reach_of_result(body, inst, callee));
            }
        } else {
            let callee = self.address(call.callee);
            let result = (body.ty(inst) != Type::VOID).then_some((0, inst.into()));
            for (index, value) in (1..).zip(call.arguments.iter().copied()).chain(result) {
                let slot = self.dyck.classes.slot(callee, index);
                self.flow(value, slot);
            }
        }
    }

    fn reach_of_result(&self, body: &Body, inst: Inst, callee: GlobalId) -> Reach {
        let module = self.module;
        let is_fresh = module.body(callee).is_none()
            && module.result_attribute(body, inst, AttrKind::NoAlias).is_some();
        // Other allocators, such as `realloc`, may hand over pointers in what they give.
        let known = module.lib_func(callee).filter(|_| !module.is_no_builtin(body, inst));
        let is_empty =
            known.and_then(LibFunc::allocation).is_some_and(|it| it.contents != Contents::Moved);
        match (is_fresh, is_empty) {
            (true, true) => Reach::Private,
            (true, false) => Reach::Escaped,
            (false, _) => Reach::Unknown,
        }
    }

    /// A copy merges what its two sides hold, and not the sides.
    fn copy_or_fill(&mut self, memory: MemoryIntrinsic) {
        let length = memory.length.as_const().and_then(|length| self.module.as_int(length));
        let length = length.and_then(ApInt::to_u64);
        let destination = self.address(memory.destination);
        let Some(source) = memory.source.map(|source| self.address(source)) else {
            if let Some(fill) = memory.fill.filter(|&fill| !self.is_blank(fill)) {
                self.escape(fill);
                self.dyck.classes.access(destination, length, None);
            }
            return;
        };
        let word = u64::from(self.module.data_layout().pointer_bits(0).div_ceil(8)).max(1);
        let classes = &mut self.dyck.classes;
        let mut copy = |offset: u64, size| {
            let target = Some(classes.fresh());
            classes.access(destination.plus(offset as i64), size, target);
            classes.access(source.plus(offset as i64), size, target);
        };
        match length.filter(|&length| length <= word * MAX_COPIED_WORDS) {
            Some(length) => (0..length)
                .step_by(word as usize)
                .for_each(|offset| copy(offset, Some(word.min(length - offset)))),
            None => copy(0, length),
        }
    }

    /// Its body is the one that runs, and every use of its name is in the module.
    fn is_internal(&self, function: GlobalId) -> bool {
        self.module.global(function).linkage.is_local() && self.module.body(function).is_some()
    }
}
