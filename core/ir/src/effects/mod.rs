//! What an instruction may do besides giving its result.

mod calls;

use crate::attributes::{AttrKind, ModRef};
use crate::metadata::{Metadata, NodeId};
use crate::{
    Access, ApInt, BinaryOp, Block, Body, ConstKind, Inst, Module, Op, Ordering, TailKind, Value,
};

/// The most that an instruction does. The default is nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    /// To the objects that its pointer operands point into.
    pub arguments: ModRef,
    /// To state that no pointer reaches. A volatile access counts as changing it.
    pub inaccessible: ModRef,
    /// To any other memory. An atomic that orders other accesses counts as changing it.
    pub other: ModRef,
    unwinds: bool,
    diverges: bool,
    /// It has a place in the function whatever else it does, like a terminator.
    pinned: bool,
    /// What it writes matters only to the users of its result.
    dispensable: bool,
}

impl Effects {
    fn on_all_memory(access: ModRef) -> Self {
        Self { arguments: access, inaccessible: access, other: access, ..Self::default() }
    }

    fn through_operand(arguments: ModRef) -> Self {
        Self { arguments, ..Self::default() }
    }

    /// To memory of any kind.
    pub fn memory(self) -> ModRef {
        self.arguments | self.inaccessible | self.other
    }

    pub fn reads(self) -> bool {
        self.memory().reads()
    }

    pub fn writes(self) -> bool {
        self.memory().writes()
    }

    /// To the caller, or to the handler of an `invoke`.
    pub fn may_unwind(self) -> bool {
        self.unwinds
    }

    /// It may run for ever or end the program.
    pub fn may_not_return(self) -> bool {
        self.diverges
    }

    /// It can be deleted if its result is unused. Never so for a terminator, a pad or debug info.
    pub fn is_removable(self) -> bool {
        !(self.pinned || self.unwinds || self.diverges) && (self.dispensable || !self.writes())
    }
}

impl Module {
    #[inline]
    pub fn effects(&self, body: &Body, inst: Inst) -> Effects {
        match body.op(inst) {
            Op::Binary(_)
            | Op::Cast(_)
            | Op::ICmp(_)
            | Op::Gep { .. }
            | Op::Phi
            | Op::Select
            | Op::Alloca { .. } => Effects::default(),
            Op::Br => Effects { pinned: true, ..Effects::default() },
            Op::Load(Access { volatile: false, ordering: None, .. }) => {
                Effects::through_operand(ModRef::READ)
            }
            Op::Store(Access { volatile: false, ordering: None, .. }) => {
                Effects::through_operand(ModRef::WRITE)
            }
            Op::Call(_) => self.call_effects(body, inst),
            _ => self.effects_of_any(body, inst),
        }
    }

    fn effects_of_any(&self, body: &Body, inst: Inst) -> Effects {
        let op = body.op(inst);
        let through_operand = Effects::through_operand;
        let mut effects = match op {
            Op::Load(_) => through_operand(ModRef::READ),
            Op::Store(_) => through_operand(ModRef::WRITE),
            Op::CmpXchg { .. } | Op::AtomicRmw(..) => through_operand(ModRef::all()),
            // The list points on to the arguments.
            Op::VaArg => Effects { other: ModRef::READ, ..through_operand(ModRef::all()) },
            Op::Fence { .. } | Op::CatchPad | Op::CatchRet => Effects::on_all_memory(ModRef::all()),
            Op::Invoke(_) | Op::CallBr(_) => self.call_effects(body, inst),
            Op::Resume | Op::CatchSwitch { unwinds_to_caller: true } => {
                Effects { unwinds: true, ..Effects::default() }
            }
            Op::CleanupRet => {
                Effects { unwinds: body.operands(inst).len() == 1, ..Effects::default() }
            }
            _ => Effects::default(),
        };
        if let Some(access) = op.access() {
            let failure = if let Op::CmpXchg { failure, .. } = op { Some(failure) } else { None };
            let mut orderings = access.ordering.into_iter().chain(failure);
            if orderings.any(|ordering| ordering != Ordering::Unordered) {
                effects = Effects::on_all_memory(ModRef::all());
            }
            if access.volatile {
                effects.inaccessible = ModRef::all();
                effects.diverges = !matches!(op, Op::Load(_));
            }
        }
        effects.pinned = op.is_terminator() || op.is_exception_pad() || op.is_debug();
        effects
    }

