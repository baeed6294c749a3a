//! `igc-verify`: lists what Intel's GPU compiler refuses.
//!
//! ```llvm
//! fence seq_cst                       ; opcode
//! call void @llvm.trap()              ; intrinsic
//! store fp128 %q, ptr %p              ; float-size
//! store <17 x i8> %v, ptr %p          ; lane-count
//! %sum = add i128 %a, %b              ; integer-width, with `strict` only
//! ```

mod faults;

use irpad_ir::callee::Callee;
use irpad_ir::target::intel_gen::{OPCODES, accepted_intrinsics};
use irpad_ir::{
    Body, Diagnostic, Finding, GlobalId, Inst, Module, Op, Printer, Severity, Type, Value,
};
use rustc_hash::FxHashSet;

use crate::clean_intrinsics::{Chooser, Target};
use crate::move_static_allocas::is_static_alloca;
use crate::{Context, Group, Pass, PassOption};
use faults::{Fault, Faults};

pub const PASS: Pass = Pass {
    group: Group::Verify,
    summary: "List the opcodes, intrinsics and types that Intel's GPU compiler refuses",
    origin: "IGC. Same verdict; ours goes on after a function's first violation.",
    options: &[PassOption {
        name: "strict",
        summary: "Also list what IGC lets through: odd integer widths, illegal results and \
                  signatures, static allocas outside the entry block",
    }],
    examples: &[example!("igc-verify")],
    ..Pass::new("igc-verify", run)
};

const SCALARIZE: Option<&str> = Some("scalarize<illegal>");

fn run(module: &mut Module, context: &mut Context) {
    let strict = context.has_option("strict");
    let mut findings = findings(module, strict);
    withdraw_remedies(&mut findings, module, strict);
    findings.into_iter().for_each(|finding| context.report(finding));
}

/// Which vectors `scalarize<illegal>` must leave depends on their uses, so it is tried on a copy.
fn withdraw_remedies(found: &mut [Diagnostic], module: &Module, strict: bool) {
    let counts_lanes = |it: &Diagnostic| it.finding.is_some_and(|it| it.removed_by == SCALARIZE);
    if !found.iter().any(counts_lanes) {
        return;
    }
    let mut split = module.clone();
    (crate::scalarize::PASS.run)(&mut split, &mut Context::new(&["illegal"]));
    let left: FxHashSet<_> =
        findings(&split, strict).into_iter().filter(counts_lanes).map(|it| it.span).collect();
    for diagnostic in found.iter_mut().filter(|it| counts_lanes(it) && left.contains(&it.span)) {
        diagnostic.finding.iter_mut().for_each(|finding| finding.removed_by = None);
    }
}

fn findings(module: &Module, strict: bool) -> Vec<Diagnostic> {
    let mut verifier = Verifier {
        module,
        strict,
        opcodes: OPCODES.split(' ').collect(),
        intrinsics: accepted_intrinsics(module),
        cleaner: Chooser::new(module, Target::Gen),
        faults: Faults::new(module),
        printer: Printer::new(module),
        findings: Vec::new(),
    };
    for id in module.globals() {
        if verifier.strict {
            verifier.global(id);
        }
        if let Some(body) = module.body(id) {
            verifier.cleaner.enter(module, id);
            let insts = body.all_insts_with_debug();
            insts.for_each(|inst| verifier.instruction(Site { function: id, body, inst }));
        }
    }
    verifier.findings
}

struct Verifier<'m> {
    module: &'m Module,
    strict: bool,
    opcodes: FxHashSet<&'static str>,
    intrinsics: FxHashSet<&'static str>,
    cleaner: Chooser,
    faults: Faults<'m>,
    printer: Printer<'m>,
    findings: Vec<Diagnostic>,
}

#[derive(Clone, Copy)]
struct Site<'m> {
    function: GlobalId,
    body: &'m Body,
    inst: Inst,
}

