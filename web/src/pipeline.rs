//! Edits to the pipeline's text that keep the user's spelling. The engine judges the text.

use irpad_engine::PipelineItem;

/// The text for a list of steps.
pub fn of_items(items: &[PipelineItem]) -> String {
    let text = |item: &PipelineItem| format!("{}{}", if item.is_on { "" } else { "~" }, item.text);
    items.iter().map(text).collect::<Vec<_>>().join(",")
}

/// Adds `pass` at the end, but ahead of the verifiers there, so that they judge its result.
pub fn add(pipeline: &str, pass: &str) -> String {
    let is_verifier = |name: &str| name.ends_with("verify");
    let names = pass_names(pipeline);
    match names.iter().rev().take_while(|(_, name)| is_verifier(name)).last() {
        Some(&(start, _)) if !is_verifier(pass) => insert_at(pipeline, start, pass),
        _ => append(pipeline, pass),
    }
}

/// Inserts `pass` ahead of the use of `anchor` that has `earlier_uses` others before it.
pub fn insert_before(pipeline: &str, pass: &str, anchor: &str, earlier_uses: usize) -> String {
    match pass_names(pipeline).into_iter().filter(|&(_, name)| name == anchor).nth(earlier_uses) {
        Some((start, _)) => insert_at(pipeline, start, pass),
        None => add(pipeline, pass),
    }
}

fn insert_at(pipeline: &str, offset: usize, pass: &str) -> String {
    let (before, after) = pipeline.split_at(offset);
    format!("{before}{pass},{after}")
}

fn append(pipeline: &str, pass: &str) -> String {
    match pipeline.trim_end_matches(|c: char| c == ',' || c.is_whitespace()) {
        "" => pass.to_owned(),
        passes => format!("{passes},{pass}"),
    }
}

/// Each pass's offset and name, without its options or a `function(...)` around it.
fn pass_names(pipeline: &str) -> Vec<(usize, &str)> {
    let mut names = Vec::new();
    let mut offset = 0;
    for piece in pipeline.split_inclusive([',', '(']) {
        let item = piece.trim_start();
        let name = item.split([',', '<', ')', ' ']).next().unwrap_or_default();
        if !name.is_empty() && !item.ends_with('(') {
            names.push((offset + piece.len() - item.len(), name));
        }
        offset += piece.len();
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_pass_goes_last_but_for_verifiers() {
        for (pipeline, pass, expected) in [
            (" ", "new", "new"),
            ("a, ", "new", "a,new"),
            ("verify,a", "new", "verify,a,new"),
            ("a, verify,igc-verify<strict>", "new", "a, new,verify,igc-verify<strict>"),
            ("function(a<x;y>,verify)", "new", "function(a<x;y>,new,verify)"),
            ("verify", "igc-verify", "verify,igc-verify"),
        ] {
            assert_eq!(add(pipeline, pass), expected);
        }
    }

    #[test]
    fn a_remedy_goes_before_the_step_that_complained() {
        let pipeline = "igc-verify,é, igc-verify<strict>,b";
        let insert = |earlier_uses| insert_before(pipeline, "fix", "igc-verify", earlier_uses);
        assert_eq!(insert(0), "fix,igc-verify,é, igc-verify<strict>,b");
        assert_eq!(insert(1), "igc-verify,é, fix,igc-verify<strict>,b");
        assert_eq!(insert(2), "igc-verify,é, igc-verify<strict>,b,fix");
    }
}
