// CodeMirror, cut down to what the page needs. Offsets count UTF-16 units.

import { history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { type Diagnostic, diagnosticCount, setDiagnostics } from "@codemirror/lint";
import {
  Annotation,
  Compartment,
  EditorState,
  type Extension,
  type StateEffect,
  type Text,
  Transaction,
} from "@codemirror/state";
import { Decoration, EditorView, keymap, placeholder } from "@codemirror/view";

import { takePastedLog } from "../files";
import { equip, type Kind, placeForAids } from "./aids";
import { typesIn } from "./hover";
import { llvm } from "./language";
import { defineOverlay } from "./overlay";
import { decorateRemarks, type Remark } from "./remarks";
import { type Sheet, sheetEffects, sheets, type Types } from "./sheet";
import { theme } from "./theme";

interface Mark {
  start: number;
  end: number;
  kind: "error" | "finding" | "warning" | "remark";
  message: string;
}

type Effects = StateEffect<unknown>[];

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
    const { readOnly, selection } = view.state;
    if (inputType !== "insertText" || data === null || selection.main.empty || readOnly)
      return false;
    view.dispatch(view.state.replaceSelection(data), {
      userEvent: "input.type",
      scrollIntoView: true,
    });
    return true;
  },
});

const [litLines, remarks] = [defineOverlay(), defineOverlay()];
const [lock, wrapping] = [new Compartment(), new Compartment()];
/** The editors whose next scroll is only that of following another. */
const followers = new Set<EditorView>();
const lit = Decoration.line({ class: "lit" });

export class CodeEditor {
  readonly element = document.createElement("div");
  /** Told the line under the pointer or the cursor, or 0 when there is none. */
  onPoint?: (line: number, isCursor: boolean) => void;
  /** Those of the sheet that is shown. */
  origins: number[] = [];
  /** In a shadow root CodeMirror adopts its style sheet; elsewhere it writes a <style> element,
   * which the content security policy forbids. */
  readonly #root = this.element.attachShadow({ mode: "open" });
  readonly #kind: Kind;
  readonly #extensions: Extension;
  #madeView?: EditorView;
  #pointedLine = 0;
  #hasHadText = false;
  #isWrapped = false;

  /** `onEdit` is told whether all of the text was replaced. */
  static input(label: string, onEdit: (isReplaced: boolean) => void): CodeEditor {
    return new CodeEditor(label, "input", [
      history(),
      keymap.of(historyKeymap),
      lock.of([]),
      typeOverSelection,
      EditorView.domEventHandlers({
        paste: ({ clipboardData }) => takePastedLog(clipboardData?.getData("text/plain") ?? ""),
      }),
      placeholder("Paste LLVM IR here, or choose an example."),
      EditorView.updateListener.of(({ transactions, changes }) => {
        if (!transactions.some((it) => it.docChanged && !it.annotation(fromPage))) return;
        let kept = 0;
        changes.iterGaps((_, __, length) => (kept += length));
        onEdit(kept === 0);
      }),
    ]);
  }

  static output(label: string, kind: Exclude<Kind, "input">): CodeEditor {
    return new CodeEditor(label, kind, EditorState.readOnly.of(true));
  }

