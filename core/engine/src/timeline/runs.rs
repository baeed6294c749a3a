//! Running the versions of a timeline.

use irpad_exec::Descent;
use irpad_ir::Module;

use super::Timeline;
use crate::link::Trial;
use crate::{Execution, Launch, Replay, check, counterparts, interpret};

/// What [`Timeline::try_out`] gives.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Runs {
    /// One, or the source's and the target's.
    pub executions: Vec<Execution>,
    /// The values that stand for each other in the two, each by its line in the source and its name.
    pub counterparts: Vec<[(usize, String); 2]>,
}

impl Runs {
    /// How each run ended, what it printed, and its buffers.
    pub fn lines(&self) -> Vec<String> {
        let headings = if self.executions.len() == 1 { ["", ""] } else { ["before: ", "after:  "] };
        let mut lines = Vec::new();
        for (heading, run) in headings.into_iter().zip(&self.executions) {
            lines.push(format!("{heading}{}", run.outcome()));
            lines.extend(
                String::from_utf8_lossy(&run.stdout).lines().map(|it| format!("  prints {it}")),
            );
            lines.extend(run.buffers.iter().map(|it| format!("  {} = {}", it.name, it.contents)));
        }
        lines
    }
}

impl Timeline {
    /// Runs a function of one version.
    pub fn interpret(&self, version: usize, launch: &Launch) -> Execution {
        interpret::in_module(self.module(version).clone(), &mut self.locator(version), launch)
    }

    /// The function that stands for `function` in the second version: itself, or within one version
    /// the `@tgtX` of a `@srcX`.
    fn counterpart(&self, [before, after]: [usize; 2], function: &str) -> Option<String> {
        if before < after {
            return Some(function.to_owned());
        }
        let target = format!("@tgt{}", function.strip_prefix("@src")?);
        interpret::entry::choose_function(self.module(after), Some(&target)).ok().and(Some(target))
    }

    /// Runs the form's function in the first version, and its namesake in the second, or within
    /// one version the `@tgtX` of a `@srcX`, with traces. Fails with what is wrong with the form.
    pub fn try_out(
        &self,
        versions: [usize; 2],
        trial: &Trial,
        budget: u64,
    ) -> Result<Runs, String> {
        let functions = self.functions(versions[0], versions[1]);
        let function = trial.function(&functions).ok_or("the module defines no function")?;
        let target = self.counterpart(versions, &function.name);
        let names = [&*function.name, target.as_deref().unwrap_or(&function.name)];
        let mut executions = if trial.input.is_empty() {
            let launch = Launch { trace: true, budget, ..trial.launch(function)? };
            match &target {
                Some(target) => self.interpret_both(versions, &launch, target).into(),
                None => vec![self.interpret(versions[0], &launch)],
            }
        } else {
            let Replay { before, after, .. } =
                self.replay(versions, names, &trial.input, budget)?;
            vec![before, after]
        };
        executions.truncate(1 + usize::from(target.is_some()));
        let sides = versions.map(|it| self.side(it));
        let counterparts = target.is_some().then(|| counterparts::values(sides, names));
        Ok(Runs { executions, counterparts: counterparts.unwrap_or_default() })
    }

    /// Runs the launch's function in one version and `target` in another. Where an integer pass has
    /// changed their types, both take the source's arguments, and give a result of its type.
    fn interpret_both(
        &self,
        versions: [usize; 2],
        launch: &Launch,
        target: &str,
    ) -> [Execution; 2] {
        interpret::both::interpret_both(versions.map(|it| self.side(it)), launch, target)
    }

    /// Runs a function of each of two versions on a [`Replay::input`], as the checker does, in at
    /// most `budget` steps each. Fails with what is wrong with the input.
    pub fn replay(
        &self,
        versions: [usize; 2],
        functions: [&str; 2],
        input: &str,
        budget: u64,
    ) -> Result<Replay, String> {
        let steps = self.steps.get(versions[0]..versions[1]).unwrap_or_default();
        let descent = match self.is_related() {
            true => {
                let mut descents = steps.iter().filter_map(check::pass_of).map(check::descent);
                descents
                    .find(|it| matches!(it, Descent::StepAddingCalls(_)))
                    .unwrap_or(Descent::Step)
            }
            false => Descent::Unrelated,
        };
        interpret::both::replay_input(
            versions.map(|it| self.side(it)),
            functions,
            descent,
            input,
            budget,
        )
    }

    fn side(&self, version: usize) -> (&Module, &[u8]) {
        (self.module(version), &self.sources[self.source_of(version)])
    }
}
