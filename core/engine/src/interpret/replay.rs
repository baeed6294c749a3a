//! The two runs of a counterexample, as executions that point into the source.

use irpad_exec::{Rerun, RerunEnding, Reruns};
use irpad_ir::{Module, Printer};

use super::{
    Buffer, Ending, Execution, Launch, Replay, cut_trace, describe, in_module, located_trace,
    with_stack,
};
use crate::locate::Locator;

/// A version of the code, and the source that its origins are in.
pub(crate) type Side<'a> = (&'a Module, &'a [u8]);

pub(crate) fn replay(reruns: Reruns, sides: [Side; 2]) -> Replay {
    let Reruns { source, target, arguments, .. } = reruns;
    let [(before_function, before), (after_function, after)] =
        [(source, sides[0]), (target, sides[1])].map(|(run, (module, source))| {
            let name = Printer::new(module).global_text(run.function);
            (name, execution(run, module, &mut Locator::new(source)))
        });
    let mut replay = Replay { before, after, before_function, after_function, arguments: None };
    replay.arguments = arguments.filter(|arguments| reproduces(&replay, arguments, sides));
    replay
}

/// A launch has addresses of its own and freezes to zero, so the difference may not show in it.
fn reproduces(replay: &Replay, arguments: &[String], sides: [Side; 2]) -> bool {
    let run = |(module, source): Side, function: &str, replayed: &Execution| {
        let launch = Launch {
            function: Some(function.to_owned()),
            arguments: arguments.to_vec(),
            budget: 2 * replayed.steps + 100_000,
            ..Launch::default()
        };
        let run = in_module(module.clone(), &mut Locator::new(source), &launch);
        let contents: Vec<_> = run.buffers.into_iter().map(|buffer| buffer.contents).collect();
        (run.ending == replayed.ending && run.result == replayed.result)
            .then_some((run.ending, run.result, contents))
    };
    let before = run(sides[0], &replay.before_function, &replay.before);
    let after = run(sides[1], &replay.after_function, &replay.after);
    before.zip(after).is_some_and(|(before, after)| before != after)
}

fn execution(run: Rerun, module: &Module, source: &mut Locator) -> Execution {
    let mut result = None;
    let saying = |ending, message: &str| (ending, Some(message.to_owned()));
    let ((ending, message), stack) = match run.ending {
        RerunEnding::Returned(value) => {
            result = value;
            ((Ending::Returned, None), Vec::new())
        }
        RerunEnding::Stopped(stop) => (describe(&stop.reason, run.steps), stop.stack),
        RerunEnding::Halted(call) => {
            (saying(Ending::Halted, "this call does not return"), Vec::from_iter(call))
        }
        RerunEnding::Diverged(stack) => {
            (saying(Ending::Diverged, "this call matches none of the source's"), stack)
        }
        RerunEnding::Endless => (saying(Ending::Endless, "the code loops for ever"), Vec::new()),
    };
    let cut = run.is_trace_cut.then(|| cut_trace(run.trace.len()));
    let stop = message.map(|message| with_stack(module, &stack, message, source));
    let buffers = run.buffers.into_iter().map(|(name, contents)| Buffer { name, contents });
    Execution {
        ending,
        diagnostics: cut.into_iter().chain(stop).collect(),
        result,
        buffers: buffers.collect(),
        trace: located_trace(module, run.trace, source),
        steps: run.steps,
        ..Execution::default()
    }
}
