//! A series of whole modules, such as the .ll files of an IGC shader dump.

use irpad_ir::{GlobalId, Module};
use rustc_hash::FxHashSet;

use super::doubt::Doubt;
use super::store::{Store, Text};
use super::words::{lines, same_but_for_slots};
use super::{Change, Log, Skipped, Step, Unread};
use crate::Request;
use crate::load::load_pair;
use crate::text::escape_invalid_bytes;

/// The dumps that IGC gives no number, in the order in which it writes them.
const IGC_STAGES: [&str; 6] = [
    "beforeUnification",
    "afterUnification",
    "AfterMSAA16bitPayload",
    "optimized",
    "push_analysis",
    "codegen",
];

#[derive(Default)]
pub struct Files(Vec<File>);

struct File {
    name: String,
    text: Text,
    /// How many files before it were too large.
    gaps: usize,
    /// After a call-graph pass IGC dumps bare functions, and after a loop pass only some blocks.
    is_partial: bool,
}

impl Files {
    pub fn add(&mut self, name: &str, bytes: &[u8], limit: usize, log: &mut Log) {
        if bytes.len() > limit {
            log.summary.skipped.too_large += 1;
            let unread =
                Unread { name: name.to_owned(), steps_before: self.steps(&log.store).0.len() };
            log.summary.first_unread.get_or_insert(unread);
            return;
        }
        let name = name.rsplit(['/', '\\']).next().unwrap_or(name);
        let name = name.strip_suffix(".ll").or(name.strip_suffix(".bc")).unwrap_or(name);
        let bytes = without_heading(bytes);
        let is_partial = is_of_pass(name) && !lines(bytes).any(|it| it.starts_with(b"target "));
        let (text, gaps) = (log.store.keep(bytes), log.summary.skipped.too_large);
        self.0.push(File { name: name.to_owned(), text, gaps, is_partial });
    }

    pub fn finish(self, log: &mut Log) {
        let (steps, skipped) = self.steps(&log.store);
        for (step, texts) in steps {
            log.summary.steps.push(step);
            log.changes.push(Change::Files(texts));
        }
        log.summary.skipped.first += skipped.first;
        log.summary.skipped.unreadable += skipped.unreadable;
    }

    /// A partial dump cannot be made into a module, as its attributes and metadata are only numbers.
    /// Unless it shows that nothing changed, its pass shares a step with the next whole dump's.
    fn steps(&self, store: &Store) -> (Vec<(Step, [Text; 2])>, Skipped) {
        let (mut steps, mut skipped, shared) =
            (Vec::new(), Skipped::default(), self.shared_prefix());
        for (index, series) in self.0.chunk_by(|a, b| is_one_series(&a.name, &b.name)).enumerate() {
            let whole: Vec<_> = (0..series.len()).filter(|&at| !series[at].is_partial).collect();
            let span = whole.first().zip(whole.last()).map_or(0, |(first, last)| last - first + 1);
            skipped.first += usize::from(index > 0 && span > 0);
            skipped.unreadable += series.len() - span;
            for ends in whole.windows(2) {
                let (before, after) = (&series[ends[0]], &series[ends[1]]);
                let (changed, mut passes) = (before.text != after.text, Vec::new());
                let step = |pass, changed, hidden_passes| Step {
                    pass,
                    function: None,
                    changed,
                    hidden_passes,
                };
                for file in &series[ends[0] + 1..ends[1]] {
                    let pass = &file.name[shared..];
                    if !changed
                        || passes.is_empty() && repeats(&store[file.text], &store[before.text])
                    {
                        steps.push((step(pass.to_owned(), false, 0), [before.text; 2]));
                    } else {
                        passes.push(pass);
                    }
                }
                passes.push(&after.name[shared..]);
                let step = step(passes.join(" + "), changed, after.gaps - before.gaps);
                steps.push((step, [before.text, after.text]));
            }
        }
        (steps, skipped)
    }

