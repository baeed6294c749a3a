// Shows what the engine knows of each line of its output: for a diff, signs, colours and numbers.

import {
  Compartment,
  type EditorState,
  type Extension,
  type Range,
  type StateEffect,
  type Text,
} from "@codemirror/state";
import { Decoration, lineNumbers } from "@codemirror/view";

import { defineOverlay } from "./overlay";

/** `Sheet` of core/engine/src/timeline/sheet.rs. */
export interface Sheet {
  text: string;
  changes: string;
  numbers: number[];
  marks: number[];
  origins: number[];
  types: Types;
}

export interface Types {
  names: string[];
  lines: number[];
}

const lineLooks: Record<string, Decoration> = {
  "-": Decoration.line({ class: "removed" }),
  "+": Decoration.line({ class: "added" }),
  ".": Decoration.line({ class: "gap" }),
  "=": Decoration.line({ class: "skipped" }),
};
const changedWords = Decoration.mark({ class: "changed" });

const numbering = new Compartment();
const looks = defineOverlay();

const plainNumbers = lineNumbers();

export const sheets: Extension = [looks.field, numbering.of(plainNumbers)];

/** For an editor in `state` that is getting the sheet's `text`. */
export function sheetEffects(
  sheet: Sheet,
  state: EditorState,
  text: Text,
  across?: Sheet,
): StateEffect<unknown>[] {
  const numbers = sheet.changes === "" ? plainNumbers : diffNumbers(sheet);
  // Reconfiguring is slow.
  const renumbering = numbering.get(state) === numbers ? [] : [numbering.reconfigure(numbers)];
  return [looks.set.of(decorate(sheet, text, across)), ...renumbering];
}

function diffNumbers(sheet: Sheet): Extension {
  const formatNumber = (line: number) => {
    const [number, change] = [sheet.numbers[line - 1], sheet.changes[line - 1]];
    // CodeMirror measures the gutter with a number that is past the end.
    if (number === undefined) return line > sheet.numbers.length + 1 ? widest : "";
    const sign = change === "+" ? "+" : change === "-" ? "−" : "\u00a0";
    return number === 0 ? "" : `${String(number)}\u00a0${sign}`;
  };
  const widest = `${String(sheet.numbers.reduce((a, b) => Math.max(a, b), 0))}\u00a0+`;
  return lineNumbers({ formatNumber });
}

function decorate({ changes, marks }: Sheet, text: Text, across?: Sheet) {
  const ranges: Range<Decoration>[] = [];
  // Lines of one length wrap alike, so the shorter of two is padded out of sight.
  across?.text.split("\n", text.lines).forEach((other, index) => {
    const { from, length } = text.line(index + 1);
    if (other.length <= length) return;
    const attributes = { "data-padding": ".".repeat(other.length - length) };
    ranges.push(Decoration.line({ attributes }).range(from));
  });
  for (let index = 0; index < changes.length; index++) {
    const look = lineLooks[changes.charAt(index)];
    if (look) ranges.push(look.range(text.line(index + 1).from));
  }
  for (let index = 0; index < marks.length; index += 2) {
    ranges.push(changedWords.range(marks[index] ?? 0, marks[index + 1]));
  }
  return Decoration.set(ranges, true);
}
