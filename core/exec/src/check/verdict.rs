//! What the checker says of a function.

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FunctionCheck {
    /// With its `@`.
    pub name: String,
    pub verdict: Verdict,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Proved(Method),
    /// No difference on so many inputs. `obstacle` is why there is no proof.
    Tested {
        inputs: u64,
        obstacle: String,
    },
    Differs(Counterexample),
    Unknown(String),
    /// Only the source defines it. Other modules may need it, or not.
    Removed {
        is_needed: bool,
    },
    /// Only the target defines it. It is checked as a part of its callers.
    Added,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// The function and all that it uses are the same on both sides.
    Unchanged,
    /// Each of so many possible inputs was run.
    Exhaustion(u64),
    Solver,
}

/// An input on which the target does what the source cannot.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Counterexample {
    /// Such as `%x = i32 1`.
    pub arguments: Vec<String>,
    /// The objects that matter, as they are at the call.
    pub memory: Vec<String>,
    /// What the unknown functions did.
    pub calls: Vec<String>,
    /// What the source does, such as `returns i1 true`.
    pub source: String,
    /// What the target does in its place.
    pub target: String,
}
