//! The attributes of a demo, on the first line of its block or in its element's tag.

use irpad_engine::link::Trial;

use super::excerpt::{Excerpt, unescape};
use super::mistake::Mistake;

/// They mean something on any HTML element, and nothing to a demo.
const HTML_ATTRIBUTES: [&str; 3] = ["id", "class", "style"];

#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    Fence,
    Element,
}

/// Those that bear on the output.
#[derive(Default)]
pub struct Attributes {
    pub passes: Excerpt,
    pub view: Option<View>,
    pub shows_verdict: bool,
    /// For [`View::Run`]. Its function is also that of [`View::Graph`].
    pub trial: Trial,
}

#[derive(Clone, Copy, PartialEq)]
pub enum View {
    Output,
    Diff,
    Steps,
    Graph,
    Run,
    Listing,
}

const VIEWS: [(&str, View); 6] = [
    ("output", View::Output),
    ("diff", View::Diff),
    ("steps", View::Steps),
    ("graph", View::Graph),
    ("run", View::Run),
    ("listing", View::Listing),
];

pub fn parse(list: &Excerpt, syntax: Syntax) -> Result<Attributes, Mistake> {
    let (text, mut attributes, mut seen) = (&list.text, Attributes::default(), Vec::new());
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let start = text.len() - rest.len();
        let name = rest.split(|c: char| c == '=' || c.is_whitespace()).next().unwrap_or_default();
        let mut end = start + name.len();
        let mistake = |message, end| Err(Mistake::new(message, list.origin(start..end)));
        let mut value = None;
        if let Some(after) = text[end..].strip_prefix('=') {
            let range = match after.chars().next().filter(|&c| c == '"' || c == '\'') {
                Some(quote) => {
                    let Some(length) = after[1..].find(quote) else {
                        return mistake(
                            format!("the quote after '{name}=' is never closed"),
                            end + 2,
                        );
                    };
                    end += length + 3;
                    end - 1 - length..end - 1
                }
                None => {
                    let length = after.find(char::is_whitespace).unwrap_or(after.len());
                    end += length + 1;
                    end - length..end
                }
            };
            value = Some(match syntax {
                Syntax::Fence => list.slice(range),
                Syntax::Element => unescape(&list.slice(range)),
            });
        }
        if seen.contains(&name) {
            return mistake(format!("'{name}' is given twice"), end);
        }
        seen.push(name);
        match (name, value.as_ref().map(|value| value.text.as_str())) {
            ("passes", Some(_)) => attributes.passes = value.unwrap_or_default(),
            ("view", Some(word)) if VIEWS.iter().any(|view| view.0 == word) => {
                attributes.view = VIEWS.iter().find(|view| view.0 == word).map(|view| view.1);
            }
            ("check", None | Some("" | "check")) => attributes.shows_verdict = true,
            ("function", Some(name)) => {
                attributes.trial.function = Some(format!("@{}", name.trim_start_matches('@')));
            }
            ("args", Some(list)) => {
                attributes.trial.arguments =
                    list.split(';').map(|it| it.trim().to_owned()).collect();
            }
            ("global-size", Some(size)) => size.clone_into(&mut attributes.trial.global_size),
            ("theme", Some("light" | "dark")) | ("readonly", None | Some("" | "readonly")) => {}
            _ if syntax == Syntax::Element && HTML_ATTRIBUTES.contains(&name) => {}
            _ => return mistake(expectation(name), end),
        }
        rest = text[end..].trim_start();
    }
    Ok(attributes)
}

fn expectation(name: &str) -> String {
    match name {
        "passes" => r#"expected a pipeline, as in passes="sroa,dce""#.into(),
        "view" => format!("expected one of the views {}", VIEWS.map(|view| view.0).join(", ")),
        "theme" => r#"expected theme="light" or theme="dark""#.into(),
        "readonly" | "check" => format!("'{name}' takes no value"),
        "function" | "args" | "global-size" => format!("'{name}' needs a value"),
        _ => format!(
            "unknown attribute '{name}'; a demo has passes, view, check, function, args, \
             global-size, readonly and theme"
        ),
    }
}
