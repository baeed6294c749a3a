//! Runs a source and its target on one input.

use irpad_exec::{Argument, Descent, carried_argument, carried_result, rerun_on};
use irpad_ir::{GlobalId, Module};
use irpad_syntax::parse_constant;

use super::entry::{argument, choose_function};
use super::replay::{Side, replay};
use super::{Execution, Launch, Replay, in_module};
use crate::locate::Locator;

/// The launch is the source's.
pub fn interpret_both(sides: [Side; 2], launch: &Launch, target: &str) -> [Execution; 2] {
    let run = |(module, source): Side, launch: &Launch| {
        in_module(module.clone(), &mut Locator::new(source), launch)
    };
    let mut carried = Launch { function: Some(target.to_owned()), ..launch.clone() };
    let functions = choose(sides, [launch.function.as_deref(), Some(target)]).ok();
    for (index, text) in carried.arguments.iter_mut().enumerate() {
        *text = functions.and_then(|it| for_target(it, index, text)).unwrap_or(text.clone());
    }
    let mut after = run(sides[1], &carried);
    after.result =
        after.result.map(|text| functions.and_then(|it| for_source(it, &text)).unwrap_or(text));
    [run(sides[0], launch), after]
}

pub fn replay_input(
    sides: [Side; 2],
    functions: [&str; 2],
    descent: Descent,
    input: &str,
    budget: u64,
) -> Result<Replay, String> {
    Ok(replay(rerun_on(choose(sides, functions.map(Some))?, descent, input, budget)?, sides))
}

type Functions<'a> = [(&'a Module, GlobalId); 2];

fn choose<'a>(sides: [Side<'a>; 2], names: [Option<&str>; 2]) -> Result<Functions<'a>, String> {
    let function =
        |side: usize| choose_function(sides[side].0, names[side]).map(|id| (sides[side].0, id));
    Ok([function(0)?, function(1)?])
}

fn for_target([(module, source), target]: Functions, index: usize, text: &str) -> Option<String> {
    let (ty, mut module) = (*module.signature(source).params.get(index)?, module.clone());
    let Ok(Argument::Value(constant)) = argument(&mut module, ty, text) else { return None };
    carried_argument([(&module, source), target], index, constant)
}

/// No constant has only some bits undef, so such a result stays as it is.
fn for_source([source, (module, target)]: Functions, text: &str) -> Option<String> {
    let (mut module, text) = (module.clone(), Some(text).filter(|it| !it.contains("/*"))?);
    let constant = parse_constant(&mut module, text.as_bytes(), None).ok()?;
    carried_result([source, (&module, target)], constant)
}
