//! What a worker does. It keeps the last timeline and the last log, so that another look at
//! either repeats no work.

use irpad_engine::link::{Place, Tab, Trial, View};
use irpad_engine::log::Log;
use irpad_engine::reduce::Reduction;
use irpad_engine::timeline::{Filter, Timeline};
use irpad_engine::{Graph, PipelineItem, Report, glossary, lit, passes, pipeline_items, presets};

use crate::account::Account;
use crate::chore::{self, Product};
use crate::draft::Draft;
use crate::log::{self, Files};
use crate::outcome::Outcome;
use crate::protocol::{Answer, Catalogue, Display, Job, Picture, Progress, Reply, Task};

/// A larger graph takes minutes to lay out, and is unreadable.
const MAX_NODES: usize = 400;
const MAX_EDGES: usize = 800;
/// Some seconds of work in a browser.
const RUN_BUDGET: u64 = 300_000_000;
/// A job of checking ends with the first step that passes this.
const TURN_MILLISECONDS: f64 = 50.0;

pub fn catalogue() -> Catalogue {
    let lines: Vec<String> = glossary().map(|(name, text)| [name, text].join("\t")).collect();
    Catalogue { passes: [presets(), passes()].concat(), glossary: lines.join("\n") }
}

#[derive(Default)]
pub struct Workbench {
    work: Option<Work>,
    log: Option<Log>,
}

struct Work {
    draft: Draft,
    report: Report,
    /// `None` if the pipeline is invalid.
    items: Option<Vec<PipelineItem>>,
    timeline: Option<Timeline>,
}

impl Workbench {
    pub fn work(
        &mut self,
        Job { task, draft }: Job,
        files: &dyn Files,
        clock: &dyn Fn() -> f64,
        send: &mut dyn FnMut(Reply<Display>),
    ) {
        let view = draft.view.clone();
        let mut report = |progress| send(Reply::Progress(Box::new(progress)));
        let answer = match task {
            Task::Show => self.show(draft, clock),
            Task::Check { budget, first } => {
                let (timeline, start) = (self.work_on(draft, clock).timeline.as_ref(), clock());
                let checks = (first..).map_while(|index| timeline?.check(index, budget));
                let mut reported = checks.map(|check| {
                    let examples = check.functions.iter().map(|it| it.counterexample.as_ref());
                    let trials = examples.map(|example| Trial::of(example?, check.width)).collect();
                    report(Progress::Checked(check, trials));
                });
                Answer::Checked { is_last: reported.all(|()| clock() - start < TURN_MILLISECONDS) }
            }
            Task::Run => {
                let runs = self.work_on(draft, clock).run(&view);
                Answer::Ran(runs.unwrap_or_else(|why| vec![Account::refusal(why)]))
            }
            Task::Print { is_module } => {
                Answer::Made(self.work_on(draft, clock).print(&view, is_module).map(Product::Text))
            }
            Task::Chore(chore) => Answer::Made(chore.perform(draft)),
            Task::Reduce(condition) => {
                let mut report = |best: &Reduction| report(Progress::Reduced(best.clone()));
                Answer::Reduced(chore::reduce(&draft, condition, clock, &mut report).map(Box::new))
            }
            Task::Test => Answer::Tested(lit::run(draft.source.as_bytes())),
            #[cfg(feature = "whole-engine")]
            Task::Open => Answer::Opened(crate::opening::open(files)),
            #[cfg(not(feature = "whole-engine"))]
            Task::Open => return send(Reply::Declined(draft.into())),
            Task::Log(question) => {
                let log = self.log(files, &mut |percent| report(Progress::Read(percent)));
                Answer::Looked(
                    log.and_then(|log| log::answer(log, question, &draft.request(), clock)),
                )
            }
        };
        send(Reply::Done(answer));
    }

    pub fn show(&mut self, draft: Draft, clock: &dyn Fn() -> f64) -> Answer<Display> {
        let view = draft.view.clone();
        self.work_on(draft, clock).show(&view)
    }

    fn work_on(&mut self, draft: Draft, clock: &dyn Fn() -> f64) -> &Work {
        self.work.take_if(|work| !work.draft.has_the_code_of(&draft));
        self.work.get_or_insert_with(|| Work::new(draft, clock))
    }

    fn log(&mut self, files: &dyn Files, report: &mut dyn FnMut(u32)) -> Result<&Log, String> {
        let log = self.log.take().map_or_else(|| log::read(files, report), Ok)?;
        Ok(self.log.insert(log))
    }
}

