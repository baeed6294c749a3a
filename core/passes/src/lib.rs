//! irpad's passes, the one table that lists them and the one driver that runs them.
//!
//! A pass takes a valid module and leaves a valid one. What it does not understand it leaves
//! alone, with a warning where the user would otherwise be surprised.
//!
//! [`parse_pipeline`] looks names up in [`PASSES`] and [`PRESETS`], and [`run`] is the driver:
//!
//! ```
//! use irpad_passes::{Care, parse_pipeline, run};
//!
//! let source = b"define void @f(i8 %x) {\n  %unused = add i8 %x, 1\n  ret void\n}";
//! let mut module = irpad_syntax::parse(source, Default::default()).module.unwrap();
//! let steps = run(&mut module, &parse_pipeline("dce").unwrap(), Care::EachStep, &|| 0.0);
//! assert!(steps[0].changed && !module.print().contains("%unused"));
//! ```
//!
//! A pass of your own needs no row in the table: make it with [`Pass::new`], and put an
//! [`Invocation`] of it in the pipeline. The documentation of `irpad_engine` has an example.

/// The text of `examples/NAME.ll`, for [`Pass::examples`].
macro_rules! example {
    ($name:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/", $name, ".ll"))
    };
}

mod adce;
mod alias_options;
mod anonymize;
mod bdce;
mod clean_intrinsics;
mod cleanup_eh_selectors;
mod codegenprepare;
mod correlated_propagation;
mod dce;
mod deadargelim;
mod decompose_gla;
mod default_pipelines;
pub mod delta;
mod dot_cfg;
mod driver;
mod dse;
mod early_cse;
mod exhibit;
mod expand_constant_expr;
mod expression;
mod function_attrs;
mod globaldce;
mod globalopt;
mod gvn;
mod igc_verify;
mod infer_address_spaces;
mod inject_printf;
mod inline;
mod instcombine;
mod instsimplify;
mod integers;
mod jump_threading;
mod load_store_opt;
mod loops;
mod lower_expect;
mod lower_switch;
mod mem2reg;
mod memcpyopt;
mod move_static_allocas;
mod opaque_pointers;
mod opt_options;
mod pass;
mod pipeline;
mod print;
mod printf_parser;
mod reassociate;
mod reg2mem;
mod remarks;
mod remove_gep;
mod scalarize;
mod sccp;
mod simplify;
mod simplifycfg;
mod sroa;
mod strip;
mod structurizecfg;
mod table;
mod tailcallelim;
mod transform;
mod unknown_pass;
mod verify;

pub use anonymize::{anonymize, anonymize_keeping_strings};
pub use dot_cfg::control_flow_graph;
pub use driver::{Care, Step, run, run_each};
pub use exhibit::{Edge, Graph, Line, Listing, Node};
pub use pass::{Context, Departure, Group, Pass, PassOption, Preset};
pub use pipeline::{Invocation, outline_pipeline, parse_pipeline};
pub use table::{ALIAS_ANALYSIS_USERS, PASSES, PRESETS};

use pass::optimisable;

/// For many large entries. They lie side by side, so far less of the table is out of the cache.
type DenseMap<K, V> = indexmap::IndexMap<K, V, rustc_hash::FxBuildHasher>;
