//! Rewrites a test's directives from what its `RUN:` lines print, as `update_test_checks.py` does.

use irpad_filecheck::{Options, directives};
use irpad_syntax::{TokenKind, tokens};
use rustc_hash::FxHashMap;

use super::checks::{self, Check, Style, definitions};
use super::script::Script;
use super::{Outcome, tools};
use crate::run_line::run_lines;
use crate::shell;

/// The test with new directives in each function, under the first prefix that all runs with that
/// prefix agree on. Every line that could be run passes in the result. Directives that an
/// unsupported line needs are never rewritten; the error says what is in the way.
pub fn update(test: &[u8]) -> Result<Vec<u8>, String> {
    let runs = runs_of(test)?;
    let mut all = Options::default();
    all.comment_prefixes.clone_from(&runs[0].options.comment_prefixes);
    for prefix in runs.iter().flat_map(|run| run.options.prefixes()) {
        if !all.check_prefixes.iter().any(|it| it == prefix) {
            all.check_prefixes.push(prefix.to_owned());
        }
    }
    let bare = without_directives(test, &all);
    let is_whole_lines = runs.iter().any(|run| run.options.match_full_lines);
    // Within the functions, the directives fail if a pass changed their order.
    let attempt = |is_in_place, has_variables| {
        let style = Style { has_variables, is_whole_lines };
        let mut updated = with_directives(&bare, &runs, &all.check_prefixes, style, is_in_place)?;
        if test.windows(2).any(|pair| pair == b"\r\n") {
            let lines = updated.split(|&byte| byte == b'\n');
            let lines = lines.map(|line| line.strip_suffix(b"\r").unwrap_or(line));
            updated = lines.collect::<Vec<_>>().join(&b"\r\n"[..]);
        }
        let failure = super::run(&updated).lines.into_iter().find_map(|line| match line.outcome {
            Outcome::Failed(failure) => {
                Some(format!("'{}' would still fail: {}", line.command, failure.message))
            }
            _ => None,
        });
        failure.map_or(Ok(updated), Err)
    };
    attempt(true, true).or_else(|_| attempt(false, true)).or_else(|_| attempt(true, false))
}

/// One input of FileCheck.
struct Run {
    options: Options,
    /// Each function's text by its name; or, with no functions, all of it by an empty name.
    parts: Vec<(Vec<u8>, String)>,
}

fn runs_of(test: &[u8]) -> Result<Vec<Run>, String> {
    let (mut script, mut unsupported) = (Script::new(test), Vec::new());
    for (number, line) in run_lines(test) {
        let earlier = script.checked.len();
        match script.run(&line) {
            Outcome::Unsupported(reason) => {
                script.checked.truncate(earlier);
                unsupported.push((line, format!("line {number} is unsupported: {reason}")));
            }
            Outcome::Failed(failure) if failure.output.is_empty() => {
                return Err(format!("line {number} fails: {}", failure.message));
            }
            _ => {}
        }
    }
    let prefixes: Vec<_> =
        script.checked.iter().flat_map(|(options, _)| options.prefixes()).collect();
    for (line, reason) in unsupported.iter().filter(|(line, _)| line.contains("FileCheck")) {
        let commands = shell::commands(line).unwrap_or_default();
        let theirs: Vec<_> = commands.iter().filter_map(tools::filecheck_arguments).collect();
        let is_apart = |it: &Options| !it.prefixes().iter().any(|prefix| prefixes.contains(prefix));
        if prefixes.is_empty() {
            return Err(reason.clone());
        } else if theirs.is_empty()
            || !theirs.iter().all(|it| it.as_ref().is_ok_and(|it| is_apart(&it.options)))
        {
            return Err(format!("another line shares the checks, and {reason}"));
        }
    }
    if prefixes.is_empty() {
        return Err("no RUN line gives FileCheck anything to check".to_owned());
    }
    let run = |(options, output): (Options, tools::Stream)| {
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        let functions = definitions(&output.bytes).into_iter();
        let mut parts: Vec<_> =
            functions.map(|(name, it)| (name.to_vec(), text(&output.bytes[it]))).collect();
        let names: rustc_hash::FxHashSet<_> = parts.iter().map(|part| &part.0).collect();
        // A log has each function many times.
        if names.is_empty() || names.len() < parts.len() {
            parts = vec![(Vec::new(), text(&output.bytes))];
        }
        Run { options, parts }
    };
    Ok(script.checked.into_iter().map(run).collect())
}

