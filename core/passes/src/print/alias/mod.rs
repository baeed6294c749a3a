//! The answers of the alias analyses about the locations that each function accesses.

mod points_to;

use irpad_analysis::alias::dyck::Dyck;
use irpad_analysis::alias::{AliasAnalysis, AliasResult, MemoryLocation, ModRef};
use irpad_ir::{ApInt, FunctionView, Inst, Module, Printer, Span, Value};

use crate::{Context, Line, Listing};

/// Of locations, and of calls, in one function. A listing has a line for each pair.
const MAX_LISTED: usize = 64;

const ANSWERS: [(AliasResult, &str); 4] = [
    (AliasResult::No, "no"),
    (AliasResult::May, "may"),
    (AliasResult::Partial, "partial"),
    (AliasResult::Must, "must"),
];

pub fn basic(module: &Module, context: &mut Context) {
    let analysis = AliasAnalysis::basic();
    list_functions(module, context, "basic-aa", &|f, _, accessed| {
        pairs(accessed, &|a, b| analysis.alias(f, a, b))
    });
}

pub fn dyck(module: &Module, context: &mut Context) {
    let dyck = Dyck::of(module);
    list_functions(module, context, "dyck-aa", &|f, _, accessed| {
        pairs(accessed, &|a, b| dyck.alias(f, a, b))
    });
    points_to::show(module, &dyck, context);
}

pub fn mod_ref(module: &Module, context: &mut Context) {
    let analysis = AliasAnalysis::basic();
    list_functions(module, context, "modref", &|f, printer, accessed| {
        let mut lines = Vec::new();
        let mut calls = f.all_insts().filter_map(|inst| Some((inst, f.module.call(f.body, inst)?)));
        for (inst, call) in calls.by_ref().take(MAX_LISTED) {
            let (callee, span) =
                (printer.value_text(f.function(), call.callee), f.origin(inst).span);
            let text = format!("{} {callee}: {}", f.op(inst).keyword(), effects_text(f, inst));
            lines.push(line(0, text, vec![span]));
            for place in accessed {
                let access = access_text(analysis.mod_ref(f, inst, place.location));
                lines.push(line(1, format!("{access}: {}", place.text), vec![span, place.span]));
            }
        }
        match calls.count() {
            0 if lines.is_empty() => lines.push(line(0, "no calls".into(), Vec::new())),
            0 => {}
            more => lines.push(left_out(more, "call")),
        }
        lines
    });
}

/// A location, with the first instruction that accesses it.
struct Accessed {
    location: MemoryLocation,
    text: String,
    span: Span,
}

type Lines<'a> = &'a dyn Fn(FunctionView, &mut Printer, &[Accessed]) -> Vec<Line>;

fn list_functions(module: &Module, context: &mut Context, name: &str, lines_of: Lines) {
    let mut printer = Printer::new(module);
    for function in module.definitions() {
        let f = module.view(function);
        let mut seen = rustc_hash::FxHashSet::default();
        let all = f.all_insts().flat_map(|inst| locations(f, inst).map(move |it| (inst, it)));
        let mut distinct = all.filter(|&(_, location)| seen.insert(location));
        let describe = |(inst, location): (Inst, MemoryLocation)| {
            let pointer = printer.value_text(function, location.pointer);
            let size = location.size.map_or("any size".into(), |size| counted(size, "byte"));
            Accessed { location, text: format!("{pointer} ({size})"), span: f.origin(inst).span }
        };
        let accessed: Vec<_> = distinct.by_ref().take(MAX_LISTED).map(describe).collect();
        let mut lines = lines_of(f, &mut printer, &accessed);
        let more = distinct.count();
        lines.extend((more > 0).then(|| left_out(more, "location")));
        let title = format!("{name} for {}", printer.global_text(function));
        context.list(Listing { title, lines });
    }
}

fn locations(f: FunctionView, inst: Inst) -> impl Iterator<Item = MemoryLocation> + use<> {
    let both = match f.module.memory_intrinsic(f.body, inst) {
        Some(call) => {
            let size = f.as_int(call.length).and_then(ApInt::to_u64);
            let at = |pointer: Value| MemoryLocation { pointer, size };
            [Some(at(call.destination)), call.source.map(at)]
        }
        None => [MemoryLocation::of(f, inst), None],
    };
    both.into_iter().flatten()
}

fn pairs(
    accessed: &[Accessed],
    ask: &dyn Fn(MemoryLocation, MemoryLocation) -> AliasResult,
) -> Vec<Line> {
    let mut groups = ANSWERS.map(|_| Vec::new());
    for (place, a) in accessed.iter().enumerate() {
        for b in &accessed[place + 1..] {
            let text = format!("{} and {}", a.text, b.text);
            groups[ask(a.location, b.location) as usize].push(line(1, text, vec![a.span, b.span]));
        }
    }
    let mut lines = Vec::new();
    for (answer, word) in ANSWERS {
        let group = &mut groups[answer as usize];
        if !group.is_empty() {
            let heading = format!("{word} alias: {}", counted(group.len() as u64, "pair"));
            lines.push(line(0, heading, Vec::new()));
            lines.append(group);
        }
    }
    if lines.is_empty() {
        lines.push(line(0, "fewer than two locations are accessed".into(), Vec::new()));
    }
    lines
}

fn effects_text(f: FunctionView, inst: Inst) -> String {
    let effects = f.module.effects(f.body, inst);
    let places = [
        (effects.arguments, "through its arguments"),
        (effects.inaccessible, "inaccessible memory"),
        (effects.other, "other memory"),
    ];
    let mut parts: Vec<String> = match effects.memory() {
        all if all.is_empty() => vec!["touches no memory".into()],
        all if places.iter().all(|&(access, _)| access == all) => {
            vec![format!("{} any memory", access_text(all))]
        }
        _ => {
            let touched = places.into_iter().filter(|(access, _)| !access.is_empty());
            touched.map(|(access, place)| format!("{} {place}", access_text(access))).collect()
        }
    };
    parts.extend(effects.may_unwind().then(|| "may unwind".into()));
    parts.extend(effects.may_not_return().then(|| "may not return".into()));
    parts.join(", ")
}

fn access_text(access: ModRef) -> &'static str {
    match (access.reads(), access.writes()) {
        (false, false) => "leaves alone",
        (true, false) => "may read",
        (false, true) => "may write",
        (true, true) => "may read and write",
    }
}

fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn left_out(count: usize, noun: &str) -> Line {
    line(0, format!("not listed: {}", counted(count as u64, &format!("more {noun}"))), Vec::new())
}

fn line(depth: u32, text: String, spans: Vec<Span>) -> Line {
    Line { depth, text, spans }
}
