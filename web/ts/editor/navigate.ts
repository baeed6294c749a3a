// Going to a definition, highlighting uses, and folding functions and blocks.

import { foldGutter, foldKeymap, foldService } from "@codemirror/language";
import type { EditorState } from "@codemirror/state";
import { Decoration, EditorView, keymap, ViewPlugin, type ViewUpdate } from "@codemirror/view";

import {
  definitionOf,
  endsFunction,
  functionAround,
  isName,
  startsFunction,
  wordAt,
  wordsOf,
} from "./names";

/** The gutter asks about every line on screen, so it looks no further for the end of a fold. */
const MAX_FOLD_LENGTH = 20_000;

function goToDefinition(view: EditorView, offset: number | null): boolean {
  const word = offset === null ? undefined : wordAt(view.state.doc, offset);
  const found = word && isName(word) ? definitionOf(view.state.doc, word) : undefined;
  if (!found) return false;
  view.dispatch({
    selection: { anchor: found.from, head: found.to },
    effects: EditorView.scrollIntoView(found.from, { y: "nearest", yMargin: 60 }),
    userEvent: "select",
  });
  view.focus();
  return true;
}

const use = Decoration.mark({ class: "use" });

function usesOnScreen({ state: { doc, selection }, viewport, hasFocus }: EditorView) {
  const name = hasFocus ? wordAt(doc, selection.main.head) : undefined;
  if (!name || !isName(name)) return Decoration.none;
  const numberAt = (offset: number) => doc.lineAt(offset).number;
  const [top, bottom] = [numberAt(viewport.from), numberAt(viewport.to)];
  const [first, last] = name.text.startsWith("%")
    ? functionAround(doc, numberAt(name.from), top, bottom)
    : [top, bottom];
  const lines = Array.from({ length: last - first + 1 }, (_, index) => first + index);
  const words = lines.filter((it) => top <= it && it <= bottom).map((it) => wordsOf(doc.line(it)));
  const uses = words.flat().filter((word) => word.text === name.text);
  return Decoration.set(uses.map(({ from, to }) => use.range(from, to)));
}

const highlightUses = ViewPlugin.define(
  () => ({
    decorations: Decoration.none,
    update(update: ViewUpdate) {
      const { selectionSet, viewportChanged, focusChanged, docChanged } = update;
      if (selectionSet || viewportChanged || focusChanged || docChanged) {
        this.decorations = usesOnScreen(update.view);
      }
    },
  }),
  { decorations: (plugin) => plugin.decorations },
);

const isLabel = (line: string) => /^\s*(?:"[^"]*"|[-\w$.]+):/.test(line);

function foldAt({ doc }: EditorState, from: number, to: number) {
  const head = doc.lineAt(from);
  if (head.number === doc.lines || !(startsFunction(head.text) || isLabel(head.text))) return null;
  const ends = (line: string) => endsFunction(line) || (isLabel(head.text) && isLabel(line));
  const stop = Math.min(doc.lines, head.number + MAX_FOLD_LENGTH);
  let [end, offset] = [to, to];
  for (const line of doc.iterLines(head.number + 1, stop + 1)) {
    if (ends(line) || startsFunction(line)) return end > to ? { from: to, to: end } : null;
    offset += line.length + 1;
    if (line.trim() !== "") end = offset;
  }
  return null;
}

export const navigation = [
  highlightUses,
  keymap.of([{ key: "F12", run: (view) => goToDefinition(view, view.state.selection.main.head) }]),
  EditorView.domEventHandlers({
    mousedown: (event, view) =>
      (event.ctrlKey || event.metaKey) && goToDefinition(view, view.posAtCoords(event)),
  }),
];

export const folding = [foldService.of(foldAt), foldGutter(), keymap.of(foldKeymap)];
