//! Every pass. The command line, the page and the manual all draw on this table.

use crate::{
    Departure, Pass, PassOption, igc_verify, inject_printf, integers, move_static_allocas,
    opaque_pointers, strip,
};

pub const PASSES: &[Pass] = &[
    Pass {
        name: "verify",
        summary: "Check that the module is well formed",
        origin: "LLVM. Ours reports every error, and always runs on the input and on the result.",
        options: &[],
        departure: None,
        run: |module, context| context.diagnostics.extend(irpad_ir::verify(module)),
    },
    Pass {
        name: "opaque-pointers",
        summary: "Upgrade pointers, intrinsics, attributes and debug records to LLVM 22's form",
        origin: "LLVM, which does this as it reads old IR.",
        options: &[],
        departure: None,
        run: opaque_pointers::run,
    },
    Pass {
        name: "strip-debug",
        summary: "Remove debug info",
        origin: "LLVM's -strip-debug. Ours removes the declarations of llvm.dbg.* too.",
        options: &[],
        departure: None,
        run: strip::debug,
    },
    Pass {
        name: "strip-metadata",
        summary: "Remove all metadata that carries no semantics",
        origin: "irpad.",
        options: &[],
        departure: None,
        run: strip::metadata,
    },
    Pass {
        name: "igc-verify",
        summary: "List the opcodes, intrinsics and types that Intel's GPU compiler refuses",
        origin: "IGC. Same verdict; ours goes on after a function's first violation.",
        options: &[PassOption {
            name: "strict",
            summary: "Also list what IGC lets through: odd integer widths, illegal results and \
                      signatures, static allocas outside the entry block",
        }],
        departure: None,
        run: igc_verify::run,
    },
    Pass {
        name: "igc-move-static-allocas",
        summary: "Move allocas of constant size to the top of the entry block",
        origin: "IGC. Same output; ours warns where the move may change the program.",
        options: &[],
        departure: None,
        run: move_static_allocas::run,
    },
    Pass {
        name: "inject-printf",
        summary: "Print the address and type of each load and store",
        origin: "IGC. Same output; ours defaults to all accesses, not none.",
        options: &[
            PassOption { name: "loads", summary: "Only loads" },
            PassOption { name: "stores", summary: "Only stores" },
            PassOption { name: "all", summary: "Loads and stores (the default)" },
            PassOption { name: "none", summary: "Add only the format strings and printf" },
        ],
        departure: Some(Departure { why: "prints each access", added_calls: Some("printf") }),
        run: inject_printf::run,
    },
    Pass {
        name: "expand-large-integers",
        summary: "Split integers wider than 64 bits into 64-bit chunks",
        origin: "Beignet. Same names for the chunks; ours covers every operation, signatures and \
                 memory, and warns where it must leave one.",
        options: &[PassOption {
            name: "chunk=32",
            summary: "Use 32-bit chunks, so that only 64-bit addresses keep an i64",
        }],
        departure: None,
        run: integers::expand,
    },
    Pass {
        name: "promote-integers",
        summary: "Widen integers of odd widths to i8, i16, i32 or i64",
        origin: "Beignet. Ours also covers division, intrinsics, vectors and signatures.",
        options: &[],
        departure: None,
        run: integers::promote,
    },
];
