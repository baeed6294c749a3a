//! `anonymize`: numbers in place of what names could tell about a program.
//!
//! ```llvm
//! %key = call i32 @derive_key(ptr @master_secret), !acme.stage !0     ; !0 = !{!"licensing"}
//! %v1 = call i32 @f2(ptr @g1), !m1 !0                                 ; !0 = !{!"s1"}
//! ```
//!
//! A new name counts the names met before it, so it says nothing of the old one, not even whether
//! a guess at that is right, as a hash would.

mod constants;
mod filler;
mod globals;
mod public;
mod strings;

use irpad_ir::{ConstKind, Diagnostic, GlobalId, Label, Module, Name, Names, Span, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Context, DenseMap, Departure, Group, Pass, PassOption};

pub const PASS: Pass = Pass {
    group: Group::Prepare,
    summary: "Replace names, paths, strings and assembly, for sharing",
    origin: "irpad. Unlike LLVM's metarenamer it covers strings, metadata, attributes and sections, and \
             keeps the names of OpenCL's built-ins.",
    departure: Some(Departure { why: "replaces names and strings", added_calls: None }),
    options: &[PassOption {
        name: "keep-strings",
        summary: "Keep string constants and assembly, with the symbols that it names",
    }],
    examples: &[example!("anonymize")],
    ..Pass::new("anonymize", run)
};

fn run(module: &mut Module, context: &mut Context) {
    let modules = std::slice::from_mut(module);
    if !context.has_option("keep-strings") {
        anonymize(modules);
    } else if let Some(rest) = anonymize_keeping_strings(modules) {
        context.report(Diagnostic::warning(Span::default(), rest));
    }
}

/// Runs `anonymize` on versions of one module, so that what had one name or text in several of them
/// still has.
pub fn anonymize(modules: &mut [Module]) {
    constants::replace(modules);
    replace_names(modules, false);
}

/// The same for `anonymize<keep-strings>`. Gives a sentence on the text that stays, if there is any.
pub fn anonymize_keeping_strings(modules: &mut [Module]) -> Option<String> {
    replace_names(modules, true);
    remaining_text(modules)
}

fn replace_names(modules: &mut [Module], keeps_assembly: bool) {
    let [mut types, mut strings] = [(); 2].map(|()| Pseudonyms::default());
    let mut globals = globals::GlobalNames::of(modules, keeps_assembly);
    let mut locals = FxHashMap::<Vec<u8>, Pseudonyms>::default();
    for module in modules.iter_mut() {
        for function in module.definitions() {
            let name = module.global_name(function).to_vec();
            rename_locals(module, function, locals.entry(name).or_default());
        }
        globals.rename(module, &mut types);
        rename_types(module, &mut types);
        strings::replace(module, &mut strings);
    }
}

/// The new name of each old one.
#[derive(Default)]
struct Pseudonyms {
    given: DenseMap<Vec<u8>, String>,
    counts: FxHashMap<&'static str, u32>,
}

impl Pseudonyms {
    /// `prefix` and a number, unless `old` has a new name already.
    fn of(&mut self, old: &[u8], prefix: &'static str) -> &str {
        self.given.entry(old.to_vec()).or_insert_with(|| {
            let count = self.counts.entry(prefix).or_default();
            *count += 1;
            format!("{prefix}{count}")
        })
    }

    fn name(&mut self, names: &mut Names, old: Name, prefix: &'static str) -> Name {
        let new = self.of(&names[old], prefix);
        names.intern(new)
    }
}

fn rename_locals(module: &mut Module, function: GlobalId, locals: &mut Pseudonyms) {
    let mut f = module.edit(function);
    let params = f.params().map(|param| (param, "a"));
    let blocks = f.blocks().map(|block| (block.into(), "b"));
    let insts = f.all_insts().map(|inst| (inst.into(), "v"));
    for (value, prefix) in params.chain(blocks).chain(insts).collect::<Vec<(Value, _)>>() {
        if let Some(old) = f.name(value)
            && let new = locals.name(&mut f.module.names, old, prefix)
            && new != old
        {
            f.set_name(value, Some(new));
        }
    }
}

fn rename_types(module: &mut Module, types: &mut Pseudonyms) {
    for (_, id) in module.types.named_structs().collect::<Vec<_>>() {
        if let Some(old) = module.types.struct_label(id).name()
            && !public::is_type(&module.names[old])
            && let new = types.name(&mut module.names, old, "t")
            && new != old
        {
            module.types.reinstate_struct(id, Label::Name(new));
            // The table of types has no revision of its own.
            module.header_mut();
        }
    }
}

/// The module's own lines, then the text of each inline call.
fn assembly(module: &Module) -> impl Iterator<Item = &[u8]> {
    let text = |callee: Value| match &module.constants[callee.as_const()?].kind {
        ConstKind::InlineAsm(asm) => Some(asm.text),
        _ => None,
    };
    let inline = module.bodies().flat_map(move |(_, body)| {
        body.all_insts().filter_map(move |inst| text(module.call(body, inst)?.callee))
    });
    let all = module.header().assembly.iter().copied().chain(inline);
    all.map(|text| &module.names[text]).filter(|text| !text.is_empty())
}

fn remaining_text(modules: &[Module]) -> Option<String> {
    let strings: FxHashSet<_> = modules.iter().flat_map(string_constants).collect();
    let assembly: FxHashSet<_> = modules.iter().flat_map(assembly).collect();
    let counted = |(count, one, many): (usize, &str, &str)| {
        (count > 0).then(|| format!("{count} {}", if count == 1 { one } else { many }))
    };
    let counts = [
        (strings.len(), "string constant", "string constants"),
        (assembly.len(), "piece of assembly", "pieces of assembly"),
    ];
    let parts: Vec<_> = counts.into_iter().filter_map(counted).collect();
    (!parts.is_empty()).then(|| format!("not anonymized: {}", parts.join(" and ")))
}

fn string_constants(module: &Module) -> Vec<&[u8]> {
    let held = module.globals().flat_map(|id| module.global(id).constants());
    let operands = module.bodies().flat_map(|(_, body)| {
        body.all_insts().flat_map(|inst| body.operands(inst)).filter_map(|value| value.as_const())
    });
    let (mut pending, mut seen) = (Vec::from_iter(held.chain(operands)), FxHashSet::default());
    let mut strings = Vec::new();
    while let Some(constant) = pending.pop() {
        match &module.constants[constant].kind {
            _ if !seen.insert(constant) => {}
            ConstKind::Bytes(bytes) => strings.push(&**bytes),
            kind => pending.extend(kind.operands()),
        }
    }
    strings
}
