// A value's type, or a line on an opcode or an intrinsic, under the pointer or at the cursor.

import { type EditorState, StateEffect, StateField, type Text } from "@codemirror/state";
import { hoverTooltip, keymap, showTooltip, type Tooltip } from "@codemirror/view";

import { definitionOf, isName, type Word, wordAt } from "./names";
import { opcodes } from "./opcodes";
import type { Types } from "./sheet";

const MAX_QUOTE_LENGTH = 300;

/** By name, without `llvm.` and mangling. The engine supplies it. */
export const intrinsics = new Map<string, string>();

export function setGlossary(glossary: string): void {
  for (const line of glossary.split("\n")) {
    const [name = "", summary = ""] = line.split("\t");
    intrinsics.set(name, summary);
  }
}

/** Known only for a text that the engine read or wrote. */
export const typesIn = new WeakMap<Text, Types>();

function explain(state: EditorState, word: Word): string | undefined {
  if (word.text.startsWith("@llvm.")) {
    const parts = word.text.split(".").slice(1);
    const names = parts.map((_, dropped) => parts.slice(0, parts.length - dropped).join("."));
    const name = names.find((it) => intrinsics.has(it));
    if (name !== undefined) return `llvm.${name}: ${intrinsics.get(name) ?? ""}`;
  }
  if (!isName(word))
    return opcodes.has(word.text) ? `${word.text}: ${opcodes.get(word.text) ?? ""}` : undefined;
  const definition = definitionOf(state.doc, word);
  if (!definition) return undefined;
  const line = state.doc.lineAt(definition.from);
  const isFirst = line.text.slice(0, definition.from - line.from).trim() === "";
  if (word.text.startsWith("%") && !isFirst) return parameter(state.doc, definition);
  if (state.doc.sliceString(definition.to, definition.to + 1) === ":") return `label ${word.text}`;
  const type = typeAt(typesIn.get(state.doc), line.number);
  return type === undefined ? line.text.trim().slice(0, MAX_QUOTE_LENGTH) : `${type} ${word.text}`;
}

function typeAt(known: Types | undefined, line: number): string | undefined {
  const index = known?.lines.findIndex((it, index) => index % 2 === 0 && it === line) ?? -1;
  return index < 0 ? undefined : known?.names[known.lines[index + 1] ?? 0];
}

/** Back from its name to the comma or the bracket before its type. */
function parameter(text: Text, name: Word): string {
  const before = text.sliceString(text.lineAt(name.from).from, name.to);
  let [start, depth] = [before.length, 0];
  for (; start > 0; start--) {
    const sign = before.charAt(start - 1);
    depth += Number(")]}>".includes(sign)) - Number("([{<".includes(sign));
    if (depth < 0 || (depth === 0 && sign === ",")) break;
  }
  return before.slice(start).trim();
}

function tooltipAt(state: EditorState, offset: number): Tooltip | null {
  const word = wordAt(state.doc, offset);
  const textContent = word && explain(state, word);
  if (!word || textContent === undefined) return null;
  const dom = Object.assign(document.createElement("div"), {
    className: "explanation",
    textContent,
  });
  return { pos: word.from, end: word.to, above: true, create: () => ({ dom }) };
}

const ask = StateEffect.define();

const answer = StateField.define<Tooltip | null>({
  create: () => null,
  update(old, { effects, selection, docChanged, startState }) {
    if (effects.some((it) => it.is(ask)))
      return tooltipAt(startState, startState.selection.main.head);
    return selection || docChanged ? null : old;
  },
  provide: (field) => showTooltip.from(field),
});

export const hover = [
  answer,
  hoverTooltip((view, offset) => tooltipAt(view.state, offset)),
  keymap.of([
    {
      key: "Mod-i",
      run(view) {
        view.dispatch({ effects: ask.of(null) });
        return true;
      },
    },
  ]),
];
