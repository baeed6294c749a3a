// Decorations that are set from outside, and that go with the next change of the text.

import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

export function defineOverlay() {
  const set = StateEffect.define<DecorationSet>();
  const field = StateField.define({
    create: () => Decoration.none,
    update: (old, { effects, docChanged }) =>
      effects.find((effect) => effect.is(set))?.value ?? (docChanged ? Decoration.none : old),
    provide: (self) => EditorView.decorations.from(self),
  });
  return { set, field };
}
