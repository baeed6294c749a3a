// Turns the code blocks that start with `; irpad-demo` into demos. The mark is a comment in the
// code, since that is the one thing which every generator of documentation passes on.

const ATTRIBUTES = /(?<=\s)([a-z][-a-z]*)(?:=(?:"([^"]*)"|'([^']*)'|(\S*)))?/g;
export const KNOWN_ATTRIBUTES = "passes view check function args global-size readonly theme".split(
  " ",
);
/** What MkDocs and Sphinx put round a block. */
const WRAPPERS = [".highlight-llvm", "div.highlight", ".codehilite"];

export function upgradeFences(): void {
  const all = [...document.querySelectorAll("pre")];
  const blocks = all.filter((block) => !block.closest("irpad-demo, .linenos, .linenodiv"));
  blocks.forEach((block, index) => {
    const mark = /^\s*; irpad-demo\b(.*)/.exec(codeOf(block));
    if (!mark) return;
    const demo = document.createElement("irpad-demo");
    for (const [, name = "", double, single, bare] of (mark[1] ?? "").matchAll(ATTRIBUTES)) {
      // The text is no markup, and must not be able to set a handler.
      if (KNOWN_ATTRIBUTES.includes(name)) demo.setAttribute(name, double ?? single ?? bare ?? "");
      else demo.dataset.unknown = name;
    }
    const next = blocks[index + 1];
    const record = next && /^\s*; irpad-output\b/.test(codeOf(next)) ? [wrapperOf(next)] : [];
    const shown = wrapperOf(block);
    shown.before(demo);
    demo.append(shown, ...record);
  });
}

/** Without the line numbers that a highlighter may have put in. */
export function codeOf(block: Element): string {
  const copy = block.cloneNode(true) as Element;
  for (const number of copy.querySelectorAll(".linenos")) number.remove();
  return copy.textContent;
}

function wrapperOf(block: Element): Element {
  return WRAPPERS.map((selector) => block.closest(selector)).find((found) => found) ?? block;
}
