//! How often each global is used, for `uselistorder`.

use irpad_ir::{Const, ConstKind, IdMap, Module};

use super::State;

#[derive(Default)]
pub struct UseCounts {
    revision: u64,
    counts: IdMap<Const, usize>,
    /// It is part of a constant that LLVM may fold or spell out.
    is_unsure: IdMap<Const, bool>,
}

impl UseCounts {
    fn of(module: &Module) -> Self {
        let mut all = Self { revision: module.revision(), ..Self::default() };
        for id in module.constants.ids() {
            let kind = &module.constants[id].kind;
            for &operand in kind.operands() {
                all.counts[operand] += 1;
                all.is_unsure[operand] |= !matches!(kind, ConstKind::Aggregate(_));
            }
        }
        for constant in module.globals().flat_map(|id| module.global(id).constants()) {
            all.counts[constant] += 1;
        }
        for (_, body) in module.bodies() {
            let operands = body.all_insts_with_debug().flat_map(|inst| body.operands(inst));
            operands.filter_map(|value| value.as_const()).for_each(|it| all.counts[it] += 1);
        }
        all
    }
}

impl State {
    /// `None` inside a function, and for anything but a global whose uses LLVM counts as we do.
    pub fn global_use_count(&mut self, constant: Const) -> Option<usize> {
        let id = self.module.as_global(constant).filter(|&id| self.module.has_global(id))?;
        if self.scope.function.is_some() || self.incomplete || self.addressed.contains_key(&id) {
            return None;
        }
        if self.use_counts.revision != self.module.revision() {
            self.use_counts = UseCounts::of(&self.module);
        }
        (!self.use_counts.is_unsure[constant]).then(|| self.use_counts.counts[constant])
    }

    /// Only some releases count a `blockaddress` as a use.
    pub fn has_block_addresses(&self) -> bool {
        !self.addressed.is_empty()
    }
}
