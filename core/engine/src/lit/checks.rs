//! Directives that match printed IR, with variables for the names that a pass may choose anew.

use std::ops::Range;

use irpad_syntax::{TokenKind, tokens};
use rustc_hash::{FxHashMap, FxHashSet};

/// One directive: what follows its prefix, such as `-NEXT`, and its pattern.
pub type Check = (&'static str, String);

#[derive(Clone, Copy)]
pub struct Style {
    /// Else every name is matched as it is.
    pub has_variables: bool,
    /// For `--match-full-lines`.
    pub is_whole_lines: bool,
}

/// Each definition's name, with its sigil, and where it is, from `define` to the closing brace.
pub fn definitions(module: &[u8]) -> Vec<(&[u8], Range<usize>)> {
    let (mut found, mut start, mut name) = (Vec::new(), None, None);
    for (kind, range) in tokens(module) {
        match kind {
            TokenKind::Word if &module[range.clone()] == b"define" => {
                (start, name) = (Some(range.start), None)
            }
            TokenKind::Global if name.is_none() => name = Some(&module[range]),
            TokenKind::Punctuation(b'}') if module[..range.start].ends_with(b"\n") => {
                found.extend(name.zip(start.take().map(|start| start..range.end)));
            }
            _ => {}
        }
    }
    found
}

/// For a function as irpad prints it.
pub fn of_function(text: &str, style: Style) -> Vec<Check> {
    let mut names = Names::of(text, style.has_variables);
    let (header, body) = text.split_once('\n').unwrap_or((text, ""));
    let name = tokens(header.as_bytes()).find(|(kind, _)| *kind == TokenKind::Global);
    let (label, parameters) = header.split_at(name.map_or(header.len(), |(_, it)| it.end + 1));
    let mut checks = match style.is_whole_lines {
        true => vec![("-LABEL", escaped(header))],
        false => vec![("-LABEL", escaped(label)), ("-SAME", names.pattern(parameters))],
    };
    if style.is_whole_lines {
        // A label has no variables, so the parameters keep their names.
        for (_, range) in tokens(header.as_bytes()) {
            names.locals.remove(&header[range]);
        }
    }
    let mut follows = true;
    for line in body.lines().filter(|&line| line != "}") {
        // A block's label has its predecessors in a comment.
        let code = &line[..tokens(line.as_bytes()).last().map_or(0, |(_, it)| it.end)];
        let is_next = std::mem::replace(&mut follows, !code.is_empty());
        if !code.is_empty() {
            let comment = if style.is_whole_lines && code != line { "{{.*}}" } else { "" };
            checks.push((if is_next { "-NEXT" } else { "" }, names.pattern(code) + comment));
        }
    }
    checks
}

/// For any other output, line by line.
pub fn of_text(text: &str) -> Vec<Check> {
    let mut follows = false;
    let check = |line: &str| {
        let is_next = std::mem::replace(&mut follows, !line.trim().is_empty());
        follows.then(|| (if is_next { "-NEXT" } else { "" }, escaped(line)))
    };
    let is_heading =
        |line: &&str| line.starts_with("; ModuleID = ") || line.starts_with("source_filename = ");
    text.lines().skip_while(is_heading).filter_map(check).collect()
}

/// lit would run what follows a `RUN:` anywhere in a line.
fn escaped(text: &str) -> String {
    text.replace("{{", r"{{\{\{}}").replace("[[", r"{{\[\[}}").replace("RUN:", "RUN{{:}}")
}

struct Names<'a> {
    has_variables: bool,
    /// The values that the function defines, as opposed to types.
    locals: FxHashSet<&'a str>,
    /// The variable of each name that has been captured.
    variables: FxHashMap<&'a str, String>,
    taken: FxHashSet<String>,
}

impl<'a> Names<'a> {
    fn of(function: &'a str, has_variables: bool) -> Self {
        let header_end = function.find('\n').unwrap_or(0);
        let is_definition = |range: &Range<usize>| {
            let rest = &function[range.end..];
            rest.starts_with(" = ") || range.end < header_end && rest.starts_with([',', ')'])
        };
        let locals = tokens(function.as_bytes())
            .filter(|(kind, it)| *kind == TokenKind::Local && is_definition(it));
        let locals = locals.map(|(_, range)| &function[range]).collect();
        Self { has_variables, locals, variables: FxHashMap::default(), taken: FxHashSet::default() }
    }

    fn pattern(&mut self, line: &'a str) -> String {
        let (mut pattern, mut done, mut captured_here) = (String::new(), 0, Vec::new());
        for (kind, range) in tokens(line.as_bytes()).filter(|_| self.has_variables) {
            let name = &line[range.clone()];
            let (stem, regex) = match kind {
                TokenKind::Local if self.locals.contains(name) => ("TMP", "%.*"),
                TokenKind::MetadataNumber => ("META", "![0-9]+"),
                TokenKind::Group => ("ATTR", "#[0-9]+"),
                _ => continue,
            };
            pattern += &escaped(&line[done..range.start]);
            done = range.end;
            pattern += &match self.variables.get(name) {
                // FileCheck can refer back only to the first nine groups of a line.
                Some(_) if captured_here.iter().skip(9).any(|&it| it == name) => {
                    format!("{{{{{regex}}}}}")
                }
                Some(variable) => format!("[[{variable}]]"),
                None => {
                    let variable = unused_variable(stem, &name[1..], &mut self.taken);
                    captured_here.push(name);
                    self.variables.insert(name, variable.clone());
                    format!("[[{variable}:{regex}]]")
                }
            };
        }
        pattern + &escaped(&line[done..])
    }
}

fn unused_variable(stem: &str, name: &str, taken: &mut FxHashSet<String>) -> String {
    let spell = |c: char| if c.is_ascii_alphanumeric() { c.to_ascii_uppercase() } else { '_' };
    let name: String = name.trim_matches('"').chars().map(spell).collect();
    let stem = if name.starts_with(|c: char| !c.is_ascii_digit()) { "" } else { stem };
    let mut variable = format!("{stem}{name}");
    if taken.contains(&variable) {
        variable += &taken.len().to_string();
    }
    while !taken.insert(variable.clone()) {
        variable.push('_');
    }
    variable
}
