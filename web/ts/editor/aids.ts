// What helps with working in an editor, but is not needed to show its text. Setting these up would
// delay the first result, so they wait until they are wanted.

import { defaultKeymap } from "@codemirror/commands";
import { Compartment, type Extension } from "@codemirror/state";
import { drawSelection, type EditorView, gutter, keymap } from "@codemirror/view";

import { brackets } from "./brackets";
import { hover } from "./hover";
import { folding, navigation } from "./navigate";

/** A column is an output that cannot be folded, as the two of a diff must stay level. */
export type Kind = "input" | "output" | "column";

const reading = [hover, navigation, drawSelection(), brackets, keymap.of(defaultKeymap)];

const aids: Record<Kind, Extension> = {
  input: [folding, reading],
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
  // If the network has gone, the editor works on without them.
  const extras = await import("./extras").catch(() => undefined);
  if (extras === undefined) return;
  const completion = kind === "input" ? extras.completion : [];
  view.dispatch({ effects: place.reconfigure([completion, aids[kind], extras.search]) });
}
