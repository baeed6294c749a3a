//! Most tests share this program, since linking one for each takes longer than running them.

mod cases;
mod checker;
mod command_line;
mod counterexamples;
mod doctest;
mod driver;
mod filecheck;
mod limits;
mod logs;
mod pass_table;
mod pastes;
mod proofs;
mod properties;
mod reduce;
mod refusals;
mod run_lines;
mod short_cuts;
mod signatures;
mod text_as_it_arrives;
mod timeline;
