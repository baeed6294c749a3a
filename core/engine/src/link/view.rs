//! How the author of a link was looking at its code.

use crate::timeline::Filter;

/// Start from [`View::default`], which is what the page shows first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct View {
    /// The selected row.
    pub place: Place,
    /// `None` leaves the choice to the page.
    pub tab: Option<Tab>,
    /// What is left out of the code.
    pub filter: Filter,
    /// The diff has two columns, not one.
    pub is_side_by_side: bool,
    /// The graph is that of `dyck-aa`, not of control flow.
    pub shows_points_to: bool,
    /// A comparison of two sources shows what `igc-verify` finds in them.
    pub shows_findings: bool,
    /// What the form of [`Tab::Run`] holds.
    pub trial: Trial,
    /// The selected lines.
    pub selection: Option<Selection>,
}

/// A row of the timeline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Place {
    /// The module as it was read.
    Input,
    /// By its index among the [pipeline's items](crate::pipeline_items), which may be switched off.
    Step(usize),
    /// All steps together.
    #[default]
    Result,
}

/// What is shown of the selected row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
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

/// The form for running a function, as it was typed. What is empty has its default.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Trial {
    /// With its `@`.
    pub function: Option<String>,
    /// One for each parameter.
    pub arguments: Vec<String>,
    /// How many work-items run a kernel.
    pub global_size: String,
    /// How many of them make a group.
    pub local_size: String,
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
    /// The input, or the earlier of two sources.
    Source,
    /// The later of two sources.
    LaterSource,
    /// The selected version, a diff in one column, or the right column of a diff.
    Output,
    /// The left column of a diff.
    EarlierOutput,
}
