//! `igc-move-static-allocas`: moves allocas of constant size to the top of the entry block.
//!
//! ```llvm
//! entry:                          entry:
//!   br label %loop                  %slot = alloca i32
//! loop:                     =>      br label %loop
//!   %slot = alloca i32            loop:
//! ```
//!
//! A loop's iterations then share one slot, which shows if one of them keeps the address.
//! With `safe`, which the presets use, such an alloca stays.

use irpad_ir::attributes::CaptureInfo;
use irpad_ir::{
    Block, Body, CastOp, Diagnostic, DomTree, Editor, IdMap, Inst, Intrinsic, Module, Op, Use,
    Value, reverse_post_order,
};
use rustc_hash::FxHashSet;

use crate::{Context, Group, Pass, PassOption};

pub const PASS: Pass = Pass {
    group: Group::Lower,
    summary: "Move allocas of constant size to the top of the entry block",
    origin: "IGC. Same output; ours warns where the move may change the program.",
    options: &[PassOption {
        name: "safe",
        summary: "Leave an alloca where it is if the move may change the program",
    }],
    examples: &[example!("igc-move-static-allocas")],
    ..Pass::new("igc-move-static-allocas", run)
};

fn run(module: &mut Module, context: &mut Context) {
    for function in module.definitions() {
        let mut editor = module.edit(function);
        let mut allocas: Vec<Inst> =
            editor.all_insts().filter(|&i| is_static_alloca(&editor, i)).collect();
        let mut staying = FxHashSet::default();
        for (alloca, warning) in hazards(&editor, &allocas) {
            context.report(if context.has_option("safe") {
                staying.insert(alloca);
                warning.with_help("it stays where it is")
            } else {
                warning.with_help("it is moved, as in IGC; the option 'safe' leaves it")
            });
        }
        allocas.retain(|alloca| !staying.contains(alloca));
        for &alloca in allocas.iter().rev() {
            let top = editor.start_of(editor.entry());
            editor.place(alloca, top);
        }
    }
}

pub fn is_static_alloca(body: &Body, inst: Inst) -> bool {
    matches!(
        (body.op(inst), body.operands(inst)),
        (Op::Alloca { inalloca: false, .. }, [Value::Const(_)])
    )
}

/// The allocas whose move may change the program, each with the reason.
fn hazards(editor: &Editor, allocas: &[Inst]) -> Vec<(Inst, Diagnostic)> {
    if allocas.iter().all(|&alloca| editor.block_of(alloca) == Some(editor.entry())) {
        return Vec::new();
    }
    let (in_cycle, dominators) = (blocks_in_cycles(editor), DomTree::of(editor));
    let hazard = |alloca: Inst| {
        let home = editor.block_of(alloca).filter(|&home| home != editor.entry())?;
        let warning = |why: &str| {
            editor.warning(alloca, format!("{why}, so moving the alloca may change the program"))
        };
        // Such a count may be poison or trap, on a path that never came here.
        if editor.operands(alloca)[0].as_const().and_then(|it| editor.module.as_int(it)).is_none() {
            return Some(warning("this count is not a plain number"));
        }
        if !in_cycle[home] {
            return None;
        }
        let (why, user, note) = match find_keeper(editor, &dominators, alloca, home) {
            Some(keeper) => ("this address can outlive its iteration", keeper, "it is kept here"),
            None => {
                let end = find_lone_lifetime_end(editor, alloca)?;
                ("no later iteration would start this lifetime again", end, "it ends here")
            }
        };
        Some(warning(why).with_note(editor.origin(user).span, note))
    };
    allocas.iter().filter_map(|&alloca| Some((alloca, hazard(alloca)?))).collect()
}

/// A `lifetime.end` of an alloca that has no `lifetime.start`.
fn find_lone_lifetime_end(editor: &Editor, alloca: Inst) -> Option<Inst> {
    let (mut addresses, mut end) = (vec![alloca], None);
    while let Some(address) = addresses.pop() {
        for Use { user, .. } in editor.uses(address.into()) {
            let callee = editor.module.direct_callee(editor, user);
            match (callee.and_then(|callee| editor.module.intrinsic(callee)), editor.op(user)) {
                (Some(Intrinsic::LifetimeStart), _) => return None,
                (Some(Intrinsic::LifetimeEnd), _) => end = Some(user),
                (_, Op::Cast(_) | Op::Gep { .. }) if editor.operands(user)[0] == address.into() => {
                    addresses.push(user);
                }
                _ => {}
            }
        }
    }
    end
}

/// An instruction through which the address may still be known when `home` runs again.
fn find_keeper(editor: &Editor, dominators: &DomTree, alloca: Inst, home: Block) -> Option<Inst> {
    let (mut addresses, mut seen) = (vec![alloca], FxHashSet::default());
    while let Some(address) = addresses.pop() {
        for Use { user, index } in editor.uses(address.into()) {
            // A phi that `home` strictly dominates gets a new value before it is read again.
            let is_renewed = |block| block != home && dominators.dominates(home, block);
            match (editor.op(user), index) {
                (Op::Load(_) | Op::ICmp(_) | Op::Ret, _) | (Op::Store(_), 1) => {}
                (Op::CmpXchg { .. } | Op::AtomicRmw(..), 0) => {}
                (Op::Call(_) | Op::Invoke(_), 1..) if !may_capture(editor, user, index - 1) => {}
                (Op::Phi, _) if !editor.block_of(user).is_some_and(is_renewed) => {
                    return Some(user);
                }
                (Op::Phi | Op::Select | Op::Freeze | Op::Gep { .. }, _)
                | (Op::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast), _) => {
                    addresses.extend(seen.insert(user).then_some(user));
                }
                _ => return Some(user),
            }
        }
    }
    None
}

fn may_capture(editor: &Editor, call: Inst, argument: usize) -> bool {
    let module = &*editor.module;
    let callee = module.direct_callee(editor, call);
    let name = callee.map_or(&[][..], |callee| module.global_name(callee));
    if name.starts_with(b"llvm.lifetime.") || name.starts_with(b"llvm.mem") {
        return false;
    }
    let at_call = module.call(editor, call).map(|call| call.site.attributes).unwrap_or_default();
    module.attributes_of_call(callee, at_call).captures(argument) != CaptureInfo::NONE
}

/// Kosaraju's algorithm: walking edges backwards, in reverse post-order, finds one strongly
/// connected component at a time.
fn blocks_in_cycles(body: &Body) -> IdMap<Block, bool> {
    let order = reverse_post_order(body);
    let (mut waiting, mut in_cycle) = (IdMap::<Block, bool>::default(), IdMap::default());
    order.iter().for_each(|&block| waiting[block] = true);
    for root in order {
        let mut stack = Vec::from_iter(waiting[root].then_some(root));
        while let Some(block) = stack.pop() {
            for predecessor in body.predecessors(block) {
                if std::mem::take(&mut waiting[predecessor]) {
                    in_cycle[predecessor] = true;
                    stack.push(predecessor);
                }
            }
        }
        waiting[root] = false;
    }
    in_cycle
}
