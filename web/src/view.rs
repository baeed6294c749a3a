//! How a draft is being looked at.

use irpad_engine::PipelineItem;
use irpad_engine::timeline::Filter;
use serde::{Deserialize, Serialize};

use crate::trial::Trial;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct View {
    pub place: Place,
    pub tab: Tab,
    pub filter: Filter,
    /// The diff has two columns, not one.
    pub is_side_by_side: bool,
    /// The graph is that of `dyck-aa`, not of control flow.
    pub shows_points_to: bool,
    /// A comparison lists what `igc-verify` finds in the later version.
    pub shows_findings: bool,
    pub trial: Trial,
}

/// A row of the timeline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Place {
    Input,
    /// By its index among the pipeline's items, which may be switched off.
    Step(usize),
    /// All steps together.
    #[default]
    Result,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tab {
    #[default]
    Code,
    Diff,
    Graph,
    Run,
}

impl View {
    /// What a draft opens with.
    pub fn first(is_comparison: bool) -> Self {
        Self { tab: if is_comparison { Tab::Diff } else { Tab::Code }, ..Self::default() }
    }
}

impl Place {
    /// The versions before and after it, of which `last` is the highest.
    pub fn versions(self, items: &[PipelineItem], last: usize) -> [usize; 2] {
        match self {
            Self::Input => [0, 0],
            Self::Step(index) if index < items.len() => {
                [index, index + 1].map(|count| steps_among(&items[..count]).min(last))
            }
            _ => [0, last],
        }
    }

    /// Its index among the steps that run, if it is one.
    pub fn step(self, items: &[PipelineItem]) -> Option<usize> {
        let Self::Step(index) = self else { return None };
        items.get(index)?.is_on.then(|| steps_among(&items[..index]))
    }

    /// The opposite of [`step`](Self::step).
    pub fn of_step(step: usize, items: &[PipelineItem]) -> Self {
        let mut running = items.iter().enumerate().filter(|(_, item)| item.is_on);
        running.nth(step).map_or(Self::Result, |(index, _)| Self::Step(index))
    }
}

fn steps_among(items: &[PipelineItem]) -> usize {
    items.iter().filter(|item| item.is_on).count()
}

impl Tab {
    pub const ALL: [Self; 4] = [Self::Code, Self::Diff, Self::Graph, Self::Run];

    pub fn name(self) -> &'static str {
        ["IR", "Diff", "Graph", "Run"][self as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::Place;

    #[test]
    fn a_step_that_is_switched_off_has_no_version_of_its_own() {
        let items = irpad_engine::pipeline_items("dce,~gvn,sroa").unwrap();
        let places = [Place::Input, Place::Step(0), Place::Step(1), Place::Step(2), Place::Result];
        let versions = [[0, 0], [0, 1], [1, 1], [1, 2], [0, 2]];
        assert_eq!(places.map(|place| place.versions(&items, 2)), versions);
        assert_eq!(places.map(|place| place.step(&items)), [None, Some(0), None, Some(1), None]);
        assert_eq!(Place::of_step(1, &items), Place::Step(2));
    }
}
