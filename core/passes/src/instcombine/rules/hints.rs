//! Assumptions, lifetimes and alias scopes that say nothing, or that can say it more simply.

use irpad_analysis::logical_operation;
use irpad_ir::ConstKind;
use irpad_ir::metadata::{Attachment, Metadata, Node};

use super::*;

/// How many instructions may lie between two that belong together.
const WINDOW: usize = 16;

rules! { c;
    HINT {
        assume_known: (intrinsic) if c.facts().outcome(assumed(c)?)? => {c.erase(c.root)};
        assume_both: (intrinsic) => {assume_both(c)?};
        assume_loaded_pointer: (intrinsic) => {assume_loaded_pointer(c)?};
        lifetime_empty: (intrinsic) => {lifetime_empty(c)?};
        scope_unused: (intrinsic) if !c.scopes.separates(c.view(), declared_scope(c)?) => {c.erase(c.root)};
    }
}

fn assumed(c: &Site) -> Option<Value> {
    Some(c.arguments(c.root.into(), Intrinsic::Assume)?[0])
}

fn assume_both(c: &mut Site) -> Option<Inst> {
    let (true, first, second) = logical_operation(c.view(), assumed(c)?)? else { return None };
    let (data, callee) = (c.data(c.root), c.operands(c.root)[0]);
    c.insert(data, &[callee, first]);
    Some(c.change_operand(c.root, 1, second))
}

/// A load says itself that it gives no null, if the assumption is sure to follow it.
fn assume_loaded_pointer(c: &mut Site) -> Option<Inst> {
    pattern!(c, assumed(c)?, (NE pointer null));
    let load =
        pointer.as_inst().filter(|&it| matches!(c.op(it), Op::Load(_)) && c.is_null(null))?;
    let may_stop = |inst| {
        let effects = c.module.effects(c, inst);
        effects.may_unwind() || effects.may_not_return()
    };
    require(c.preceding(c.root).take(WINDOW).find(|&it| it == load || may_stop(it)) == Some(load))?;
    let (mut attachments, empty) =
        (c.module.metadata[c.attachments(load)].to_vec(), Node::tuple([], c.span()));
    let stated = c.module.metadata.attached(&c.module.names, c.attachments(load), "noundef");
    let node = stated.unwrap_or_else(|| c.module.metadata.add(empty));
    for kind in ["nonnull", "noundef"].map(|kind| c.module.names.intern(kind)) {
        if attachments.iter().all(|it| it.kind != kind) {
            attachments.push(Attachment { kind, node });
        }
    }
    let attachments = c.module.metadata.attachments(&attachments);
    c.set_attachments(load, attachments);
    c.revisit(load);
    Some(c.erase(c.root))
}

/// A lifetime that ends as soon as it has started.
fn lifetime_empty(c: &mut Site) -> Option<Inst> {
    c.module.lifetime_marker(c, c.root).filter(|marker| !marker.is_start)?;
    let markers = c
        .preceding(c.root)
        .take(WINDOW)
        .map_while(|it| Some((it, c.module.lifetime_marker(c, it)?)));
    let mut own = markers.filter(|&(it, _)| c.operands(it)[1..] == c.operands(c.root)[1..]);
    let (start, _) = own.next().filter(|(_, marker)| marker.is_start)?;
    drop(own);
    c.erase(start);
    Some(c.erase(c.root))
}

fn declared_scope(c: &Site) -> Option<irpad_ir::metadata::NodeId> {
    let [list, ..] = c.arguments(c.root.into(), Intrinsic::NoaliasScopeDecl)?;
    let ConstKind::Metadata(Metadata::Node(list)) = c.module.constants[list.as_const()?].kind
    else {
        return None;
    };
    c.module.metadata[list].values().next()?.as_node()
}
