// A demo that is alive: its input, what the chosen view makes of it, and what the passes say.

import { CodeEditor } from "../editor/editor";
import { GraphView } from "../graph/view";
import { linkOrigins } from "../origins";
import { type Answer, ask, type Job, type Outcome, type Picture } from "./engine";
import { diagnosticRows, kindOf, listingText, make, runText, verdictRows } from "./messages";
import { markupFault, versionsOf } from "./source";

/** Each view's label, and the tab of the page that shows the same. */
const VIEWS = {
  output: ["Output", "Code"],
  diff: ["Diff", "Diff"],
  steps: ["Steps", "Diff"],
  graph: ["Graph", "Graph"],
  run: ["Run", "Run"],
  listing: ["Listing", "Code"],
} as const;

type View = keyof typeof VIEWS;

export class LiveDemo {
  readonly element = make("div", "demo");
  readonly #host: HTMLElement;
  readonly #site: URL;
  readonly #originals: string[];
  readonly #inputs: CodeEditor[];
  readonly #output = CodeEditor.output("Output IR", "column");
  readonly #graph = new GraphView(async (problem) => {
    const { layout, failure } = await ask(this.#site, { problem });
    if (!layout) throw new Error(failure);
    return layout;
  });
  readonly #stage = make("div", "stage");
  readonly #passes = make("code");
  readonly #views = make("span", "views");
  readonly #steps = make("div", "steps");
  readonly #messages = make("div", "messages");
  readonly #reset = make("button", "", "Reset");
  readonly #link = make("a", "", "Open in playground");
  #view: View = "output";
  /** In the view of the steps, the index of the chosen one among the pipeline's items. */
  #step?: number;
  /** One job at a time, so that fast typing cannot keep the other demos waiting. */
  #isRunning = false;
  #edits = 0;

  constructor(host: HTMLElement, site: URL) {
    [this.#host, this.#site, this.#originals] = [host, site, versionsOf(host)];
    const labels = ["Input IR", "Target IR"].slice(0, this.#originals.length);
    this.#inputs = labels.map((label) => CodeEditor.input(label, () => void this.#update()));
    Object.assign(this.#link, { target: "_blank", rel: "noopener" });
    Object.assign(this.#messages, { role: "status", ariaLabel: "Messages" });
    Object.assign(this.#steps, { role: "group", ariaLabel: "Steps" });
    this.#reset.onclick = () => {
      this.#restore();
      void this.#update();
    };
    // mdBook and others have keys of their own, such as the arrows for the next chapter.
    for (const type of ["keydown", "keypress", "keyup"]) {
      this.element.addEventListener(type, (event) => {
        event.stopPropagation();
      });
    }
    const bar = make("div", "bar", this.#passes, this.#views, this.#reset, this.#link);
    const inputs = make("div", "inputs", ...this.#inputs.map((input) => input.element));
    this.element.append(
      bar,
      this.#steps,
      make("div", "panes", inputs, this.#stage),
      this.#messages,
    );
    linkOrigins(this.#inputs, [this.#output]);
    this.#restore();
    this.refresh();
  }

  /** Follows the element's attributes. */
  refresh(): void {
    const isReadOnly = this.#host.hasAttribute("readonly");
    for (const input of this.#inputs) input.setLocked(isReadOnly);
    this.#reset.hidden = isReadOnly;
    this.#passes.textContent = this.#passes.title = this.#attribute("passes") ?? "";
    this.element.dataset.theme = this.#attribute("theme") ?? "";
    const draws = this.#passes.title.includes("dot-cfg");
    const usual = this.#inputs.length === 2 ? "diff" : draws ? "graph" : "output";
    const given = this.#attribute("view") ?? "";
    [this.#view, this.#step] = [Object.hasOwn(VIEWS, given) ? (given as View) : usual, undefined];
    const button = (view: View) => {
      const made = Object.assign(make("button", "", VIEWS[view][0]), { value: view });
      made.onclick = () => {
        this.#view = view;
        void this.#update();
      };
      return made;
    };
    this.#views.replaceChildren(...[...new Set<View>(["output", "diff", this.#view])].map(button));
    void this.#update();
  }

  #attribute(name: string): string | undefined {
    return this.#host.getAttribute(name) ?? undefined;
  }

  #restore(): void {
    this.#originals.forEach((text, index) => this.#inputs[index]?.setText(text));
  }

  async #update(): Promise<void> {
    for (const button of this.#views.querySelectorAll("button"))
      button.ariaPressed = String(button.value === this.#view);
    this.element.ariaBusy = "true";
    this.#edits++;
    if (this.#isRunning) return;
    this.#isRunning = true;
    for (let shown = -1; shown !== this.#edits;) await this.#run((shown = this.#edits));
    this.#isRunning = false;
    this.element.ariaBusy = "false";
  }

  #draft(): Job["draft"] {
    const [source = "", later] = this.#inputs.map((input) => input.text());
    const name = this.#attribute("function")?.replace(/^@?/, "@");
    const step = this.#view === "steps" ? this.#step : undefined;
    const view = {
      tab: VIEWS[this.#view][1],
      place: step === undefined ? ("Result" as const) : { Step: step },
      shows_points_to: this.#view === "graph" && this.#passes.title.includes("print<dyck-aa>"),
      filter: { function: this.#view === "graph" ? name : undefined },
      trial: {
        function: name,
        arguments: this.#attribute("args")?.split(";") ?? [],
        global_size: this.#attribute("global-size") ?? "",
      },
    };
    return { source, later, pipeline: this.#passes.title, view };
  }

  /** Stops as soon as a later edit has made its answers useless. */
  async #run(edits: number): Promise<void> {
    const draft = this.#draft();
    const perform = async (task: Job["task"]) => {
      const answer = await ask(this.#site, { task, draft });
      return edits === this.#edits ? answer : undefined;
    };
    // The link first, so that it is there even if a pass hangs.
    const linked = await perform({ Chore: "Link" });
    if (linked?.Made?.Ok) this.#link.href = `${this.#site.href}#${linked.Made.Ok.Text}`;
    const shown = linked?.failure === undefined ? linked && (await perform("Show")) : linked;
    if (!shown || !this.#show(shown)) return;
    if (this.#view === "run") {
      const ran = await perform("Run");
      if (ran) this.#showRuns(ran);
    }
    if (this.#host.hasAttribute("check")) {
      const checked = await perform({ Chore: "Verdict" });
      const text = checked?.Made?.Ok?.Text;
      if (text !== undefined) this.#messages.prepend(...verdictRows(text));
      else if (checked) this.#messages.prepend(make("p", "error", checked.failure ?? ""));
    }
  }

  /** Whether there is a result to go on from. */
  #show({ Shown, failure }: Answer): boolean {
    const [outcome, display] = Shown ?? [];
    if (outcome && this.#listSteps(outcome)) return false;
    const listing = outcome ? listingText(outcome) : "";
    if (display) this.#put(this.#view === "listing" ? make("pre", "", listing) : display.picture);
    // Until there is a result, what the page recorded is better than nothing.
    else if (failure !== undefined && !this.#stage.firstChild) this.#stage.append(make("slot"));
    this.#stage.classList.toggle("stale", !display && !this.#stage.querySelector("slot"));

    const said = outcome?.report.diagnostics ?? [];
    this.#inputs.forEach((input, index) => {
      const own = said.filter((it) => it.subject === ["source", "laterSource"][index]);
      const marks = own.flatMap((it) =>
        it.location ? [{ ...it.location, kind: kindOf(it), message: it.message }] : [],
      );
      input.setMarks(marks);
      input.setRemarks([]);
    });
    const troubles = [failure, markupFault(this.#host)].filter((it) => it !== undefined);
    this.#messages.replaceChildren(
      ...troubles.map((text) => make("p", "error", text)),
      ...diagnosticRows(said),
      ...(listing === "" || this.#view === "listing" ? [] : [make("pre", "", listing)]),
    );
    return display !== undefined;
  }

  #put(picture: Picture | HTMLElement): void {
    const isGraph = "graph" in picture;
    const element = "kind" in picture ? (isGraph ? this.#graph : this.#output).element : picture;
    if (this.#stage.firstChild !== element) this.#stage.replaceChildren(element);
    if (isGraph) this.#graph.show(picture.graph, () => undefined);
    else if ("kind" in picture)
      this.#output.setSheet(picture.kind === "code" ? picture.sheet : noteSheet(picture.text));
  }

  /** True if another step has been chosen, which is then being shown. */
  #listSteps({ report, items = [] }: Outcome): boolean {
    const places = items.flatMap(({ isOn }, index) => (isOn ? [index] : []));
    const all = report.steps.map((step, index) => ({ ...step, place: places[index] }));
    const changes = all.filter((step) => step.changed && this.#view === "steps");
    const choose = (place?: number) => {
      this.#step = place;
      void this.#update();
    };
    const buttons = changes.map(({ text, place }) => {
      const button = make("button", "", text.replace(/<.*/, ""));
      button.onclick = choose.bind(undefined, place);
      return Object.assign(button, { title: text, ariaPressed: String(place === this.#step) });
    });
    const hadFocus = this.#steps.matches(":focus-within");
    this.#steps.replaceChildren(...buttons);
    if (hadFocus) buttons.find((it) => it.ariaPressed === "true")?.focus();
    const isLost = changes.length > 0 && changes.every(({ place }) => place !== this.#step);
    if (isLost) choose(changes[0]?.place);
    return isLost;
  }

  #showRuns({ Ran: runs = [], failure }: Answer): void {
    this.#inputs.forEach((input, index) => {
      // @src and @tgt are both in the one input.
      const isAlone = this.#inputs.length === 1 && this.#passes.title === "";
      input.setRemarks((isAlone ? runs : runs.slice(index, index + 1)).flatMap((it) => it.remarks));
    });
    this.#output.setRemarks(runs.at(-1)?.remarks ?? []);
    this.#messages.prepend(
      make("pre", failure === undefined ? "" : "error", failure ?? runText(runs)),
    );
  }
}

function noteSheet(text: string) {
  const types = { names: [], lines: [] };
  return { text: `; ${text}`, changes: "", numbers: [], marks: [], origins: [], types };
}
