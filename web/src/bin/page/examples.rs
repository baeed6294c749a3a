//! The examples: a few of the page's own, in `www/examples`, and those of the pass table.

use irpad_engine::PassInfo;
use irpad_engine::link::{Tab, View};
use irpad_web::draft::Draft;

pub struct Example<'a> {
    pub group: &'a str,
    pub title: &'a str,
    pub summary: &'a str,
    pipeline: &'a str,
    source: &'a str,
    /// A version to compare the source with.
    target: Option<&'a str>,
    tab: Tab,
}

macro_rules! file {
    ($name:literal) => {
        include_str!(concat!("../../../../www/examples/", $name, ".ll"))
    };
}

/// What the page opens on.
pub const WELCOME: Example = Example {
    group: "Start here",
    title: "128-bit arithmetic",
    summary: "An i128 kernel in 64-bit chunks. Point at a line to see what became of it.",
    pipeline: "expand-large-integers,igc-verify<strict>",
    source: file!("wide-integers"),
    target: None,
    tab: Tab::Code,
};

const OWN: [Example; 6] = [
    WELCOME,
    Example {
        title: "Two versions compared",
        summary: "An optimised function with one wrong line. Run the counterexample to find it.",
        pipeline: "",
        source: file!("compare/before"),
        target: Some(file!("compare/after")),
        tab: Tab::Diff,
        ..WELCOME
    },
    miscompile(
        "A wrong comparison",
        "Beignet's icmp ne, and an input on which it fails.",
        file!("check/icmp-ne"),
    ),
    miscompile("A shift by zero", "Beignet's shl by 0 gives poison.", file!("check/shl-by-zero")),
    miscompile(
        "A lost phi",
        "Beignet loses the upper bits of an i192 in a loop.",
        file!("check/lost-phi"),
    ),
    miscompile(
        "A hoisted alloca",
        "Iterations that compare addresses see that they share a slot.",
        file!("check/hoisted-alloca"),
    ),
];

const fn miscompile(
    title: &'static str,
    summary: &'static str,
    source: &'static str,
) -> Example<'static> {
    Example { group: "Miscompiles", title, summary, pipeline: "", source, ..WELCOME }
}

pub fn all(passes: &[PassInfo]) -> impl Iterator<Item = Example<'_>> {
    let of_table = passes.iter().flat_map(|pass| {
        pass.examples.iter().map(move |example| Example {
            group: &pass.group,
            title: if pass.examples.len() > 1 { &example.pipeline } else { &pass.name },
            summary: &example.summary,
            pipeline: &example.pipeline,
            source: &example.source,
            target: None,
            tab: match pass.group.as_str() {
                "Verify" => Tab::Code,
                "Analyse" if example.pipeline.contains("basic-aa") => Tab::Code,
                "Analyse" if example.pipeline.contains("modref") => Tab::Code,
                "Analyse" => Tab::Graph,
                _ => Tab::Diff,
            },
        })
    });
    OWN.into_iter().chain(of_table)
}

impl Example<'_> {
    pub fn draft(&self) -> Draft {
        let shows_points_to = self.pipeline.contains("dyck-aa");
        Draft {
            source: self.source.into(),
            pipeline: self.pipeline.into(),
            target: self.target.map(Into::into),
            is_given: true,
            view: View { tab: Some(self.tab), shows_points_to, ..View::default() },
            ..Draft::default()
        }
    }
}
