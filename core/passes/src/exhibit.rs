//! What an analysis shows: listings and graphs whose parts know their place in the source.

use irpad_ir::Span;

/// The answers of one analysis, usually for one function.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Listing {
    pub title: String,
    pub lines: Vec<Line>,
}

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Line {
    /// How far it is indented.
    pub depth: u32,
    pub text: String,
    /// The source of each thing that it names.
    pub spans: Vec<Span>,
}

/// A directed graph.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Graph {
    pub title: String,
    /// Set if the command line should write it as Graphviz. It names no folder.
    pub file_name: Option<String>,
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
}

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Node {
    /// Plain text, perhaps of several lines.
    pub label: String,
    pub spans: Vec<Span>,
}

/// Its ends are indices in [`Graph::nodes`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub label: String,
}
