//! The functions and variables that facts can flow through.

use irpad_analysis::memory::is_plain_access;
use irpad_ir::attributes::AttrKind;
use irpad_ir::{Const, Editor, FunctionView, GlobalId, IdMap, Inst, Linkage, Module, Op, TailKind};

use crate::transform::uses::{metadata_constants, visit_globals};

pub enum Channel {
    /// A call of this function, or a load of this variable.
    Read(GlobalId),
    /// A `ret` in this function, or a store to this variable.
    Write(GlobalId),
}

pub struct Tracked {
    /// Its body, or its initial value, is the one that will be used.
    is_exact: IdMap<GlobalId, bool>,
    /// It may be used other than by a plain call, load or store in a function that is solved.
    is_exposed: IdMap<GlobalId, bool>,
}

impl Tracked {
    pub fn of(module: &Module) -> Self {
        let (mut is_exact, mut is_exposed) = (IdMap::default(), IdMap::default());
        let mut others: Vec<Const> =
            module.globals().flat_map(|id| module.global(id).constants()).collect();
        others.extend(metadata_constants(module));
        for id in module.globals() {
            let global = module.global(id);
            is_exposed[id] = !global.linkage.is_local();
            is_exact[id] = global.as_variable().is_some_and(|it| {
                let is_simple =
                    !module.types.is_aggregate(global.value_type) && !it.externally_initialized;
                global.linkage.is_local() && it.initializer.is_some() && !it.constant && is_simple
            });
        }
        for (id, _) in module.bodies() {
            let (f, linkage) = (module.view(id), module.global(id).linkage);
            let has = |kind| module.function_has(id, kind);
            let is_opaque =
                has(AttrKind::OptNone) || has(AttrKind::Naked) || has(AttrKind::PresplitCoroutine);
            is_exact[id] = !is_opaque && (linkage.is_local() || linkage == Linkage::External);
            for inst in f.inst_ids() {
                let is_placed = f.block_of(inst).is_some();
                if is_placed && is_must_tail(f, inst) {
                    is_exact[id] = false;
                }
                let plain =
                    (is_placed && !is_opaque).then(|| plain_use(f, inst)).flatten().map(|it| it.0);
                let operands = f.operands(inst).iter().enumerate().filter(|it| Some(it.0) != plain);
                others.extend(operands.filter_map(|it| it.1.as_const()));
            }
        }
        visit_globals(module, others, &mut IdMap::default(), &mut |id| is_exposed[id] = true);
        Self { is_exact, is_exposed }
    }

    /// Whether all calls of a function, or all accesses of a variable, are in sight.
    pub fn has_known_users(&self, id: GlobalId) -> bool {
        self.is_exact[id] && !self.is_exposed[id]
    }

    pub fn channel(&self, f: &Editor, inst: Inst) -> Option<Channel> {
        if f.op(inst) == Op::Ret {
            let has_result = !f.operands(inst).is_empty() && self.is_exact[f.function()];
            return has_result.then_some(Channel::Write(f.function()));
        }
        let (_, id) = plain_use(f.view(), inst)?;
        match f.op(inst) {
            Op::Store(_) => self.has_known_users(id).then_some(Channel::Write(id)),
            Op::Load(_) => self.has_known_users(id).then_some(Channel::Read(id)),
            _ => self.is_exact[id].then_some(Channel::Read(id)),
        }
    }
}

fn is_must_tail(f: FunctionView, inst: Inst) -> bool {
    f.op(inst)
        .call_site()
        .is_some_and(|it| f.module.call_sites[it].tail == Some(TailKind::MustTail))
}

/// The global that `inst` calls, loads or stores as just what it is, with the index of that operand.
fn plain_use(f: FunctionView, inst: Inst) -> Option<(usize, GlobalId)> {
    let (index, ty) = match f.op(inst) {
        Op::Call(_) | Op::Invoke(_) if !is_must_tail(f, inst) => {
            return Some((0, f.module.direct_callee(f.body, inst)?));
        }
        op if !is_plain_access(op) => return None,
        Op::Load(_) => (0, f.ty(inst)),
        _ => (1, f.type_of(f.operands(inst)[0])),
    };
    let id = f.module.as_global(f.operands(inst)[index].as_const()?)?;
    let global = f.module.global(id);
    (global.as_variable().is_some() && global.value_type == ty).then_some((index, id))
}
