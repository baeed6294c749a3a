//! The edits that several passes make.

pub mod cfg;
pub mod dead;
pub mod edges;
pub mod expressions;
pub mod merge;
pub mod ssa;
