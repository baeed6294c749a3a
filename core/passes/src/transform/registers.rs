//! What the data layout says of the target's integer registers.

use irpad_ir::Module;

/// The widest of the layout's native integers, in bits; 0 if it names none.
pub fn widest_register(module: &Module) -> u32 {
    let lists = module.data_layout().text().split('-').filter_map(|item| item.strip_prefix('n'));
    let lists = lists.filter(|list| !list.starts_with('i'));
    lists.flat_map(|list| list.split(':')).filter_map(|bits| bits.parse().ok()).max().unwrap_or(0)
}
