//! Callees are checked before their callers, so that a proof need not look inside one that has its own.

use irpad_ir::{GlobalId, IdMap, Module};

#[derive(Default)]
pub struct CallOrder {
    /// A function's callees are in earlier levels, but for one call of each cycle.
    pub levels: Vec<Vec<GlobalId>>,
    /// Whether a function of a later level calls it.
    pub is_called: IdMap<GlobalId, bool>,
}

impl CallOrder {
    /// Only calls between functions that are `touched` count, since the others need no check.
    pub fn of(module: &Module, functions: &[GlobalId], touched: &IdMap<GlobalId, bool>) -> Self {
        let (mut is_pending, mut callees) = (IdMap::default(), IdMap::<_, Vec<_>>::default());
        for &id in functions {
            let body = module.view(id).body;
            let called = body.all_insts().filter_map(|it| module.direct_callee(body, it));
            (is_pending[id], callees[id]) = (true, called.filter(|&it| touched[it]).collect());
        }
        let (mut order, mut levels) = (Self::default(), IdMap::<_, Option<usize>>::default());
        let mut stack: Vec<_> = functions.iter().rev().map(|&id| (id, false)).collect();
        while let Some((id, has_callees_placed)) = stack.pop() {
            if has_callees_placed {
                let level = callees[id].iter().filter_map(|&it| Some(levels[it]? + 1)).max();
                callees[id].iter().for_each(|&it| order.is_called[it] |= levels[it].is_some());
                let level = *levels[id].insert(level.unwrap_or(0));
                order.levels.resize(order.levels.len().max(level + 1), Vec::new());
                order.levels[level].push(id);
            } else if std::mem::take(&mut is_pending[id]) {
                stack.push((id, true));
                stack.extend(callees[id].iter().map(|&it| (it, false)));
            }
        }
        order
    }
}
