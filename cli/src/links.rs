//! `irpad link` and `irpad open`

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use irpad_engine::export::{self, Tool};
use irpad_engine::link::{self, Stamp, State};
use irpad_engine::text::without_bom;
use irpad_engine::{CHECK_BUDGET, PAGE_INPUT_LIMIT, Subject};

use crate::failure::{Failure, misuse};
use crate::input::{Input, check_pipeline};
use crate::{files, render};

#[derive(Args)]
pub struct Link {
    #[command(flatten)]
    input: Input,
    /// The target, to compare with FILE
    after: Option<PathBuf>,
    /// Replace names, paths, strings and assembly, alike in both files, and drop comments
    #[arg(long)]
    anonymize: bool,
    /// Keep string constants and assembly when anonymizing
    #[arg(long, requires = "anonymize")]
    keep_strings: bool,
    /// Where the page is served
    #[arg(long, value_name = "URL", env = "IRPAD_URL", default_value = link::LOCAL_URL)]
    base: String,
}

#[derive(Args)]
pub struct Open {
    /// The link, a file that holds it, or '-' to read it from standard input
    link: String,
    /// What to print
    #[arg(long = "as", value_name = "FORM", default_value = "source")]
    form: Form,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Form {
    /// The source
    Source,
    /// The target of a comparison
    After,
    /// A bug report in Markdown
    Report,
    /// A test for lit and FileCheck
    Lit,
    /// A function before and after, as @src and @tgt
    Alive2,
    /// The command that does what the page does
    Command,
}

/// The source need not be valid: a link to IR that is rejected is a fine bug report.
pub fn make(Link { input, after, anonymize, keep_strings, base }: Link) -> Result<(), Failure> {
    if after.is_some() && !input.passes.is_empty() {
        return Err(misuse("give either passes or a second file, not both"));
    }
    check_pipeline(&input.request())?;
    let mut state = State::default();
    let source = files::read(input.file.as_deref())?;
    state.llvm_version = input.llvm_version.or(source.release.filter(|_| after.is_none()));
    state.source = source.bytes;
    state.later_source = after.map(|path| Ok(files::read(Some(&path))?.bytes)).transpose()?;
    (state.pipeline, state.fragment) = (input.passes, input.fragment);
    if anonymize {
        let rewrite =
            if keep_strings { export::anonymized_keeping_strings } else { export::anonymized };
        let anonymized = rewrite(&state).map_err(Failure::Message)?;
        anonymized.warning.iter().for_each(|warning| render::warning(warning));
        state = anonymized.state;
    }
    if state.sources().map(<[u8]>::len).sum::<usize>() > PAGE_INPUT_LIMIT {
        let limit = PAGE_INPUT_LIMIT >> 20;
        return Err(Failure::Message(format!("the input is larger than the page's {limit} MB")));
    }
    state.stamp = Some(Stamp::of(&state));
    let page = base.split('#').next().unwrap_or_default();
    files::write(None, format!("{page}#{}\n", link::encode(&state)).as_bytes())
}

pub fn open(Open { link, form }: Open) -> Result<(), Failure> {
    // A link can be longer than a command line may be.
    let path = Path::new(&link);
    let is_file =
        link == "-" || path.exists() || path.extension() == Some(link::FILE_EXTENSION.as_ref());
    let link = match is_file {
        true => String::from_utf8_lossy(without_bom(&files::read(Some(path))?.bytes)).into_owned(),
        false => link,
    };
    let link = link.trim();
    let state = link::decode(link, PAGE_INPUT_LIMIT);
    let state = state.map_err(|error| Failure::Message(error.to_string()))?;
    if let Some(warning) = state.stamp.as_ref().and_then(|seen| seen.warning(&Stamp::of(&state))) {
        render::warning(&warning);
    }
    let text = match form {
        Form::Source => Ok(source(state)),
        Form::After => state.later_source.ok_or("the link holds only one source".to_owned()),
        Form::Report => Ok(report(&state, link).into()),
        Form::Lit => export::lit_test(&state).map(Vec::from),
        Form::Alive2 => export::alive2_pair(&state).map(Vec::from),
        Form::Command => Ok((export::command_line(&state, Tool::Opt) + "\n").into()),
    };
    files::write(None, &text.map_err(Failure::Message)?)
}

fn source(state: State) -> Vec<u8> {
    if state.later_source.is_some() {
        render::note("the link holds a source and a target; --as after prints the target");
    } else if let Some(error) = irpad_engine::run(b"", &state.request(), &|| 0.0)
        .diagnostics
        .iter()
        .find(|diagnostic| diagnostic.subject == Subject::Pipeline)
    {
        render::warning(&format!("the link's pipeline is refused: {}", error.message));
    } else if !state.pipeline.is_empty() {
        render::note(&format!("the link's pipeline is {}", state.pipeline));
    }
    state.source
}

fn report(state: &State, link: &str) -> String {
    let request = state.request();
    let mut report = match &state.later_source {
        Some(target) => irpad_engine::check_against(&state.source, target, &request, CHECK_BUDGET),
        None => irpad_engine::check(&state.source, &request, CHECK_BUDGET),
    };
    // With no passes and no @src, nothing was checked.
    report.steps.retain(|step| step.pass.is_some() || step.functions.len() + step.unchanged > 0);
    let page = link.split_once('#').map(|(page, _)| page).filter(|page| !page.is_empty());
    let url = format!("{}#{}", page.unwrap_or(link::LOCAL_URL), link::encode(state));
    export::markdown_report(state, &url, &report.diagnostics, &report.steps)
}
