//! Who calls whom.

use irpad_ir::{Body, GlobalId, IdMap, Inst, Module, Op};

/// The direct calls and invokes of a body.
pub fn calls<'a>(module: &'a Module, body: &'a Body) -> impl Iterator<Item = (Inst, GlobalId)> {
    let calls = body.all_insts().filter(|&it| matches!(body.op(it), Op::Call(_) | Op::Invoke(_)));
    calls.filter_map(|call| Some((call, module.direct_callee(body, call)?)))
}

/// The strongly connected components, by Tarjan's algorithm. Each comes after those that it calls.
pub fn callees_first(module: &Module) -> Vec<Vec<GlobalId>> {
    const DONE: usize = usize::MAX;
    // The least place on `open`, counted from 1, that each function is known to reach.
    let mut lowest = IdMap::<GlobalId, usize>::default();
    let (mut components, mut open, mut path) = (Vec::new(), Vec::new(), Vec::new());
    for root in module.definitions() {
        let mut entered = Some(root).filter(|&it| lowest[it] == 0);
        loop {
            if let Some(function) = entered.take() {
                open.push(function);
                lowest[function] = open.len();
                let callees = calls(module, module.view(function).body).map(|it| it.1);
                let callees: Vec<_> = callees.filter(|&it| module.body(it).is_some()).collect();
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
