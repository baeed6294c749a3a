//! Walks the input with the steps, block by block.

use std::ops::Range;

use memchr::{memchr, memchr_iter, memrchr};

use crate::directive::{Directive, Kind, Step};
use crate::variables::Variables;
use crate::{Failure, Options};

/// How far to look for the line that a pattern was meant for.
const MAX_NEARBY_BYTES: usize = 16 << 10;
const MIN_LIKENESS: f64 = 0.4;

type Outcome<T> = Result<T, Failure>;

pub fn verify(
    steps: &[Step],
    input: &[u8],
    options: &Options,
    variables: Variables,
) -> Vec<Failure> {
    let mut verifier = Verifier { input, options, variables };
    let (mut failures, mut start) = (Vec::new(), 0);
    for (index, block) in steps.split_inclusive(|step| label(step).is_some()).enumerate() {
        let end = match block.last().and_then(label) {
            Some(label) => match verifier.expect(label, start..input.len()) {
                Ok(found) => found.end,
                Err(failure) => return [failures, vec![failure]].concat(),
            },
            None => input.len(),
        };
        if index > 0 && options.enable_var_scope {
            verifier.variables.forget_locals();
        }
        failures
            .extend(block.iter().try_fold(start, |at, step| verifier.step(step, at..end)).err());
        start = end;
    }
    failures
}

fn label(step: &Step) -> Option<&Directive> {
    step.ordered.as_ref().filter(|directive| directive.kind == Kind::Label)
}

struct Verifier<'a> {
    input: &'a [u8],
    options: &'a Options,
    variables: Variables,
}

