//! A lit test's `; RUN:` lines, and the pipeline that they ask for.

use irpad_passes::parse_pipeline;
use memchr::memmem;

use crate::locate::Locator;
use crate::opt_command::OptCommand;
use crate::shell;

/// Of the other lines, so that a file of nothing else gives a short report.
const MAX_OMISSIONS: usize = 20;

/// Each command with the line that it starts on. lit reads no further than `END.`.
pub fn run_lines(source: &[u8]) -> Vec<(usize, String)> {
    let (mut lines, mut locator) = (Vec::<(usize, String)>::new(), Locator::new(source));
    let (mut is_continued, mut read_to) = (false, 0);
    for start in memmem::find_iter(source, b"RUN:") {
        let Some(skipped) = source.get(read_to..start) else { continue };
        let is_end = |at: usize| matches!(skipped.get(at + 4), Some(b'\n' | b'\r'));
        if memmem::find_iter(skipped, b"END.").any(is_end) {
            break;
        }
        read_to =
            memchr::memchr2(b'\n', b'\r', &source[start..]).map_or(source.len(), |it| start + it);
        let line = String::from_utf8_lossy(&source[start + 4..read_to]);
        let (line, continues) =
            (line.trim().trim_end_matches('\\').trim_end(), line.trim().ends_with('\\'));
        match lines.last_mut().filter(|_| is_continued) {
            Some((_, command)) => command.extend([" ", line]),
            None => lines.push((locator.locate(start..start).line, line.to_owned())),
        }
        is_continued = continues;
    }
    lines
}

/// The pipeline of the first line that runs opt, igc_opt or `irpad opt` with a pass that we have,
/// and what else the lines ask of those tools.
pub fn offer(source: &[u8]) -> (Option<String>, Vec<String>) {
    let (mut offered, mut omissions) = (None::<String>, Vec::new());
    for (number, line) in run_lines(source) {
        let commands = shell::commands(&line).unwrap_or_default();
        for pipe in commands.split_inclusive(|command| command.joint != "|") {
            let Some(command) = pipe.iter().filter_map(OptCommand::of).reduce(OptCommand::then)
            else {
                continue;
            };
            let OptCommand { passes, target, mut refusals, .. } = command;
            let passes = without_unknown(passes, &mut refusals);
            let has_steps = !parse_pipeline(&passes).is_ok_and(|steps| steps.is_empty());
            let pipeline = target.pipeline(passes);
            if has_steps && *offered.get_or_insert_with(|| pipeline.clone()) != pipeline {
                refusals.push(format!("it has another pipeline, {pipeline}"));
            }
            omissions.extend(refusals.iter().map(|it| format!("line {number}: {it}")));
        }
        if omissions.len() >= MAX_OMISSIONS {
            break;
        }
    }
    (offered, omissions)
}

fn without_unknown(mut passes: String, refusals: &mut Vec<String>) -> String {
    let first = refusals.len();
    for error in parse_pipeline(&passes).err().unwrap_or_default().into_iter().rev() {
        let (before, rest) = passes.split_at(error.span.start as usize);
        let Some((name, rest)) = rest.split_at_checked(error.span.range().len()) else { continue };
        // A name that is wrong wherever it stands is that of an unknown pass.
        if name.starts_with(char::is_alphanumeric)
            && parse_pipeline(name).is_err_and(|alone| alone[0].message == error.message)
        {
            let after_options = rest.strip_prefix('<').and_then(|it| it.split_once('>'));
            let rest = after_options.map_or(rest, |(_, rest)| rest);
            passes = match rest.strip_prefix(',') {
                Some(rest) => [before, rest].concat(),
                None => [before.trim_end_matches(','), rest].concat(),
            };
            refusals.insert(first, error.message);
        }
    }
    passes
}

#[cfg(test)]
mod tests {
    use super::offer;

    #[test]
    fn finds_the_passes_among_other_flags() {
        let cases = [
            ("; RUN: opt -S -passes='dce,gvn<x>' < %s | FileCheck %s", Some("dce,gvn<x>")),
            ("; RUN: llvm-as < %s | %opt -verify -S", Some("verify")),
            ("; RUN: llc %s\r\n; RUN: opt -S \\\r\n; RUN:   -p dce %s", Some("dce")),
            (
                "; RUN: igc_opt --typed-pointers -regkey InjectPrintfFlag=1 --inject-printf -S",
                Some("inject-printf<loads>"),
            ),
            ("; RUN: opt -dce %s | opt -S -sroa", Some("dce,sroa")),
            ("; RUN: opt -mtriple=spir64 -dce", Some("-mtriple=spir64 -passes='dce'")),
            ("; RUN: opt -S %s | FileCheck %s -verify", None),
            ("; END.\n; RUN: opt -dce", None),
        ];
        for (source, expected) in cases {
            assert_eq!(offer(source.as_bytes()), (expected.map(String::from), vec![]), "{source}");
        }
    }

    #[test]
    fn says_what_it_leaves_out() {
        let source = b"; RUN: opt -passes='asan<kernel>,dce,tsan' -mcpu=x\n\
                       ; RUN: opt -dce\n; RUN: opt -sroa\n; RUN: opt -passes";
        let (offered, omissions) = offer(source);
        assert_eq!(offered.unwrap(), "dce");
        let expected = [
            "line 1: '-mcpu' is no pass, and no option that irpad has",
            "line 1: irpad lacks LLVM's pass 'asan'",
            "line 1: irpad lacks LLVM's pass 'tsan'",
            "line 3: it has another pipeline, sroa",
            "line 4: '-passes' needs a value",
        ];
        assert_eq!(omissions, expected);
    }
}
