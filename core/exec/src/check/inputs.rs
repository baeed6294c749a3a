//! One concrete way to call a function.

use super::CallScript;
use crate::{Byte, Val};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Inputs {
    /// In the types of the source's parameters.
    pub arguments: Vec<Val>,
    /// The memory that exists at the call. A pointer names the first of these `ObjectId::nth(0)`.
    pub objects: Vec<InputObject>,
    /// What the source's calls of unknown functions do, in order.
    pub calls: Vec<CallScript>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputObject {
    /// The global variable of the source module that this is, if it is one.
    pub global: Option<irpad_ir::GlobalId>,
    pub space: u32,
    /// Clear of the other objects.
    pub address: u64,
    pub bytes: Vec<Byte>,
    pub is_writable: bool,
}
