//! Why there is no proof, or no verdict at all.

use std::fmt;

use crate::Liberty;

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Obstacle {
    /// The two cannot be compared, for this reason.
    Incomparable(String),
    /// The pass says that it does this, which is no refinement.
    IntendedChange(String),
    /// This, which other modules can see, has changed.
    Interface(String),
    /// No input makes the source defined.
    AlwaysUndefined,
    /// No input that was tried did.
    NeverDefined,
    /// No run of the source ended within its share of the budget.
    TooLong,
    /// The runs were too long, until the unchanged callees were taken for unknown functions.
    OpaqueCallees,
    /// The interpreter lacks this.
    NotRunnable(String),
    /// This instruction differs between the two, and no defined run got to it.
    NotRun(String),
    /// The target claims this, the source does not, and no run would show it to be false.
    UncheckedClaim(String),
    /// The runs disagreed, which may be allowed for this reason.
    Mismatch(String),
    /// The two differ, but only by this.
    Liberty(Liberty),
    /// The solver found inputs on which the two may differ, and their run did not settle it.
    Candidate,
    /// The same, for undef arguments alone.
    UndefCandidate,
    /// The prover does not model this.
    NotModelled(String),
    /// The prover's budget of so many steps ran out.
    Budget(u64),
    /// It is proved where no loop has more than so many iterations.
    Loop(u32),
    /// The prover found no choices for the source that would do for all inputs.
    Choices,
}

impl Obstacle {
    /// A name for its variant, by which reasons can be counted.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Incomparable(_) => "incomparable",
            Self::IntendedChange(_) => "intended-change",
            Self::Interface(_) => "interface",
            Self::AlwaysUndefined => "always-undefined",
            Self::NeverDefined => "never-defined",
            Self::TooLong => "too-long",
            Self::OpaqueCallees => "opaque-callees",
            Self::NotRunnable(_) => "not-runnable",
            Self::NotRun(_) => "not-run",
            Self::UncheckedClaim(_) => "unchecked-claim",
            Self::Mismatch(_) => "mismatch",
            Self::Liberty(_) => "liberty",
            Self::Candidate => "candidate",
            Self::UndefCandidate => "undef-candidate",
            Self::NotModelled(_) => "not-modelled",
            Self::Budget(_) => "budget",
            Self::Loop(_) => "loop",
            Self::Choices => "choices",
        }
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Incomparable(why) | Self::Mismatch(why) => out.write_str(why),
            Self::IntendedChange(what) => write!(out, "the pass {what}"),
            Self::Interface(what) => write!(out, "its {what} has changed"),
            Self::AlwaysUndefined => out.write_str("the source is undefined on every input, so anything would refine it"),
            Self::NeverDefined => out.write_str("the source was undefined on every input that was tried"),
            Self::TooLong => out.write_str("the source ran out of steps or of memory"),
            Self::OpaqueCallees => out.write_str("its callees take too long, and were tested as unknown functions"),
            Self::NotRunnable(what) => write!(out, "the interpreter lacks {what}"),
            Self::NotRun(what) => write!(out, "no test ran {what}"),
            Self::UncheckedClaim(what) => write!(out, "only the target {what}, which tests cannot check"),
            Self::Liberty(_) => out.write_str("the two differ, but only as LLVM knowingly lets them"),
            Self::Candidate => out.write_str("the solver suspects a difference that a run could neither show nor rule out"),
            Self::UndefCandidate => out.write_str("it is proved without undef arguments, but with them the solver suspects a difference"),
            Self::NotModelled(what) => write!(out, "the prover does not model {what}"),
            Self::Budget(steps) => write!(out, "the prover's budget of {steps} steps ran out"),
            Self::Loop(iterations) => write!(out, "proved for up to {iterations} iterations"),
            Self::Choices => out.write_str("the prover could not work out what the source should choose for undef, `freeze` or a NaN"),
        }
    }
}
