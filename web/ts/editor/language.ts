// Highlighting for LLVM IR. It goes by a token's shape and place, so it needs no list of opcodes.

import { StreamLanguage, type StringStream } from "@codemirror/language";

interface Line {
  /** The next word is the opcode of an instruction, or starts a top-level item. */
  atHead: boolean;
}

const name = String.raw`(?:[-\w$.\\]+|"[^"]*")`;
const label = new RegExp(`^${name}:`);

const shapes: [RegExp, string][] = [
  [/^;.*/, "comment"],
  [new RegExp(`^%${name}`), "variableName"],
  [new RegExp(`^[@$]${name}`), "namespace"],
  [/^c?"[^"]*"?/, "string"],
  [/^[!#^][-\w$.\\]*/, "meta"],
  [/^(?:[us]?0x[KLMHR]?[\da-fA-F]+|[-+]?\d+(?:\.\d*(?:[eE][-+]?\d+)?)?)/, "literal"],
  [/^(?:true|false|null|none|undef|poison|zeroinitializer)\b/, "literal"],
  [/^(?:i\d+|ptr|void|half|bfloat|float|double|(?:ppc_)?fp128|x86_(?:fp80|amx|mmx))\b/, "typeName"],
  [/^(?:label|token|metadata|addrspace|x)\b/, "typeName"],
];

function token(stream: StringStream, line: Line): string | null {
  if (stream.sol()) line.atHead = true;
  if (stream.eatSpace()) return null;
  if (line.atHead && stream.match(label)) return "labelName";

  const atHead = line.atHead;
  line.atHead = false;
  for (const [shape, style] of shapes) {
    if (stream.match(shape)) return style;
  }
  if (stream.match(/^[a-zA-Z_][\w.]*/)) {
    line.atHead = atHead && stream.current().endsWith("tail");
    return atHead ? "keyword" : "meta";
  }
  line.atHead = stream.next() === "=";
  return null;
}

export const llvm = StreamLanguage.define<Line>({
  name: "llvm",
  startState: () => ({ atHead: true }),
  token,
  languageData: { commentTokens: { line: ";" } },
});
