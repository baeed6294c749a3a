// What helps with working in an editor, but is not needed to show its text. Setting these up would
// delay the first result, so they wait until they are wanted.

import { defaultKeymap } from "@codemirror/commands";
import { searchKeymap } from "@codemirror/search";
import { Compartment, type Extension } from "@codemirror/state";
import { drawSelection, type EditorView, gutter, keymap } from "@codemirror/view";

import { brackets } from "./brackets";
import { completion } from "./complete";
import { hover } from "./hover";
import { folding, navigation } from "./navigate";

/** A column is an output that cannot be folded, as the two of a diff must stay level. */
export type Kind = "input" | "output" | "column";

const reading = [
  hover,
  navigation,
  drawSelection(),
  brackets,
  keymap.of([...defaultKeymap, ...searchKeymap]),
];

const aids: Record<Kind, Extension> = {
  input: [completion, folding, reading],
  output: [folding, reading],
  column: reading,
};

/** So that the text does not move when the real one comes. */
const roomForFolds = gutter({ class: "cm-foldGutter" });
const place = new Compartment();

/** Has every editor get its aids, now and from now on. */
export let wantAids: () => void;

const wanted = new Promise<void>((resolve) => (wantAids = resolve));

export function placeForAids(kind: Kind): Extension {
  return place.of(kind === "column" ? [] : roomForFolds);
}

export async function equip(view: EditorView, kind: Kind): Promise<void> {
  view.dom.addEventListener("focusin", wantAids);
  await wanted;
  view.dispatch({ effects: place.reconfigure(aids[kind]) });
}
