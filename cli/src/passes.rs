//! `irpad passes`

use clap::Args;
use irpad_engine::{Example, PassInfo, Request, passes, presets};

use crate::failure::Failure;
use crate::files;
use crate::input::check_pipeline;

#[derive(Args)]
pub struct Passes {
    /// Show only this pass or preset, with an example before and after it
    name: Option<String>,
}

pub fn run(Passes { name }: Passes) -> Result<(), Failure> {
    let all = [passes(), presets()].concat();
    let Some(name) = name else {
        let entries: Vec<String> = all.iter().map(entry).collect();
        return files::write(None, entries.join("\n").as_bytes());
    };
    let Some(pass) = all.iter().find(|pass| pass.name == name || pass.aliases.contains(&name))
    else {
        check_pipeline(&request_for(&name))?;
        return Err(Failure::Message(format!("'{name}' is not the name of one pass")));
    };
    let examples: String = pass.examples.iter().map(demonstration).collect();
    files::write(None, (entry(pass) + &examples).as_bytes())
}

fn entry(pass: &PassInfo) -> String {
    let names = [std::slice::from_ref(&pass.name), &pass.aliases].concat().join(", ");
    let mut text = format!("{names}\n  {}\n", pass.summary);
    text += &match pass.steps.as_slice() {
        [] => format!("  From {}\n", pass.origin),
        steps => format!("  Runs {}\n", steps.join(",")),
    };
    text.extend(
        pass.options.iter().map(|option| format!("  <{}>  {}\n", option.name, option.summary)),
    );
    text
}

fn demonstration(Example { pipeline, source, .. }: &Example) -> String {
    let report = irpad_engine::run(source.as_bytes(), &request_for(pipeline), &|| 0.0);
    let mut text = format!("\n; *** Before {pipeline} ***\n{source}\n; *** After ***\n");
    if report.steps.iter().any(|step| step.changed) {
        text.extend(report.output);
    }
    for step in &report.steps {
        text.extend(step.listings.iter().map(ToString::to_string));
        text.extend(step.graphs.iter().filter(|it| it.file_name.is_some()).map(|it| it.to_dot()));
    }
    text.extend(report.diagnostics.iter().map(|said| format!("; {}\n", said.message)));
    text
}

fn request_for(pipeline: &str) -> Request {
    let mut request = Request::default();
    pipeline.clone_into(&mut request.pipeline);
    request
}
