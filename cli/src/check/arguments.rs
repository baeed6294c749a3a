//! The arguments of `irpad check`.

use std::path::PathBuf;

use clap::Args;
use irpad_engine::Request;

use crate::input::Input;

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    pub input: Input,
    /// The target, to check against FILE; several are a series of steps
    pub after: Vec<PathBuf>,
    /// Print the verdicts as a JSON object
    #[arg(long)]
    pub json: bool,
    /// The steps that each changed function may take [default: 20000000; in a log or a series,
    /// 2000000]
    #[arg(long, value_name = "N")]
    pub budget: Option<u64>,
    /// Take every argument to be a value or poison, and never undef
    #[arg(long)]
    pub disable_undef_input: bool,
    /// Of a log or a series, check only this step
    #[arg(long, value_name = "N")]
    pub step: Option<usize>,
    /// Write that step, or else the first that differs, as before.ll and after.ll in this folder
    #[arg(long, value_name = "DIR")]
    pub extract: Option<PathBuf>,
}

impl Check {
    pub fn request(&self) -> Request {
        let mut request = self.input.request();
        request.disable_undef_input = self.disable_undef_input;
        request
    }
}
