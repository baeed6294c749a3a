//! `instcombine`: rewrites short sequences of instructions into simpler or canonical ones.
//!
//! ```llvm
//! %x = zext i8 %a to i32
//! %y = add i32 %x, 3              =>      %z = add i8 %a, 3
//! %z = trunc i32 %y to i8
//! ```
//!
//! No rule changes the CFG, or makes an integer or vector type that it did not find, but for `i1`,
//! indices and the store of a small `memset`. So what was legal for a target stays legal.

#[macro_use]
mod notation;

mod filter;
mod flow;
mod int;
mod ops;
mod range;
mod rules;
mod site;
mod worklist;

use irpad_analysis::alias::AliasAnalysis;
use irpad_ir::{Diagnostic, Editor, Inst, Module, Op, Severity, Value, reverse_post_order};

use crate::simplify::simplify;
use crate::transform::dead::is_dead;
use crate::{Context, Group, Line, Listing, Pass, PassOption};
use filter::RuleCache;
use flow::Flow;
use site::Site;
use worklist::Worklist;

pub const PASS: Pass = Pass {
    group: Group::Optimise,
    summary: "Rewrite short sequences into simpler or canonical ones, leaving the CFG as it is",
    origin: "LLVM's InstCombine, with far fewer rules, each checked by irpad's prover where that \
        can model it. Ours never brings in an integer width, a vector length or an intrinsic that \
        igc-verify<strict> refuses, and does not sink instructions or know the C library.",
    options: &[
        PassOption { name: "remarks", summary: "Say which rule was applied where" },
        PassOption { name: "rules", summary: "List the rules, with the pattern of each" },
    ],
    examples: &[example!("instcombine"), example!("instcombine-log2")],
    ..Pass::new("instcombine", run)
};

/// How many rules may be applied for each instruction. No two are known to undo each other, but
/// this is what guarantees an end.
const FUEL_PER_INST: usize = 64;
/// How often allocas are looked at again, since removing one may leave another unread.
const ALLOCA_ROUNDS: usize = 8;

fn run(module: &mut Module, context: &mut Context) {
    if context.has_option("rules") {
        let line = |rule: &site::Rule| {
            let pattern = rule.pattern.split_whitespace().collect::<Vec<_>>().join(" ");
            Line { text: format!("{}: {pattern}", rule.name), ..Line::default() }
        };
        let lines = rules::all().map(line).collect();
        context.list(Listing { title: "The rules of instcombine".into(), lines });
    }
    let (aliases, mut rule_cache) = (context.alias_analysis(module), RuleCache::default());
    for function in crate::optimisable(module) {
        Combiner::new(module.edit(function), &aliases, &mut rule_cache).run(context);
    }
}

struct Combiner<'a> {
    f: Editor<'a>,
    aliases: &'a AliasAnalysis,
    rule_cache: &'a mut RuleCache,
    flow: Flow,
    worklist: Worklist,
    allocas: Vec<Inst>,
    fuel: usize,
}

impl<'a> Combiner<'a> {
    fn new(mut f: Editor<'a>, aliases: &'a AliasAnalysis, rule_cache: &'a mut RuleCache) -> Self {
        let order = reverse_post_order(&f);
        let (mut worklist, mut allocas, mut fuel) = (Worklist::default(), Vec::new(), 0);
        for inst in order.iter().flat_map(|&block| f.insts(block)) {
            worklist.push(inst);
            allocas.extend(matches!(f.op(inst), Op::Alloca { .. }).then_some(inst));
            fuel += FUEL_PER_INST;
        }
        let flow = Flow::new(&mut f, &order, &mut worklist);
        Self { f, aliases, rule_cache, flow, worklist, allocas, fuel }
    }

    fn run(mut self, context: &mut Context) {
        for _ in 0..ALLOCA_ROUNDS {
            let revision = self.f.module.revision();
            while let Some(inst) = self.worklist.pop() {
                if self.fuel == 0 {
                    let message = "instcombine stopped here, since its rules did not come to rest";
                    return context.report(self.f.warning(inst, message));
                }
                self.visit(inst, context);
                self.worklist.sweep(&mut self.f);
            }
            if self.f.module.revision() == revision {
                break;
            }
            self.allocas.iter().for_each(|&alloca| self.worklist.push(alloca));
        }
    }

    fn visit(&mut self, inst: Inst, context: &mut Context) {
        let f = &mut self.f;
        let Some(block) = f.block_of(inst).filter(|&block| self.flow.may_run(block)) else {
            return;
        };
        if is_dead(f, inst) {
            return self.worklist.erase(f, inst);
        }
        if f.is_used(inst.into())
            && let Some(value) = simplify(f, inst)
        {
            return self.worklist.replace(f, inst, value);
        }
        if let Some(rule) = self.apply_a_rule(inst) {
            self.fuel -= 1;
            if context.has_option("remarks") {
                let (f, message) = (&self.f, format!("applied {rule}"));
                context.report(Diagnostic::about(Severity::Remark, f.function(), f, inst, message));
            }
        } else if self.f.op(inst).is_terminator() {
            self.flow.follow(&mut self.f, block, &mut self.worklist);
        }
    }

    fn apply_a_rule(&mut self, root: Inst) -> Option<&'static str> {
        let Self { f, flow, aliases, rule_cache, worklist, .. } = self;
        let (first_new, mut rules) = (f.next_inst(), rule_cache.rules_for(f, root).iter());
        let mut site = Site::new(f.before(root), root, flow, aliases, worklist);
        let (name, result) = rules.find_map(|rule| Some((rule.name, site.attempt(rule)?)))?;
        if result == root.into() {
            worklist.push_users(f, root);
            worklist.push_front(root);
        } else {
            if matches!(result, Value::Inst(new) if new >= first_new) {
                let name = f.name(root.into());
                f.set_name(result, name);
            }
            worklist.replace(f, root, result);
        }
        f.insts_since(first_new).rev().for_each(|new| worklist.push_front(new));
        Some(name)
    }
}