impl Verifier<'_> {
    fn instruction(&mut self, site: Site) {
        let op = site.body.op(site.inst);
        if matches!(op, Op::DebugRecord(_)) {
            return;
        }
        let mut reported = Vec::new();
        if !self.opcodes.contains(op.keyword()) {
            self.report(
                site,
                upstream("opcode"),
                format!("Gen has no '{}' instruction", op.keyword()),
            );
        } else if let Some(callee) = self.called_intrinsic(site) {
            self.intrinsic(site, callee);
        } else {
            reported = self.operands(site);
        }
        if self.strict && !op.is_debug() {
            self.let_through(site, reported);
        }
    }

    fn called_intrinsic(&self, site: Site) -> Option<GlobalId> {
        let callee = self.module.direct_callee(site.body, site.inst)?;
        self.module.global_name(callee).starts_with(b"llvm.").then_some(callee)
    }

    fn intrinsic(&mut self, site: Site, callee: GlobalId) {
        let listed =
            self.module.intrinsic(callee).is_some_and(|i| self.intrinsics.contains(i.name()));
        // Calls of IGC's own intrinsics pass unchecked, even invented ones.
        if !listed && self.module.callee(callee) != Callee::GenISA {
            let message = format!("Gen has no intrinsic '{}'", self.printer.global_text(callee));
            let is_lowered = self.cleaner.lowers(self.module, site.body, site.inst);
            let removed_by = is_lowered.then_some("clean-intrinsics<gen>");
            self.report(site, Finding { removed_by, ..upstream("intrinsic") }, message);
        }
    }

    /// Gives back the faults that it reported.
    fn operands(&mut self, site: Site) -> Vec<Fault> {
        let (op, operands) = (site.body.op(site.inst), site.body.operands(site.inst));
        // To LLVM, a shuffle's mask is no operand.
        let operands = if op == Op::ShuffleVector { &operands[..2] } else { operands };
        let (mut reported, mut seen) = (Vec::new(), FxHashSet::default());
        for &operand in operands {
            let ty = self.module.type_of(site.body, operand);
            for fault in self.faults.of_type(self.as_checked(op, ty)) {
                if !matches!(fault, Fault::Integer(_)) && seen.insert((operand, fault.rule())) {
                    let subject = self.describe(site, operand);
                    let message = self.message(&subject, ty, fault);
                    self.report(
                        site,
                        Finding { ours: false, ..ours(fault.rule(), fault) },
                        message,
                    );
                    reported.push(fault);
                }
            }
        }
        reported
    }

    /// Our own rules. They name each fault once for an instruction, wherever in it that shows.
    fn let_through(&mut self, site: Site, mut reported: Vec<Fault>) {
        let Site { body, inst, .. } = site;
        let op = body.op(inst);
        let mut places = vec![(
            Some(inst.into()),
            body.ty(inst),
            self.faults.of_type(self.as_checked(op, body.ty(inst))),
        )];
        if let Op::Alloca { allocated: ty, .. } | Op::Gep { source: ty } = op {
            places.push((None, ty, self.faults.of_type(ty)));
        }
        for &operand in body.operands(inst) {
            let ty = self.module.type_of(body, operand);
            let mut faults = self.faults.of_type(ty);
            faults.extend(operand.as_const().into_iter().flat_map(|c| self.faults.inside(c)));
            faults.retain(|fault| matches!(fault, Fault::Integer(_)));
            places.push((Some(operand), ty, faults));
        }
        for (value, ty, faults) in places {
            for fault in faults {
                if !reported.contains(&fault) {
                    reported.push(fault);
                    let subject = value.map_or("the memory".to_owned(), |v| self.describe(site, v));
                    let message = self.message(&subject, ty, fault);
                    let rule = if value == Some(inst.into()) { "result" } else { fault.rule() };
                    self.report(site, ours(rule, fault), message);
                }
            }
        }
        if is_static_alloca(body, inst) && body.block_of(inst) != Some(body.entry()) {
            let removed_by = Some("igc-move-static-allocas");
            let finding = Finding { rule: "static-alloca", ours: true, removed_by };
            self.report(
                site,
                finding,
                "an alloca of constant size belongs in the entry block".to_owned(),
            );
        }
    }

    /// The calls of an intrinsic are looked at, so its declaration is not.
    fn global(&mut self, id: GlobalId) {
        let global = self.module.global(id);
        if self.module.global_name(id).starts_with(b"llvm.") {
            return;
        }
        let rule = if global.as_function().is_some() { "signature" } else { "global" };
        for fault in self.faults.of_type(global.value_type) {
            let subject = format!("'{}'", self.printer.global_text(id));
            let mut finding =
                Diagnostic::error(global.span, self.message(&subject, global.value_type, fault));
            finding.finding = Some(ours(rule, fault));
            self.findings.push(finding);
        }
    }

    /// `insertelement` and `extractelement` may have any number of lanes.
    fn as_checked(&self, op: Op, ty: Type) -> Type {
        let is_relaxed = matches!(op, Op::InsertElement | Op::ExtractElement);
        if is_relaxed { self.module.types.scalar(ty) } else { ty }
    }

    fn describe(&mut self, site: Site, value: Value) -> String {
        match value {
            Value::Const(_) => "a constant".to_owned(),
            _ => format!("'{}'", self.printer.value_text(site.function, value)),
        }
    }

    fn message(&self, subject: &str, ty: Type, fault: Fault) -> String {
        format!(
            "{subject} has type '{}': {}",
            self.module.type_text(ty),
            fault.explain(self.module)
        )
    }

    fn report(&mut self, site: Site, finding: Finding, message: String) {
        let mut diagnostic =
            Diagnostic::about(Severity::Error, site.function, site.body, site.inst, message);
        diagnostic.finding = Some(finding);
        self.findings.push(diagnostic);
    }
}

fn upstream(rule: &'static str) -> Finding {
    Finding { rule, ours: false, removed_by: None }
}

/// A bad integer goes by its own rule wherever it stands, since one pass mends them all.
fn ours(rule: &'static str, fault: Fault) -> Finding {
    let (rule, removed_by) = match fault {
        Fault::Integer(65..) => (fault.rule(), Some("expand-large-integers")),
        Fault::Integer(_) => (fault.rule(), Some("promote-integers")),
        Fault::Lanes(_) => (rule, SCALARIZE),
        _ => (rule, None),
    };
    Finding { rule, ours: true, removed_by }
}
