//! Questions about a function. Nothing here changes one.
//!
//! An analysis reads a [`FunctionView`](irpad_ir::FunctionView). `Module::view` gives one, and so
//! does `Editor::view` in the middle of a pass.
//!
//! | question | ask |
//! |---|---|
//! | Which loops are there? | [`LoopInfo`] |
//! | How does a value change in one, and how often does it run? | [`scalar_evolution`] |
//! | Which values can an integer have? | [`known_bits`], [`constant_range`] |
//! | What do branches and assumptions add at one place? | [`Facts`] |
//! | Which of its bits matter? | [`DemandedBits`] |
//! | And here, after the branches on the way? | [`LazyValueInfo`] |
//! | Can it be poison or undef? | [`is_never_poison`], [`is_never_undef_or_poison`] |
//! | Where does a pointer point? | [`pointer`](mod@pointer) |
//! | Do two accesses overlap? What does a call touch? | [`alias::AliasAnalysis`] |
//! | Which write does a load read? | [`memory::MemoryDependence`] |
//!
//! ```
//! use irpad_analysis::alias::{AliasAnalysis, AliasResult, MemoryLocation};
//! use irpad_analysis::{constant_range, known_bits};
//!
//! let source = b"define void @f(ptr noalias %p, ptr %q) {
//!     %x = load i8, ptr %p
//!     %low = and i8 %x, 12
//!     store i8 %low, ptr %q
//!     ret void
//! }";
//! let module = irpad_syntax::parse(source, Default::default()).module.unwrap();
//! let f = module.view(module.find_global("f").unwrap());
//! let [load, low, store, _] = f.all_insts().collect::<Vec<_>>()[..] else { panic!() };
//!
//! assert_eq!(known_bits(f, low.into()).trailing_zeros(), 2);
//! assert_eq!(constant_range(f, low.into()).bounds(false).1.to_u64(), Some(12));
//! let [read, written] = [load, store].map(|it| MemoryLocation::of(f, it).unwrap());
//! assert_eq!(AliasAnalysis::basic().alias(f, read, written), AliasResult::No);
//! ```

pub mod alias;
mod constant_range;
mod demanded_bits;
mod facts;
mod lazy_value_info;
mod loop_info;
pub mod memory;
pub mod pointer;
mod poison;
pub mod predicates;
pub mod scalar_evolution;

pub use constant_range::{ConstantRange, constant_range, declared_range};
pub use demanded_bits::DemandedBits;
pub use facts::{Facts, is_tested, logical_operation};
pub use irpad_ir::known_bits::{KnownBits, is_non_zero, known_bits, known_result_bits, sign_bits};
pub use lazy_value_info::{LazyValueInfo, ValueFact, implied_conditions, is_declared_non_null};
pub use loop_info::{Loop, LoopId, LoopInfo};
pub use poison::{implies_poison, is_never_poison, is_never_undef_or_poison};
