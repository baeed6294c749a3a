//! Why a difference between two dumps may be no fault of the pass. A doubt travels with the pair,
//! as a comment at its top.

use crate::check::Setup;
use crate::text::without_bom;
use crate::{StepCheck, Verdict};

const MARK: &str = "; irpad-doubt: ";
/// Heads each pair that is cut from a log.
pub const LIBERTIES: &str = "; irpad-allow: the liberties that LLVM knowingly takes\n";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Doubt {
    Interprocedural,
    /// So many passes ran unseen.
    Hidden(usize),
    /// The log may name only some of the passes, as that of `-print-after=A,B` does.
    Sparse,
    /// The log does not show this.
    Guessed(String),
    Instrumenting,
    /// Two files differ in more than the code of their functions.
    Files(&'static str),
}

impl Doubt {
    /// `lacks_scope` if some of the code comes from a dump of less than the module.
    pub fn comment(&self, lacks_scope: bool) -> String {
        let why = match self {
            Self::Interprocedural => {
                "the pass is interprocedural, and may rely on the rest of the program".to_owned()
            }
            Self::Hidden(1) => "another pass ran between the two dumps".to_owned(),
            Self::Hidden(count) => format!("{count} other passes ran between the two dumps"),
            Self::Sparse => {
                "the log does not show that no other pass ran between the two dumps".to_owned()
            }
            Self::Guessed(what) => format!("the log does not show {what}"),
            Self::Instrumenting => "the pass changes behaviour on purpose".to_owned(),
            Self::Files(why) => (*why).to_owned(),
        };
        let advice = match self {
            Self::Sparse => "; make the log with -print-changed -print-module-scope",
            Self::Instrumenting => "",
            _ if lacks_scope => "; make the log with -print-module-scope",
            _ => "",
        };
        comment(&(why + advice))
    }
}

pub fn comment(why: &str) -> String {
    format!("{MARK}{why}\n")
}

/// Makes each difference `unknown` if the comments at the top of either source hold a doubt. The
/// counterexample stays, as a lead.
pub fn heed(mut check: StepCheck, sources: [&[u8]; 2]) -> StepCheck {
    let Some(doubt) = sources.into_iter().find_map(find) else { return check };
    for function in check.functions.iter_mut().filter(|it| it.verdict == Some(Verdict::Differs)) {
        function.verdict = Some(Verdict::Unknown);
        function.reason = Some(format!("the two disagree, but {doubt}"));
    }
    check.verdict = check.verdict.max(Verdict::Unknown);
    check
}

/// Allows LLVM's liberties if the comments at the top of either source do.
pub fn adapt<'a>(setup: Setup<'a>, sources: [&[u8]; 2]) -> Setup<'a> {
    if sources.into_iter().any(allows_liberties) { setup.allowing_liberties() } else { setup }
}

pub fn allows_liberties(source: &[u8]) -> bool {
    comments(source).any(|line| line == LIBERTIES.trim_end().as_bytes())
}

/// What the [`comment`] at the top of a source says.
pub fn find(source: &[u8]) -> Option<String> {
    let doubt = comments(source).find_map(|line| line.strip_prefix(MARK.as_bytes()))?;
    Some(String::from_utf8_lossy(doubt).into_owned())
}

fn comments(source: &[u8]) -> impl Iterator<Item = &[u8]> {
    let lines = without_bom(source).split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    lines.take_while(|line| line.is_empty() || line.starts_with(b";"))
}
