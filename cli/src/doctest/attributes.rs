//! The attributes of a demo, on the first line of its block or in its element's tag.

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
    pub shows_diff: bool,
}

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
            let Some((quoted, _)) = after.strip_prefix('"').and_then(|it| it.split_once('"'))
            else {
                return mistake(format!("the value of '{name}' must be in double quotes"), end + 1);
            };
            let range = end + 2..end + 2 + quoted.len();
            end = range.end + 1;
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
            ("view", Some(view @ ("output" | "diff"))) => attributes.shows_diff = view == "diff",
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
        "view" => r#"expected view="output" or view="diff""#.into(),
        "theme" => r#"expected theme="light" or theme="dark""#.into(),
        "readonly" => "'readonly' takes no value".into(),
        _ => format!("unknown attribute '{name}'; a demo has passes, view, readonly and theme"),
    }
}
