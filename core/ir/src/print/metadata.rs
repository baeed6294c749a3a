//! Metadata. A node is printed if something that was printed refers to it.

use rustc_hash::FxHashSet;
use tiny_sort::stable::sort_by_key;

use super::Printer;
use crate::metadata::schema::FieldType;
use crate::metadata::{Attachments, Metadata, NamedMetadata, Node, NodeId, NodeKind};
use crate::{IdMap, Name};

#[derive(Default)]
pub(super) struct NodeNumbers {
    numbers: IdMap<NodeId, Option<u32>>,
    reached: Vec<NodeId>,
    /// The source's numbers; gathered when the first node without one turns up.
    taken: Option<FxHashSet<u32>>,
    next_free: u32,
}

impl Printer<'_> {
    pub(super) fn metadata(&mut self, metadata: Metadata) {
        match metadata {
            Metadata::Null => self.push("null"),
            Metadata::Node(node) => self.node_reference(node),
            Metadata::String(text) => self.optional_string("!", Some(text)),
            Metadata::Const(constant) => self.typed_constant(constant),
            Metadata::Literal(text) => self.verbatim(text),
        }
    }

    pub(super) fn node_reference(&mut self, id: NodeId) {
        let node = &self.module.metadata[id];
        if node.kind == NodeKind::Expression {
            return self.node(node);
        }
        let number = self.node_number(id);
        self.push("!");
        self.number(number);
    }

    /// Each as `!kind !0`, after `separator`.
    pub(super) fn attachments(&mut self, attachments: Attachments, separator: &str) {
        for attachment in &self.module.metadata[attachments] {
            self.push(separator);
            self.metadata_name(attachment.kind);
            self.push(" ");
            self.node_reference(attachment.node);
        }
    }

    pub(super) fn named_metadata(&mut self, named: &NamedMetadata) {
        self.metadata_name(named.name);
        self.push(" = !{");
        self.list(named.nodes.iter().copied(), Self::node_reference);
        self.push("}");
    }

    /// All that is reachable from what has been printed, by number.
    pub(super) fn reached_nodes(&mut self) -> Vec<NodeId> {
        let graph = &self.module.metadata;
        let mut visited = 0;
        while let Some(&id) = self.nodes.reached.get(visited) {
            visited += 1;
            let node = &graph[id];
            for field in &node.fields {
                let Metadata::Node(child) = field.value else { continue };
                if field_type(node, field.key) == FieldType::Operands {
                    graph[child].values().filter_map(Metadata::as_node).for_each(|n| self.reach(n));
                } else {
                    self.reach(child);
                }
            }
        }
        let mut nodes = std::mem::take(&mut self.nodes.reached);
        sort_by_key(&mut nodes, |&node| self.nodes.numbers[node]);
        nodes
    }

    pub(super) fn node_definition(&mut self, id: NodeId) {
        self.node_reference(id);
        self.push(" = ");
        let node = &self.module.metadata[id];
        self.push_if(node.distinct, "distinct ");
        self.node(node);
    }

    fn node(&mut self, node: &Node) {
        self.push("!");
        if node.kind == NodeKind::Tuple {
            return self.elements(node);
        }
        self.push(node.kind.keyword());
        self.push("(");
        self.list(&node.fields, |printer, field| {
            if let Some(spec) = node.kind.fields().get(field.key as usize) {
                printer.push(spec.name);
                printer.push(": ");
            }
            match (field_type(node, field.key), field.value) {
                (FieldType::Text, Metadata::String(text)) => printer.string(text),
                (FieldType::Operands, Metadata::Node(tuple)) => {
                    printer.elements(&printer.module.metadata[tuple]);
                }
                (_, value) => printer.metadata(value),
            }
        });
        self.push(")");
    }

    fn elements(&mut self, tuple: &Node) {
        self.push("{");
        self.list(tuple.values(), Self::metadata);
        self.push("}");
    }

    fn metadata_name(&mut self, name: Name) {
        self.push("!");
        for (index, &byte) in self.module.names[name].iter().enumerate() {
            match byte {
                b'a'..=b'z' | b'A'..=b'Z' | b'-' | b'$' | b'.' | b'_' => self.out.push(byte),
                b'0'..=b'9' if index > 0 => self.out.push(byte),
                _ => self.escape(byte),
            }
        }
    }

    fn reach(&mut self, id: NodeId) {
        if self.module.metadata[id].kind != NodeKind::Expression {
            self.node_number(id);
        }
    }

    fn node_number(&mut self, id: NodeId) -> u32 {
        if let Some(number) = self.nodes.numbers[id] {
            return number;
        }
        let graph = &self.module.metadata;
        let NodeNumbers { numbers, reached, taken, next_free } = &mut self.nodes;
        let number = graph[id].number.unwrap_or_else(|| {
            let taken = taken
                .get_or_insert_with(|| graph.nodes().filter_map(|n| graph[n].number).collect());
            while !taken.insert(*next_free) {
                *next_free += 1;
            }
            *next_free
        });
        numbers[id] = Some(number);
        reached.push(id);
        number
    }
}

fn field_type(node: &Node, key: u8) -> FieldType {
    node.kind.fields().get(key as usize).map_or(FieldType::Node, |spec| spec.ty)
}
