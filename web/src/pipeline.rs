//! Edits to the pipeline's text that keep the user's spelling. The engine judges the text.

use irpad_engine::{PipelineItem, edit_pipeline};

/// Puts `items` in the place of the pipeline's steps.
pub fn with_items(pipeline: &str, items: &[PipelineItem]) -> String {
    edit_pipeline(pipeline, &|_| of_items(items))
}

/// A preset or a wrapper whose steps are untouched keeps its name.
fn of_items(mut items: &[PipelineItem]) -> String {
    let mut pieces = Vec::new();
    while let [first, ..] = items {
        let is_in_place = |(index, item): (usize, &PipelineItem)| {
            let both = item.part_of.as_ref().zip(first.part_of.as_ref());
            both.is_some_and(|(own, first)| {
                own.text == first.text && (own.index, own.is_on) == (index, item.is_on)
            })
        };
        let is_whole = |count| {
            items.get(..count).is_some_and(|it: &[_]| it.iter().enumerate().all(is_in_place))
        };
        let (piece, count) = match first.part_of.as_ref().filter(|it| is_whole(it.count)) {
            Some(whole) => (whole.text.clone(), whole.count),
            None => (format!("{}{}", if first.is_on { "" } else { "~" }, first.text), 1),
        };
        pieces.push(piece);
        items = &items[count..];
    }
    pieces.join(",")
}

pub fn prepend(pipeline: &str, pass: &str) -> String {
    edit_pipeline(pipeline, &|passes| insert_at(passes, 0, pass))
}

/// Adds `pass` at the end, but ahead of the verifiers there, so that they judge its result.
pub fn add(pipeline: &str, pass: &str) -> String {
    let is_verifier = |name: &str| name.ends_with("verify");
    edit_pipeline(pipeline, &|passes| match pass_names(passes)
        .iter()
        .rev()
        .take_while(|(_, name)| is_verifier(name))
        .last()
    {
        Some(&(start, _)) if !is_verifier(pass) => insert_at(passes, start, pass),
        _ => append(passes, pass),
    })
}

/// Inserts `pass` ahead of the use of `anchor` that has `earlier_uses` others before it.
pub fn insert_before(pipeline: &str, pass: &str, anchor: &str, earlier_uses: usize) -> String {
    edit_pipeline(pipeline, &|passes| match pass_names(passes)
        .into_iter()
        .filter(|&(_, name)| name == anchor)
        .nth(earlier_uses)
    {
        Some((start, _)) => insert_at(passes, start, pass),
        None => add(passes, pass),
    })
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
    fn only_the_preset_that_is_edited_is_spelled_out() {
        let mut items =
            irpad_engine::pipeline_items("gen-legalize,function(dce,gvn),~beignet,sroa").unwrap();
        items.pop();
        assert_eq!(of_items(&items), "gen-legalize,function(dce,gvn),~beignet");
        items[5].is_on = false;
        assert_eq!(of_items(&items), "gen-legalize,~dce,gvn,~beignet");
    }

    #[test]
    fn a_preset_among_the_flags_of_opt_keeps_its_name() {
        let items = irpad_engine::pipeline_items("opt -S -dce -O2").unwrap();
        assert_eq!(of_items(&items), "dce,default<O2>");
    }

    #[test]
    fn every_edit_of_a_pasted_command_keeps_its_target() {
        let pasted = "opt -S -passes=dce,igc-verify -mtriple=spir64 a.ll";
        let with = |passes| format!("-mtriple=spir64 -passes='{passes}'");
        let items = irpad_engine::pipeline_items(pasted).unwrap();
        assert_eq!(with_items(pasted, &items[1..]), with("igc-verify"));
        assert_eq!(prepend(pasted, "new"), with("new,dce,igc-verify"));
        assert_eq!(add(pasted, "new"), with("dce,new,igc-verify"));
        assert_eq!(insert_before(pasted, "new", "dce", 0), with("new,dce,igc-verify"));
        assert_eq!(add("opt -S -dce a.ll", "new"), "dce,new");
    }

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
