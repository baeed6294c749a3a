//! What the checker says of a function.

use std::fmt;

use super::Reruns;
use crate::{Obstacle, Range};

#[derive(Debug)]
#[non_exhaustive]
pub struct FunctionCheck {
    /// With its `@`. It may also be a variable or an alias that other modules see.
    pub name: String,
    pub verdict: Verdict,
    /// The proof does not cover undef arguments, though the function could be given some.
    pub leaves_out_undef: bool,
    /// The proofs of its callers may take it for an unknown function.
    pub(super) holds_in_any_caller: bool,
    /// A difference that was let through, since liberties were allowed.
    pub liberty: Option<Counterexample>,
    /// The two runs of the counterexample, if they were asked for.
    pub reruns: Option<Reruns>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Proved(Method),
    /// All that changed has run, with no difference on so many inputs. `obstacle` is why there is
    /// no proof.
    Tested {
        inputs: u64,
        obstacle: Obstacle,
    },
    Differs(Counterexample),
    Unknown(Obstacle),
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
    /// Set only if no difference was found without one.
    pub liberty: Option<Liberty>,
    /// Set if the two were launched as kernels.
    pub launch: Option<KernelLaunch>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KernelLaunch {
    pub range: Range,
    /// Each explicit one as a constant with its type; for a pointer, the buffer's contents.
    pub arguments: Vec<String>,
}

/// A way in which LLVM's own passes knowingly depart from LangRef.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Liberty {
    UndefInput,
    PoisonInMemory,
    DereferenceableAfterFree,
}

impl FunctionCheck {
    pub(super) fn new(name: &str, verdict: Verdict) -> Self {
        Self {
            name: name.to_owned(),
            verdict,
            leaves_out_undef: false,
            holds_in_any_caller: false,
            liberty: None,
            reruns: None,
        }
    }
}

impl fmt::Display for Liberty {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::UndefInput => "the two differ only for an undef argument",
            Self::PoisonInMemory => {
                "a memcpy became a load and a store, which spread a byte of poison"
            }
            Self::DereferenceableAfterFree => {
                "a dereferenceable argument is read after it is freed"
            }
        })
    }
}
