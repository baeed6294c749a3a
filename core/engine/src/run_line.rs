//! Finds the pipeline that a lit test's `; RUN:` line asks for.

use irpad_passes::PASSES;
use memchr::memmem;

use crate::{VALUED_PASS_FLAGS, pipeline_of_flags};

/// That of the first command to run opt, igc_opt or `irpad opt` with any passes.
pub fn offered_pipeline(source: &[u8]) -> Option<String> {
    let mut command = String::new();
    for start in memmem::find_iter(source, b"RUN:") {
        let line = source[start + 4..].split(|byte| matches!(byte, b'\n' | b'\r')).next()?;
        let line = String::from_utf8_lossy(line);
        command += line.trim_end().trim_end_matches('\\');
        if !line.trim_end().ends_with('\\')
            && let Some(pipeline) = std::mem::take(&mut command).split('|').find_map(pipeline_of)
        {
            return Some(pipeline);
        }
    }
    None
}

fn pipeline_of(command: &str) -> Option<String> {
    let command = command.replace(['\'', '"'], "");
    let is_opt = |word: &str| matches!(word.rsplit(['/', '%']).next(), Some("opt" | "igc_opt"));
    let mut words = command.split_whitespace().skip_while(|word| !is_opt(word));
    // Of the many flags that these tools have, only those known to name passes are taken.
    let mut flags = Vec::new();
    while let Some(word) = words.next() {
        let name = word.strip_prefix('-').map(|flag| flag.trim_start_matches('-'));
        match name.map(|name| name.split_once('=').map_or((name, true), |(name, _)| (name, false)))
        {
            // A test that names an analysis which we lack is still worth offering.
            Some(("aa-pipeline", _)) if pipeline_of_flags(&[word]).is_err() => {}
            Some((name, true)) if VALUED_PASS_FLAGS.contains(&name) => {
                flags.extend([word, words.next()?]);
            }
            Some((name, _)) if VALUED_PASS_FLAGS.contains(&name) || is_pass(name) => {
                flags.push(word);
            }
            _ => {}
        }
    }
    pipeline_of_flags(&flags).ok().filter(|pipeline| !pipeline.is_empty())
}

fn is_pass(name: &str) -> bool {
    PASSES.iter().any(|pass| pass.name == name || pass.aliases.contains(&name))
}

#[cfg(test)]
mod tests {
    use super::offered_pipeline;

    #[test]
    fn finds_the_passes_among_other_flags() {
        let cases = [
            ("; RUN: opt -S -passes='a,b<x>' < %s | FileCheck %s", Some("a,b<x>")),
            ("; RUN: llvm-as < %s | %opt -verify -S", Some("verify")),
            ("; RUN: llc %s\r\n; RUN: opt -S \\\r\n; RUN:   -p dce %s", Some("dce")),
            (
                "; RUN: igc_opt --typed-pointers -regkey InjectPrintfFlag=1 --inject-printf -S",
                Some("inject-printf<loads>"),
            ),
            ("; RUN: opt -S %s | FileCheck %s -verify", None),
            ("; RUN: opt -passes", None),
        ];
        for (source, expected) in cases {
            assert_eq!(offered_pipeline(source.as_bytes()).as_deref(), expected, "{source}");
        }
    }
}
