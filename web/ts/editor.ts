// CodeMirror, cut down to what the page needs. Offsets count UTF-16 units.

import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Annotation, EditorState, type Extension, Transaction } from "@codemirror/state";
import { drawSelection, EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";

import { llvm } from "./language";
import { theme } from "./theme";

interface Mark {
  start: number;
  end: number;
  kind: "error" | "finding" | "warning" | "remark";
  message: string;
}

const severities: Record<Mark["kind"], Diagnostic["severity"]> = {
  error: "error",
  finding: "warning",
  warning: "info",
  remark: "hint",
};

/** Marks a change as the page's, not the user's. */
const fromPage = Annotation.define<true>();

/** Left to do this itself, Chromium writes an inline style, which the security policy reports. */
const typeOverSelection = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    if (inputType !== "insertText" || data === null || view.state.selection.main.empty)
      return false;
    view.dispatch(view.state.replaceSelection(data), {
      userEvent: "input.type",
      scrollIntoView: true,
    });
    return true;
  },
});

export class CodeEditor {
  readonly element = document.createElement("div");
  readonly #view: EditorView;
  #hasHadText = false;

  static input(onEdit: () => void): CodeEditor {
    return new CodeEditor("Input IR", [
      history(),
      typeOverSelection,
      keymap.of(historyKeymap),
      placeholder("Paste LLVM IR here, or choose an example."),
      EditorView.updateListener.of(({ transactions }) => {
        if (transactions.some((it) => it.docChanged && !it.annotation(fromPage))) onEdit();
      }),
    ]);
  }

  static output(): CodeEditor {
    return new CodeEditor("Output IR", EditorState.readOnly.of(true));
  }

  private constructor(label: string, extensions: Extension) {
    this.element.className = "editor";
    // In a shadow root CodeMirror adopts its style sheet; elsewhere it writes a <style> element,
    // which the content security policy forbids.
    const root = this.element.attachShadow({ mode: "open" });
    this.#view = new EditorView({
      root,
      parent: root,
      extensions: [
        extensions,
        llvm,
        theme,
        lineNumbers(),
        drawSelection(),
        bracketMatching(),
        keymap.of([...defaultKeymap, ...searchKeymap]),
        EditorView.contentAttributes.of({ "aria-label": label }),
      ],
    });
  }

  get length(): number {
    return this.#view.state.doc.length;
  }

  text(): string {
    return this.#view.state.doc.toString();
  }

  /** Replaces the text, as one step of undo, and keeps the reader's place where it can. */
  setText(text: string): void {
    this.#view.dispatch({
      changes: difference(this.text(), text),
      annotations: [
        fromPage.of(true),
        isolateHistory.of("full"),
        // Undo should stop at the first text, not at an empty editor.
        Transaction.addToHistory.of(this.#hasHadText),
      ],
    });
    this.#hasHadText = true;
  }

  setMarks(marks: Mark[]): void {
    const diagnostics = marks.map(({ start, end, kind, message }) => ({
      from: this.#clamp(start),
      to: this.#clamp(end),
      severity: severities[kind],
      message,
    }));
    this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics));
  }

  scrollToTop(): void {
    this.#view.dispatch({ selection: { anchor: 0 }, scrollIntoView: true });
  }

  select(start: number, end: number): void {
    const anchor = this.#clamp(start);
    this.#view.dispatch({
      selection: { anchor, head: this.#clamp(end) },
      effects: EditorView.scrollIntoView(anchor, { y: "center" }),
    });
  }

  focus(): void {
    this.#view.focus();
  }

  /** The user may have deleted text since the offset was computed. */
  #clamp(offset: number): number {
    return Math.min(offset, this.length);
  }
}

/** The one replacement that turns `before` into `after` and spares their common ends. */
function difference(before: string, after: string) {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  let tail = 0;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  // CodeMirror reads CRLF as one line break, so the two must be inserted together.
  if (tail > 0 && after.at(-1 - tail) === "\r") tail--;
  return { from: head, to: before.length - tail, insert: after.slice(head, after.length - tail) };
}
