// Pointing at a line of input lights up all that it became, and the other way round.

import type { CodeEditor } from "./editor/editor";

export function linkOrigins(inputs: CodeEditor[], outputs: CodeEditor[]): void {
  const light = (lines: Map<CodeEditor, number[]>, pointed: CodeEditor, reveals: boolean) => {
    for (const editor of [...inputs, ...outputs]) {
      editor.light(lines.get(editor) ?? [], reveals && editor !== pointed);
    }
  };

  inputs.forEach((input, source) => {
    input.onPoint = (line, isCursor) => {
      const lit = new Map<CodeEditor, number[]>();
      for (const output of outputs.filter((it) => it.element.isConnected)) {
        eachOrigin(output, (shown, from, first, last) => {
          if (from !== source || line < first || line > last) return;
          add(lit, output, shown, shown);
          add(lit, input, first, last);
        });
      }
      light(lit, input, isCursor);
    };
  });

  for (const output of outputs) {
    output.onPoint = (line, isCursor) => {
      const lit = new Map<CodeEditor, number[]>();
      eachOrigin(output, (shown, source, first, last) => {
        const input = inputs[source];
        if (shown !== line || !input) return;
        add(lit, output, line, line);
        add(lit, input, first, last);
      });
      light(lit, output, isCursor);
    };
  }
}

function eachOrigin(
  output: CodeEditor,
  visit: (line: number, source: number, first: number, last: number) => void,
): void {
  const { origins } = output;
  const at = (index: number) => origins[index] ?? 0;
  for (let i = 0; i < origins.length; i += 4) visit(at(i), at(i + 1), at(i + 2), at(i + 3));
}

/** A switch may have thousands of lines, each standing for all of its source. */
const MAX_LIT = 5000;

function add(lit: Map<CodeEditor, number[]>, editor: CodeEditor, first: number, last: number) {
  const lines = lit.get(editor) ?? [];
  for (let line = first; line <= last && lines.length < MAX_LIT; line++) lines.push(line);
  lit.set(editor, lines);
}
