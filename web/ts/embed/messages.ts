// What a demo says under its editors. All of it goes in as text.

import type { Account, Diagnostic, Outcome } from "./engine";

const MAX_MESSAGES = 20;

export function kindOf({ finding, severity }: Diagnostic) {
  return finding ? ("finding" as const) : severity;
}

export function diagnosticRows(said: Diagnostic[]): HTMLElement[] {
  const more = said.length > MAX_MESSAGES ? [make("p", "", "The playground lists more.")] : [];
  return [...said.slice(0, MAX_MESSAGES).map(row), ...more];
}

function row(diagnostic: Diagnostic): HTMLElement {
  const { subject, location, message, help } = diagnostic;
  const place = subject !== "pipeline" && location ? ` at line ${String(location.line)}` : "";
  const kind = make("b", kindOf(diagnostic), kindOf(diagnostic) + place);
  return make("p", "", kind, ` ${message}${help === undefined ? "" : ` (${help})`}`);
}

export function listingText({ listings }: Outcome): string {
  const lines = listings.flatMap(({ title, lines }) => [
    title,
    ...lines.map(({ depth, text }) => "  ".repeat(depth + 1) + text),
  ]);
  return lines.join("\n");
}

export function runText(runs: Account[]): string {
  const headings = runs.length === 2 ? ["before: ", "after:  "] : [""];
  const lines = runs.flatMap(({ ending, printed, buffers }, index) => [
    (headings[index] ?? "") + ending,
    ...printed
      .split("\n")
      .filter(Boolean)
      .map((line) => `  prints ${line}`),
    ...buffers.map(({ name, contents }) => `  ${name} = ${contents}`),
  ]);
  return lines.join("\n");
}

/** Of what `irpad check` prints, the verdict goes first. */
export function verdictRows(text: string): HTMLElement[] {
  const lines = text.split("\n");
  const verdict = lines.pop() ?? "";
  const look = verdict.includes(": differs")
    ? "error"
    : verdict.includes(": unknown")
      ? "warning"
      : "good";
  return [make("p", "", make("b", look, verdict)), make("pre", "", lines.join("\n"))];
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className = "",
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}
