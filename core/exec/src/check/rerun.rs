//! Runs a counterexample once more on each side, for someone to watch.

use irpad_ir::{ApInt, GlobalId, Inst, Module, Type};

use super::breaches::Conduct;
use super::carry::{backward, is_same};
use super::compare::Mismatch;
use super::execute::{Choosing, Ending, Meter, Run};
use super::explain::{bytes_text, object_name};
use super::pair::{Pair, Side};
use super::record::record;
use super::replay::replay;
use super::trial::Trial;
use super::version::Version;
use super::{Descent, layout, notation};
use crate::{Byte, ObjectId, Pointer, Reason, Stop, Traced, Val, show};

/// Of a buffer that is written out as a constant.
const LONGEST_BUFFER: usize = 256;

/// What the two functions do on a counterexample.
#[derive(Debug)]
#[non_exhaustive]
pub struct Reruns {
    pub source: Rerun,
    pub target: Rerun,
    /// Each argument as a constant without its type, or for a pointer its buffer's contents with
    /// theirs. `None` if there is more to the input, such as aliasing or what a callee does.
    pub arguments: Option<Vec<String>>,
    /// All of the input, for [`rerun_on`].
    pub input: String,
}

/// One side's run. Objects have the names that the counterexample gives them, or their alloca's.
#[derive(Debug)]
#[non_exhaustive]
pub struct Rerun {
    pub function: GlobalId,
    pub ending: RerunEnding,
    /// The name and the bytes of each object that an argument points into or either side writes.
    pub buffers: Vec<(String, String)>,
    pub trace: Vec<Traced>,
    pub is_trace_cut: bool,
    pub steps: u64,
}

#[derive(Debug)]
pub enum RerunEnding {
    /// With this constant, in the source's type, unless the function is void.
    Returned(Option<String>),
    Stopped(Stop),
    /// The unknown function that is called here does not return.
    Halted(Option<(GlobalId, Inst)>),
    /// The source makes no such call, so nothing is known of what follows.
    Diverged(Vec<(GlobalId, Inst)>),
    Endless,
}

/// A trial on which the two differ.
pub struct Refutation {
    pub trial: Trial,
    pub mismatch: Mismatch,
    /// No run that showed the difference had more.
    pub step_limit: u64,
}

/// Runs a function of each module on the text of an input, or says what is wrong with that.
/// `descent` is as for [`check_modules`](super::check_modules).
pub fn rerun_on(
    [(before, source), (after, target)]: [(&Module, GlobalId); 2],
    descent: Descent,
    input: &str,
    step_limit: u64,
) -> Result<Reruns, String> {
    let unified = layout::unify(before, after);
    let [before, after] = unified.as_ref().map_or([before, after], |it| it.modules.each_ref());
    let [old, new] = Version::both(before, after, descent != Descent::Unrelated);
    let added_calls = if let Descent::StepAddingCalls(name) = descent { Some(name) } else { None };
    let pair = Pair { is_traced: true, ..Pair::new((&old, source), (&new, target), added_calls)? };
    let (trial, script) = notation::read(&pair, input)?;
    Ok(Reruns { input: input.to_owned(), ..run_both(&pair, &trial, &script, step_limit) })
}

pub fn rerun(mut pair: Pair, Refutation { trial, mismatch, step_limit }: &Refutation) -> Reruns {
    pair.is_traced = true;
    let reruns = run_both(&pair, trial, &mismatch.script, *step_limit);
    let [brief, whole] =
        [false, true].map(|it| notation::write(&pair, trial, &mismatch.script, it));
    let will_do = |(trial, script): (Trial, Vec<ApInt>)| {
        let again = run_both(&pair, &trial, &script, *step_limit);
        again.source.is_like(&reruns.source) && again.target.is_like(&reruns.target)
    };
    let is_brief = brief == whole || notation::read(&pair, &brief).is_ok_and(will_do);
    Reruns { input: if is_brief { brief } else { whole }, ..reruns }
}

impl Rerun {
    fn is_like(&self, other: &Self) -> bool {
        let values = self.trace.iter().zip(&other.trace);
        (self.steps, &self.buffers) == (other.steps, &other.buffers) && { values }
            .all(|(ours, theirs)| ours.value == theirs.value)
    }
}

