//! `inline`: puts the bodies of small functions in place of their calls, callees first.
//!
//! ```llvm
//! define internal i32 @twice(i32 %x) {
//!   %sum = add i32 %x, %x
//!   ret i32 %sum
//! }                                      =>    %sum.i = add i32 %a, %a
//! ...
//!   %b = call i32 @twice(i32 %a)
//! ```

mod cost;
pub(crate) mod graph;
mod locations;
mod obstacles;
mod splice;
mod threshold;
mod unwind;

use irpad_ir::attributes::AttrKind;
use irpad_ir::{Body, Diagnostic, Editor, GlobalId, IdMap, Inst, Module, Severity};
use rustc_hash::FxHashMap;

use crate::transform::call_graph::{calls, inlining_order};
use crate::transform::cfg::remove_unreachable_blocks;
use crate::{Context, Group, Pass, PassOption, alias_options};
use cost::Estimate;
use graph::CallGraph;
use threshold::{Place, Places, Threshold};

pub const PASS: Pass = Pass {
    group: Group::Optimise,
    summary: "Put the bodies of small functions in place of their calls",
    origin: "LLVM, with its thresholds and bonuses. Ours measures code as for x86-64, whatever the \
             target, adds no lifetime markers or alias scopes, and leaves funclets alone.",
    options: &alias_options::after::<8>(&[
        PassOption {
            name: "threshold=N",
            summary: "Inline what costs less than N, at 5 for an instruction (default 225)",
        },
        PassOption {
            name: "simplify-callees",
            summary: "Clean up a function that has been inlined into, before its own calls are weighed",
        },
        PassOption { name: "remarks", summary: "Say why each call is inlined or not" },
    ]),
    examples: &[example!("inline")],
    ..Pass::new("inline", run)
};

pub const ALWAYS: Pass = Pass {
    group: Group::Optimise,
    summary: "Inline the calls that are alwaysinline, and no others",
    origin: "LLVM. Ours adds no lifetime markers or alias scopes, and leaves funclets alone.",
    options: &[PassOption { name: "remarks", summary: "Say why each call is inlined or not" }],
    examples: &[example!("always-inline")],
    ..Pass::new("always-inline", run_always)
};

const DEFAULT_THRESHOLD: u32 = 225;
/// The instructions that the pass may copy: so many, and `GROWTH` times those of the module.
/// Nested `alwaysinline` functions can ask for exponentially many.
const ALLOWANCE: usize = 500_000;
const GROWTH: usize = 20;
/// The passes of LLVM's simplification pipeline that most change a callee's cost.
const CLEAN_UP: [fn(&mut Module, &mut Context); 6] = {
    use crate::{dse, early_cse, instcombine, simplifycfg, sroa};
    let simplifycfg = simplifycfg::PASS.run;
    [
        sroa::PASS.run,
        early_cse::PASS.run,
        simplifycfg,
        instcombine::PASS.run,
        dse::PASS.run,
        simplifycfg,
    ]
};

fn run(module: &mut Module, context: &mut Context) {
    let threshold = context.number("threshold").unwrap_or(DEFAULT_THRESHOLD);
    inline_all(module, context, Some(threshold));
}

fn run_always(module: &mut Module, context: &mut Context) {
    let is_forced = |body, (call, _)| module.call_has(body, call, AttrKind::AlwaysInline);
    if module.bodies().any(|(_, body)| calls(module, body).any(|it| is_forced(body, it))) {
        inline_all(module, context, None);
    }
}

fn inline_all(module: &mut Module, context: &mut Context, threshold: Option<u32>) {
    let size: usize = module.bodies().map(|(_, body)| body.all_insts().count()).sum();
    let mut inliner = Inliner {
        threshold,
        graph: CallGraph::of(module),
        is_finished: IdMap::default(),
        callees: FxHashMap::default(),
        allowance: ALLOWANCE + GROWTH * size,
        context,
    };
    for function in inlining_order(module) {
        let revision = module.revision();
        inliner.inline_into(&mut module.edit(function));
        if module.revision() != revision && inliner.context.has_option("simplify-callees") {
            inliner.simplify_callee(module, function);
        }
        inliner.is_finished[function] = true;
    }
}

struct Inliner<'a, 'c> {
    context: &'a mut Context<'c>,
    /// `None` if only what is `alwaysinline` is wanted.
    threshold: Option<u32>,
    graph: CallGraph,
    is_finished: IdMap<GlobalId, bool>,
    callees: FxHashMap<GlobalId, Result<Callee, &'static str>>,
    allowance: usize,
}