    /// Whether `!llvm.loop` says that the loop with these latches must end or have an effect.
    pub fn loop_must_progress(&self, body: &Body, latches: &[Block]) -> bool {
        self.loop_property(body, latches, "llvm.loop.mustprogress").is_some()
    }

    /// The node of `!llvm.loop` that starts with this name.
    pub fn loop_property(&self, body: &Body, latches: &[Block], name: &str) -> Option<NodeId> {
        let (graph, names) = (&self.metadata, &self.names);
        let is_it = |first| matches!(first, Metadata::String(it) if &names[it] == name.as_bytes());
        let branches = latches.iter().filter_map(|&latch| body.terminator(latch));
        let lists =
            branches.filter_map(|it| graph.attached(names, body.attachments(it), "llvm.loop"));
        let mut properties =
            lists.flat_map(|list| graph[list].values()).filter_map(Metadata::as_node);
        properties.find(|&property| graph[property].values().next().is_some_and(is_it))
    }

    /// Whether running `inst` where it would not have run is harmless for any values of its
    /// operands, once it has lost the attributes and metadata that make poison undefined
    /// behaviour. No load is: that depends on its address.
    pub fn is_speculatable(&self, body: &Body, inst: Inst) -> bool {
        use BinaryOp::{SDiv, SRem, UDiv, URem};
        match (body.op(inst), body.operands(inst)) {
            (Op::Binary(UDiv | URem), &[_, divisor]) => {
                self.holds_in_each_lane(divisor, &|lane| !lane.is_zero())
            }
            (Op::Binary(SDiv | SRem), &[dividend, divisor]) => {
                let is_above_minimum = |lane: &ApInt| *lane != ApInt::signed_min(lane.width());
                self.holds_in_each_lane(divisor, &|lane| !lane.is_zero())
                    && (self.holds_in_each_lane(divisor, &|lane| !lane.is_all_ones())
                        || self.holds_in_each_lane(dividend, &is_above_minimum))
            }
            (Op::Call(_), _) => self.is_speculatable_call(body, inst),
            (op, _) => matches!(
                op,
                Op::FNeg
                    | Op::Binary(_)
                    | Op::ICmp(_)
                    | Op::FCmp(_)
                    | Op::Cast(_)
                    | Op::Select
                    | Op::Freeze
                    | Op::ExtractElement
                    | Op::InsertElement
                    | Op::ShuffleVector
                    | Op::ExtractValue(_)
                    | Op::InsertValue(_)
                    | Op::Gep { .. }
            ),
        }
    }

    fn is_speculatable_call(&self, body: &Body, inst: Inst) -> bool {
        let Some(callee) = self.direct_callee(body, inst) else { return false };
        let Some(call) = self.call(body, inst) else { return false };
        let effects = self.effects(body, inst);
        // A declaration's own demands cannot be dropped from one call.
        let makes_demands = || {
            let Some(function) = self.global(callee).as_function() else { return true };
            let sets = &self.attributes[function.attributes];
            let demands =
                [AttrKind::NoUndef, AttrKind::Dereferenceable, AttrKind::DereferenceableOrNull];
            let mut sets = sets.params.iter().chain([&sets.result]);
            sets.any(|&set| demands.iter().any(|&kind| self.attributes.has(set, kind)))
        };
        self.callee_has(callee, AttrKind::Speculatable)
            && effects == Effects::default()
            && call.site.bundles.is_empty()
            && call.site.tail != Some(TailKind::MustTail)
            && !self.call_has(body, inst, AttrKind::Convergent)
            && !makes_demands()
    }

    fn holds_in_each_lane(&self, value: Value, test: &dyn Fn(&ApInt) -> bool) -> bool {
        let Some(constant) = value.as_const() else { return false };
        match &self.constants[constant].kind {
            ConstKind::Aggregate(lanes) => {
                lanes.iter().all(|&lane| self.as_int(lane).is_some_and(test))
            }
            _ => self.int_or_splat(constant).is_some_and(|int| test(&int)),
        }
    }
}
