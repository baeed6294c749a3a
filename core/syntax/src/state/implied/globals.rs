//! Declares the globals that are used but not defined.

use irpad_ir::Intrinsic;
use irpad_ir::{
    ConstKind, Function, Global, GlobalId, GlobalKind, Inst, Label, Module, Name, Op, Span,
    ThreadLocal, Type, Value, Variable,
};
use rustc_hash::FxHashMap;
use tiny_sort::stable::sort_by_key;

use crate::state::State;
use crate::state::symbols::UNTYPED;

/// What the uses of one global say about it.
#[derive(Default)]
struct Clues {
    calls: Vec<Call>,
    is_personality: bool,
    is_thread_local: bool,
    indexed_as: Option<Type>,
    accessed_as: Option<Type>,
}

#[derive(Clone, Copy)]
struct Call {
    caller: GlobalId,
    inst: Inst,
    signature: Type,
    convention: Option<Name>,
}

impl State {
    pub(super) fn declare_implied_globals(&mut self) {
        let mut undefined = self.globals.undefined();
        undefined.retain(|(_, symbol)| symbol.value.1 != UNTYPED);
        if undefined.is_empty() {
            return;
        }
        let mut clues = gather(&self.module, self.global_id("llvm.threadlocal.address.p0"));
        let (mut intrinsics, others): (Vec<_>, Vec<_>) = undefined
            .into_iter()
            .partition(|(label, _)| self.spell('@', *label).starts_with("@llvm."));
        // LLVM declares them in this order.
        sort_by_key(&mut intrinsics, |(label, _)| self.spell('@', *label));

        for (label, symbol) in &intrinsics {
            let calls = clues.get(&symbol.value.0).map_or(&[][..], |clues| &clues.calls);
            calls.iter().for_each(|call| self.note_intrinsic(*label, call.signature, symbol.span));
        }
        self.module.set_dialect(self.evidence.dialect(self.options));
        let fragment = self.options.fragment;
        let all = (intrinsics.into_iter().map(|entry| (entry, true)))
            .chain(others.into_iter().map(|entry| (entry, false)));
        for ((label, symbol), is_intrinsic) in all {
            let (id, address) = symbol.value;
            let clues = clues.remove(&id).unwrap_or_default();
            if !fragment && (!is_intrinsic || clues.calls.is_empty()) {
                continue;
            }
            self.globals.define(label, symbol.value, symbol.span);
            // An intrinsic without calls lost them with the metadata that they passed.
            let is_done = is_intrinsic
                && (clues.calls.is_empty()
                    || self.call_known_intrinsic(label, &clues.calls, symbol.span));
            if !is_done {
                let declaration =
                    declaration(&mut self.module, label, address, &clues, symbol.span);
                self.module.define_global(id, declaration);
            }
        }
    }

    /// Notes the release that an intrinsic of this name and signature needs. With typed pointers,
    /// one that is too new is just an unknown function.
    pub fn note_intrinsic(&mut self, label: Label, signature: Type, span: Span) {
        let intrinsic =
            label.name().and_then(|name| Intrinsic::from_name(&self.module.names[name]));
        if let Some(version) =
            intrinsic.and_then(|found| found.first_release(&self.module.types, signature))
            && self.evidence.opaque_pointer
        {
            self.evidence.needs(version, span);
        }
    }

    /// Points the calls at proper declarations, since one name may be called at many types. False
    /// if any of them does not fit the intrinsic as the module's release has it.
    fn call_known_intrinsic(&mut self, label: Label, calls: &[Call], span: Span) -> bool {
        let module = &mut self.module;
        let Some(intrinsic) =
            label.name().and_then(|name| Intrinsic::from_name(&module.names[name]))
        else {
            return false;
        };
        let version = module.dialect().version;
        let overloads =
            calls.iter().map(|call| intrinsic.overloads(&module.types, call.signature, version));
        let Some(overloads) = overloads.collect::<Option<Vec<_>>>() else {
            return false;
        };
        for (call, overloads) in calls.iter().zip(overloads) {
            let callee = module.declare_intrinsic(intrinsic, &overloads, span);
            let callee = module.const_global(callee);
            module.edit(call.caller).set_operand(call.inst, 0, callee.into());
        }
        true
    }
}

fn declaration(
    module: &mut Module,
    label: Label,
    address: Type,
    clues: &Clues,
    span: Span,
) -> Global {
    let personality = clues.is_personality.then(|| module.types.function(Type::I32, &[], true));
    let call = clues.calls.first();
    let guesses =
        [call.map(|call| call.signature), personality, clues.indexed_as, clues.accessed_as];
    let ty =
        module.types.pointee(address).or(guesses.into_iter().flatten().next()).unwrap_or(Type::I8);
    let kind = match module.types.signature(ty) {
        Some(_) => GlobalKind::Function(Function {
            convention: call.and_then(|call| call.convention),
            ..Function::default()
        }),
        None => GlobalKind::Variable(Variable::default()),
    };
    let mut global = Global::new(label.name(), ty, kind, span);
    global.address_space = module.types.address_space(address).unwrap_or(0);
    global.thread_local = clues.is_thread_local.then_some(ThreadLocal::GeneralDynamic);
    global
}

/// `thread_local_address` is that intrinsic, which may be undefined too.
fn gather(module: &Module, thread_local_address: Option<GlobalId>) -> FxHashMap<GlobalId, Clues> {
    let mut all = FxHashMap::<GlobalId, Clues>::default();
    let undefined =
        |value: Value| module.as_global(value.as_const()?).filter(|&id| !module.has_global(id));
    let mut note = |value, record: &dyn Fn(&mut Clues)| {
        if let Some(id) = undefined(value) {
            record(all.entry(id).or_default());
        }
    };
    for constant in module.constants.ids() {
        if let ConstKind::Expr(expr) = &module.constants[constant].kind
            && let Op::Gep { source } = expr.op
        {
            note(expr.operands[0].into(), &|clues| clues.indexed_as = Some(source));
        }
    }
    for (caller, body) in module.bodies() {
        if let Some(personality) = module.global(caller).as_function().and_then(|f| f.personality) {
            note(personality.into(), &|clues| clues.is_personality = true);
        }
        for inst in body.all_insts_with_debug() {
            let accessed =
                |ty| move |clues: &mut Clues| clues.accessed_as = clues.accessed_as.or(Some(ty));
            match (body.op(inst), body.operands(inst)) {
                (Op::Gep { source }, &[base, ..]) => {
                    note(base, &|clues| clues.indexed_as = Some(source))
                }
                (Op::Load(_), &[address]) => note(address, &accessed(body.ty(inst))),
                (Op::Store(_), &[value, address])
                | (Op::AtomicRmw(..) | Op::CmpXchg { .. }, &[address, value, ..]) => {
                    note(address, &accessed(module.type_of(body, value)));
                }
                _ => {
                    let Some(call) = module.call(body, inst) else { continue };
                    let callee = call.callee.as_const().and_then(|callee| module.as_global(callee));
                    if let &[variable] = call.arguments
                        && callee.is_some_and(|callee| Some(callee) == thread_local_address)
                    {
                        note(variable, &|clues| clues.is_thread_local = true);
                    }
                    let (signature, convention) = (call.site.signature, call.site.convention);
                    note(call.callee, &|clues| {
                        clues.calls.push(Call { caller, inst, signature, convention })
                    });
                }
            }
        }
    }
    all
}
