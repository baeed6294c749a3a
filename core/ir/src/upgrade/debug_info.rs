//! The debug info of LLVM 3.7 to 3.9, whose links ran the other way: a unit listed its subprograms,
//! and these and the global variables pointed at their functions and variables.

use rustc_hash::FxHashMap;

use crate::metadata::schema::FieldType;
use crate::metadata::{Attachment, Field, Metadata, Node, NodeId, NodeKind};
use crate::{Const, ConstKind, Module, Name};

/// Fields that LLVM no longer has. Until the upgrade they are kept under keys from [`FIRST_OLD_KEY`].
pub const OLD_FIELDS: [(NodeKind, &str); 10] = [
    (NodeKind::CompileUnit, "subprograms"),
    (NodeKind::CompileUnit, "gnuPubnames"),
    (NodeKind::Subprogram, "function"),
    (NodeKind::GlobalVariable, "variable"),
    (NodeKind::GlobalVariable, "expr"),
    (NodeKind::LocalVariable, "tag"),
    (NodeKind::LocalVariable, "inlinedAt"),
    (NodeKind::Namespace, "file"),
    (NodeKind::Namespace, "line"),
    (NodeKind::Module, "isysroot"),
];
pub const FIRST_OLD_KEY: u8 = 128;

pub fn upgrade(module: &mut Module) {
    let graph = &module.metadata;
    let is_old = |node: &Node| node.fields.iter().any(|field| field.key >= FIRST_OLD_KEY);
    let old: Vec<NodeId> = graph.nodes().filter(|&id| is_old(&graph[id])).collect();
    let mut expressions = FxHashMap::default();
    for &id in &old {
        let (kept, dropped): (Vec<Field>, Vec<Field>) =
            module.metadata[id].fields.iter().partition(|field| field.key < FIRST_OLD_KEY);
        module.metadata.node_mut(id).fields = kept.into();
        for field in dropped {
            match (OLD_FIELDS[usize::from(field.key - FIRST_OLD_KEY)].1, field.value) {
                ("subprograms", Metadata::Node(list)) => adopt_subprograms(module, id, list),
                ("function", Metadata::Const(function)) => attach(module, function, id),
                ("variable", Metadata::Const(variable)) => {
                    let expression =
                        *expressions.entry(id).or_insert_with(|| with_expression(module, id));
                    attach(module, variable, expression);
                }
                _ => {}
            }
        }
    }
    if !old.is_empty() {
        modernise_nodes(module, &mut expressions);
    }
}

fn adopt_subprograms(module: &mut Module, unit: NodeId, list: NodeId) {
    for id in module.metadata[list].values().filter_map(Metadata::as_node).collect::<Vec<_>>() {
        let subprogram = &module.metadata[id];
        if subprogram.kind == NodeKind::Subprogram && subprogram.field("unit") == Metadata::Null {
            let fields =
                [&subprogram.fields[..], &[field(NodeKind::Subprogram, "unit", unit)]].concat();
            let subprogram = module.metadata.node_mut(id);
            (subprogram.fields, subprogram.distinct) = (fields.into(), true);
        }
    }
}

fn modernise_nodes(module: &mut Module, expressions: &mut FxHashMap<NodeId, NodeId>) {
    let graph = &module.metadata;
    let identified = graph.nodes().filter_map(|id| match graph[id].field("identifier") {
        Metadata::String(name) => Some((name, id)),
        _ => None,
    });
    let types: FxHashMap<Name, NodeId> = identified.collect();
    // Other tuples, such as those of `!tbaa`, hold the same mangled names and mean them as text.
    let described: Vec<NodeId> =
        graph.nodes().filter(|&id| graph[id].kind != NodeKind::Tuple).collect();
    let lists = described.iter().flat_map(|&id| graph[id].values().filter_map(Metadata::as_node));
    let lists: Vec<NodeId> = lists.filter(|&id| graph[id].kind == NodeKind::Tuple).collect();
    let [old_piece, fragment] =
        ["DW_OP_bit_piece", "DW_OP_LLVM_fragment"].map(|op| module.names.intern(op));
    for id in [described, lists].concat() {
        let node = module.metadata.node_mut(id);
        node.distinct |= node.kind == NodeKind::CompileUnit;
        let specs = node.kind.fields();
        for field in &mut node.fields {
            let is_text =
                specs.get(usize::from(field.key)).is_some_and(|spec| spec.ty == FieldType::Text);
            field.value = match field.value {
                // A type could be referred to by its mangled name.
                Metadata::String(name) if !is_text && types.contains_key(&name) => {
                    Metadata::Node(types[&name])
                }
                Metadata::Literal(op) if op == old_piece => Metadata::Literal(fragment),
                other => other,
            };
        }
        if let Metadata::Node(globals) = node.field("globals") {
            for index in 0..module.metadata[globals].fields.len() {
                if let Metadata::Node(variable) = module.metadata[globals].fields[index].value
                    && module.metadata[variable].kind == NodeKind::GlobalVariable
                {
                    let expression = *expressions
                        .entry(variable)
                        .or_insert_with(|| with_expression(module, variable));
                    module.metadata.node_mut(globals).fields[index].value =
                        Metadata::Node(expression);
                }
            }
        }
    }
}

fn with_expression(module: &mut Module, variable: NodeId) -> NodeId {
    let blank = Node::tuple([], module.metadata[variable].span);
    let empty = module.metadata.add(Node { kind: NodeKind::Expression, ..blank.clone() });
    let kind = NodeKind::GlobalVariableExpression;
    let fields = [field(kind, "var", variable), field(kind, "expr", empty)].into();
    module.metadata.add(Node { kind, fields, ..blank })
}

fn attach(module: &mut Module, global: Const, node: NodeId) {
    if let ConstKind::Global(id) = module.constants[global].kind {
        let attachment = Attachment { kind: module.names.intern("dbg"), node };
        let all = [&module.metadata[module.global(id).attachments], &[attachment]].concat();
        module.global_mut(id).attachments = module.metadata.attachments(&all);
    }
}

fn field(kind: NodeKind, name: &str, node: NodeId) -> Field {
    let key =
        kind.fields().iter().position(|spec| spec.name == name).expect("a field of this kind");
    Field { key: key as u8, value: Metadata::Node(node) }
}
