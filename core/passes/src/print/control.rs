//! `print<domtree>` and `print<loops>`.

use irpad_analysis::{Loop, LoopInfo};
use irpad_ir::{Block, Body, DomTree, GlobalId, Module, Printer};

use crate::{Context, Line, Listing};

/// Lines state their depth, so the indentation can stop here and the listing stays linear.
const MAX_INDENT: u32 = 40;
/// A larger loop does not repeat the blocks of its inner loops, for the same reason.
const MAX_BLOCKS_SPELLED: usize = 200;

pub fn dominators(module: &Module, context: &mut Context) {
    let mut printer = Printer::new(module);
    for (function, body) in module.bodies() {
        let tree = DomTree::of(body);
        let line = |block: Block| {
            let depth = tree.depth(block);
            let text = format!("[{}] {}", depth + 1, printer.value_text(function, block.into()));
            Line { depth: depth.min(MAX_INDENT), text, spans: vec![body.block_span(block)] }
        };
        let lines = tree.preorder().map(line).collect();
        let title = format!("DominatorTree for function: {}", &printer.global_text(function)[1..]);
        context.list(Listing { title, lines });
    }
}

pub fn loops(module: &Module, context: &mut Context) {
    let mut printer = Printer::new(module);
    for (function, body) in module.bodies() {
        let loops = LoopInfo::of(body);
        let line = |found| describe(&mut printer, function, body, &loops, found);
        let lines = loops.all().iter().map(line).collect();
        let title = format!("Loop info for function '{}':", &printer.global_text(function)[1..]);
        context.list(Listing { title, lines });
    }
}

fn describe(
    printer: &mut Printer,
    function: GlobalId,
    body: &Body,
    loops: &LoopInfo,
    found: &Loop,
) -> Line {
    let is_large = found.block_count > MAX_BLOCKS_SPELLED;
    let spelled = if is_large { std::slice::from_ref(found) } else { loops.nest(found) };
    let mut text = format!("Loop at depth {} containing: ", found.depth);
    let mut spans = Vec::new();
    for &block in spelled.iter().flat_map(|inner| &inner.own_blocks) {
        let roles = [
            ("<header>", block == found.header()),
            ("<latch>", body.successors(block).any(|to| to == found.header())),
            ("<exiting>", body.successors(block).any(|to| !loops.contains(found, to))),
        ];
        text += if spans.is_empty() { "" } else { "," };
        text += &printer.value_text(function, block.into());
        text.extend(roles.into_iter().filter_map(|(role, has)| has.then_some(role)));
        spans.push(body.block_span(block));
    }
    if spans.len() < found.block_count {
        text += &format!(" and {} more in inner loops", found.block_count - spans.len());
    }
    Line { depth: (found.depth - 1).min(MAX_INDENT), text, spans }
}
