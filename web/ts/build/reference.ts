// The pass reference, made from the pass table, with each example as a live demo.

import type { Pass, Result } from "../package/types";

const POLICY =
  "default-src 'none'; script-src 'self'; frame-src 'self'; style-src 'self'; img-src 'self'; base-uri 'none'";

export function reference(table: Result<Pass[]>, icon: string, styles: string): string {
  if (!table.ok) throw new Error(table.error.message);
  const groups = [...new Set(table.value.map((pass) => pass.group))];
  const section = (group: string) => {
    const entries = table.value.filter((pass) => pass.group === group).map(entry);
    return `<h2>${escape(group)}</h2>\n${entries.join("\n")}`;
  };
  const links = table.value.map(({ name }) => `<a href="#${escape(name)}">${escape(name)}</a>`);
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>irpad's passes</title>
<link rel="icon" href="${icon}">
<link rel="stylesheet" href="${styles}">
<script src="embed.js" defer></script>
<main>
<h1>The passes of <a href="./">irpad</a></h1>
<p>Each example is live: edit its input, and the result follows. There is also a <a href="manual/">manual</a>.</p>
<nav aria-label="Passes">${links.join(" ")}</nav>
${groups.map(section).join("\n")}
</main>
</html>
`;
}

function entry({ name, aliases, group, summary, origin, options, steps, examples }: Pass): string {
  const code = (text: string) => `<code>${escape(text)}</code>`;
  const story =
    steps.length > 0 ? `It runs ${steps.map(code).join(", ")}.` : `From ${escape(origin)}`;
  const others = aliases.map((alias) => ` Also called ${code(alias)}.`).join("");
  const list = options.map((option) => `<li>${code(option.name)}: ${escape(option.summary)}.`);
  const view = (pipeline: string) => {
    if (group !== "Analyse") return group === "Verify" ? "output" : "diff";
    return /dot-cfg|print<dyck-aa>/.test(pipeline) ? "graph" : "listing";
  };
  const demos = examples.map(
    ({ pipeline, source }) =>
      `<irpad-demo passes="${escape(pipeline)}" view="${view(pipeline)}"><pre>${escape(source)}</pre></irpad-demo>`,
  );
  return `<h3 id="${escape(name)}">${escape(name)}</h3>
<p>${escape(summary)}.${others} ${story}</p>
${list.length > 0 ? `<ul>${list.join("")}</ul>` : ""}
${demos.join("\n")}`;
}

function escape(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;");
}
