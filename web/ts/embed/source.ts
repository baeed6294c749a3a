// What a demo's element holds.

import { codeOf } from "./fences";

/** The source, and the target if the demo is of a pair. */
export function versionsOf(host: HTMLElement): string[] {
  const text = sourceOf(host);
  const marker = /\n*^\s*; irpad-after$\n*/m.exec(text);
  if (!marker) return [text];
  return [text.slice(0, marker.index), text.slice(marker.index + marker[0].length)];
}

/** Without the mark of a code block, and without the indentation of the HTML around it. */
function sourceOf(host: HTMLElement): string {
  const block = [...host.querySelectorAll("pre")].find((it) => !it.closest(".linenos, .linenodiv"));
  const text = codeOf(block ?? host).replace(/^\s*; irpad-demo\b.*/, "");
  const lines = text
    .replace(/^\s*\n/, "")
    .trimEnd()
    .split("\n");
  const indents = lines.map((line) => line.search(/\S/)).filter((indent) => indent >= 0);
  const indent = indents.reduce((least, it) => Math.min(least, it), Infinity);
  return lines.map((line) => line.slice(indent).trimEnd()).join("\n");
}

/** HTML takes `<i32 1, i32 2>` for a tag, and what was in it is lost. */
export function markupFault(host: HTMLElement): string | undefined {
  const { unknown } = host.dataset;
  if (unknown !== undefined) return `A demo has no attribute "${unknown}".`;
  const stray = [...host.querySelectorAll("*")].find((it) => it instanceof HTMLUnknownElement);
  return (
    stray &&
    `The page's HTML took "<${stray.localName}" in this demo for a tag. Write "&lt;" for "<".`
  );
}
