//! Finds what introduced each finding, by running its verifier on earlier versions.

use irpad_ir::Module;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::locate::{Locator, convert};
use crate::run::said_by;
use crate::{Diagnostic, Report, Subject};

pub fn trace_back(report: &mut Report, versions: &[Module]) {
    for (index, verifier) in report.steps.iter().enumerate() {
        let said = report.diagnostics.iter_mut().filter(|it| it.step == Some(index));
        let mut open: Vec<_> =
            said.filter_map(|it| Some((it.location?.start, it.finding.as_mut()?))).collect();
        for (step, _) in report.steps[..index].iter().enumerate().rev().filter(|it| it.1.changed) {
            if open.is_empty() {
                break;
            }
            // Passes rebuild instructions, so a finding is known by its source and its rule.
            let earlier = findings(&verifier.text, &versions[step]);
            open.retain_mut(|(start, finding)| {
                let is_older = earlier.contains(&(*start, finding.rule.clone()));
                finding.introduced_by = (!is_older).then_some(step);
                is_older
            });
        }
    }
}

/// What `igc-verify` finds in the target of a pair. Nothing ties their instructions together,
/// so a finding is new once the source has no more with the same message.
pub fn of_target(before: &Module, after: &Module, source: &mut Locator) -> Vec<Diagnostic> {
    let mut older = FxHashMap::<String, usize>::default();
    said_by("igc-verify", before).for_each(|it| *older.entry(it.message).or_default() += 1);
    let trace = |found: irpad_ir::Diagnostic| {
        let left = older.get_mut(&found.message).filter(|left| **left > 0);
        let is_new = left.map(|left| *left -= 1).is_none();
        let mut found = convert(found, Subject::LaterSource, source);
        found.finding.iter_mut().for_each(|it| it.introduced_by = is_new.then_some(0));
        found
    };
    said_by("igc-verify", after).map(trace).collect()
}

fn findings(verifier: &str, module: &Module) -> FxHashSet<(usize, String)> {
    let said = said_by(verifier, module);
    said.filter_map(|it| Some((it.span.start as usize, it.finding?.rule.to_owned()))).collect()
}
