// The editors and the graph, and which of them is on the stage.

import { CodeEditor } from "./editor/editor";
import { setGlossary } from "./editor/hover";
import type { Sheet, Types } from "./editor/sheet";
import { download } from "./files";
import type { Graph } from "./graph/layout";
import { layOutInWorker } from "./graph/own-worker";
import { GraphView } from "./graph/view";
import { linkOrigins } from "./origins";
import { shown } from "./root";

/** `Display` of web/src/protocol.rs. */
interface Display {
  picture:
    | { kind: "code"; sheet: Sheet }
    | { kind: "columns" | "pair"; sheets: [Sheet, Sheet] }
    | { kind: "graph"; graph: Graph; lines: number[]; source: 0 | 1 }
    | { kind: "note"; text: string };
  types: Types[];
}

export class Desk {
  readonly stage = element("div", "stage");
  readonly output = CodeEditor.output("Output IR", "output");
  /** The version before the output, where that is not the input. */
  readonly before = CodeEditor.output("Source IR", "output");
  readonly #inputs: [CodeEditor, CodeEditor];
  readonly #columns = [
    CodeEditor.output("IR before", "column"),
    CodeEditor.output("IR after", "column"),
  ] as const;
  readonly #graph = new GraphView(layOutInWorker);
  readonly #note = element("p", "note");
  readonly #onBlock: (line: number) => void;
  #lastFocused?: Element;
  #isWrapped = false;

  constructor(onEdit: (isReplaced: boolean) => void, onBlock: (line: number) => void) {
    this.#inputs = [CodeEditor.input("Input IR", onEdit), CodeEditor.input("Target IR", onEdit)];
    this.#onBlock = onBlock;
    addEventListener("focusin", ({ target }) => {
      if (target instanceof Element && target.matches(".editor")) this.#lastFocused = target;
    });
    linkOrigins(this.#inputs, [this.output, this.before, ...this.#columns]);
    this.#put(this.output.element);
    void shown.then(() => {
      for (const input of this.#inputs) input.measure();
    });
  }

  input(index: 0 | 1): CodeEditor {
    return this.#inputs[index];
  }

  show({ picture, types }: Display): void {
    types.forEach((known, index) => this.#inputs[index]?.setTypes(known));
    switch (picture.kind) {
      case "code":
        this.#put(this.output.element);
        this.output.setSheet(picture.sheet, this.#isWrapped);
        break;
      case "columns":
        this.#put(...this.#columns.map((column) => column.element));
        picture.sheets.forEach((sheet, index) =>
          this.#columns[index]?.setSheet(sheet, this.#isWrapped, picture.sheets[1 - index]),
        );
        this.#columns[0].scrollWith(this.#columns[1]);
        break;
      case "pair":
        this.#put(this.before.element, this.output.element);
        this.before.setSheet(picture.sheets[0], this.#isWrapped);
        this.output.setSheet(picture.sheets[1], this.#isWrapped);
        break;
      case "graph":
        this.#put(this.#graph.element);
        this.#graph.show(picture.graph, (node) => {
          const line = picture.lines[node];
          const source = picture.graph.nodes[node]?.locations[0];
          if (source) this.#inputs[picture.source].selectLine(source.line);
          if (line !== undefined) this.#onBlock(line);
        });
        break;
      case "note":
        this.#note.textContent = picture.text;
        this.#put(this.#note);
    }
  }

  clear(): void {
    if (this.output.length > 0) this.output.setText("");
    this.#put(this.output.element);
  }

  /** For when there is no display. Until the first one, the output has no editor. */
  keep(): void {
    if (this.output.length === 0) this.output.setText("");
  }

  /** For the next display. */
  setWrapped(isWrapped: boolean): void {
    this.#isWrapped = isWrapped;
  }

  setGlossary(glossary: string): void {
    setGlossary(glossary);
  }

  /** The selection of the editor that last had the focus, or else of any. */
  selectedLines(): number[] {
    const editors = this.#editorsOnScreen();
    const hasSelection = (it: CodeEditor) =>
      it.element.isConnected && it.selectedLines().length > 0;
    const selecting = editors.filter(hasSelection);
    const editor = selecting.find((it) => it.element === this.#lastFocused) ?? selecting[0];
    return editor ? [editors.indexOf(editor), ...editor.selectedLines()] : [];
  }

  selectLines(editor: number, first: number, last: number): void {
    this.#editorsOnScreen()[editor]?.selectLine(first, last);
  }

  /** In the order of `EDITORS` in web/src/bin/page/desk.rs. */
  #editorsOnScreen(): CodeEditor[] {
    const [left, right] = this.#columns;
    return [
      ...this.#inputs,
      ...(left.element.parentNode === this.stage ? [right, left] : [this.output, this.before]),
    ];
  }

  async saveGraph(): Promise<void> {
    const svg = this.#graph.element.isConnected ? await this.#graph.toSvg() : undefined;
    if (svg !== undefined) download("graph.svg", svg);
  }

  /** Leaves alone what is there already, which so keeps its focus and its place. */
  #put(...parts: Element[]): void {
    if (this.stage.firstChild !== parts[0]) this.stage.replaceChildren(...parts);
  }
}

function element(tag: string, className: string): HTMLElement {
  return Object.assign(document.createElement(tag), { className });
}
