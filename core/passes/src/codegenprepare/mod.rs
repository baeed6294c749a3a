//! `codegenprepare`: the last touches before a back end that sees one block at a time.
//!
//! ```llvm
//! %n = call i64 @llvm.objectsize.i64.p0(ptr %p, ...)  ; -1
//! call ptr @__strcpy_chk(ptr %p, ptr %s, i64 %n)      call ptr @strcpy(ptr %p, ptr %s)
//! call i32 asm "bswap $0", "=r,0"(i32 %x)             call i32 @llvm.bswap.i32(i32 %x)
//! ```

mod addresses;
mod byte_swaps;
mod fortified;
mod object_sizes;

use irpad_ir::{Editor, Inst, Module, Op, TailKind};
use rustc_hash::FxHashSet;

use crate::clean_intrinsics::remove_unused;
use crate::{Context, Group, Pass};

pub const PASS: Pass = Pass {
    group: Group::Lower,
    summary: "Fold objectsize, unchecked _chk calls and byte-swap assembly; sink addresses to \
              their accesses",
    origin: "LLVM of 2011. Ours gives an object's real size where it is known, and assumes x86's \
             addressing modes on every target.",
    examples: &[example!("codegenprepare")],
    ..Pass::new("codegenprepare", run)
};

fn run(module: &mut Module, _: &mut Context) {
    let mut replaced = FxHashSet::default();
    for function in module.definitions() {
        let mut f = module.edit(function);
        object_sizes::fold(&mut f, &mut replaced);
        for call in f.all_insts().filter(|&inst| is_plain_call(&f, inst)).collect::<Vec<_>>() {
            if byte_swaps::replace(&mut f, call).is_none() {
                replaced.extend(fortified::drop_check(&mut f, call));
            }
        }
    }
    for function in crate::optimisable(module) {
        addresses::sink(&mut module.edit(function));
    }
    remove_unused(module, replaced);
}

fn is_plain_call(f: &Editor, inst: Inst) -> bool {
    let Op::Call(site) = f.op(inst) else { return false };
    let site = &f.module.call_sites[site];
    site.bundles.is_empty() && site.tail != Some(TailKind::MustTail)
}
