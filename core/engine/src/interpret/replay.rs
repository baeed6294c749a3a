//! The two runs of a counterexample, as executions that point into the source.

use irpad_exec::{Rerun, RerunEnding, Reruns};
use irpad_ir::{Module, Printer};

use super::both::interpret_both;
use super::{
    Buffer, Ending, Execution, Launch, Replay, cut_trace, describe, located_trace, with_stack,
};
use crate::locate::Locator;

/// A version of the code, and the source that its origins are in.
pub(crate) type Side<'a> = (&'a Module, &'a [u8]);

pub(crate) fn replay(reruns: Reruns, sides: [Side; 2]) -> Replay {
    let Reruns { source, target, arguments, input, .. } = reruns;
    let [(before_function, before), (after_function, after)] =
        [(source, sides[0]), (target, sides[1])].map(|(run, (module, source))| {
            let name = Printer::new(module).global_text(run.function);
            (name, execution(run, module, &mut Locator::new(source)))
        });
    let mut replay =
        Replay { before, after, before_function, after_function, arguments: None, input };
    replay.arguments = arguments.filter(|arguments| reproduces(&replay, arguments, sides));
    replay
}

/// A launch has addresses of its own and freezes to zero, so the difference may not show in it.
fn reproduces(replay: &Replay, arguments: &[String], sides: [Side; 2]) -> bool {
    let launch = Launch {
        function: Some(replay.before_function.clone()),
        arguments: arguments.to_vec(),
        budget: 2 * replay.before.steps.max(replay.after.steps) + 100_000,
        ..Launch::default()
    };
    let [before, after] = interpret_both(sides, &launch, &replay.after_function);
    let repeats = |run: &Execution, replayed: &Execution| {
        (run.ending, &run.result) == (replayed.ending, &replayed.result)
    };
    let buffers = before.buffers.iter().zip(&after.buffers);
    repeats(&before, &replay.before)
        && repeats(&after, &replay.after)
        && (!repeats(&before, &after) || { buffers }.any(|(old, new)| old.contents != new.contents))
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
        is_trace_cut: run.is_trace_cut,
        steps: run.steps,
        ..Execution::default()
    }
}
