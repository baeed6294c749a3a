// Marks the bracket at the cursor and its partner. CodeMirror's own matcher needs a syntax tree to
// leave out comments and strings.

import type { EditorState } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";

/** How far from the cursor a partner is looked for. */
const REACH = 10_000;

const commentStringOrBracket = /;.*|"[^"\n]*"?|[()[\]{}]/g;
const paired = Decoration.mark({ class: "paired" });

function pairAtCursor({ doc, selection: { main } }: EditorState): number[] {
  const { head } = main;
  const around = doc.sliceString(Math.max(head - 1, 0), head + 1);
  if (!main.empty || !/[()[\]{}]/.test(around)) return [];
  // From the start of a line, which is in no string, unless the line is very long.
  const start = Math.max(doc.lineAt(Math.max(head - REACH, 0)).from, head - 2 * REACH);
  const open: RegExpExecArray[] = [];
  for (const token of doc.sliceString(start, head + REACH).matchAll(commentStringOrBracket)) {
    if ("([{".includes(token[0])) open.push(token);
    const opener = ")]}".includes(token[0]) ? open.pop() : undefined;
    if (!opener || !["()", "[]", "{}"].includes(opener[0] + token[0])) continue;
    const pair = [start + opener.index, start + token.index];
    if (pair.includes(head - 1) || pair.includes(head)) return pair;
  }
  return [];
}

export const brackets = EditorView.decorations.compute(["doc", "selection"], (state) =>
  Decoration.set(pairAtCursor(state).map((offset) => paired.range(offset, offset + 1))),
);
