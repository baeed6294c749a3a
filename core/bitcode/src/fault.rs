//! Why reading stopped.

use std::borrow::Cow;

use irpad_ir::{Diagnostic, Dialect, Span};

use crate::container::Producer;

pub type Outcome<T = ()> = Result<T, Fault>;

/// Boxed, so that the outcome of reading a number stays in registers.
pub struct Fault(Box<Details>);

struct Details {
    kind: Kind,
    what: Cow<'static, str>,
    /// In bytes from the start of the file.
    offset: Option<usize>,
}

enum Kind {
    CutOff,
    Damaged,
    Unknown,
    PastLimit,
}

impl Fault {
    #[cold]
    pub fn cut_off(what: impl Into<Cow<'static, str>>) -> Self {
        Self::new(Kind::CutOff, what.into())
    }

    /// Something that no LLVM writes.
    #[cold]
    pub fn damaged(what: &'static str) -> Self {
        Self::new(Kind::Damaged, what.into())
    }

    /// Something that LLVM 14 to 22 do not write, but another release may.
    #[cold]
    pub fn unknown(what: &str, code: impl Into<u64>) -> Self {
        Self::new(Kind::Unknown, format!("{what} {}", code.into()).into())
    }

    #[cold]
    pub fn past_limit(what: impl Into<Cow<'static, str>>) -> Self {
        Self::new(Kind::PastLimit, what.into())
    }

    fn new(kind: Kind, what: Cow<'static, str>) -> Self {
        Self(Box::new(Details { kind, what, offset: None }))
    }

    /// The first place given is the most exact, and stays.
    pub fn at(mut self, offset: usize) -> Self {
        self.0.offset.get_or_insert(offset);
        self
    }

    pub fn explain(self, producer: Option<&Producer>) -> Diagnostic {
        let Details { kind, what, offset } = *self.0;
        let place = offset.map(|offset| format!(" at byte {offset}")).unwrap_or_default();
        let releases = Dialect::OLDEST_VERSION..=Dialect::NEWEST.version;
        let stranger = producer.filter(|it| it.release().is_none_or(|it| !releases.contains(&it)));
        let error = |message: String| Diagnostic::error(Span::default(), message);
        match (kind, stranger) {
            (Kind::CutOff, _) => error(format!("the bitcode is cut off: {what}")),
            (Kind::PastLimit, _) => error(format!("irpad cannot read this bitcode: {what}")),
            (Kind::Damaged, None) => error(format!("the bitcode is damaged{place}: {what}")),
            (Kind::Unknown, None) => {
                error(format!("the bitcode is damaged{place}: it has the unknown {what}"))
            }
            (kind, Some(producer)) => {
                let lead = if matches!(kind, Kind::Unknown) { "it has the unknown " } else { "" };
                error(format!(
                    "irpad cannot read this bitcode from {producer}{place}: {lead}{what}"
                ))
                .with_help(format!(
                    "irpad reads the bitcode of LLVM {} to {}; for another's, run its llvm-dis",
                    releases.start(),
                    releases.end()
                ))
            }
        }
    }
}

#[inline]
pub fn require(holds: bool, otherwise: &'static str) -> Outcome {
    if holds { Ok(()) } else { Err(Fault::damaged(otherwise)) }
}

pub trait OrDamaged<T> {
    fn or_damaged(self, what: &'static str) -> Outcome<T>;
}

impl<T> OrDamaged<T> for Option<T> {
    #[inline]
    fn or_damaged(self, what: &'static str) -> Outcome<T> {
        self.ok_or_else(|| Fault::damaged(what))
    }
}

/// The entry of `table` that an id from the file names.
#[inline]
pub fn lookup<T>(table: &[T], id: u64) -> Option<&T> {
    table.get(usize::try_from(id).ok()?)
}

/// What a code stands for, in a table of all the known ones.
pub fn decode<T: Copy>(table: &[T], code: u64, what: &str) -> Outcome<T> {
    lookup(table, code).copied().ok_or_else(|| Fault::unknown(what, code))
}
