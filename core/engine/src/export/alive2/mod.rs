//! Two versions of a function as the `@src` and `@tgt` of one module, which Alive2 checks.

mod items;
mod merge;

use irpad_ir::{GlobalId, Module, Printer};

use crate::check::{Setup, unrelated};
use crate::link::{Place, State};
use crate::{CHECK_BUDGET, FunctionCheck, Request, Verdict, check, pipeline_items};
use merge::{Callees, merged};

/// The versions are those around the view's step, or the two sources. The function is the view's,
/// else the first with the weakest verdict. This runs the checker up to three times, and a comment
/// in the result says if the pair's verdict is not that of the two modules.
pub fn alive2_pair(state: &State) -> Result<String, String> {
    let request = state.request();
    let versions = super::versions(state, &request)?;
    let [source, target] = match versions.as_slice() {
        [only] if only.definitions().iter().any(|&id| only.global_name(id).starts_with(b"src")) => {
            return Ok(only.print());
        }
        _ => chosen_versions(state, versions.len() - 1).map(|version| &versions[version]),
    };
    if source.data_layout().text() != target.data_layout().text() {
        return Err("the two modules have different data layouts".to_owned());
    }
    let checks = unrelated(source, target, Setup::new(&Request::default(), CHECK_BUDGET)).functions;
    let name = match &state.view.filter.function {
        Some(name) => name,
        None => &weakest(&checks, source, target).ok_or("no function changes")?.name,
    };
    let (Some(old), Some(new)) = (definition(source, name), definition(target, name)) else {
        return Err(format!("{name} is not defined in both versions"));
    };
    let found = checks.iter().find(|check| check.name == *name);
    let expected = found.and_then(|check| check.verdict).unwrap_or(Verdict::Proved);

    let merge = |callees| merged([(source, old), (target, new)], callees);
    let shared_text = merge(Callees::Shared);
    let shared = checked(&shared_text);
    let agrees = |pair: &Result<(String, Verdict), String>| {
        // Alone, the function has more of the budget, and may be proved where it was tested.
        pair.as_ref().is_ok_and(|it| it.1.min(Verdict::Tested) == expected.min(Verdict::Tested))
    };
    let own = (!agrees(&shared)).then(|| merge(Callees::Own)).filter(|own| *own != shared_text);
    let own = own.map(|text| checked(&text)).filter(|own| agrees(own) || shared.is_err());
    let pair = own.unwrap_or(shared);
    let note = (!agrees(&pair)).then(|| format!("; In the whole modules, it is '{expected}'.\n"));
    let (text, verdict) = pair?;
    let note = note.unwrap_or_default() + &super::doubt(state).unwrap_or_default();
    Ok(format!(
        "; Two versions of {name}. The verdict of irpad check is '{verdict}'.\n{note}{text}"
    ))
}

fn chosen_versions(state: &State, last: usize) -> [usize; 2] {
    let items = pipeline_items(&state.request().pipeline).unwrap_or_default();
    let place = if state.view.place == Place::Input { Place::Result } else { state.view.place };
    place.versions(&items, last)
}

fn weakest<'a>(
    checks: &'a [FunctionCheck],
    source: &Module,
    target: &Module,
) -> Option<&'a FunctionCheck> {
    let mut checks: Vec<_> = checks.iter().filter(|check| check.verdict.is_some()).collect();
    checks.sort_by_key(|check| check.verdict);
    let is_in_both = |name| definition(source, name).and(definition(target, name)).is_some();
    checks.into_iter().find(|check| is_in_both(&check.name))
}

fn definition(module: &Module, name: &str) -> Option<GlobalId> {
    let mut printer = Printer::new(module);
    module.definitions().into_iter().find(|&id| printer.global_text(id) == name)
}

/// The module in the printer's order and numbering, and its verdict.
fn checked(text: &str) -> Result<(String, Verdict), String> {
    let state = State { source: text.into(), ..State::default() };
    let mut module = super::versions(&state, &Request::default())
        .map_err(|why| format!("the two versions do not fit into one module; {why}"))?
        .remove(0);
    module.metadata.nodes().for_each(|node| module.metadata.node_mut(node).number = None);
    let verdict = check(text.as_bytes(), &Request::default(), CHECK_BUDGET).verdict;
    Ok((module.print(), verdict.unwrap_or(Verdict::Unknown)))
}
