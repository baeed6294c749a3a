//! The arguments that say what to read and which passes to run, which most commands share.

use std::path::PathBuf;

use clap::Args;
use irpad_engine::{LLVM_VERSIONS, Request, Subject};

use crate::failure::Failure;
use crate::render;

/// What to read, and what to do with it.
#[derive(Args)]
pub struct Input {
    /// The IR to read; standard input if it is '-' or left out
    pub file: Option<PathBuf>,
    /// The passes to run, as in 'a,b<x;y>'
    #[arg(long, value_name = "LIST", default_value = "", hide_default_value = true)]
    pub passes: String,
    /// Fill in the declarations that a function copied out of a dump left behind
    #[arg(long)]
    pub fragment: bool,
    /// The LLVM release that must read the output [default: the oldest that fits the input]
    #[arg(long, value_name = "N", value_parser = llvm_version)]
    pub llvm_version: Option<u32>,
}

impl Input {
    pub fn request(&self) -> Request {
        let mut request = Request::default();
        request.pipeline.clone_from(&self.passes);
        request.fragment = self.fragment;
        request.llvm_version = self.llvm_version;
        request
    }
}

/// Reports a wrong pipeline before the command waits for standard input.
pub fn check_pipeline(request: &Request) -> Result<(), Failure> {
    let report = irpad_engine::run(b"", request, &|| 0.0);
    if report.diagnostics.iter().all(|diagnostic| diagnostic.subject != Subject::Pipeline) {
        return Ok(());
    }
    render::diagnostics(&report.diagnostics, "-passes", request.pipeline.as_bytes());
    Err(Failure::BadPipeline)
}

fn llvm_version(text: &str) -> Result<u32, String> {
    let version = text.parse().ok().filter(|version| LLVM_VERSIONS.contains(version));
    version.ok_or(format!("expected {} to {}", LLVM_VERSIONS.start(), LLVM_VERSIONS.end()))
}
