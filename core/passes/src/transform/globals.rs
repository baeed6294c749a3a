//! Where each global is used, and the removal of those that nothing needs.

use irpad_ir::metadata::Metadata;
use irpad_ir::{
    CastOp, Const, ConstKind, Diagnostic, GlobalId, GlobalKind, IdMap, Linkage, Module, Name, Op,
    Severity, TailKind, Type, Use, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::uses::visit_globals;
use crate::{Context, remarks};

impl Context<'_> {
    /// A remark that starts with the global's name.
    pub(crate) fn explain_global(&mut self, module: &Module, id: GlobalId, message: &str) {
        if self.has_option(remarks::OPTION.name) {
            let name = String::from_utf8_lossy(module.global_name(id));
            let mut remark =
                Diagnostic::error(module.global(id).span, format!("@{name} {message}"));
            remark.severity = Severity::Remark;
            self.report(remark);
        }
    }
}

/// The uses of every global at one moment. Debug info does not count.
#[derive(Default)]
pub struct GlobalUses {
    /// The operands that are the global or an address within it, each with its function.
    pub operands: IdMap<GlobalId, Vec<(GlobalId, Use)>>,
    /// It is also in another global's header, or in some other constant.
    pub is_held: IdMap<GlobalId, bool>,
}

impl GlobalUses {
    pub fn of(module: &Module) -> Self {
        let mut uses = Self::default();
        let mut held: Vec<Const> =
            module.globals().flat_map(|id| module.global(id).constants()).collect();
        for (function, body) in module.bodies() {
            for user in body.all_insts() {
                for (index, operand) in body.operands(user).iter().enumerate() {
                    let Some(constant) = operand.as_const() else { continue };
                    match base_global(module, constant, &mut held) {
                        Some(id) => uses.operands[id].push((function, Use { user, index })),
                        None if module.as_int(constant).is_none() => held.push(constant),
                        None => {}
                    }
                }
            }
        }
        visit_globals(module, held, &mut IdMap::default(), &mut |id| uses.is_held[id] = true);
        uses
    }

    /// Whether every call of a function is known, and is free to change with it.
    pub fn has_only_plain_calls(&self, module: &Module, function: GlobalId) -> bool {
        let is_must_tail = |op: Op| {
            op.call_site().is_some_and(|it| module.call_sites[it].tail == Some(TailKind::MustTail))
        };
        let is_plain = |&(caller, Use { user, index }): &(GlobalId, Use)| {
            let f = module.view(caller);
            index == 0
                && module.direct_callee(&f, user) == Some(function)
                && !is_must_tail(f.op(user))
        };
        module.global(function).linkage.is_local()
            && !self.is_held[function]
            && !module.signature(function).varargs
            && self.operands[function].iter().all(is_plain)
            && module
                .body(function)
                .is_some_and(|f| !f.all_insts().any(|it| is_must_tail(f.op(it))))
    }
}

/// The global that a constant address is computed from. Its indices are added to `held`.
fn base_global(module: &Module, mut address: Const, held: &mut Vec<Const>) -> Option<GlobalId> {
    while let ConstKind::Expr(expr) = &module.constants[address].kind
        && matches!(expr.op, Op::Gep { .. } | Op::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast))
    {
        held.extend(expr.operands[1..].iter().filter(|&&it| module.as_int(it).is_none()));
        address = expr.operands[0];
    }
    module.as_global(address)
}

pub fn is_declaration(module: &Module, id: GlobalId) -> bool {
    match &module.global(id).kind {
        GlobalKind::Variable(variable) => variable.initializer.is_none(),
        GlobalKind::Function(_) => module.body(id).is_none(),
        _ => false,
    }
}

/// Removes the globals that no other module can need, nor any global that it can.
pub fn remove_dead_globals(module: &mut Module, context: &mut Context) {
    use Linkage::{AvailableExternally, LinkOnce, LinkOnceOdr};
    let mut comdats = FxHashMap::<Name, Vec<GlobalId>>::default();
    let mut pending = Vec::new();
    for id in module.globals() {
        let global = module.global(id);
        global.comdat.into_iter().for_each(|name| comdats.entry(name).or_default().push(id));
        let is_optional = global.linkage.is_local()
            || matches!(global.linkage, LinkOnce | LinkOnceOdr | AvailableExternally);
        if !is_optional && !is_declaration(module, id) {
            pending.push(id);
        }
    }
    let (mut is_live, mut seen) =
        (IdMap::<GlobalId, bool>::default(), IdMap::<Const, bool>::default());
    while let Some(id) = pending.pop() {
        if std::mem::replace(&mut is_live[id], true) {
            continue;
        }
        pending.extend(
            module.global(id).comdat.and_then(|it| comdats.remove(&it)).into_iter().flatten(),
        );
        let mut held: Vec<Const> = module.global(id).constants().collect();
        if let Some(body) = module.body(id) {
            let operands = body.all_insts_with_debug().flat_map(|inst| body.operands(inst));
            held.extend(operands.filter_map(|it| it.as_const()).filter(|&it| !seen[it]));
        }
        visit_globals(module, held, &mut seen, &mut |found| pending.push(found));
    }
    let dead: Vec<GlobalId> = module.globals().filter(|&id| !is_live[id]).collect();
    dead.iter()
        .for_each(|&id| context.explain_global(module, id, "is removed: nothing reaches it"));
    if !dead.is_empty() {
        dead.into_iter().for_each(|id| module.remove_global(id));
        forget_removed_globals(module);
        let unused: FxHashSet<Name> = comdats.into_keys().collect();
        module.header_mut().comdats.retain(|comdat| !unused.contains(&comdat.name));
    }
}

/// Metadata gets `null` in their place, and debug records poison.
fn forget_removed_globals(module: &mut Module) {
    let mut is_gone = IdMap::<Const, bool>::default();
    for id in module.constants.ids() {
        is_gone[id] = match &module.constants[id].kind {
            ConstKind::Global(it) | ConstKind::BlockAddress { function: it, .. } => {
                !module.has_global(*it)
            }
            ConstKind::Metadata(Metadata::Const(inner)) => is_gone[*inner],
            kind => kind.operands().iter().any(|&operand| is_gone[operand]),
        };
    }
    for node in module.metadata.nodes() {
        for index in 0..module.metadata[node].fields.len() {
            if matches!(module.metadata[node].fields[index].value, Metadata::Const(it) if is_gone[it])
            {
                module.metadata.node_mut(node).fields[index].value = Metadata::Null;
            }
        }
    }
    for function in module.definitions() {
        let f = &mut module.edit(function);
        for inst in f.inst_ids() {
            for index in 0..f.operands(inst).len() {
                if let Value::Const(old) = f.operands(inst)[index]
                    && is_gone[old]
                {
                    let new = poison_like(f.module, old);
                    f.set_operand(inst, index, new.into());
                }
            }
        }
    }
}

fn poison_like(module: &mut Module, constant: Const) -> Const {
    let ConstKind::Metadata(Metadata::Const(inner)) = module.constants[constant].kind else {
        return module.const_poison(module.constants[constant].ty);
    };
    let poison = module.const_poison(module.constants[inner].ty);
    module.constant(Type::METADATA, ConstKind::Metadata(Metadata::Const(poison)))
}