    /// The length of the words that all names start with.
    fn shared_prefix(&self) -> usize {
        let first = self.0.first().map_or("", |file| &file.name);
        let is_shared = |&end: &usize| {
            self.0.iter().all(|it| it.name.len() > end && it.name.starts_with(&first[..end]))
        };
        first.match_indices('_').map(|(at, _)| at + 1).take_while(is_shared).last().unwrap_or(0)
    }
}

/// Whether a dump of bare functions shows them as a module has them.
fn repeats(dump: &[u8], module: &[u8]) -> bool {
    let functions = |text| {
        let (mut all, mut open) = (Vec::new(), Vec::new());
        for line in lines(text) {
            if line.starts_with(b"; Function Attrs") || line.starts_with(b"declare ") {
                open.clear();
            }
            let is_start = line.starts_with(b"; Function Attrs") || line.starts_with(b"define ");
            if is_start || !open.is_empty() {
                // The comment on a label lists its predecessors in an order that is not kept.
                let code = line.split(|&byte| byte == b';').next().filter(|_| !is_start);
                open.extend(code.unwrap_or(line));
            }
            if line.starts_with(b"}") {
                all.push(std::mem::take(&mut open));
            }
        }
        all
    };
    let (shown, known) = (functions(dump), functions(module));
    !shown.is_empty() && shown.iter().all(|it| known.iter().any(|old| same_but_for_slots(it, old)))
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

/// Whether IGC wrote the dump after one pass: its number follows the hash.
fn is_of_pass(name: &str) -> bool {
    let rest = shader(name).and_then(|hash| name.split_once(hash));
    let is_number = |word: &str| word.len() >= 4 && word.bytes().all(|it| it.is_ascii_digit());
    rest.is_some_and(|it| it.1.split('_').rev().skip(1).any(is_number))
}

/// Of a dump whose name ends as `0021_Unify_after_SROA` does.
pub fn stage_and_pass(name: &str) -> Option<(&str, &str)> {
    let (start, pass) = name.split_once("_after_")?;
    let (numbered, stage) = start.rsplit_once('_')?;
    numbered.ends_with(|c: char| c.is_ascii_digit()).then_some((stage, pass))
}

fn stage(name: &str) -> Option<usize> {
    let name = name.strip_suffix(".ll").unwrap_or(name);
    IGC_STAGES.iter().position(|stage| name.strip_suffix(stage).is_some_and(|it| it.ends_with('_')))
}

/// Nothing tells when IGC wrote a dump that has no number and is not a known stage.
fn has_no_place(name: &str) -> bool {
    shader(name).is_some() && !is_of_pass(name) && stage(name).is_none()
}

fn is_one_series(name: &str, next: &str) -> bool {
    shader(name) == shader(next) && !has_no_place(name) && !has_no_place(next)
}

pub fn order(names: &[&str]) -> Vec<usize> {
    // A .visa.ll is a listing of IR among the vISA that was made of it.
    let is_text = |name: &str| name.ends_with(".ll") && !name.ends_with(".visa.ll");
    // Beside text, bitcode is an input or a second copy.
    let has_text = names.iter().any(|name| is_text(name));
    let is_module = |name: &str| if has_text { is_text(name) } else { name.ends_with(".bc") };
    let of_passes = names.iter().filter(|name| is_module(name) && is_of_pass(name));
    let with_passes: FxHashSet<_> = of_passes.map(|name| shader(name)).collect();
    // The dumps of the stages repeat those of single passes, and have no place among them.
    let is_repeat = |name| stage(name) > Some(0) && with_passes.contains(&shader(name));
    let mut order: Vec<usize> =
        (0..names.len()).filter(|&at| is_module(names[at]) && !is_repeat(names[at])).collect();
    order.sort_by_cached_key(|&at| {
        let name = names[at];
        let stage = stage(name).unwrap_or(IGC_STAGES.len());
        (shader(name), has_no_place(name), stage, sort_key(name))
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
    // The check of IGC's kernels knows its built-ins, and takes in all that the kernels call.
    let is_from_igc = files.iter().all(|it| super::words::contains(it, "\n!IGCMetadata = "));
    let modules = (!is_from_igc).then(|| load_pair(files[0], files[1], &request).0).flatten();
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