impl Verifier<'_> {
    /// Gives the end of what it matched.
    fn step(&mut self, step: &Step, Range { mut start, end }: Range<usize>) -> Outcome<usize> {
        let mut excluded = Vec::new();
        for group in step.unordered.chunk_by(|a, b| a.kind == b.kind) {
            let group = group.iter().map(|directive| &**directive);
            if group.clone().all(|directive| directive.kind == Kind::Not) {
                excluded.extend(group);
            } else {
                let found = self.in_any_order(group, start..end)?;
                self.exclude(&std::mem::take(&mut excluded), start..found.start)?;
                start = found.end;
            }
        }
        let found = match &step.ordered {
            Some(directive) => self.in_order(directive, start..end)?,
            None => end..end,
        };
        self.exclude(&excluded, start..found.start)?;
        Ok(found.end)
    }

    fn in_order(&mut self, directive: &Directive, region: Range<usize>) -> Outcome<Range<usize>> {
        let mut found = self.expect(directive, region.clone())?;
        let (lines, problem) = match directive.kind {
            Kind::Plain(count) => {
                for done in 1..count {
                    let next =
                        self.expect(directive, found.end..region.end).map_err(|failure| {
                            Failure {
                                message: format!("{} after {done} matches", failure.message),
                                ..failure
                            }
                        })?;
                    // An empty match would only repeat itself.
                    if std::mem::replace(&mut found.end, next.end) == next.end {
                        break;
                    }
                }
                return Ok(found);
            }
            Kind::Next | Kind::Empty => (1, "is not on the line after the previous match"),
            Kind::Same => (0, "is not on the same line as the previous match"),
            _ => return Ok(found),
        };
        // The pattern of an empty line starts with the end of the line before.
        found.start += usize::from(directive.kind == Kind::Empty);
        match memchr_iter(b'\n', &self.input[region.start..found.start]).count() {
            passed if passed == lines => Ok(found),
            0 => Err(self.failure(
                directive,
                "is on the line of the previous match",
                found,
                "found here",
            )),
            _ => {
                let (place, what) = self.nearest(directive, region);
                Err(self.failure(directive, problem, place, what))
            }
        }
    }

    /// Gives what the matches of a run of `-DAG` lines span. They must not overlap.
    fn in_any_order<'d>(
        &mut self,
        group: impl Iterator<Item = &'d Directive>,
        region: Range<usize>,
    ) -> Outcome<Range<usize>> {
        let (mut taken, mut span) = (Vec::<Range<usize>>::new(), None::<Range<usize>>);
        for directive in group {
            let (mut from, mut index) = (region.start, 0);
            let found = loop {
                let found = self.expect(directive, from..region.end)?;
                index += taken[index..].partition_point(|earlier| earlier.end <= found.start);
                match taken.get(index).filter(|earlier| earlier.start < found.end) {
                    Some(earlier) => (from, index) = (earlier.end, index + 1),
                    None => break found,
                }
            };
            let earlier = span.unwrap_or(found.clone());
            span = Some(earlier.start.min(found.start)..earlier.end.max(found.end));
            if !self.options.allow_deprecated_dag_overlap {
                taken.insert(index, found);
            }
        }
        Ok(span.unwrap_or(region.start..region.start))
    }

    fn exclude(&mut self, directives: &[&Directive], region: Range<usize>) -> Outcome<()> {
        directives.iter().try_for_each(|directive| match self.find(directive, region.clone())? {
            Some(found) => {
                Err(self.failure(directive, "excluded string found in input", found, "found here"))
            }
            None => Ok(()),
        })
    }

    fn expect(&mut self, directive: &Directive, region: Range<usize>) -> Outcome<Range<usize>> {
        self.find(directive, region.clone())?.ok_or_else(|| {
            let (place, what) = self.nearest(directive, region);
            self.failure(directive, "expected string not found in input", place, what)
        })
    }

    fn find(
        &mut self,
        directive: &Directive,
        region: Range<usize>,
    ) -> Outcome<Option<Range<usize>>> {
        let (start, text) = (region.start, &self.input[region]);
        match directive.pattern.find(text, &mut self.variables, self.options.ignore_case) {
            Ok(found) => Ok(found.map(|found| start + found.start..start + found.end)),
            Err(problem) => {
                Err(self.failure(directive, &problem, self.line(start), "scanning from here"))
            }
        }
    }

    /// The line that a directive without a match was probably meant for.
    fn nearest(&self, directive: &Directive, region: Range<usize>) -> (Range<usize>, &'static str) {
        let nearby = &self.input[region.start..region.end.min(region.start + MAX_NEARBY_BYTES)];
        let mut later = memchr_iter(b'\n', nearby).map(|at| self.line(region.start + at + 1));
        let current = self.line(region.start);
        match directive.kind {
            Kind::Same => return (current, "the previous match is on this line"),
            Kind::Next | Kind::Empty => {
                return (later.next().unwrap_or(current), "this line comes next");
            }
            _ => {}
        }
        let example = directive.pattern.example(&self.variables);
        let mut best = (MIN_LIKENESS, (current.clone(), "scanning from here"));
        for line in std::iter::once(region.start..current.end.max(region.start)).chain(later) {
            let text = String::from_utf8_lossy(&self.input[line.clone()]);
            let likeness = strsim::sorensen_dice(&example, &text);
            if likeness > best.0 && !line.is_empty() {
                best = (likeness, (line, "possible intended match"));
            }
        }
        best.1
    }

    /// The line that holds an offset, without its indentation and its end.
    fn line(&self, at: usize) -> Range<usize> {
        let start = memrchr(b'\n', &self.input[..at]).map_or(0, |end| end + 1);
        let end = memchr(b'\n', &self.input[at..]).map_or(self.input.len(), |end| at + end);
        end - self.input[start..end].trim_ascii_start().len()..end
    }

    fn failure(
        &self,
        directive: &Directive,
        problem: &str,
        place: Range<usize>,
        what: &'static str,
    ) -> Failure {
        Failure {
            message: format!("{}: {problem}", directive.name),
            check: directive.place.clone(),
            input: Some((place, what)),
            notes: directive.pattern.substitutions(&self.variables),
        }
    }
}
