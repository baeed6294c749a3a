//! A series of whole modules, such as the .ll files of an IGC shader dump.

use irpad_ir::{GlobalId, Module};

use super::doubt::Doubt;
use super::store::Text;
use super::{Change, Log, Step, Unread};
use crate::Request;
use crate::load::load_pair;
use crate::text::escape_invalid_bytes;

/// The dumps that IGC names after a stage and gives no number, in the order of the stages.
const IGC_STAGES: [&str; 5] =
    ["beforeUnification", "afterUnification", "optimized", "push_analysis", "codegen"];

#[derive(Default)]
pub struct Files(Vec<(String, Text, usize)>);

impl Files {
    pub fn add(&mut self, name: &str, bytes: &[u8], limit: usize, log: &mut Log) {
        if bytes.len() > limit {
            log.summary.skipped.too_large += 1;
            let unread = Unread { name: name.to_owned(), steps_before: self.steps() };
            log.summary.first_unread.get_or_insert(unread);
            return;
        }
        let name = name.rsplit(['/', '\\']).next().unwrap_or(name);
        let text = log.store.keep(without_heading(bytes));
        let name = name.strip_suffix(".ll").unwrap_or(name).to_owned();
        self.0.push((name, text, log.summary.skipped.too_large));
    }

    fn steps(&self) -> usize {
        self.0.windows(2).filter(|pair| shader(&pair[0].0) == shader(&pair[1].0)).count()
    }

    pub fn finish(self, log: &mut Log) {
        let Some((first, ..)) = self.0.first() else { return };
        let is_shared = |end: &usize| {
            self.0.iter().all(|(name, ..)| name.len() > *end && name.starts_with(&first[..*end]))
        };
        let ends = first.match_indices('_').map(|(at, _)| at + 1);
        let shared = ends.take_while(is_shared).last().unwrap_or(0);
        for ((old_name, before, gaps), (name, after, more)) in self.0.iter().zip(&self.0[1..]) {
            if shader(old_name) != shader(name) {
                log.summary.skipped.first += 1;
                continue;
            }
            let (pass, changed) = (name[shared..].to_owned(), before != after);
            log.summary.steps.push(Step {
                pass,
                function: None,
                changed,
                hidden_passes: more - gaps,
            });
            log.changes.push(Change::Files([*before, *after]));
        }
    }
}

/// IGC heads each file with its name between two rules.
fn without_heading(bytes: &[u8]) -> &[u8] {
    let is_rule = |line: &[u8]| line.starts_with(b"; -----");
    let mut lines = bytes.split_inclusive(|&byte| byte == b'\n');
    let Some(first) = lines.next().filter(|line| is_rule(line)) else { return bytes };
    let mut length = first.len();
    for line in lines.take_while(|line| line.starts_with(b";")) {
        length += line.len();
        if is_rule(line) {
            return &bytes[length..];
        }
    }
    bytes
}

/// The hash by which IGC tells the shaders in one folder apart.
fn shader(name: &str) -> Option<&str> {
    let hash = name.split_once("_asm")?.1.get(..16)?;
    hash.bytes().all(|byte| byte.is_ascii_hexdigit()).then_some(hash)
}

pub fn order(names: &[&str]) -> Vec<usize> {
    // A .visa.ll is a listing of IR among the vISA that was made of it.
    let is_module = |name: &str| name.ends_with(".ll") && !name.ends_with(".visa.ll");
    let stage =
        |name: &str| IGC_STAGES.iter().position(|stage| name.ends_with(&format!("_{stage}.ll")));
    let has_passes = |hash| {
        names.iter().any(|&name| is_module(name) && shader(name) == hash && stage(name).is_none())
    };
    // The dumps of the stages repeat those of single passes, and have no place among them.
    let is_repeat =
        |name| stage(name) > Some(0) && shader(name).is_some() && has_passes(shader(name));
    let mut order: Vec<usize> =
        (0..names.len()).filter(|&at| is_module(names[at]) && !is_repeat(names[at])).collect();
    order.sort_by_cached_key(|&at| {
        let name = names[at];
        let stage = stage(name).unwrap_or(IGC_STAGES.len());
        (shader(name), stage, sort_key(name))
    });
    order
}

/// Puts `2` before `10`, and `before` before `after`.
fn sort_key(name: &str) -> String {
    let name = name.to_ascii_lowercase().replace("before", "\0");
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let padded = |run: &[u8]| {
        let width = if run[0].is_ascii_digit() { 20 } else { 0 };
        format!("{:0>width$}", String::from_utf8_lossy(run))
    };
    runs.map(padded).collect()
}

pub fn pair(files: [&[u8]; 2]) -> ([String; 2], Option<Doubt>) {
    let request = Request { fragment: true, ..Request::default() };
    let modules = load_pair(files[0], files[1], &request).0;
    (files.map(escape_invalid_bytes), modules.and_then(|modules| doubt(&modules)).map(Doubt::Files))
}

/// Files do not say what kind of pass came between them, so any kind may have.
fn doubt(modules: &[Module; 2]) -> Option<&'static str> {
    let is_private = |module: &Module, id: GlobalId| {
        let global = module.global(id);
        global.linkage.is_local() && global.as_variable().is_none_or(|it| !it.constant)
    };
    let [before, after] = modules;
    if before.globals().any(|id| is_private(before, id)) {
        return Some("an interprocedural pass may rely on all the uses of what is internal");
    }
    let is_lowered = |from: &Module, to: &Module| {
        let bodies = from.bodies();
        let callees = bodies.flat_map(|(_, body)| {
            body.all_insts().filter_map(|inst| from.direct_callee(body, inst))
        });
        let mut unknown =
            callees.filter(|&id| from.body(id).is_none() && from.intrinsic(id).is_none());
        unknown.any(|id| {
            to.find_global(from.global_name(id)).is_none_or(|id| to.body(id).is_some())
                || is_built_in(from.global_name(id))
        })
    };
    (is_lowered(before, after) || is_lowered(after, before))
        .then_some("the compiler may know what the functions do that the files only declare")
}

fn is_built_in(name: &[u8]) -> bool {
    name.starts_with(b"__builtin_") || super::words::contains(name, "__spirv_")
}
