//! `print<...>`: what the analyses find, as listings and graphs.

mod alias;
mod control;
mod evolution;

use irpad_ir::Module;

use crate::{Context, Group, Pass, PassOption};

pub const PASS: Pass = Pass {
    group: Group::Analyse,
    summary: "Print what an analysis finds",
    origin: "LLVM's printers, and Canary's DyckAA. Ours give each answer with its place in the \
             source.",
    options: &[
        PassOption { name: "domtree", summary: "The dominator tree" },
        PassOption { name: "loops", summary: "The natural loops" },
        PassOption {
            name: "scalar-evolution",
            summary: "How values change in loops, and trip counts",
        },
        PassOption { name: "basic-aa", summary: "Which pointers may alias, by local reasoning" },
        PassOption {
            name: "dyck-aa",
            summary: "Which pointers may alias, by the whole module's points-to graph",
        },
        PassOption { name: "modref", summary: "What each call may read and write" },
    ],
    needs_option: true,
    examples: &[
        example!("print-domtree"),
        example!("print-loops"),
        example!("print-scalar-evolution"),
        example!("print-basic-aa"),
        example!("print-dyck-aa"),
        example!("print-modref"),
    ],
    ..Pass::new("print", run)
};

fn run(module: &mut Module, context: &mut Context) {
    for option in context.options() {
        match *option {
            "domtree" => control::dominators(module, context),
            "loops" => control::loops(module, context),
            "scalar-evolution" => evolution::scalar_evolution(module, context),
            "basic-aa" => alias::basic(module, context),
            "dyck-aa" => alias::dyck(module, context),
            _ => alias::mod_ref(module, context),
        }
    }
}
