//! Every pass and preset. The command line, the page and the manual all draw on this table.

use crate::{Pass, Preset};

pub const PASSES: &[Pass] = &[
    crate::verify::PASS,
    crate::igc_verify::PASS,
    crate::inline::PASS,
    crate::sroa::PASS,
    crate::mem2reg::PASS,
    crate::load_store_opt::PASS,
    crate::sccp::PASS,
    crate::gvn::PASS,
    crate::dse::PASS,
    crate::instcombine::PASS,
    crate::dce::PASS,
    crate::simplifycfg::PASS,
    crate::integers::EXPAND,
    crate::integers::PROMOTE,
    crate::move_static_allocas::PASS,
    crate::inject_printf::PASS,
    crate::printf_parser::PASS,
    crate::expand_constant_expr::PASS,
    crate::scalarize::PASS,
    crate::remove_gep::PASS,
    crate::lower_switch::PASS,
    crate::clean_intrinsics::PASS,
    crate::codegenprepare::PASS,
    crate::decompose_gla::PASS,
    crate::cleanup_eh_selectors::PASS,
    crate::print::PASS,
    crate::dot_cfg::PASS,
    crate::dot_cfg::ONLY,
    crate::opaque_pointers::PASS,
    crate::strip::DEBUG,
    crate::strip::METADATA,
    crate::anonymize::PASS,
];

pub const PRESETS: &[Preset] = &[
    Preset {
        name: "beignet",
        summary: "Beignet's pipeline, from clang's output to what its Gen back end reads",
        steps: "inline,sroa,load-store-opt,constprop,mem2reg,gvn,printf-parser,\
                expand-constant-expr,scalarize,expand-large-integers,instcombine,constprop,\
                expand-constant-expr,promote-integers,remove-gep,dce,simplifycfg,lower-switch,\
                scalarize",
        options: crate::alias_options::OPTIONS,
        examples: &[example!("beignet")],
    },
    Preset {
        name: "gen-legalize",
        summary: "Only what it takes to pass igc-verify<strict>",
        steps: "igc-move-static-allocas<safe>,clean-intrinsics<gen>,scalarize<illegal>,\
                expand-large-integers,promote-integers",
        options: &[],
        examples: &[example!("gen-legalize")],
    },
];
