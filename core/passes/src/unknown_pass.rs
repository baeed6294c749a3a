//! Tells a pass that LLVM or IGC has and we lack from a misspelling.

use irpad_ir::{Diagnostic, Span, closest_match};

use crate::{PASSES, PRESETS};

/// Of LLVM 22, and the other spellings of its legacy pass manager. A `*` stands for any ending.
const LLVM_PASSES: &str = "aa-eval adce add-discriminators aggressive-instcombine \
    alignment-from-assumptions alloc-token annotation* argpromotion asan assign-guid \
    assume-* atomic-expand attributor* bdce bounds-checking break-crit-edges callbr-prepare \
    called-value-propagation callsite-splitting canon* cfguard cg-profile check-debugify chr \
    complex-deinterleaving consthoist constmerge constraint-elimination coro-* \
    correlated-propagation count-visits cross-dso-cfi ctx-* debugify declare-* \
    dfa-jump-threading dfsan die div-rem-pairs domtree dot-* drop-unnecessary-assumes \
    dwarf-eh-prepare dxil-* early-cse* ee-instrument elim-avail-extern embed-bitcode \
    expand-ir-insts expand-large-div-rem expand-memcmp expand-reductions expand-variadics extra* \
    fatlto-* fix-irreducible flatten-cfg flattencfg float2int forceattrs func-properties-stats \
    function-* functionattrs gc-lowering global* guard-widening gvn-hoist gvn-sink hardware-loops \
    helloworld hipstdpar-* hotcoldsplit hwasan indirectbr-expand indvars infer* inject-tli-mappings \
    inliner-* insert-gcov-profiling instcount instnamer instrprof instsimplify interleaved-* \
    internalize invalidate ipconstprop ipsccp irce iroutliner jmc-instrumenter jump-* kcfi \
    kernel-info lcssa libcalls-shrinkwrap licm lint lnicm load-store-vectorizer loop-* loops lower* \
    lto* make-guards-explicit memprof* merge* metarenamer mldst-motion module-inline \
    move-auto-init msan name-anon-globals nary-reassociate newgvn no-op-* normalize nsan objc-arc* \
    openmp-opt* pa-eval partial* pgo-* place-safepoints pre-isel-intrinsic-lowering print-* prof-* \
    prune-eh pseudo-probe* reassociate recompute-globalsaa redundant-dbg-inst-elim \
    rel-lookup-table-converter replace-with-veclib require rewrite-* rpo-function-attrs rtsan \
    safe-stack sample-profile sancov-module sandbox-vectorizer sanmd-module \
    scalarize-masked-mem-intrin scalarizer scc-oz-module-inliner select-optimize \
    separate-const-offset-from-gep shadow-stack-gc-lowering simple-loop-unswitch \
    simplify-type-tests sink sjlj-eh-prepare slp-vectorizer slsr speculative-execution \
    stack-protector strip* thinlto* transform-warning trigger-* tsan* \
    typepromotion tysan unify-loop-exits unreachableblockelim vector-combine view-* \
    wasm-eh-prepare wholeprogramdevirt win-eh-prepare";

/// Nearly all of IGC's have one of these starts.
const IGC_PASSES: &str = "igc-* IGC* Gen* vc-* CheckInstrTypes DeSSA EstimateFunctionSize \
    adv-codemotion* decompose-2d-* generate-block-mem-ops half-promotion redundant-ops-cse \
    simd32-profit transform-unmasked types-legalization-pass";

pub fn unknown_pass(name: &str, span: Span) -> Diagnostic {
    let ours = || PASSES.iter().map(|pass| pass.name).chain(PRESETS.iter().map(|set| set.name));
    let lowercase = name.trim_start_matches('-').to_lowercase();
    let slip = closest_match(&lowercase, ours());
    // A name that only starts as theirs do may be a slip for one of ours.
    let is_mistyped = slip.is_some_and(|slip| is_one_edit_away(slip, &lowercase));
    let is_among = |list: &str| {
        let starts = |start| name.starts_with(start) && !is_mistyped;
        list.split(' ').any(|known| known.strip_suffix('*').map_or(known == name, starts))
    };
    let (compiler, option) = if is_among(LLVM_PASSES) {
        ("LLVM", "-print-changed")
    } else if is_among(IGC_PASSES) {
        ("IGC", "-print-after-all")
    } else {
        let error = Diagnostic::error(span, format!("unknown pass '{name}'"));
        return error.with_suggestion(slip.or_else(|| ours().find(|it| it.contains(&lowercase))));
    };
    Diagnostic::error(span, format!("irpad lacks {compiler}'s pass '{name}'")).with_help(format!(
        "run {compiler} with {option} and open its log, whose steps irpad shows and checks"
    ))
}

/// Whether they differ only within two adjacent characters.
fn is_one_edit_away(a: &str, b: &str) -> bool {
    let start = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
    let end = a.bytes().rev().zip(b.bytes().rev()).take_while(|(a, b)| a == b).count();
    start + end + 2 >= a.len().max(b.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_a_missing_pass_from_a_misspelling() {
        let cases = [
            ("slp-vectorizer", "irpad lacks LLVM's pass 'slp-vectorizer'"),
            ("newgvn", "irpad lacks LLVM's pass 'newgvn'"),
            ("lower-invoke", "irpad lacks LLVM's pass 'lower-invoke'"),
            ("igc-memopt", "irpad lacks IGC's pass 'igc-memopt'"),
            ("lower-swtich", "unknown pass 'lower-swtich'"),
            ("igc-verfy", "unknown pass 'igc-verfy'"),
            ("frobnicate", "unknown pass 'frobnicate'"),
        ];
        for (name, expected) in cases {
            assert_eq!(unknown_pass(name, Span::default()).message, expected);
        }
    }
}
