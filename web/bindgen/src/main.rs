//! As much of the `wasm-bindgen` command as Trunk calls.
//!
//! The real one brings a web server and TLS, and takes minutes to build. This one is also in
//! `Cargo.lock`, so it always has the very version of the crate, which it must.

use std::error::Error;
use std::path::PathBuf;

use clap::Parser;
use wasm_bindgen_cli_support::Bindgen;

#[derive(Parser)]
struct Arguments {
    #[arg(long, exclusive = true)]
    version: bool,
    #[arg(long, value_parser = ["web"])]
    target: Option<String>,
    #[arg(long)]
    no_typescript: bool,
    #[arg(long, default_value = ".")]
    out_dir: PathBuf,
    #[arg(long, default_value = "out")]
    out_name: String,
    input: Option<PathBuf>,
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Arguments::parse();
    if arguments.version {
        println!("wasm-bindgen {}", wasm_bindgen_shared::version());
        return Ok(());
    }
    Bindgen::new()
        .web(true)?
        .omit_default_module_path(false)
        .remove_name_section(true)
        .typescript(!arguments.no_typescript)
        .input_path(arguments.input.ok_or("no input file")?)
        .out_name(&arguments.out_name)
        .generate(arguments.out_dir)?;
    Ok(())
}
