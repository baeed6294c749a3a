//! The HTML that puts a draft into somebody's documentation.

use irpad_engine::link::Tab;

use crate::draft::Draft;

/// The query that makes the page leave out its toolbar.
pub const EMBED_QUERY: &str = "?embed";

/// `site` is the folder that the page is in, with its last slash.
pub fn element(draft: &Draft, site: &str) -> String {
    let mut attributes =
        Vec::from_iter(draft.target.is_none().then(|| ("passes", draft.pipeline.clone())));
    let (view, trial) = (&draft.view, &draft.view.trial);
    let (name, function) = match draft.tab() {
        Tab::Code => (draft.target.as_ref().map(|_| "output"), &None),
        Tab::Diff => (Some("diff"), &None),
        Tab::Graph => (Some("graph"), &view.filter.function),
        Tab::Run => (Some("run"), &trial.function),
    };
    attributes.extend(name.map(|name| ("view", name.to_owned())));
    attributes.extend(function.clone().map(|name| ("function", name)));
    if draft.tab() == Tab::Run {
        let run =
            [("args", trial.arguments.join("; ")), ("global-size", trial.global_size.clone())];
        attributes.extend(run.into_iter().filter(|(_, value)| !value.is_empty()));
    }
    attributes.extend(draft.target.as_ref().map(|_| ("check", String::new())));
    let attributes =
        attributes.iter().map(|(name, value)| format!(" {name}=\"{}\"", escape(value)));
    let versions = [&draft.source].into_iter().chain(&draft.target).map(|text| text.trim_end());
    let source = escape(&versions.collect::<Vec<_>>().join("\n; irpad-after\n")).replace('\r', "");
    // Markdown would end the HTML at an empty line.
    let source = source.lines().map(|line| if line.trim().is_empty() { "&#32;" } else { line });
    format!(
        "<script src=\"{}embed.js\" defer></script>\n\n<irpad-demo{}>\n<pre>\n{}\n</pre>\n</irpad-demo>",
        escape(site),
        attributes.collect::<String>(),
        source.collect::<Vec<_>>().join("\n"),
    )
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
        let html = element(&draft, "/");
        assert!(html.contains(
            "passes=\"a&lt;&quot;x>\">\n<pre>\n; &lt;/pre>&amp;\n&#32;\n&lt;i8 1>\n</pre>"
        ));
        assert!(iframe("/a/?b#v2-1-x").contains(r#"src="/a/?embed#v2-1-x""#));
    }
}
