// Highlighting for LLVM IR. It goes by a token's shape and its place in the line, so it needs no
// list of opcodes, and reads only the lines on screen.

import { EditorState, Prec } from "@codemirror/state";
import { Decoration, MatchDecorator, ViewPlugin, type ViewUpdate } from "@codemirror/view";

const name = String.raw`(?:[-\w$.\\]+|"[^"]*")`;
const label = new RegExp(`^\\s*(${name}:)`);

/** The first that fits counts. Each is a class in theme.ts, but for `local`, `word` and `sign`. */
const shapes = {
  comment: ";.*",
  local: `%${name}`,
  global: `[@$]${name}`,
  string: 'c?"[^"]*"?',
  meta: String.raw`[!#^][-\w$.\\]*`,
  literal: String.raw`[us]?0x[KLMHR]?[\da-fA-F]+|[-+]?\d+(?:\.\d*(?:[eE][-+]?\d+)?)?|(?:true|false|null|none|undef|poison|zeroinitializer)\b`,
  type: String.raw`(?:i\d+|ptr|void|half|bfloat|float|double|(?:ppc_)?fp128|x86_(?:fp80|amx|mmx)|label|token|metadata|addrspace|x)\b`,
  word: String.raw`[a-zA-Z_][\w.]*`,
  sign: String.raw`\S`,
};
const kinds = Object.keys(shapes);
const token = new RegExp(`(${Object.values(shapes).join(")|(")})`, "g");

const styles = ["comment", "global", "string", "meta", "literal", "type", "keyword", "label"];
const marks = new Map(styles.map((it) => [it, Decoration.mark({ class: `ir-${it}` })]));

function highlightLine(text: string, mark: (from: number, to: number, style: string) => void) {
  const [head = "", labelText = ""] = label.exec(text) ?? [];
  if (labelText !== "") mark(head.length - labelText.length, head.length, "label");
  // The next word is the opcode of an instruction, or starts a top-level item.
  let isAtHead = true;
  token.lastIndex = head.length;
  for (let match; (match = token.exec(text));) {
    const [whole] = match;
    const kind = kinds[match.indexOf(whole, 1) - 1] ?? "";
    const style: string = kind === "word" ? (isAtHead ? "keyword" : "meta") : kind;
    mark(match.index, token.lastIndex, style);
    isAtHead = whole === "=" || (style === "keyword" && whole.endsWith("tail"));
  }
}

const lines = new MatchDecorator({
  // Of a very long line, only the pieces in view.
  regexp: /.{1,10000}/g,
  decorate(add, start, _end, [text]) {
    highlightLine(text, (from, to, style) => {
      const mark = marks.get(style);
      if (mark) add(start + from, start + to, mark);
    });
  },
});

const highlighting = ViewPlugin.define(
  (view) => ({
    decorations: lines.createDeco(view),
    update(update: ViewUpdate) {
      // `updateDeco` would leave them in place after a change above the lines on screen.
      if (update.docChanged || update.viewportChanged) {
        this.decorations = lines.createDeco(update.view);
      }
    },
  }),
  { decorations: (plugin) => plugin.decorations },
);

export const llvm = [
  // So that a token is inside every other mark, and splits none.
  Prec.highest(highlighting),
  EditorState.languageData.of(() => [{ commentTokens: { line: ";" } }]),
];
