//! A bug report in GitHub's Markdown. All that comes from the user stands in code spans and fences.

use super::{Tool, as_text, command_line, headline, is_error};
use crate::link::{State, VERSION};
use crate::{Diagnostic, FunctionCheck, StepCheck, Subject, Verdict};

/// Of diagnostics, and of functions that differ.
const MAX_ITEMS: usize = 20;

/// `diagnostics` and `checks` are those that are known of `state`, and `url` is a link to it.
pub fn markdown_report(
    state: &State,
    url: &str,
    diagnostics: &[Diagnostic],
    checks: &[StepCheck],
) -> String {
    let pipeline = state.request().pipeline;
    let mut parts = Vec::new();
    if !pipeline.trim().is_empty() {
        parts.push(format!("**Pipeline:** {}", code(&pipeline)));
    }
    if state.later_source.is_some() && !state.title.trim().is_empty() {
        parts.push(format!("**Step:** {}", code(&state.title)));
    }
    parts.extend(verdict(checks));
    parts.extend(findings(diagnostics));
    let headings: &[_] =
        if state.later_source.is_some() { &["Before", "After"] } else { &["Input"] };
    for (heading, source) in headings.iter().zip(state.sources()) {
        parts.extend([format!("### {heading}"), fenced("llvm", &as_text(source))]);
    }
    let differs = checks.iter().any(|check| check.verdict == Verdict::Differs);
    let tool = if differs { Tool::Check } else { Tool::Opt };
    parts.extend(["### To reproduce".to_owned(), fenced("sh", &command_line(state, tool))]);
    parts.push(format!("[Open in irpad](<{}>) (made with irpad {VERSION})", destination(url)));
    parts.join("\n\n") + "\n"
}

fn verdict(checks: &[StepCheck]) -> Vec<String> {
    let Some((number, weakest)) = (1..).zip(checks).min_by_key(|(_, check)| check.verdict) else {
        return Vec::new();
    };
    let guilty = weakest.pass.as_ref().filter(|_| weakest.verdict == Verdict::Differs);
    let blame = guilty.map(|pass| format!(", first at step {number}, {}", code(pass)));
    let mut parts = vec![format!("**Verdict:** {}{}", weakest.verdict, blame.unwrap_or_default())];
    let examples = weakest.functions.iter().filter_map(counterexample).take(MAX_ITEMS);
    parts.extend(examples.flatten());
    parts
}

fn counterexample(function: &FunctionCheck) -> Option<[String; 2]> {
    let example = function.counterexample.as_ref()?;
    let inputs = example.arguments.iter().chain(&example.memory).chain(&example.calls).cloned();
    let outcomes = [format!("before: {}", example.before), format!("after:  {}", example.after)];
    let lines: Vec<_> = inputs.chain(outcomes).collect();
    // With a verdict short of `differs`, the example is only a lead.
    let doubt = function.reason.as_ref().map(|reason| format!(" ({})", code(reason)));
    let head = format!("Counterexample for {}{}:", code(&function.name), doubt.unwrap_or_default());
    Some([head, fenced("text", &lines.join("\n"))])
}

fn findings(diagnostics: &[Diagnostic]) -> Option<String> {
    let shown = diagnostics.iter().filter(|it| is_error(it) || it.finding.is_some());
    let item = |diagnostic: &Diagnostic| {
        let place = match (diagnostic.subject, diagnostic.location) {
            (Subject::Source, Some(at)) => format!("line {}: ", at.line),
            (Subject::LaterSource, Some(at)) => format!("line {} of After: ", at.line),
            _ => String::new(),
        };
        format!("- {place}{}", code(&headline(diagnostic)))
    };
    let mut items: Vec<_> = shown.clone().take(MAX_ITEMS).map(item).collect();
    let more = shown.count() - items.len();
    items.extend((more > 0).then(|| format!("- and {more} more")));
    (!items.is_empty()).then(|| items.join("\n"))
}

/// More backticks than `text` has in a row.
fn delimiter(text: &str, fewest: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    "`".repeat(fewest.max(longest + 1))
}

fn fenced(language: &str, text: &str) -> String {
    let fence = delimiter(text, 3);
    format!("{fence}{language}\n{}\n{fence}", text.strip_suffix('\n').unwrap_or(text))
}

fn code(text: &str) -> String {
    let text = text.trim().replace(['\r', '\n'], " ");
    let padding = if text.starts_with('`') || text.ends_with('`') { " " } else { "" };
    format!("{0}{padding}{text}{padding}{0}", delimiter(&text, 1))
}

fn destination(url: &str) -> String {
    let escaped = |c: char| match c.is_ascii_control() || "<>\\ ".contains(c) {
        true => format!("%{:02X}", c as u32),
        false => c.to_string(),
    };
    url.chars().map(escaped).collect()
}

#[cfg(test)]
mod tests {
    use super::{code, destination, fenced};

    #[test]
    fn nothing_ends_a_span_a_fence_or_a_link_early() {
        assert_eq!(code("a<b>"), "`a<b>`");
        assert_eq!(code("`a``\n\n# b"), "``` `a``  # b ```");
        assert_eq!(fenced("llvm", "; ~~~\n"), "```llvm\n; ~~~\n```");
        assert_eq!(fenced("llvm", "````\n```"), "`````llvm\n````\n```\n`````");
        assert_eq!(destination("http://a/<b> c\n#v2"), "http://a/%3Cb%3E%20c%0A#v2");
    }
}
