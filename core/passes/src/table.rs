//! Every pass and preset. The command line, the page and the manual all draw on this table.

use crate::{Pass, Preset};

/// All but the Gen passes and a few small ones are `optional`, and not in the page's first load.
pub const PASSES: &[Pass] = &[
    crate::verify::PASS,
    crate::igc_verify::PASS,
    crate::inline::PASS.optional(),
    crate::inline::ALWAYS.optional(),
    crate::function_attrs::PASS.optional(),
    crate::deadargelim::PASS.optional(),
    crate::globalopt::PASS.optional(),
    crate::globaldce::PASS.optional(),
    crate::lower_expect::PASS.optional(),
    crate::tailcallelim::PASS.optional(),
    crate::memcpyopt::PASS.optional(),
    crate::infer_address_spaces::PASS.optional(),
    crate::sroa::PASS.optional(),
    crate::mem2reg::PASS,
    crate::load_store_opt::PASS,
    crate::sccp::PASS.optional(),
    crate::sccp::CONSTPROP.optional(),
    crate::sccp::INTERPROCEDURAL.optional(),
    crate::correlated_propagation::PASS.optional(),
    crate::jump_threading::PASS.optional(),
    crate::early_cse::PASS.optional(),
    crate::gvn::PASS.optional(),
    crate::dse::PASS.optional(),
    crate::instcombine::PASS.optional(),
    crate::instsimplify::PASS.optional(),
    crate::reassociate::PASS.optional(),
    crate::dce::PASS,
    crate::adce::PASS.optional(),
    crate::bdce::PASS.optional(),
    crate::simplifycfg::PASS.optional(),
    crate::loops::simplify::PASS.optional(),
    crate::loops::lcssa::PASS.optional(),
    crate::loops::rotate::PASS.optional(),
    crate::loops::licm::PASS.optional(),
    crate::loops::unswitch::PASS.optional(),
    crate::loops::idiom::PASS.optional(),
    crate::loops::indvars::PASS.optional(),
    crate::loops::deletion::PASS.optional(),
    crate::loops::unroll::FULL.optional(),
    crate::loops::unroll::PASS.optional(),
    crate::integers::EXPAND,
    crate::integers::PROMOTE,
    crate::move_static_allocas::PASS,
    crate::inject_printf::PASS.optional(),
    crate::printf_parser::PASS,
    crate::expand_constant_expr::PASS,
    crate::scalarize::PASS,
    crate::remove_gep::PASS,
    crate::lower_switch::PASS,
    crate::reg2mem::PASS.optional(),
    crate::structurizecfg::PASS.optional(),
    crate::clean_intrinsics::PASS,
    crate::codegenprepare::PASS.optional(),
    crate::decompose_gla::PASS.optional(),
    crate::cleanup_eh_selectors::PASS.optional(),
    crate::print::PASS.optional(),
    crate::dot_cfg::PASS.optional(),
    crate::dot_cfg::ONLY.optional(),
    crate::opaque_pointers::PASS.optional(),
    crate::strip::DEBUG.optional(),
    crate::strip::METADATA.optional(),
    crate::strip::OPTNONE.optional(),
    crate::anonymize::PASS.optional(),
];

pub const PRESETS: &[Preset] = &[
    crate::default_pipelines::O1,
    crate::default_pipelines::O2,
    Preset {
        name: "beignet",
        summary: "Beignet's pipeline, from clang's output to what its Gen back end reads",
        steps: "inline,sroa,load-store-opt,constprop,mem2reg,gvn,printf-parser,\
                expand-constant-expr,scalarize,expand-large-integers,instcombine<gen>,constprop,\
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

/// The name of each pass and preset that asks alias analysis, and "" for each other. Code that reads
/// the table links every pass, and code that reads this links none.
pub const ALIAS_ANALYSIS_USERS: [&str; PASSES.len() + PRESETS.len()] = {
    let (mut names, mut row) = ([""; PASSES.len() + PRESETS.len()], 0);
    while row < names.len() {
        let (name, options) = match row.checked_sub(PASSES.len()) {
            Some(row) => (PRESETS[row].name, PRESETS[row].options),
            None => (PASSES[row].name, PASSES[row].options),
        };
        if let [.., last] = options
            && matches!(last.name.as_bytes(), b"no-aa")
        {
            names[row] = name;
        }
        row += 1;
    }
    names
};
