//! `instcombine`: rewrites short sequences of instructions into simpler or canonical ones.
//!
//! ```llvm
//! %x = zext i8 %a to i32
//! %y = add i32 %x, 3              =>      %z = add i8 %a, 3
//! %z = trunc i32 %y to i8
//! ```
//!
//! No rule changes the CFG. The data layout says which integer widths arithmetic may move to. For
//! Gen, what `igc-verify<strict>` accepts stays so.

#[macro_use]
mod notation;

mod constants;
mod facts;
mod filter;
mod flow;
mod int;
mod ops;
mod range;
mod recent_bits;
mod rules;
mod scopes;
mod settled;
mod sink;
mod site;
mod worklist;

use irpad_analysis::alias::AliasAnalysis;
use irpad_ir::target::intel_gen;
use irpad_ir::{Diagnostic, Editor, IdMap, Inst, Module, Op, Severity, Value, reverse_post_order};

use crate::simplify::{Reach, simplify_in_context};
use crate::transform::dead::is_trivially_dead;
use crate::{Context, Group, Line, Listing, Pass, PassOption};
use constants::FoldedConstants;
use filter::RuleCache;
use flow::Flow;
use recent_bits::RecentBits;
use scopes::UsedScopes;
pub(crate) use settled::LastRun;
use settled::Settled;
use site::{Site, Surroundings};
use worklist::Worklist;

pub const PASS: Pass = Pass {
    group: Group::Optimise,
    summary: "Rewrite short sequences into simpler or canonical ones, leaving the CFG as it is",
    origin: "LLVM's InstCombine, with fewer rules, each checked by irpad's prover where that can \
        model it. Ours leaves out the folds that spread poison or lose a pointer's provenance: a \
        small memcpy stays a call, and so does a round trip through ptrtoint.",
    options: &[
        PassOption { name: "remarks", summary: "Say which rule was applied where" },
        PassOption {
            name: "gen",
            summary: "Keep to what Gen GPUs take, as for a SPIR or IGC triple",
        },
        PassOption { name: "rules", summary: "List the rules, with the pattern of each" },
    ],
    examples: &[example!("instcombine"), example!("instcombine-log2")],
    ..Pass::new("instcombine", run)
};

/// How many rules may be applied for each instruction. No two are known to undo each other, but
/// this is what guarantees an end.
const FUEL_PER_INST: usize = 64;
/// How often one instruction may follow its users into another block.
const MAX_SINKS: u8 = 4;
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
    let is_gen = context.has_option("gen") || intel_gen::is_target(module);
    let has_byte_offsets = !is_gen && module.dialect().version >= rules::BYTE_OFFSETS_SINCE;
    let mut constants = FoldedConstants::default();
    for function in context.functions(module) {
        let mut f = module.edit(function);
        for inst in f.all_insts().filter(|_| has_byte_offsets).collect::<Vec<_>>() {
            constants.fold_operands(&mut f, inst);
        }
        let last = context.last_combined.remove(&function).unwrap_or_default();
        let settled = Settled::new(f.view(), last, is_gen);
        let mut combiner = Combiner::new(f, &aliases, &mut rule_cache, settled, is_gen);
        combiner.run(context);
        context.last_combined.insert(function, combiner.settled.now);
    }
}

struct Combiner<'a> {
    f: Editor<'a>,
    around: Surroundings<'a>,
    rule_cache: &'a mut RuleCache,
    settled: Settled,
    worklist: Worklist,
    allocas: Vec<Inst>,
    times_sunk: IdMap<Inst, u8>,
    fuel: usize,
}

impl<'a> Combiner<'a> {
    fn new(
        mut f: Editor<'a>,
        aliases: &'a AliasAnalysis,
        rule_cache: &'a mut RuleCache,
        settled: Settled,
        is_gen: bool,
    ) -> Self {
        let order = reverse_post_order(&f);
        let insts: Vec<Inst> = order.iter().flat_map(|&block| f.insts(block)).collect();
        for &inst in insts.iter().rev() {
            if is_trivially_dead(&f, inst) {
                f.remove(inst);
            }
        }
        let mut worklist = Worklist::with_room_for(&f, insts.len());
        let (mut allocas, mut fuel) = (Vec::new(), 0);
        for inst in insts.into_iter().filter(|&inst| f.block_of(inst).is_some()) {
            worklist.push_back(inst);
            allocas.extend(matches!(f.op(inst), Op::Alloca { .. }).then_some(inst));
            fuel += FUEL_PER_INST;
        }
        let flow = Flow::new(&mut f, &order, &mut worklist);
        let (scopes, recent_bits) = (UsedScopes::default(), RecentBits::default());
        let around = Surroundings { flow, aliases, scopes, recent_bits, is_gen };
        Self {
            f,
            around,
            rule_cache,
            settled,
            worklist,
            allocas,
            times_sunk: IdMap::default(),
            fuel,
        }
    }

    fn run(&mut self, context: &mut Context) {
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
            self.allocas.iter().for_each(|&alloca| self.worklist.push_back(alloca));
        }
    }

    fn visit(&mut self, inst: Inst, context: &mut Context) {
        let (f, flow) = (&mut self.f, &self.around.flow);
        let Some(block) = f.block_of(inst).filter(|&block| flow.may_run(block)) else {
            return;
        };
        if is_trivially_dead(f, inst) {
            return self.worklist.erase(f, inst);
        }
        if self.times_sunk[inst] < MAX_SINKS && sink::into_users_block(f, inst, flow) {
            self.times_sunk[inst] += 1;
            self.worklist.push_operands(f, inst);
        }
        if self.settled.contains(f.view(), inst) {
            return;
        }
        if f.is_used(inst.into())
            && let Some(value) = simplify_in_context(f, inst, &flow.dominators, Reach::Dominators)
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
            self.around.flow.follow(&mut self.f, block, &mut self.worklist);
        }
    }

    fn apply_a_rule(&mut self, root: Inst) -> Option<&'static str> {
        let Self { f, around, rule_cache, worklist, .. } = self;
        let (first_new, mut rules) = (f.next_inst(), rule_cache.rules_for(f, root).iter());
        let mut site = Site::new(f.before(root), root, around, worklist);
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
