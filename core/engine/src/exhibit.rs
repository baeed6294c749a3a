//! What analyses show, as plain data.

use std::fmt;

use irpad_ir::Span;
use serde::{Deserialize, Serialize};

use crate::Location;
use crate::locate::Locator;

/// The answers of one analysis, usually for one function.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Listing {
    /// The heading.
    pub title: String,
    /// The answers, in the order in which they are printed.
    pub lines: Vec<Line>,
}

/// One answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Line {
    /// How far it is indented.
    pub depth: u32,
    /// Without its indentation.
    pub text: String,
    /// Where the things that it names stand in the source.
    pub locations: Vec<Location>,
}

/// A directed graph.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Graph {
    /// The caption.
    pub title: String,
    /// Set if the pass is meant to write it to a file. It names no folder.
    pub file_name: Option<String>,
    /// The boxes.
    pub nodes: Vec<Node>,
    /// The arrows.
    pub edges: Vec<Edge>,
}

/// A box in a graph.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Node {
    /// Plain text, perhaps of several lines.
    pub label: String,
    /// Where the things that it stands for are in the source.
    pub locations: Vec<Location>,
}

/// An arrow between two of [`Graph::nodes`], by their indices.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Edge {
    /// The node at its tail.
    pub from: usize,
    /// The node at its head.
    pub to: usize,
    /// Plain text, perhaps empty.
    pub label: String,
}

/// Lines any deeper are indented alike, or the text of a long chain would be quadratic.
const MAX_INDENT: u32 = 60;

impl Listing {
    pub(crate) fn locate(listing: irpad_passes::Listing, source: &mut Locator) -> Self {
        let line = |line: irpad_passes::Line| Line {
            depth: line.depth,
            locations: locate_all(&line.spans, source),
            text: line.text,
        };
        Self { title: listing.title, lines: listing.lines.into_iter().map(line).collect() }
    }
}

impl fmt::Display for Listing {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "{}", self.title)?;
        self.lines.iter().try_for_each(|line| {
            let indent = 2 * (line.depth.min(MAX_INDENT) as usize + 1);
            writeln!(formatter, "{:indent$}{}", "", line.text)
        })
    }
}

impl Graph {
    pub(crate) fn locate(graph: irpad_passes::Graph, source: &mut Locator) -> Self {
        let node = |node: irpad_passes::Node| Node {
            locations: locate_all(&node.spans, source),
            label: node.label,
        };
        let edge = |it: irpad_passes::Edge| Edge { from: it.from, to: it.to, label: it.label };
        Self {
            title: graph.title,
            file_name: graph.file_name,
            nodes: graph.nodes.into_iter().map(node).collect(),
            edges: graph.edges.into_iter().map(edge).collect(),
        }
    }

    /// In Graphviz's language.
    pub fn to_dot(&self) -> String {
        let title = escape(&self.title);
        let mut dot = format!("digraph \"{title}\" {{\n  label=\"{title}\";\n");
        dot += "  node [shape=box, fontname=monospace];\n";
        for (index, node) in self.nodes.iter().enumerate() {
            let lines: String = node.label.lines().map(|line| escape(line) + "\\l").collect();
            dot += &format!("  n{index} [label=\"{lines}\"];\n");
        }
        for Edge { from, to, label } in &self.edges {
            dot += &format!("  n{from} -> n{to} [label=\"{}\"];\n", escape(label));
        }
        dot + "}\n"
    }
}

/// Graphviz reads backslash escapes and HTML entities in a quoted label.
fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}

fn locate_all(spans: &[Span], source: &mut Locator) -> Vec<Location> {
    spans.iter().map(|span| source.locate(span.range())).collect()
}
