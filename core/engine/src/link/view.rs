//! How code is being looked at in the page, and so by the author of a link.
//!
//! Entries of the browser's history hold these types, so their serialised names never change.

use serde::{Deserialize, Serialize};

use crate::timeline::{Filter, FunctionInfo};
use crate::{Counterexample, Launch, PipelineItem};

/// Start from [`View::default`], which is what the page shows first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct View {
    /// The selected row.
    pub place: Place,
    /// `None` is the [usual one](Self::shown_tab).
    pub tab: Option<Tab>,
    /// What is left out of the code.
    pub filter: Filter,
    /// The diff has two columns, not one.
    pub is_side_by_side: bool,
    /// The graph is that of `dyck-aa`, not of control flow.
    pub shows_points_to: bool,
    /// A comparison of two sources shows what `igc-verify` finds in them.
    pub shows_findings: bool,
    /// Long lines of the output are wrapped.
    pub is_wrapped: bool,
    /// What the form of [`Tab::Run`] holds.
    pub trial: Trial,
    /// The selected lines.
    #[serde(skip)]
    pub selection: Option<Selection>,
}

impl View {
    /// The chosen tab, or else the diff for two sources and the code for one.
    pub fn shown_tab(&self, is_pair: bool) -> Tab {
        self.tab.unwrap_or(if is_pair { Tab::Diff } else { Tab::Code })
    }
}

/// A row of the timeline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Place {
    /// The module as it was read.
    Input,
    /// By its index among the [pipeline's items](crate::pipeline_items), which may be switched off.
    Step(usize),
    /// All steps together.
    #[default]
    Result,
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

/// What is shown of the selected row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tab {
    /// The module's text.
    Code,
    /// What changed.
    Diff,
    /// The control-flow or points-to graph.
    Graph,
    /// The interpreter.
    Run,
}

impl Tab {
    /// In the page's order. A link holds an index into these, so they grow only at the end.
    pub const ALL: [Self; 4] = [Self::Code, Self::Diff, Self::Graph, Self::Run];
}

/// The form for running a function, as it was typed. What is empty has its default.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Trial {
    /// With its `@`.
    pub function: Option<String>,
    /// One for each parameter.
    pub arguments: Vec<String>,
    /// How many work-items run a kernel.
    pub global_size: String,
    /// How many of them make a group.
    pub local_size: String,
    /// A [`Replay::input`](crate::Replay::input). If it is there, it stands for all the above but
    /// the function.
    pub input: String,
    /// What `iN` stands for.
    pub width: Option<u32>,
}

impl Trial {
    /// The form that runs a counterexample again: with plain arguments where those show it.
    pub fn of(example: &Counterexample, width: Option<u32>) -> Option<Self> {
        let blank = Self { width, ..Self::default() };
        if let Some(launch) = example.launch.as_deref().cloned() {
            let [global_size, local_size] = [launch.global_size, launch.local_size]
                .map(|size| size.iter().map(u32::to_string).collect::<Vec<_>>().join(","));
            let Launch { function, arguments, .. } = launch;
            return Some(Self { function, arguments, global_size, local_size, ..blank });
        }
        let replay = example.replay.as_deref()?;
        let function = Some(replay.before_function.clone());
        Some(match replay.arguments.clone() {
            Some(arguments) => Self { function, arguments, ..blank },
            // A function without parameters may need nothing but callees that return zero.
            None => Self { function, input: replay.input.clone() + "\n", ..blank },
        })
    }

    /// The chosen function, else `main`, else the first kernel, else the last that is no `@tgt`.
    pub fn function<'a>(&self, all: &'a [FunctionInfo]) -> Option<&'a FunctionInfo> {
        let named = |name: &str| all.iter().find(|function| function.name == name);
        (self.function.as_deref().and_then(named))
            .or_else(|| named("@main"))
            .or_else(|| all.iter().find(|function| function.is_kernel))
            .or_else(|| all.iter().rfind(|function| !function.name.starts_with("@tgt")))
    }

    /// The run that the form asks for, or what is wrong with a size.
    pub fn launch(&self, function: &FunctionInfo) -> Result<Launch, String> {
        let mut launch = Launch { function: Some(function.name.clone()), ..Launch::default() };
        for (index, parameter) in function.parameters.iter().enumerate() {
            let given = self.arguments.get(index).filter(|text| !text.trim().is_empty());
            launch.arguments.push(given.unwrap_or(&parameter.example).clone());
        }
        if function.is_kernel {
            launch.global_size = sizes(&self.global_size)?;
            launch.local_size = sizes(&self.local_size)?;
        }
        Ok(launch)
    }
}

fn sizes(text: &str) -> Result<Vec<u32>, String> {
    let words = text.split([',', ' ']).filter(|word| !word.is_empty());
    let sizes = words.map(str::parse).collect::<Result<_, _>>();
    sizes.map_err(|_| format!("'{text}' is not a size: give one to three numbers, such as 8,4"))
}

/// Whole lines, counted from 1. A link may name lines that the text does not have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Selection {
    /// The text that they are in.
    pub editor: Editor,
    /// The first line.
    pub first: u32,
    /// The last line, which is selected too.
    pub last: u32,
}

/// A text of the page in which lines can be selected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Editor {
    /// The input, or the source of a comparison.
    Source,
    /// The target of a comparison.
    LaterSource,
    /// The selected version, a diff in one column, or the right column of a diff.
    Output,
    /// The left column of a diff.
    EarlierOutput,
}

#[cfg(test)]
mod tests {
    use super::{Place, sizes};

    #[test]
    fn sizes_are_numbers() {
        assert_eq!(sizes("8, 4"), Ok(vec![8, 4]));
        assert!(sizes("8x4").unwrap_err().contains("'8x4' is not a size"));
    }

    #[test]
    fn a_step_that_is_switched_off_has_no_version_of_its_own() {
        let items = crate::pipeline_items("dce,~gvn,sroa").unwrap();
        let places = [Place::Input, Place::Step(0), Place::Step(1), Place::Step(2), Place::Result];
        let versions = [[0, 0], [0, 1], [1, 1], [1, 2], [0, 2]];
        assert_eq!(places.map(|place| place.versions(&items, 2)), versions);
        assert_eq!(places.map(|place| place.step(&items)), [None, Some(0), None, Some(1), None]);
        assert_eq!(Place::of_step(1, &items), Place::Step(2));
    }
}
