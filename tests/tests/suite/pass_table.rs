//! The pass table is whole, and the manual's reference is made from it. `BLESS=1` rewrites that.

use std::path::Path;
use std::{env, fs};

use irpad_engine::{PassInfo, passes, presets};
use irpad_tests::{examples_folder, ir_files};

const INTRODUCTION: &str = "# Pass reference

Made from the pass table. `irpad passes NAME` shows a pass's example before and after it, and the
page has the examples in its menu. [Passes](passes.md) covers pipelines, limits and formats.
";

#[test]
fn every_pass_is_described_and_has_an_example_that_runs_it() {
    for pass in [passes(), presets()].concat() {
        let name = &pass.name;
        let is_phrase = |summary: &str| !summary.is_empty() && !summary.ends_with('.');
        assert!(is_phrase(&pass.summary), "{name}");
        assert_ne!(pass.origin.is_empty(), pass.steps.is_empty(), "{name}");
        assert!(pass.options.iter().all(|option| is_phrase(&option.summary)), "{name}");
        assert!(!pass.examples.is_empty(), "{name}");
        for example in &pass.examples {
            assert!(example.pipeline.contains(name) && example.summary.ends_with('.'), "{name}");
        }
    }
}

#[test]
fn every_example_file_is_in_the_table() {
    let listed = [passes(), presets()].concat().into_iter().flat_map(|pass| pass.examples);
    let sources: Vec<String> = listed.map(|example| example.source).collect();
    for path in ir_files(&examples_folder()) {
        let text = fs::read_to_string(&path).unwrap();
        assert!(sources.iter().any(|source| text.ends_with(source)), "{}", path.display());
    }
}

#[test]
fn the_reference_is_current() {
    let mut text = INTRODUCTION.to_owned();
    for group in [presets(), passes()].concat().chunk_by(|a, b| a.group == b.group) {
        text += &format!("\n## {}\n", group[0].group);
        text.extend(group.iter().map(entry));
    }
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/reference/pass-reference.md");
    if env::var_os("BLESS").is_some() {
        fs::write(&path, &text).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == text, "stale: run this test with BLESS=1");
}

fn entry(pass: &PassInfo) -> String {
    let mut text =
        format!("\n### {}\n\n{}.", pass.name.replace('<', "&lt;"), as_markdown(&pass.summary));
    text.extend(pass.aliases.iter().map(|alias| format!(" Also called `{alias}`.")));
    text += &match pass.steps.as_slice() {
        [] => format!("\nFrom {}\n", as_markdown(&pass.origin)),
        steps => format!("\nIt runs `{}`.\n", steps.join("`, `")),
    };
    if !pass.options.is_empty() {
        text += "\n";
    }
    for option in &pass.options {
        text += &format!("- `{}`: {}.\n", option.name, as_markdown(&option.summary));
    }
    text
}

fn as_markdown(text: &str) -> String {
    text.replace('<', "&lt;").replace('*', "\\*").replace('_', "\\_")
}
