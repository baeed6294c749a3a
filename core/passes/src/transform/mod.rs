//! The edits that several passes make.

pub mod attributes;
pub mod bytes;
pub mod call_graph;
pub mod cfg;
pub mod code_size;
pub mod dead;
pub mod edges;
pub mod expressions;
pub mod fragments;
pub mod globals;
pub mod joins;
pub mod materialize;
pub mod merge;
pub mod predecessors;
pub mod ranges;
pub mod registers;
pub mod signatures;
pub mod ssa;
pub mod uses;