/// A line that is left with nothing goes too, and so does a lone `;` after it.
fn without_directives(test: &[u8], options: &Options) -> Vec<u8> {
    let mut starts = directives(test, options).into_iter().map(|it| it.start).peekable();
    let (mut kept, mut at, mut follows_removal) = (Vec::new(), 0, false);
    for line in test.split_inclusive(|&byte| byte == b'\n') {
        let directive = starts.next_if(|&start| start < at + line.len()).map(|start| start - at);
        at += line.len();
        let code = &line[..directive.and_then(|_| tokens(line).last()).map_or(0, |(_, it)| it.end)];
        let is_in_comment = directive.is_some_and(|start| code.len() <= start);
        let is_removed =
            is_in_comment && code.is_empty() || follows_removal && line.trim_ascii() == b";";
        if !is_removed {
            kept.extend(if is_in_comment { [code, b"\n"].concat() } else { line.to_vec() });
        }
        follows_removal = is_removed;
    }
    kept
}

fn with_directives(
    bare: &[u8],
    runs: &[Run],
    prefixes: &[String],
    style: Style,
    is_in_place: bool,
) -> Result<Vec<u8>, String> {
    let mut blocks = blocks(runs, style)?;
    let is_used = |prefix: &&String| blocks.iter().any(|block| block.prefix == *prefix);
    // FileCheck refuses a prefix that has no directive. Nothing can match this one.
    let unused = prefixes.iter().filter(|prefix| !is_used(prefix));
    let fillers: String = unused.map(|prefix| format!("; {prefix}-NOT: {{{{.^}}}}\n")).collect();
    let (mut test, mut done) = (Vec::new(), 0);
    for (name, start) in body_starts(bare).into_iter().filter(|_| is_in_place) {
        test.extend(&bare[done..start]);
        done = start;
        test.extend(
            blocks.extract_if(.., |it| it.name == name).flat_map(|it| it.text.into_bytes()),
        );
    }
    test.extend(&bare[done..]);
    let rest = blocks.into_iter().map(|block| block.text).collect::<String>() + &fillers;
    if !rest.is_empty() {
        test.truncate(test.trim_ascii_end().len());
        test.extend(format!("\n\n{rest}").bytes());
    }
    Ok(test)
}

/// Each function's name, and the start of the line after its opening brace.
fn body_starts(test: &[u8]) -> Vec<(&[u8], usize)> {
    let (mut starts, mut is_header, mut name) = (Vec::new(), false, None);
    for (kind, range) in tokens(test) {
        match kind {
            TokenKind::Word if &test[range.clone()] == b"define" => {
                (is_header, name) = (true, None)
            }
            TokenKind::Global if is_header && name.is_none() => name = Some(&test[range]),
            TokenKind::Punctuation(b'{') if name.is_some() => {
                let Some(length) = memchr::memchr(b'\n', &test[range.end..]) else { break };
                if tokens(&test[range.end..][..length]).next().is_none() {
                    starts.extend(name.take().map(|name| (name, range.end + length + 1)));
                    is_header = false;
                }
            }
            _ => {}
        }
    }
    starts
}

/// The directives for one function under one prefix.
struct Block<'a> {
    name: &'a [u8],
    prefix: &'a str,
    text: String,
}

fn blocks(runs: &[Run], style: Style) -> Result<Vec<Block<'_>>, String> {
    let parts: Vec<FxHashMap<_, _>> = runs
        .iter()
        .map(|run| run.parts.iter().map(|(name, text)| (name, text)).collect())
        .collect();
    let users =
        |prefix| (0..runs.len()).filter(move |&it| runs[it].options.prefixes().contains(&prefix));
    let (mut blocks, mut covered) = (Vec::new(), rustc_hash::FxHashSet::default());
    for (index, run) in runs.iter().enumerate() {
        for (name, text) in &run.parts {
            if covered.contains(&(index, name)) {
                continue;
            }
            let agrees = |other: usize| {
                parts[other].get(name) == Some(&text) && !covered.contains(&(other, name))
            };
            let prefix =
                run.options.prefixes().into_iter().find(|&prefix| users(prefix).all(agrees));
            let prefix = prefix.ok_or_else(|| {
                let what =
                    if name.is_empty() { "output".into() } else { String::from_utf8_lossy(name) };
                format!(
                    "RUN lines with the same prefixes disagree on {what}; give each one of its own"
                )
            })?;
            covered.extend(users(prefix).map(|user| (user, name)));
            let checks = if name.is_empty() {
                checks::of_text(text)
            } else {
                checks::of_function(text, style)
            };
            let is_strict = users(prefix)
                .map(|it| &runs[it].options)
                .any(|it| it.strict_whitespace && it.match_full_lines);
            if !checks.is_empty() {
                blocks.push(Block { name, prefix, text: written(prefix, &checks, is_strict) });
            }
        }
    }
    Ok(blocks)
}

/// Where whitespace is strict, a pattern starts right after its colon.
fn written(prefix: &str, checks: &[Check], is_strict: bool) -> String {
    let line = |(suffix, pattern): &Check| {
        let gap = match *suffix {
            _ if is_strict => "",
            "-LABEL" | "-SAME" => " ",
            "-NEXT" => "  ",
            _ => "       ",
        };
        format!("; {prefix}{suffix}:{gap}{pattern}\n")
    };
    checks.iter().map(line).collect::<String>() + ";\n"
}
