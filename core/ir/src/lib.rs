//! irpad's model of LLVM IR.
//!
//! A [`Module`] owns interned tables (names, types, constants, attributes), a metadata graph and
//! its [`Global`]s. Each defined function has a [`Body`], which only an [`Editor`] can change.
//! Everything refers to everything else by small `Copy` ids, and cloning a module shares all of
//! its tables until one side changes them.
//!
//! `irpad_syntax::parse` makes a module of text, and the documentation of `irpad_engine` has a whole
//! pass as an example.
//!
//! | to | use |
//! |---|---|
//! | find the functions | [`Module::definitions`], [`Module::bodies`], [`Module::find_global`] |
//! | walk one | [`Body::all_insts`], [`Body::op`], [`Body::operands`], [`Body::uses`], [`DomTree`] |
//! | ask questions of it | [`Module::view`], and the crate `irpad_analysis` |
//! | change it | [`Module::edit`], then [`Editor::before`] for a [`Builder`], and [`Editor::replace`] |
//! | ask for types and sizes | [`Module::type_of`], [`Types`], [`DataLayout`] |
//! | see that it is still valid | [`verify()`] |
//! | get text | [`Module::print`] |

#[macro_use]
mod macros;

mod arena;
pub mod attributes;
mod body;
mod call;
pub mod callee;
mod constant;
mod diagnostic;
mod dialect;
mod dominators;
mod edit;
mod effects;
mod flags;
mod float;
mod global;
mod int;
mod interner;
mod intrinsics;
pub mod known_bits;
mod layout;
pub mod metadata;
mod module;
mod names;
mod op;
mod print;
mod remap;
pub mod scalar;
pub mod target;
mod types;
mod typing;
pub mod upgrade;
mod verify;
mod view;

pub use arena::{Id, IdMap};
pub use attributes::ModRef;
pub use body::{Block, Body, Inst, InstData, Origin, Position, Use, Value};
pub use call::{Bundle, CallOperands, CallSite, CallSiteId, TailKind};
pub use constant::{Const, ConstExpr, ConstKind, Constant, InRange, InlineAsm};
pub use diagnostic::{Diagnostic, Finding, Severity, Span, closest_match};
pub use dialect::{Dialect, Feature, Pointers};
pub use dominators::{DomTree, PostDomTree, reverse_post_order};
pub use edit::{Builder, Editor, Operand};
pub use effects::Effects;
pub use flags::Flags;
pub use float::FloatKind;
pub use global::{
    Comdat, ComdatKind, DllStorage, Function, Global, GlobalId, GlobalKind, Linkage, Sanitizer,
    ThreadLocal, UnnamedAddr, Variable, Visibility,
};
pub use int::ApInt;
pub use interner::Interner;
pub use intrinsics::{Family, Intrinsic, LifetimeMarker, MemoryIntrinsic, Step};
pub use layout::{Align, DataLayout, StructLayout};
pub use module::{Header, Module};
pub use names::{Label, Name, Names};
pub use op::{
    Access, BinaryOp, CastOp, FloatPredicate, IndexPath, IntPredicate, Op, Ordering, RecordKind,
    RmwOp,
};
pub use print::{Entity, MAX_SPELLED_LANES, Printer};
pub use remap::Remap;
pub use types::{MAX_INT_WIDTH, MAX_NESTING, Signature, StructId, Type, TypeKind, Types};
pub use verify::verify;
pub use view::FunctionView;
