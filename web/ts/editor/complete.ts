// Completes names, intrinsics and opcodes.

import { autocompletion, type Completion, type CompletionContext } from "@codemirror/autocomplete";

import { intrinsics } from "./hover";
import { definitions, functionAround } from "./names";
import { opcodes } from "./opcodes";

/** In a longer text, only the lines this near are searched while the user types. */
const NEARBY_LINES = 5000;

function complete(context: CompletionContext) {
  const { doc } = context.state;
  const line = doc.lineAt(context.pos);
  const typed = context.matchBefore(/[%@]?[-\w$.]*/);
  const before = line.text.slice(0, (typed?.from ?? context.pos) - line.from);
  if (!typed || before.includes(";") || (typed.text === "" && !context.explicit)) return null;

  const reach = context.explicit ? doc.lines : NEARBY_LINES;
  const [top, bottom] = [
    Math.max(1, line.number - reach),
    Math.min(doc.lines, line.number + reach),
  ];
  const sigil = typed.text.charAt(0);
  let options: Completion[];
  if (sigil === "%" || sigil === "@") {
    const locals = definitions(doc, ...functionAround(doc, line.number, top, bottom), true);
    const words = [...(sigil === "%" ? locals : []), ...definitions(doc, top, bottom, false)];
    const names = words.filter((word) => word.text.startsWith(sigil) && word.from !== typed.from);
    options = names.map((word) => ({ label: word.text, boost: 1 }));
    if (sigil === "@") options.push(...described(intrinsics, "@llvm."));
  } else if (/(^|=|tail)\s*$/.test(before)) {
    options = described(opcodes, "");
  } else {
    return null;
  }
  return { from: typed.from, options, validFor: /^[%@]?[-\w$.]+$/ };
}

function described(summaries: Map<string, string>, prefix: string): Completion[] {
  return [...summaries].map(([name, detail]) => ({ label: prefix + name, detail }));
}

// Nothing is selected at first, so that Enter still ends a line.
export const completion = autocompletion({
  override: [complete],
  selectOnOpen: false,
  icons: false,
});
