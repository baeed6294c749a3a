//! Metadata as one generic graph. What each kind of node may hold is data, in [`schema`].

mod aliasing;
pub mod dwarf;
pub mod schema;

use std::ops::Index;
use std::sync::Arc;

pub use aliasing::AliasTags;
pub use schema::NodeKind;

use crate::arena::Arena;
use crate::{Const, Interner, Name, Names, Span};

id! {
    /// A [`Node`] of a module.
    pub struct NodeId
}

id! {
    /// The `!kind !node` pairs of an instruction or a global. An instruction's `!dbg` is not
    /// among them, but in its [`Origin`](crate::Origin).
    pub struct Attachments
}

impl Attachments {
    pub const NONE: Self = Self::at(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Attachment {
    pub kind: Name,
    pub node: NodeId,
}

/// An element of a tuple, or the value of a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Metadata {
    Null,
    Node(NodeId),
    String(Name),
    Const(Const),
    /// A number, a keyword or `|`-separated flags in a debug-info node, as text.
    Literal(Name),
}

impl Metadata {
    pub fn as_node(self) -> Option<NodeId> {
        if let Self::Node(node) = self { Some(node) } else { None }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub kind: NodeKind,
    pub distinct: bool,
    /// Its number in the source, which it keeps in the output.
    pub number: Option<u32>,
    pub span: Span,
    /// In the order they were written.
    pub fields: Box<[Field]>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Field {
    /// An index into the kind's [`fields`](NodeKind::fields); 0 where those have no names.
    pub key: u8,
    pub value: Metadata,
}

impl Node {
    pub fn tuple(elements: impl IntoIterator<Item = Metadata>, span: Span) -> Self {
        let fields = elements.into_iter().map(|value| Field { key: 0, value }).collect();
        Self { kind: NodeKind::Tuple, distinct: false, number: None, span, fields }
    }

    pub fn values(&self) -> impl DoubleEndedIterator<Item = Metadata> + ExactSizeIterator {
        self.fields.iter().map(|field| field.value)
    }

    /// The value of the field called `name`; `Null` if it was left out.
    pub fn field(&self, name: &str) -> Metadata {
        let specs = self.kind.fields();
        let named = |field: &&Field| specs.get(field.key as usize).is_some_and(|s| s.name == name);
        self.fields.iter().find(named).map_or(Metadata::Null, |field| field.value)
    }
}

/// `!name = !{...}`
#[derive(Clone, Debug, PartialEq)]
pub struct NamedMetadata {
    pub name: Name,
    pub nodes: Vec<NodeId>,
    pub span: Span,
}

/// All the metadata of a module. Nodes that nothing reaches are not printed.
#[derive(Clone, Debug)]
pub struct MetadataGraph {
    nodes: Arc<Arena<NodeId, Node>>,
    named: Arc<Vec<NamedMetadata>>,
    attachments: Interner<Attachments, Box<[Attachment]>>,
    revision: u64,
}

impl Default for MetadataGraph {
    fn default() -> Self {
        let mut attachments = Interner::default();
        attachments.intern(Box::default());
        Self { nodes: Arc::default(), named: Arc::default(), attachments, revision: 0 }
    }
}

impl MetadataGraph {
    pub fn add(&mut self, node: Node) -> NodeId {
        Arc::make_mut(&mut self.nodes).push(node)
    }

    pub fn node_mut(&mut self, id: NodeId) -> &mut Node {
        self.revision += 1;
        &mut Arc::make_mut(&mut self.nodes)[id]
    }

    /// Every node, reached or not.
    pub fn nodes(&self) -> impl Iterator<Item = NodeId> + use<> {
        self.nodes.ids()
    }

    pub fn named(&self) -> &[NamedMetadata] {
        &self.named
    }

    pub fn named_mut(&mut self) -> &mut Vec<NamedMetadata> {
        self.revision += 1;
        Arc::make_mut(&mut self.named)
    }

    pub fn attachments(&mut self, list: &[Attachment]) -> Attachments {
        if list.is_empty() { Attachments::NONE } else { self.attachments.intern_slice(list) }
    }

    /// The first node attached under `kind`.
    pub fn attached(&self, names: &Names, list: Attachments, kind: &str) -> Option<NodeId> {
        self[list]
            .iter()
            .find(|found| &names[found.kind] == kind.as_bytes())
            .map(|found| found.node)
    }

    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }
}

impl Index<NodeId> for MetadataGraph {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id]
    }
}

impl Index<Attachments> for MetadataGraph {
    type Output = [Attachment];

    fn index(&self, list: Attachments) -> &[Attachment] {
        &self.attachments[list]
    }
}
