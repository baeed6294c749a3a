//! Who calls whom.

use irpad_ir::attributes::AttrKind;
use irpad_ir::{Body, GlobalId, IdMap, Inst, Module, Op};

/// The direct calls and invokes of a body.
pub fn calls<'a>(module: &'a Module, body: &'a Body) -> impl Iterator<Item = (Inst, GlobalId)> {
    let calls = body.all_insts().filter(|&it| matches!(body.op(it), Op::Call(_) | Op::Invoke(_)));
    calls.filter_map(|call| Some((call, module.direct_callee(body, call)?)))
}

/// The strongly connected components. Each comes after those that it calls.
pub fn callees_first(module: &Module) -> Vec<Vec<GlobalId>> {
    components(module, module.definitions(), &|_, _| true)
}

/// Callees first, and within a cycle of calls, what is `alwaysinline` before its callers.
pub fn inlining_order(module: &Module) -> Vec<GlobalId> {
    let is_forced = |body: &Body, call| module.call_has(body, call, AttrKind::AlwaysInline);
    components(module, callees_first(module).concat(), &is_forced).concat()
}

/// Tarjan's algorithm, from each of `roots` in turn, over the calls that are to be followed.
fn components(
    module: &Module,
    roots: Vec<GlobalId>,
    is_followed: &dyn Fn(&Body, Inst) -> bool,
) -> Vec<Vec<GlobalId>> {
    const DONE: usize = usize::MAX;
    // The least place on `open`, counted from 1, that each function is known to reach.
    let mut lowest = IdMap::<GlobalId, usize>::default();
    let (mut components, mut open, mut path) = (Vec::new(), Vec::new(), Vec::new());
    for root in roots {
        let mut entered = Some(root).filter(|&it| lowest[it] == 0);
        loop {
            if let Some(function) = entered.take() {
                open.push(function);
                lowest[function] = open.len();
                let body = module.view(function).body;
                let callees: Vec<_> = calls(module, body)
                    .filter(|&(call, id)| module.body(id).is_some() && is_followed(body, call))
                    .map(|(_, id)| id)
                    .collect();
                path.push((function, open.len(), callees));
            }
            let Some((function, place, callees)) = path.last_mut() else { break };
            match callees.last() {
                Some(&callee) if lowest[callee] == 0 => entered = Some(callee),
                Some(&callee) => {
                    lowest[*function] = lowest[*function].min(lowest[callee]);
                    callees.pop();
                }
                None => {
                    if lowest[*function] == *place {
                        let component = open.split_off(*place - 1);
                        component.iter().for_each(|&member| lowest[member] = DONE);
                        components.push(component);
                    }
                    path.pop();
                }
            }
        }
    }
    components
}