/// Leaves the text of the input empty.
fn run_both(pair: &Pair, trial: &Trial, script: &[ApInt], step_limit: u64) -> Reruns {
    let meter = &mut Meter { left: u64::MAX };
    let source = record(pair, trial, Choosing::Script(&[]), step_limit, meter);
    let target = replay(pair, trial, &source, script, step_limit, meter);

    let touches = source.run.observed.touches().chain(target.run.observed.touches());
    let mut is_written = vec![false; trial.objects.len()];
    for id in touches.filter(|touch| touch.is_write).filter_map(|touch| touch.pointer.object) {
        if let Some(is_written) = is_written.get_mut(id.index()) {
            *is_written = true;
        }
    }
    let matters =
        |&id: &ObjectId| is_written[id.index()] || trial.arguments_into(id).next().is_some();
    let shown: Vec<_> = trial.ids().filter(matters).collect();

    let old_ending = ending(pair, trial, &pair.source, &source.run);
    let broken = Conduct { pair, trial, side: &pair.target, run: &target.run }.breach();
    let broken = broken.filter(|it| it.is_sure).map(|it| it.why);
    let new_ending = match (ending(pair, trial, &pair.target, &target.run), broken) {
        (RerunEnding::Stopped(stop), _) if target.has_diverged => RerunEnding::Diverged(stop.stack),
        (ending @ RerunEnding::Stopped(Stop { reason: Reason::Undefined(_), .. }), _)
        | (ending, None) => ending,
        (_, Some(why)) => RerunEnding::Stopped(Box::new(Reason::Undefined(why.to_owned())).into()),
    };
    let side = |side: &Side, run: Run, ending| {
        let buffer = |&id: &ObjectId| {
            let bytes = &run.machine.memory.object(id)?.bytes;
            Some((object_name(pair, trial, id), bytes_text(pair, trial, bytes)))
        };
        Rerun {
            function: side.function,
            ending,
            buffers: shown.iter().filter_map(buffer).collect(),
            trace: run.trace.values,
            is_trace_cut: run.trace.is_cut,
            steps: run.steps,
        }
    };
    Reruns {
        input: String::new(),
        arguments: plain_arguments(pair, trial).filter(|_| source.events.is_empty()),
        source: side(&pair.source, source.run, old_ending),
        target: side(&pair.target, target.run, new_ending),
    }
}

fn ending(pair: &Pair, trial: &Trial, side: &Side, run: &Run) -> RerunEnding {
    match &run.ending {
        Ending::Returned(value) => {
            let types = [&pair.source, side].map(|side| (side.module, side.result()));
            let text = |ty| match is_same(types[0], types[1]) {
                true => run.trace.text(pair, trial, &run.machine, ty, value),
                false => {
                    show(types[0].0, types[0].1, &backward(value, types[0], types[1]), &|_| None)
                }
            };
            RerunEnding::Returned(Some(side.result()).filter(|&ty| ty != Type::VOID).map(text))
        }
        Ending::Halted => RerunEnding::Halted(run.trace.last_call),
        Ending::Endless => RerunEnding::Endless,
        Ending::Stopped(stop) => RerunEnding::Stopped(stop.clone()),
    }
}

fn plain_arguments(pair: &Pair, trial: &Trial) -> Option<Vec<String>> {
    if trial.objects.iter().any(|object| object.global.is_some() && object.bytes.is_some()) {
        return None;
    }
    let module = pair.source.module;
    let text = |(value, &ty): (&Val, &Type)| match *value {
        Val::Pointer(Pointer { object: Some(id), address, .. }) => {
            let object = trial.object(id).filter(|object| object.address == address)?;
            let is_its_own = trial.arguments_into(id).count() == 1 && !trial.is_public(id);
            buffer_constant(object.bytes.as_ref().filter(|_| is_its_own)?)
        }
        _ if value.objects().next().is_some() => None,
        _ => {
            let typed = show(module, ty, value, &|_| None);
            Some(typed.strip_prefix(&module.type_text(ty))?.trim_start().to_owned())
        }
    };
    trial.arguments.iter().zip(pair.source.params()).map(text).collect()
}

fn buffer_constant(bytes: &[Byte]) -> Option<String> {
    let ty = format!("[{} x i8]", bytes.len());
    if bytes.iter().all(|byte| *byte == Byte::default()) {
        return Some(format!("{ty} zeroinitializer"));
    }
    if bytes.len() > LONGEST_BUFFER || bytes.iter().any(|byte| byte.object.is_some()) {
        return None;
    }
    let element = |byte: &Byte| match byte.poison {
        0 => format!("i8 {}", byte.bits as i8),
        _ => "i8 poison".to_owned(),
    };
    Some(format!("{ty} [{}]", bytes.iter().map(element).collect::<Vec<_>>().join(", ")))
}