/// A function that nothing in its body keeps from being inlined.
struct Callee {
    id: GlobalId,
    body: Body,
    size: usize,
    vector_bonus: i64,
}

impl Inliner<'_, '_> {
    fn inline_into(&mut self, f: &mut Editor) {
        let places = Places::of(f);
        let calls: Vec<_> =
            calls(f.module, f).map(|it| (it.0, it.1, places.of_call(f, it.0))).collect();
        let (first_new, first_message) = (f.next_inst(), self.context.diagnostics.len());
        // Last first, so that splitting a long block moves each instruction once.
        for &(call, callee, place) in calls.iter().rev() {
            if f.block_of(call).is_none() || f.module.body(callee).is_none() {
                continue;
            }
            if self.threshold.is_none() && !f.module.call_has(f, call, AttrKind::AlwaysInline) {
                continue;
            }
            let decision = self.decide(f, call, callee, place);
            self.explain(f, call, callee, &decision);
            if let (Ok(_), Some(Ok(callee))) = (decision, self.callees.get(&callee)) {
                self.allowance -= callee.size;
                splice::inline_call(f, call, callee);
                let id = callee.id;
                if self.graph.note_inlined(f.module, id) {
                    self.callees.remove(&id);
                }
            }
        }
        self.context.diagnostics[first_message..].reverse();
        if f.next_inst() != first_new && remove_unreachable_blocks(f) {
            splice::fold_known_values(f, &f.insts_since(first_new).collect::<Vec<_>>());
            remove_unreachable_blocks(f);
        }
    }

    fn simplify_callee(&mut self, module: &mut Module, function: GlobalId) {
        if !self.graph.is_called(function) || module.function_has(function, AttrKind::OptNone) {
            return;
        }
        let options = [self.context.options(), &["memssa"]].concat();
        let mut context = Context::new(&options);
        context.callee = Some(function);
        self.graph.count_calls(module, function, -1);
        CLEAN_UP.iter().for_each(|run| run(module, &mut context));
        self.graph.count_calls(module, function, 1);
    }

    /// Why the call should be inlined, or why not.
    fn decide(
        &mut self,
        f: &mut Editor,
        call: Inst,
        id: GlobalId,
        place: Place,
    ) -> Result<String, String> {
        let is_forced = f.module.call_has(f, call, AttrKind::AlwaysInline);
        if !self.is_finished[id] {
            return Err("it is recursive".to_owned());
        }
        if let Some(obstacle) = obstacles::at_call(f, call, id, is_forced) {
            return Err(obstacle.to_owned());
        }
        let callee = self.callees.entry(id).or_insert_with(|| {
            let body = f.module.body(id).expect("a definition");
            let size = body.all_insts_with_debug().count();
            obstacles::in_callee(f.module, id, body).map(|()| Callee {
                id,
                body: body.clone(),
                size,
                vector_bonus: cost::vector_bonus(f.module, body),
            })
        });
        let callee = callee.as_ref().map_err(|&obstacle| obstacle)?;
        if callee.size > self.allowance {
            return Err("the module has grown as much as irpad lets it".to_owned());
        }
        let Some(threshold) = self.threshold.filter(|_| !is_forced) else {
            return Ok("it is alwaysinline".to_owned());
        };
        let is_last = self.graph.is_last_use(id) && f.module.global(id).linkage.is_local();
        let threshold = Threshold::of(f, id, place, threshold, is_last);
        let Estimate { cost, limit } = cost::of_inlining(f, call, callee, threshold);
        match cost {
            Some(cost) => Ok(format!("it costs {cost}, and the limit is {limit}")),
            None => Err(format!("it costs {limit} or more")),
        }
    }

    fn explain(&mut self, f: &Editor, call: Inst, id: GlobalId, why: &Result<String, String>) {
        let is_broken_promise = why.is_err() && f.module.function_has(id, AttrKind::AlwaysInline);
        if !is_broken_promise && !self.context.has_option("remarks") {
            return;
        }
        let name = String::from_utf8_lossy(f.module.global_name(id));
        let message = match why {
            Ok(why) => format!("@{name} is inlined: {why}"),
            Err(why) => format!("@{name} is not inlined: {why}"),
        };
        let severity = if is_broken_promise { Severity::Warning } else { Severity::Remark };
        self.context.report(Diagnostic::about(severity, f.function(), f, call, message));
    }
}
