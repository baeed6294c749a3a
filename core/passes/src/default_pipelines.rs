//! `default<O1>` and `default<O2>`: those of LLVM 22's passes that irpad has, in LLVM's order.
//!
//! LLVM inlines into a function and simplifies it before it turns to the callers. Here each pass
//! runs on the whole module, so `inline` cleans up each callee itself, and the first
//! `function-attrs` reads every function, not only the recursive ones.

use crate::{PassOption, Preset, alias_options};

const OPTIONS: &[PassOption] = &alias_options::after::<6>(&[PassOption {
    name: "threshold=N",
    summary: "The threshold of `inline`",
}]);

macro_rules! before_simplification {
    () => {
        "lower-expect,simplifycfg,sroa,early-cse,ipsccp,globalopt,mem2reg,instcombine,\
         simplifycfg<switch-range-to-icmp>,always-inline,inline<simplify-callees>,\
         function-attrs,"
    };
}

macro_rules! after_simplification {
    () => {
        "function-attrs,deadargelim,globalopt,globaldce,loop(loop-rotate,loop-deletion),\
         instcombine,simplifycfg<forward-switch-cond;switch-range-to-icmp;switch-to-lookup;\
         no-keep-loops;hoist-common-insts;sink-common-insts>,instcombine,loop-unroll,sroa,\
         instcombine,loop-mssa(licm),instsimplify,tailcallelim,\
         simplifycfg<switch-range-to-icmp;switch-to-arithmetic;speculate-unpredictables>,\
         globaldce"
    };
}

pub const O1: Preset = Preset {
    name: "default<O1>",
    summary: "LLVM's -O1, with the passes that irpad has. There are no vectorisers",
    steps: concat!(
        before_simplification!(),
        "sroa,early-cse<memssa>,simplifycfg<switch-range-to-icmp>,instcombine,\
         simplifycfg<switch-range-to-icmp>,reassociate,loop-mssa(licm<no-allowspeculation>,\
         loop-rotate,licm,simple-loop-unswitch),simplifycfg<switch-range-to-icmp>,\
         instcombine,loop(loop-idiom,indvars,loop-deletion,loop-unroll-full),sroa,memcpyopt,\
         sccp,bdce,instcombine,adce,simplifycfg<switch-range-to-icmp>,instcombine,",
        after_simplification!(),
    ),
    options: OPTIONS,
    examples: &[example!("default-o1")],
};

pub const O2: Preset = Preset {
    name: "default<O2>",
    summary: "LLVM's -O2, with the passes that irpad has. There are no vectorisers",
    steps: concat!(
        before_simplification!(),
        "sroa,early-cse<memssa>,jump-threading,correlated-propagation,\
         simplifycfg<switch-range-to-icmp>,instcombine,tailcallelim,\
         simplifycfg<switch-range-to-icmp>,reassociate,loop-mssa(licm<no-allowspeculation>,\
         loop-rotate,licm,simple-loop-unswitch),simplifycfg<switch-range-to-icmp>,\
         instcombine,loop(loop-idiom,indvars,loop-deletion,loop-unroll-full),sroa,gvn,sccp,\
         bdce,instcombine,jump-threading,correlated-propagation,adce,memcpyopt,\
         dse<no-remarks>,loop-mssa(licm),simplifycfg<switch-range-to-icmp;\
         switch-to-arithmetic;hoist-common-insts;sink-common-insts>,instcombine,",
        after_simplification!(),
    ),
    options: OPTIONS,
    examples: &[example!("default-o2")],
};