impl Work {
    fn new(draft: Draft, clock: &dyn Fn() -> f64) -> Self {
        let (source, request) = (draft.source.as_bytes(), draft.request());
        let ((report, timeline), items) = match &draft.target {
            Some(target) => {
                (Timeline::of_pair(source, target.as_bytes(), &request), Some(Vec::new()))
            }
            None => {
                (Timeline::of_pipeline(source, &request, clock), pipeline_items(&draft.pipeline))
            }
        };
        Self { draft, report, items, timeline }
    }

    fn versions(&self, place: Place, timeline: &Timeline) -> [usize; 2] {
        place.versions(self.items.as_deref().unwrap_or_default(), timeline.last())
    }

    fn show(&self, view: &View) -> Answer<Display> {
        let mut report = self.report.clone();
        let Some(timeline) = &self.timeline else {
            let outcome = Outcome::new(report, self.items.clone(), &self.draft, view.place);
            return Answer::Shown(outcome.into(), None);
        };
        if view.shows_findings && self.draft.target.is_some() {
            report.diagnostics.extend(timeline.gen_findings());
        }
        let [before, after] = self.versions(view.place, timeline);
        let functions = timeline.functions(before, after);
        let mut filter = view.filter.clone();
        filter.function.take_if(|name| functions.iter().all(|function| function.name != *name));
        let source = usize::from(self.draft.target.is_some() && after > 0);
        let picture = match view.shown_tab(self.draft.target.is_some()) {
            Tab::Run if 0 < before && before < after => {
                let left = timeline.sheet(before, &filter, &mut Report::default());
                let sheets = [left, timeline.sheet(after, &filter, &mut report)].into();
                Picture::Pair { sheets }
            }
            Tab::Code | Tab::Run => {
                Picture::Code { sheet: timeline.sheet(after, &filter, &mut report).into() }
            }
            Tab::Diff => diff(timeline, [before, after], &filter, view),
            Tab::Graph if view.shows_points_to => {
                graph(timeline.points_to(after).map(|graph| (graph, Vec::new())), source)
            }
            Tab::Graph => {
                filter.function = filter.function.or_else(|| timeline.most_telling(before, after));
                graph(timeline.control_flow(after, &filter), source)
            }
        };
        let inputs = 0..=usize::from(self.draft.target.is_some());
        let types = inputs.map(|input| timeline.source_types(input)).collect();
        let mut outcome = Outcome::new(report, self.items.clone(), &self.draft, view.place);
        outcome.describe(timeline.instruction_counts(), functions, filter.function);
        outcome.width = timeline.width();
        let lax = outcome.report.steps.iter().rposition(|step| step.text == "igc-verify");
        outcome.stricter_findings = lax.map_or(0, |step| timeline.stricter_findings(step));
        Answer::Shown(outcome.into(), Some(Display { picture, types }))
    }

    fn run(&self, view: &View) -> Result<Vec<Account>, String> {
        let timeline = self.timeline.as_ref().ok_or("the input has an error")?;
        let versions = self.versions(view.place, timeline);
        timeline.try_out(versions, &view.trial, RUN_BUDGET).map(Account::of_all)
    }

    fn print(&self, view: &View, is_module: bool) -> Result<String, String> {
        let timeline = self.timeline.as_ref().ok_or("the input has an error")?;
        let [_, version] = self.versions(view.place, timeline);
        Ok(match is_module {
            true => timeline.text(version, &view.filter),
            false => timeline.sheet(version, &view.filter, &mut Report::default()).text,
        })
    }
}

fn diff(timeline: &Timeline, [before, after]: [usize; 2], filter: &Filter, view: &View) -> Picture {
    let diff = timeline.diff(before, after, filter);
    match view.place {
        Place::Input => note("This is the input. Choose a step to see what it changes."),
        _ if !diff.is_empty() && !view.is_side_by_side => {
            Picture::Code { sheet: diff.unified().into() }
        }
        _ if !diff.is_empty() => Picture::Columns { sheets: diff.side_by_side().into() },
        _ if *filter == Filter::default() => note("Nothing changes."),
        _ => note("Nothing changes in what is shown. Some functions or details are hidden."),
    }
}

fn graph(found: Option<(Graph, Vec<u32>)>, source: usize) -> Picture {
    let Some((graph, lines)) = found.filter(|(graph, _)| !graph.nodes.is_empty()) else {
        return note("There is nothing to draw in this version.");
    };
    let (nodes, edges) = (graph.nodes.len(), graph.edges.len());
    if nodes > MAX_NODES || edges > MAX_EDGES {
        return note(&format!(
            "This graph is too large to draw: it has {nodes} nodes and {edges} edges, and the \
             limits are {MAX_NODES} and {MAX_EDGES}."
        ));
    }
    Picture::Graph { graph, lines, source }
}

fn note(text: &str) -> Picture {
    Picture::Note { text: text.to_owned() }
}
