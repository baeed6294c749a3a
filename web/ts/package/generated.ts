// Generated from the Rust types by `BLESS=1 cargo test -p irpad-web`.

/**
 * All that any function takes. `decodeLink` gives the fields that a link holds.
 */
export type Arguments = {
/**
 * The IR.
 */
source: string,
/**
 * A target to check against the source, in place of running a pipeline.
 */
laterSource?: string,
/**
 * Passes with their options, as in `sroa,igc-verify<strict>`.
 */
pipeline: string,
/**
 * Fill in the declarations that a function copied out of a dump left behind.
 */
fragment: boolean,
/**
 * The LLVM release that must read the output.
 */
llvmVersion?: number,
/**
 * Take no argument to be undef.
 */
disableUndefInput: boolean,
/**
 * Give the module after each step that changes it.
 */
printChanges: boolean,
/**
 * The steps that the check of each changed function may take.
 */
budget?: number,
/**
 * A whole link, or the part after its `#`.
 */
link: string, };

/**
 * The outcome of one check.
 */
export type CheckReport = {
/**
 * The weakest of all; `None` if the request was rejected.
 */
verdict: Verdict | null,
/**
 * One for each step of the pipeline that ran, or a single one if there was no pipeline.
 */
steps: Array<StepCheck>,
/**
 * All that reading, verifying and the steps had to say.
 */
diagnostics: Array<Diagnostic>, };

/**
 * An input on which the target does what the source cannot. The texts are for people.
 */
export type Counterexample = {
/**
 * Such as `%x = i32 1`.
 */
arguments: Array<string>,
/**
 * The buffers and globals that matter, as they are at the call.
 */
memory: Array<string>,
/**
 * What the unknown functions did.
 */
calls: Array<string>,
/**
 * What the source does, such as `returns i1 true`.
 */
before: string,
/**
 * What the target does in its place.
 */
after: string,
/**
 * Set if the difference is a liberty that LLVM knowingly takes, and no other was found.
 */
liberty?: string | null, };

/**
 * One message about the source or the pipeline.
 */
export type Diagnostic = {
/**
 * How much it matters.
 */
severity: Severity,
/**
 * What is the matter, without the position.
 */
message: string,
/**
 * The text that its locations are in.
 */
subject: Subject,
/**
 * Where it is, unless it is about no one place.
 */
location: Location | null,
/**
 * Where the instruction in question stands in [`Report::output`], if it is still there.
 */
outputLocation: Location | null,
/**
 * Other places that explain it.
 */
notes: Array<Note>,
/**
 * What to do about it.
 */
help: string | null,
/**
 * The index in [`Report::steps`] of the step that said it.
 */
step: number | null,
/**
 * Set when a target's rule is broken by IR that is otherwise valid.
 */
finding: Finding | null,
/**
 * An edit that a front end can offer.
 */
remedy?: Remedy | null, };

/**
 * An arrow between two of [`Graph::nodes`], by their indices.
 */
export type Edge = {
/**
 * The node at its tail.
 */
from: number,
/**
 * The node at its head.
 */
to: number,
/**
 * Plain text, perhaps empty.
 */
label: string, };

/**
 * A small module that shows what a pass does.
 */
export type Example = {
/**
 * The passes to run on it.
 */
pipeline: string,
/**
 * What to look at.
 */
summary: string,
/**
 * The IR.
 */
source: string, };

/**
 * The rule behind a finding of `igc-verify`.
 */
export type Finding = {
/**
 * A short stable name, such as `lane-count`.
 */
rule: string,
/**
 * The rule is irpad's own: IGC's verifier lets this through.
 */
ours: boolean,
/**
 * The pass that removes the violation, if there is one.
 */
removedBy: string | null,
/**
 * In a [timeline](crate::timeline)'s report, the index of the step that made the violation,
 * unless the input has it.
 */
introducedBy?: number | null, };

/**
 * What is known of one function.
 */
export type FunctionCheck = {
/**
 * With its `@`.
 */
name: string,
/**
 * `None` if only one version defines it, and no other module can depend on that.
 */
verdict: Verdict | null,
/**
 * How it was proved, why it was not, or which version defines it.
 */
reason: string | null,
/**
 * A name for the kind of reason why it was not proved, such as `budget` or `not-run`.
 */
reasonKind: string | null,
/**
 * What the verdict leaves out.
 */
note: string | null,
/**
 * The number of inputs, if it is tested.
 */
inputs: number | null,
/**
 * Set if it differs, or would but for a doubt that a [log](crate::log::Pair) has noted, or for
 * a liberty that is allowed.
 */
counterexample: Counterexample | null, };

/**
 * A directed graph.
 */
