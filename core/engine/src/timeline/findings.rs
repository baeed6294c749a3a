//! Finds the step that introduced each finding, by running its verifier on earlier versions.

use irpad_ir::Module;
use irpad_passes::{Care, parse_pipeline};
use rustc_hash::FxHashSet;

use crate::Report;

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

fn findings(verifier: &str, module: &Module) -> FxHashSet<(usize, String)> {
    let pipeline = parse_pipeline(verifier).unwrap_or_default();
    let steps = irpad_passes::run(&mut module.clone(), &pipeline, Care::AtTheEnd, &|| 0.0);
    let said = steps.into_iter().flat_map(|step| step.diagnostics);
    said.filter_map(|it| Some((it.span.start as usize, it.finding?.rule.to_owned()))).collect()
}
