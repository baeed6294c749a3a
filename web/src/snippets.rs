//! The HTML that puts a draft into somebody's documentation.

use irpad_engine::link::Tab;

use crate::draft::Draft;

/// The query that makes the page leave out its toolbar.
pub const EMBED_QUERY: &str = "?embed";

/// `site` is the folder that the page is in, with its last slash.
pub fn element(draft: &Draft, site: &str) -> Result<String, String> {
    if draft.target.is_some() {
        return Err("a demo runs a pipeline; use the iframe for a comparison".to_owned());
    }
    let view = if draft.tab() == Tab::Diff { r#" view="diff""# } else { "" };
    // Markdown would end the HTML at an empty line.
    let source = escape(draft.source.trim_end()).replace('\r', "");
    let source = source.lines().map(|line| if line.trim().is_empty() { "&#32;" } else { line });
    Ok(format!(
        "<script src=\"{}embed.js\" defer></script>\n\n<irpad-demo passes=\"{}\"{view}>\n<pre>\n{}\n</pre>\n</irpad-demo>",
        escape(site),
        escape(&draft.pipeline),
        source.collect::<Vec<_>>().join("\n"),
    ))
}

pub fn iframe(link: &str) -> String {
    let (page, fragment) = link.split_once('#').unwrap_or((link, ""));
    let page = page.split('?').next().unwrap_or(page);
    let url = escape(&format!("{page}{EMBED_QUERY}#{fragment}"));
    format!(
        r#"<iframe src="{url}" title="irpad" width="100%" height="480" loading="lazy"></iframe>"#
    )
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
}

#[cfg(test)]
mod tests {
    use super::{Draft, element, iframe};

    #[test]
    fn text_stays_text() {
        let source = "; </pre>&\n\n<i8 1>\n".into();
        let draft = Draft { source, pipeline: "a<\"x>".into(), ..Draft::default() };
        let html = element(&draft, "/").unwrap();
        assert!(html.contains(
            "passes=\"a&lt;&quot;x>\">\n<pre>\n; &lt;/pre>&amp;\n&#32;\n&lt;i8 1>\n</pre>"
        ));
        assert!(iframe("/a/?b#v2-1-x").contains(r#"src="/a/?embed#v2-1-x""#));
    }
}