export type Graph = {
/**
 * The caption.
 */
title: string,
/**
 * Set if the pass is meant to write it to a file. It names no folder.
 */
fileName: string | null,
/**
 * The boxes.
 */
nodes: Array<Node>,
/**
 * The arrows.
 */
edges: Array<Edge>, };

/**
 * One answer.
 */
export type Line = {
/**
 * How far it is indented.
 */
depth: number,
/**
 * Without its indentation.
 */
text: string,
/**
 * Where the things that it names stand in the source.
 */
locations: Array<Location>, };

/**
 * The answers of one analysis, usually for one function.
 */
export type Listing = {
/**
 * The heading.
 */
title: string,
/**
 * The answers, in the order in which they are printed.
 */
lines: Array<Line>, };

/**
 * A range of text.
 */
export type Location = {
/**
 * Byte offset of the first byte.
 */
start: number,
/**
 * Byte offset just past the last byte.
 */
end: number,
/**
 * Line of `start`, from 1.
 */
line: number,
/**
 * Column of `start` in characters, from 1.
 */
column: number, };

/**
 * A box in a graph.
 */
export type Node = {
/**
 * Plain text, perhaps of several lines.
 */
label: string,
/**
 * Where the things that it stands for are in the source.
 */
locations: Array<Location>, };

/**
 * A second place that a diagnostic points at.
 */
export type Note = {
/**
 * What this place has to do with it.
 */
message: string,
/**
 * In the same text as the diagnostic.
 */
location: Location, };

/**
 * A pass or a preset.
 */
export type PassInfo = {
/**
 * What a pipeline calls it.
 */
name: string,
/**
 * Other names that a pipeline may use.
 */
aliases: Array<string>,
/**
 * A heading to list it under.
 */
group: string,
/**
 * What it does, in one line.
 */
summary: string,
/**
 * Where the pass comes from, and how ours differs. Empty for a preset.
 */
origin: string,
/**
 * What may stand between its angle brackets.
 */
options: Array<PassOption>,
/**
 * It means nothing without one of its options.
 */
needsOption: boolean,
/**
 * The passes that a preset stands for.
 */
steps: Array<string>,
/**
 * Modules that show it at work.
 */
examples: Array<Example>, };

/**
 * A word that may stand between a pass's angle brackets. In `name=N`, `N` is any number.
 */
export type PassOption = {
/**
 * As a pipeline spells it.
 */
name: string,
/**
 * What it changes, in one line.
 */
summary: string, };

/**
 * An edit that removes the cause of a diagnostic.
 */
export type Remedy = "dropOptnone";

/**
 * The outcome of one request.
 */
export type Report = {
/**
 * The module after the last step that succeeded; `None` if the request was rejected.
 */
output: string | null,
/**
 * The module as it was read, if the request asked for changes.
 */
input: string | null,
/**
 * All that reading, verifying and the steps had to say, in that order.
 */
diagnostics: Array<Diagnostic>,
/**
 * The steps that ran, including one that failed.
 */
steps: Array<Step>,
/**
 * The pipeline of a `; RUN:` line in the source.
 */
offeredPipeline: string | null,
/**
 * A sentence for each thing that the `; RUN:` lines ask of opt and that pipeline leaves out.
 */
notOffered: Array<string>, };

/**
 * How much a diagnostic matters.
 */
export type Severity = "error" | "warning" | "remark";

/**
 * One pass of the pipeline, after it ran.
 */
export type Step = {
/**
 * The pass's name, without options.
 */
pass: string,
/**
 * The pass as a pipeline spells it, options included.
 */
text: string,
/**
 * It edited the module.
 */
changed: boolean,
/**
 * The step's result was invalid or too large, and was discarded.
 */
failed: boolean,
/**
 * How long it took, by the caller's clock.
 */
milliseconds: number,
/**
 * The module after a step that changed it, if the request asked for changes.
 */
output: string | null,
/**
 * What a step that prints an analysis found.
 */
listings: Array<Listing>,
/**
 * What a step that draws made.
 */
graphs: Array<Graph>, };

/**
 * A comparison of two versions of the code.
 */
export type StepCheck = {
/**
 * The pass that made the target version, as a pipeline spells it.
 */
pass: string | null,
/**
 * What `iN` stands for, if the source has that type.
 */
width?: number | null,
/**
 * The weakest of its functions'.
 */
verdict: Verdict,
/**
 * What the verdict leaves out, or why there are no functions to give one.
 */
note: string | null,
/**
 * The functions that the two versions have in different forms, or that only one has.
 */
functions: Array<FunctionCheck>,
/**
 * How many others are the same in both, along with all that they use.
 */
unchanged: number, };

/**
 * The text that a diagnostic's locations point into.
 */
export type Subject = "source" | "laterSource" | "pipeline";

/**
 * How much is known of a refinement, from the weakest up.
 */
export type Verdict = "differs" | "unknown" | "tested" | "proved";
