//! The line above a dump.
//!
//! ```text
//! ; *** IR Dump After GVNPass on f ***
//! *** IR Dump After LICMPass on loop %l in function f omitted because no change ***
//! *** IR Dump Before Global Value Numbering (gvn) *** (function: f)
//! ```

use super::words::{contains, find};

pub struct Banner {
    pub event: Event,
    pub pass: String,
    pub unit: Unit,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Event {
    Start,
    Before,
    After,
    Unchanged,
    /// The pass ran, and what it did is not shown.
    Withheld,
    /// The pass only ran others.
    Ignored,
}

/// What a pass ran on. Names are as the banner has them, without `@` or quotes.
#[derive(Clone, PartialEq, Eq)]
pub enum Unit {
    /// The dump has to tell.
    Unstated,
    Module,
    /// A component of the call graph.
    Component(Vec<String>),
    Function(String),
    /// In this function, if the banner says.
    Loop(Option<String>),
    Machine,
}

impl Banner {
    /// The banner on this line, and the start of a dump that shares the line with it.
    pub fn parse(line: &[u8]) -> Option<(Self, &[u8])> {
        let start = find(line, "*** IR ")?;
        // Other output may lack its newline, but IR that holds these words is no banner.
        let lead = &line[..start];
        if lead.contains(&b'"') || lead.starts_with(b";") && lead.trim_ascii() != b";" {
            return None;
        }
        let line = &line[start + "*** IR ".len()..];
        let end = find(line, " ***")?;
        let (text, rest) = (String::from_utf8_lossy(&line[..end]), &line[end + " ***".len()..]);
        let (event, text) = event(&text)?;
        let (pass, mut unit) = split_at_unit(text).unwrap_or((text, Unit::Unstated));
        let is_manager =
            ["PassManager", "PassAdaptor", "RepeatedPass"].iter().any(|it| pass.contains(it));
        let event = if is_manager && event == Event::Withheld { Event::Ignored } else { event };
        let is_glued = rest.starts_with(b"define ") || rest.starts_with(b"; ");
        if lead == b"# " {
            unit = Unit::Machine;
        } else if is_glued {
            // Only the old manager of call-graph passes forgets the newline.
            unit = Unit::Component(Vec::new());
        } else if let Some(stated) = old_unit(String::from_utf8_lossy(rest).trim()) {
            unit = stated;
        }
        Some((Self { event, pass: pass.to_owned(), unit }, if is_glued { rest } else { &[] }))
    }
}

/// Whether another writer's banner has landed within this line of IR, or within this banner.
pub fn is_spliced(line: &[u8]) -> bool {
    let Some(start) = find(line, "*** IR Dump ") else { return false };
    let (lead, rest) = (&line[..start], &line[start + 1..]);
    let is_quoted = lead.iter().filter(|&&byte| byte == b'"').count() % 2 == 1;
    let is_comment = lead.starts_with(b"; ") && !lead[2..].is_empty() && !lead.starts_with(b"; *");
    let items = ["define ", "declare ", "attributes #", "*** IR ", "; *** IR "];
    let is_in_item = items.iter().any(|it| lead.starts_with(it.as_bytes()))
        || matches!(lead.first(), Some(b'@' | b'%' | b'!' | b'$')) && contains(lead, " = ");
    !is_quoted && !is_comment && (is_in_item || contains(rest, "*** IR "))
}

fn event(text: &str) -> Option<(Event, &str)> {
    if text.starts_with("Dump At Start") {
        return Some((Event::Start, ""));
    }
    if let Some(text) = text.strip_prefix("Pass ") {
        let ignored = text.strip_suffix(" ignored").map(|text| (Event::Ignored, text));
        return ignored.or(Some((Event::Withheld, text.strip_suffix(" invalidated")?)));
    }
    if let Some(text) = text.strip_prefix("Deleted After ") {
        return Some((Event::Withheld, text));
    }
    if let Some(text) = text.strip_prefix("Dump Before ") {
        return Some((Event::Before, text));
    }
    let text = text.strip_prefix("Dump After ").or(text.strip_prefix("Dump At "))?;
    let endings = [
        (" omitted because no change", Event::Unchanged),
        (" filtered out", Event::Withheld),
        (" (invalidated)", Event::After),
    ];
    let ending = endings.iter().find_map(|&(end, event)| Some((event, text.strip_suffix(end)?)));
    ending.or(Some((Event::After, text)))
}

/// The old pass manager names passes in prose, which may have an "on" of its own.
fn split_at_unit(text: &str) -> Option<(&str, Unit)> {
    let (pass, unit) = text.split_once(" on ")?;
    let is_class = !pass.split('<').next()?.contains(' ');
    if !is_class {
        let (pass, _) = text.rsplit_once(" on ").filter(|(pass, _)| pass.ends_with(')'))?;
        return Some((pass, Unit::Machine));
    }
    let unit = if unit == "[module]" {
        Unit::Module
    } else if let Some(names) = unit.strip_prefix('(').and_then(|it| it.strip_suffix(')')) {
        Unit::Component(names.split(", ").map(str::to_owned).collect())
    } else if unit.starts_with("loop %") || unit.contains("Loop at depth ") {
        Unit::Loop(unit.split_once(" in function ").map(|(_, name)| name.to_owned()))
    } else {
        Unit::Function(unit.to_owned())
    };
    Some((pass, unit))
}

fn old_unit(text: &str) -> Option<Unit> {
    match text.strip_prefix('(')?.strip_suffix(')')?.split_once(": ")? {
        ("function", name) => Some(Unit::Function(name.to_owned())),
        ("loop", _) => Some(Unit::Loop(None)),
        ("scc", _) => Some(Unit::Component(Vec::new())),
        _ => None,
    }
}

/// Whether a pass whose banner states no unit works on the call graph.
pub fn is_interprocedural(pass: &str) -> bool {
    let names = ["inlin", "argpromotion", "argumentpromotion", "by reference", "attr", "openmp"];
    mentions(pass, &names) || mentions(pass, &["prune-eh", "unused exception handling"])
}

/// Whether the pass is meant to add to what the code does, or to lower it to a runtime's calls.
pub fn is_instrumenting(pass: &str) -> bool {
    let checks = ["sanitizer", "instrument", "boundscheck", "bounds-check", "kcfi", "allowcheck"];
    let runtimes = ["stack protector", "stackprotector", "safe stack", "safestack", "coro", "objc"];
    let others = ["statepoint", "safepoint", "lowerinvoke", "lower-invoke", "exception handling"];
    [&checks[..], &runtimes, &others].iter().any(|names| mentions(pass, names))
}

fn mentions(pass: &str, names: &[&str]) -> bool {
    let pass = pass.to_ascii_lowercase();
    names.iter().any(|name| pass.contains(name))
}
