//! What rules inlining out, whatever it would cost. Each reason follows "is not inlined:".

use irpad_ir::attributes::{AttrKind, Key, Payload};
use irpad_ir::{Body, Editor, Function, GlobalId, Inst, Intrinsic, Module, Op, TailKind};

use super::unwind::landing_pad;

/// Attributes that say what a function's code means, so that both functions must agree on them.
const SEMANTIC_KEYS: [&[u8]; 2] = [b"denormal-fp-math", b"denormal-fp-math-f32"];
/// What every x86-64 has, which rustc names only where an intrinsic needs it.
const X86_64_FEATURES: &[u8] = b"+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87";

pub fn at_call(f: &Editor, call: Inst, id: GlobalId, is_forced: bool) -> Option<&'static str> {
    let module = &*f.module;
    let operands = module.call(f, call)?;
    let [caller, callee] = [f.function(), id].map(|id| module.global(id).as_function());
    let (caller, callee, site) = (caller?, callee?, operands.site);
    let at_site = |kind| module.attributes.has(module.attributes[site.attributes].function, kind);
    let only_callee_has =
        |kind| module.function_has(id, kind) && !module.function_has(f.function(), kind);
    let differs = |key| {
        text_attribute(module, callee, key)
            .is_some_and(|it| Some(it) != text_attribute(module, caller, key))
    };
    let any_argument_has = |kind| {
        let has = |index| module.argument_attribute(f, call, index, kind).is_some();
        (0..operands.arguments.len()).any(has)
    };
    let reasons = [
        (
            module.call_has(f, call, AttrKind::NoInline) && !at_site(AttrKind::AlwaysInline)
                || at_site(AttrKind::NoInline),
            "it is noinline",
        ),
        (
            !is_forced && module.function_has(f.function(), AttrKind::OptNone),
            "the caller is optnone",
        ),
        (module.global(id).linkage.is_interposable(), "the linker may replace it"),
        (site.convention != callee.convention, "the call has another calling convention"),
        (site.tail == Some(TailKind::MustTail), "the call is musttail"),
        (!site.bundles.is_empty(), "the call has operand bundles"),
        (
            [AttrKind::InAlloca, AttrKind::Preallocated, AttrKind::SwiftError]
                .into_iter()
                .any(any_argument_has),
            "an argument is inalloca, preallocated or swifterror",
        ),
        (
            matches!(f.op(call), Op::Invoke(_)) && landing_pad(f, call).is_none(),
            "the call unwinds to a funclet",
        ),
        (
            caller.personality.zip(callee.personality).is_some_and(|(a, b)| a != b),
            "it has another personality",
        ),
        (callee.gc.is_some() && callee.gc != caller.gc, "it has another garbage collector"),
        (only_callee_has(AttrKind::NullPointerIsValid), "it may use the null pointer"),
        (
            module.function_has(id, AttrKind::StrictFp)
                != module.function_has(f.function(), AttrKind::StrictFp)
                || SEMANTIC_KEYS.into_iter().any(differs),
            "it has another floating-point environment",
        ),
        (
            !is_forced && (differs(b"target-cpu") || needs_more(module, callee, caller)),
            "it is for another processor",
        ),
    ];
    reasons.into_iter().find_map(|(holds, reason)| holds.then_some(reason))
}

pub fn in_callee(module: &Module, id: GlobalId, body: &Body) -> Result<(), &'static str> {
    if [AttrKind::Naked, AttrKind::PresplitCoroutine].iter().any(|&it| module.function_has(id, it))
    {
        return Err("it is naked, or a coroutine");
    }
    if !body.addressed_blocks().is_empty() {
        return Err("the address of one of its blocks is taken");
    }
    body.all_insts().try_for_each(|inst| match body.op(inst) {
        Op::IndirectBr | Op::CallBr(_) => Err("it has an indirect branch"),
        Op::CatchSwitch { .. } | Op::CleanupPad => Err("it has funclets"),
        Op::Alloca { inalloca: true, .. } => Err("it has an inalloca"),
        Op::Call(site) | Op::Invoke(site) => {
            if module.direct_callee(body, inst) == Some(id) {
                Err("it is recursive")
            } else if module.call_sites[site].tail == Some(TailKind::MustTail) {
                Err("it has a musttail call")
            } else if module.call_has(body, inst, AttrKind::NoDuplicate) {
                Err("it has a noduplicate call")
            } else if module.call_has(body, inst, AttrKind::ReturnsTwice)
                || module.intrinsic_call(body, inst).is_some_and(belongs_to_frame)
            {
                Err("it needs a frame of its own")
            } else {
                Ok(())
            }
        }
        _ => Ok(()),
    })
}

fn belongs_to_frame(intrinsic: Intrinsic) -> bool {
    let prefixes = [
        "va_start",
        "local",
        "gcroot",
        "coro.",
        "eh.sjlj.",
        "icall.branch.funnel",
        "experimental.convergence.",
        "experimental.deoptimize",
    ];
    prefixes.iter().any(|prefix| intrinsic.name().starts_with(prefix))
}

/// Whether the callee names a feature of the processor that the caller may lack.
fn needs_more(module: &Module, callee: &Function, caller: &Function) -> bool {
    let features =
        |function| text_attribute(module, function, b"target-features").unwrap_or_default();
    let baseline = if module.triple().starts_with(b"x86_64") { X86_64_FEATURES } else { b"" };
    let (needed, offered) = (features(callee), features(caller));
    let is_offered = |feature: &[u8]| {
        let is_in = |list: &[u8]| list.split(|&it| it == b',').any(|it| it == feature);
        feature.is_empty() || is_in(offered) || is_in(baseline) && !offered.contains(&b'-')
    };
    needed != offered && !needed.split(|&it| it == b',').all(is_offered)
}

fn text_attribute<'m>(module: &'m Module, function: &Function, key: &[u8]) -> Option<&'m [u8]> {
    let key = Key::Text(module.names.find(key)?);
    let set = module.attributes[function.attributes].function;
    match module.attributes[set].iter().find(|attribute| attribute.key == key)?.payload {
        Payload::Text(value) => Some(&module.names[value]),
        _ => Some(b""),
    }
}
