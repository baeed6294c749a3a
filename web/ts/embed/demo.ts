// A demo that is alive: its input, its output or diff, and what the passes say.

import { CodeEditor } from "../editor/editor";
import { linkOrigins } from "../origins";
import { type Answer, ask, type Diagnostic, type Job } from "./engine";
import { codeOf } from "./fences";

const MAX_MESSAGES = 20;

export class LiveDemo {
  readonly element = make("div", "demo");
  readonly #host: HTMLElement;
  readonly #site: URL;
  readonly #original: string;
  readonly #input = CodeEditor.input("Input IR", () => void this.#run());
  readonly #output = CodeEditor.output("Output IR", "column");
  readonly #passes = make("code");
  readonly #messages = make("div", "messages");
  readonly #reset = make("button", "", "Reset");
  readonly #link = make("a", "", "Open in playground");
  readonly #views = { output: make("button", "", "Output"), diff: make("button", "", "Diff") };
  #showsDiff = false;
  /** One job at a time, so that fast typing cannot keep the other demos waiting. */
  #work: "idle" | "running" | "outdated" = "idle";

  constructor(host: HTMLElement, site: URL) {
    [this.#host, this.#site, this.#original] = [host, site, sourceOf(host)];
    Object.assign(this.#link, { target: "_blank", rel: "noopener" });
    Object.assign(this.#messages, { role: "status", ariaLabel: "Messages" });
    this.#reset.onclick = () => {
      this.#input.setText(this.#original);
      void this.#run();
    };
    for (const button of Object.values(this.#views)) {
      button.onclick = () => {
        this.#showsDiff = button === this.#views.diff;
        void this.#run();
      };
    }
    // mdBook and others have keys of their own, such as the arrows for the next chapter.
    for (const type of ["keydown", "keypress", "keyup"]) {
      this.element.addEventListener(type, (event) => {
        event.stopPropagation();
      });
    }
    const { output, diff } = this.#views;
    const bar = make("div", "bar", this.#passes, output, diff, this.#reset, this.#link);
    const panes = make("div", "panes", this.#input.element, this.#output.element);
    this.element.append(bar, panes, this.#messages);
    linkOrigins([this.#input], [this.#output]);
    this.#input.setText(this.#original);
    this.refresh();
  }

  /** Follows the element's attributes. */
  refresh(): void {
    const isReadOnly = this.#host.hasAttribute("readonly");
    this.#input.setLocked(isReadOnly);
    this.#reset.hidden = isReadOnly;
    this.#showsDiff = this.#host.getAttribute("view") === "diff";
    this.#passes.textContent = this.#passes.title = this.#host.getAttribute("passes") ?? "";
    this.element.dataset.theme = this.#host.getAttribute("theme") ?? "";
    void this.#run();
  }

  async #run(): Promise<void> {
    this.#views.diff.ariaPressed = String(this.#showsDiff);
    this.#views.output.ariaPressed = String(!this.#showsDiff);
    this.element.ariaBusy = "true";
    if (this.#work !== "idle") {
      this.#work = "outdated";
      return;
    }
    this.#work = "running";
    const draft: Job["draft"] = {
      source: this.#input.text(),
      pipeline: this.#passes.textContent,
      view: { tab: this.#showsDiff ? "Diff" : "Code" },
    };
    // The link first, so that it is there even if a pass hangs.
    const fragment = (await ask(this.#site, { task: { Chore: "Link" }, draft })).Made?.Ok?.Text;
    if (fragment !== undefined) this.#link.href = `${this.#site.href}#${fragment}`;
    this.#finish(await ask(this.#site, { task: "Show", draft }));
  }

  #finish(answer: Answer): void {
    const isOutdated = this.#work === "outdated";
    this.#work = "idle";
    if (isOutdated) void this.#run();
    else this.#show(answer);
  }

  #show({ Shown, failure }: Answer): void {
    const [outcome, display] = Shown ?? [];
    const picture = display?.picture;
    if (picture)
      this.#output.setSheet(picture.kind === "code" ? picture.sheet : noteSheet(picture.text));
    this.#output.element.classList.toggle("stale", !picture);

    const said = outcome?.report.diagnostics ?? [];
    const located = said.flatMap((it) =>
      it.subject === "source" && it.location
        ? [{ ...it.location, kind: kindOf(it), message: it.message }]
        : [],
    );
    this.#input.setMarks(located);
    const answers = (outcome?.listings ?? []).map(({ title, lines }) =>
      make(
        "pre",
        "",
        [title, ...lines.map(({ depth, text }) => "  ".repeat(depth + 1) + text)].join("\n"),
      ),
    );
    const troubles = [failure, markupFault(this.#host)].filter((it) => it !== undefined);
    const unlisted =
      said.length > MAX_MESSAGES ? [make("p", "", "The playground lists more.")] : [];
    this.#messages.replaceChildren(
      ...troubles.map((text) => make("p", "error", text)),
      ...said.slice(0, MAX_MESSAGES).map(row),
      ...unlisted,
      ...answers,
    );
    this.element.ariaBusy = "false";
  }
}

/** Without the mark of a code block, and without the indentation of the HTML around it. */
function sourceOf(host: HTMLElement): string {
  const block = [...host.querySelectorAll("pre")].find((it) => !it.closest(".linenos, .linenodiv"));
  const text = codeOf(block ?? host).replace(/^\s*; irpad-demo\b.*/, "");
  const lines = text
    .replace(/^\s*\n/, "")
    .trimEnd()
    .split("\n");
  const indents = lines.map((line) => line.search(/\S/)).filter((indent) => indent >= 0);
  const indent = indents.reduce((least, it) => Math.min(least, it), Infinity);
  return lines.map((line) => line.slice(indent).trimEnd()).join("\n");
}

/** HTML takes `<i32 1, i32 2>` for a tag, and what was in it is lost. */
function markupFault(host: HTMLElement): string | undefined {
  const stray = [...host.querySelectorAll("*")].find((it) => it instanceof HTMLUnknownElement);
  return (
    stray &&
    `The page's HTML took "<${stray.localName}" in this demo for a tag. Write "&lt;" for "<".`
  );
}

function noteSheet(text: string) {
  const types = { names: [], lines: [] };
  return { text: `; ${text}`, changes: "", numbers: [], marks: [], origins: [], types };
}

function kindOf({ finding, severity }: Diagnostic) {
  return finding ? ("finding" as const) : severity;
}

function row(diagnostic: Diagnostic): HTMLElement {
  const { subject, location, message, help } = diagnostic;
  const place = subject === "source" && location ? ` at line ${String(location.line)}` : "";
  const kind = make("b", kindOf(diagnostic), kindOf(diagnostic) + place);
  return make("p", "", kind, ` ${message}${help === undefined ? "" : ` (${help})`}`);
}

function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className = "",
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}
