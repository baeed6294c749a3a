//! The one way from bytes to a module: parsed, upgraded and verified.

use irpad_ir::{self as ir, Module, Span};
use irpad_syntax::Options;
use tiny_sort::stable::sort_by_key;

use crate::locate::{Locator, convert};
use crate::opt_command::read_pipeline;
use crate::paste::Paste;
use crate::{Diagnostic, INPUT_LIMIT, LLVM_VERSIONS, Pointers, Request, Subject};

/// The module, if it is valid, and all that is said of it.
type Loaded = (Option<Module>, Vec<ir::Diagnostic>);

/// A text that cannot be read as it is gets the repairs for a paste.
pub fn load(source: &[u8], request: &Request) -> Loaded {
    let mut options = options_of(request);
    options.refuses_misspellings = true;
    load_with(source, request, options)
}

fn load_with(source: &[u8], request: &Request, options: Options) -> Loaded {
    let parsed = parse_with(source, request, options);
    // An error with no place is about the kind or the size of the whole input.
    let may_be_paste = parsed.0.is_none() && parsed.1.iter().all(|it| it.span != Span::default());
    let Some(paste) = may_be_paste.then(|| Paste::repair(source, request)).flatten() else {
        return verified(parsed);
    };
    let (mut module, mut diagnostics) = verified(parse_with(&paste.text, request, options));
    paste.restore(module.as_mut(), &mut diagnostics);
    (module.filter(|_| !diagnostics.iter().any(ir::Diagnostic::is_error)), diagnostics)
}

fn verified((module, mut diagnostics): Loaded) -> Loaded {
    if let Some(module) = &module {
        diagnostics.extend(ir::verify(module));
        sort_by_key(&mut diagnostics, |diagnostic| diagnostic.span.start);
    }
    (module.filter(|_| !diagnostics.iter().any(ir::Diagnostic::is_error)), diagnostics)
}

/// [`load`] without the repairs and the verifier, so the module may be invalid.
pub fn parse(source: &[u8], request: &Request) -> Loaded {
    parse_with(source, request, options_of(request))
}

pub fn options_of(request: &Request) -> Options {
    let mut options = Options::default();
    options.fragment = request.fragment;
    options.llvm_version =
        request.llvm_version.map(|v| v.clamp(*LLVM_VERSIONS.start(), *LLVM_VERSIONS.end()));
    options.pointers = request.pointers.map(|pointers| match pointers {
        Pointers::Typed => ir::Pointers::Typed,
        Pointers::Opaque => ir::Pointers::Opaque,
    });
    options
}

fn parse_with(source: &[u8], request: &Request, options: Options) -> Loaded {
    if source.len() > INPUT_LIMIT {
        let message =
            format!("the input is larger than {} MB, which is irpad's limit", INPUT_LIMIT >> 20);
        return (None, vec![ir::Diagnostic::error(Span::default(), message)]);
    }
    let target = read_pipeline(&request.pipeline).unwrap_or_default().1;
    #[cfg(feature = "bitcode")]
    if crate::is_bitcode(source) {
        return match crate::bitcode::read(source, options) {
            Ok(mut module) => {
                target.apply(&mut module);
                (Some(module), Vec::new())
            }
            Err(error) => (None, vec![*error]),
        };
    }
    let parsed = target.parse(source, options);
    (parsed.module, parsed.diagnostics)
}

/// Two modules, if both are valid, and all that is said of them. No pipeline is run. They may be
/// a compiler's dumps, so no name is taken for a misspelling.
pub fn load_pair(
    before: &[u8],
    after: &[u8],
    request: &Request,
) -> (Option<[Module; 2]>, Vec<Diagnostic>) {
    let mut all = Vec::new();
    let [before, after] =
        [(before, Subject::Source), (after, Subject::LaterSource)].map(|(source, subject)| {
            let ((module, diagnostics), mut locator) =
                (load_with(source, request, options_of(request)), Locator::new(source));
            all.extend(diagnostics.into_iter().map(|it| convert(it, subject, &mut locator)));
            module
        });
    (before.zip(after).map(|(before, after)| with_one_layout([before, after])), all)
}

/// A paste that lacks a data layout is for the same target as the one that it is compared with.
fn with_one_layout(mut modules: [Module; 2]) -> [Module; 2] {
    if let Some(bare) = modules.iter().position(|it| it.data_layout().text().is_empty())
        && !modules[1 - bare].data_layout().text().is_empty()
    {
        let layout = modules[1 - bare].data_layout().clone();
        modules[bare].set_data_layout(layout);
    }
    modules
}