  private constructor(label: string, kind: Kind, extensions: Extension) {
    this.#kind = kind;
    this.element.className = "editor";
    this.#extensions = [
      sheets,
      wrapping.of([]),
      extensions,
      placeForAids(kind),
      llvm,
      theme,
      litLines.field,
      remarks.field,
      this.#pointing(),
      // Editable text takes the focus anyway, but not every tool knows that.
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
    ];
  }

  /** Most editors are never shown, so each is made when it is first used. */
  get #view(): EditorView {
    return this.#madeView ?? this.#open(this.#stateOf(""));
  }

  #stateOf(doc: string): EditorState {
    return EditorState.create({ doc, extensions: this.#extensions });
  }

  #open(state: EditorState): EditorView {
    this.#madeView = new EditorView({ root: this.#root, parent: this.#root, state });
    void equip(this.#madeView, this.#kind);
    return this.#madeView;
  }

  #pointing(): Extension {
    const point = (line: number) => {
      if (line !== this.#pointedLine) this.onPoint?.((this.#pointedLine = line), false);
    };
    const cursorLine = ({ doc, selection }: EditorState) => doc.lineAt(selection.main.head).number;
    return [
      EditorView.domEventObservers({
        mousemove({ clientY }, view) {
          const height = clientY - view.documentTop;
          const { from, bottom } = view.lineBlockAtHeight(height);
          point(height > bottom ? 0 : view.state.doc.lineAt(from).number);
        },
        mouseleave(_, view) {
          point(view.hasFocus ? cursorLine(view.state) : 0);
        },
      }),
      EditorView.updateListener.of(({ transactions, state }) => {
        if (transactions.some((it) => it.isUserEvent("select")))
          this.onPoint?.(cursorLine(state), true);
      }),
    ];
  }

  /** Whichever of the two is scrolled, the other shows the same lines and columns. */
  scrollWith(other: CodeEditor): void {
    const views = [this.#view, other.#view] as const;
    for (const [leader, follower] of [views, [views[1], views[0]] as const]) {
      leader.scrollDOM.onscroll = () => {
        if (followers.delete(leader)) return;
        // Off the screen, the heights of wrapped lines are only guesses.
        const { scrollTop, scrollLeft } = leader.scrollDOM;
        const top = leader.lineBlockAtHeight(scrollTop);
        const { doc } = follower.state;
        const line = doc.line(Math.min(leader.state.doc.lineAt(top.from).number, doc.lines));
        const scroller = follower.scrollDOM;
        const before = [scroller.scrollLeft, scroller.scrollTop].join();
        scroller.scrollTo(scrollLeft, follower.lineBlockAt(line.from).top + scrollTop - top.top);
        if (before !== [scroller.scrollLeft, scroller.scrollTop].join()) followers.add(follower);
      };
    }
  }

  get length(): number {
    return this.#madeView?.state.doc.length ?? 0;
  }

  text(): string {
    return this.#view.state.doc.toString();
  }

  /** Replaces the text, as one step of undo, and keeps the reader's place where it can. */
  setText(text: string): void {
    this.#replace(text, () => []);
  }

  /** Each dispatch makes the browser lay the page out, so the effects go with the change. */
  #replace(text: string, effectsFor: (state: EditorState, text: Text) => Effects): void {
    if (!this.#madeView) {
      const state = this.#stateOf(text);
      const effects = effectsFor(state, state.doc);
      this.#open(effects.length === 0 ? state : state.update({ effects }).state);
    } else {
      const { state } = this.#madeView;
      const changes = state.changes(difference(this.text(), text));
      this.#madeView.dispatch({
        changes,
        effects: effectsFor(state, changes.apply(state.doc)),
        annotations: [
          fromPage.of(true),
          isolateHistory.of("full"),
          // Undo should stop at the first text, not at an empty editor.
          Transaction.addToHistory.of(this.#hasHadText),
        ],
      });
    }
    this.#hasHadText = true;
  }

  /** Keeps the user from changing an input. */
  setLocked(isLocked: boolean): void {
    this.#view.dispatch({ effects: lock.reconfigure(EditorState.readOnly.of(isLocked)) });
  }

  /** `across` is the other column of a diff, with whose lines wrapped ones stay level. */
  setSheet(sheet: Sheet, isWrapped = false, across?: Sheet): void {
    this.origins = sheet.origins;
    const rewraps = isWrapped !== this.#isWrapped;
    this.#isWrapped = isWrapped;
    this.#replace(sheet.text, (state, text) => [
      ...sheetEffects(sheet, state, text, isWrapped ? across : undefined),
      ...(rewraps ? [wrapping.reconfigure(isWrapped ? EditorView.lineWrapping : [])] : []),
    ]);
    this.setTypes(sheet.types);
  }

  setTypes(types: Types): void {
    typesIn.set(this.#view.state.doc, types);
  }

  setRemarks(all: Remark[]): void {
    if (all.length === 0 && !this.#madeView?.state.field(remarks.field).size) return;
    const { doc, readOnly } = this.#view.state;
    const decorations = decorateRemarks(all, doc, readOnly ? this.origins : undefined);
    this.#view.dispatch({ effects: remarks.set.of(decorations) });
  }

  /** Lights up these lines and no others, and may scroll to the first. */
  light(lines: number[], reveals: boolean): void {
    if (lines.length === 0 && !this.#madeView?.state.field(litLines.field).size) return;
    const { state } = this.#view;
    const present = [...new Set(lines)].filter((line) => line <= state.doc.lines);
    const ranges = present.map((line) => lit.range(state.doc.line(line).from));
    const first = reveals ? ranges.slice(0, 1) : [];
    const scrolls = first.map(({ from }) => EditorView.scrollIntoView(from, { yMargin: 60 }));
    this.#view.dispatch({ effects: [litLines.set.of(Decoration.set(ranges, true)), ...scrolls] });
  }

  setMarks(marks: Mark[]): void {
    if (marks.length === 0 && !(this.#madeView && diagnosticCount(this.#madeView.state))) return;
    const diagnostics = marks.map(({ start, end, kind, message }) => ({
      from: this.#clamp(start),
      to: this.#clamp(end),
      severity: severities[kind],
      message,
    }));
    this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics));
  }

  /** CodeMirror would notice that it has come into the page only a frame later. */
  measure(): void {
    this.#madeView?.requestMeasure();
  }

  scrollToTop(): void {
    // Before it is in the page it cannot have been scrolled, and a dispatch would slow the start.
    if (!this.element.isConnected && this.#view.state.selection.main.to === 0) return;
    this.#view.dispatch({ selection: { anchor: 0 }, scrollIntoView: true });
  }

  select(start: number, end: number): void {
    const anchor = this.#clamp(start);
    this.#view.dispatch({
      selection: { anchor, head: this.#clamp(end) },
      effects: EditorView.scrollIntoView(anchor, { y: "center" }),
    });
  }

  selectLine(first: number, last = first): void {
    const { doc } = this.#view.state;
    const line = (number: number) => doc.line(Math.max(1, Math.min(number, doc.lines)));
    this.select(line(first).from, line(last).to);
  }

  /** The first and last line that the selection touches, unless it is only a cursor. */
  selectedLines(): number[] {
    const { doc, selection } = this.#view.state;
    const { from, to, empty } = selection.main;
    return empty ? [] : [from, to - 1].map((offset) => doc.lineAt(offset).number);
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
  while (head < shorter && before.charCodeAt(head) === after.charCodeAt(head)) head++;
  let tail = 0;
  const fromEnd = (text: string) => text.charCodeAt(text.length - 1 - tail);
  while (head + tail < shorter && fromEnd(before) === fromEnd(after)) tail++;
  // CodeMirror reads CRLF as one line break, so the two must be inserted together.
  if (tail > 0 && after.at(-1 - tail) === "\r") tail--;
  return { from: head, to: before.length - tail, insert: after.slice(head, after.length - tail) };
}
