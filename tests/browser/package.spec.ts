import { execFileSync } from "node:child_process";
import { join } from "node:path";

import { expect } from "@playwright/test";

import { test, TIMES_FOUR, writeFiles } from "./outside";
import { DIST } from "./site";

const TSC = join(import.meta.dirname, "../../node_modules/typescript/bin/tsc");

/** It is compiled against the package's own types. */
const PROGRAM = `
import { check, decodeLink, encodeLink, type Result, run, verify } from "irpad";
import { defineDemos } from "irpad/element";

const source = ${JSON.stringify(TIMES_FOUR)};
function value<T>(result: Result<T>): T {
  if (!result.ok) throw new Error(result.error.message);
  return result.value;
}
const failure = (result: Result<unknown>) => (result.ok ? "none" : result.error.kind);

// The engine asks the time around each pass, so a clock that throws stands in for a crash.
const now = Date.now;
Date.now = () => { throw new Error("crash"); };
const crash = failure(await run(source, { pipeline: "dce" }));
Date.now = now;

console.log(JSON.stringify({
  crash,
  output: value(await run(source, { pipeline: "instcombine" })).output,
  error: value(await verify("define void @f() {\\n  ret i8 1\\n}"))[0]?.location?.line,
  steps: value(await check(source, { pipeline: "instcombine" })).verdict,
  pair: value(await check(source, { laterSource: source.replace("4", "5") })).verdict,
  link: value(await decodeLink(value(await encodeLink({ source, pipeline: "gvn" })))),
  unicode: value(await decodeLink(value(await encodeLink({ source: "; é€😀 x\\ud800" })))).source,
  badLink: failure(await decodeLink("#v2-99-abc")),
  badArgument: failure(await run(7 as unknown as string)),
  utf16: value(await run(Uint8Array.of(255, 254, ...[..."declare i8 @f()"].flatMap((it) => [it.charCodeAt(0), 0])))).output,
  bitcode: await run(Uint8Array.of(66, 67, 192, 222)).then((it) => it.ok || it.error.message.slice(0, 23)),
  element: typeof defineDemos,
}));
`;

test.beforeEach(async ({ folder }) => {
  await writeFiles(folder, { "package.json": '{ "type": "module" }', "main.ts": PROGRAM });
  const install = ["install", "--offline", "--no-audit", join(DIST, "irpad.tgz")];
  execFileSync("npm", install, { cwd: folder, stdio: "pipe" });
});

test("the packed package installs, has types, and runs in Node", ({ folder }) => {
  const node = (...words: string[]) =>
    execFileSync("node", words, { cwd: folder, encoding: "utf8" });
  node(TSC, "--strict", "--module", "nodenext", "--target", "es2022", "main.ts");
  expect(JSON.parse(node("main.js"))).toEqual({
    crash: "crashed",
    output: "define i8 @f(i8 %x) {\n  %y = shl i8 %x, 2\n  ret i8 %y\n}\n",
    error: 2,
    steps: "proved",
    pair: "differs",
    link: { source: TIMES_FOUR, pipeline: "gvn", fragment: false },
    unicode: "; é€😀 x\ufffd",
    badLink: "refused",
    badArgument: "refused",
    utf16: "declare i8 @f()\n",
    bitcode: "the file cannot be read",
    element: "function",
  });
});

test("the package's engine and element work in a browser", async ({ page, folder, other }) => {
  await writeFiles(folder, {
    "index.html": `<irpad-demo passes="instcombine">${TIMES_FOUR}</irpad-demo>
      <script type="module">
        import { run } from "./node_modules/irpad/index.js";
        import { defineDemos } from "./node_modules/irpad/element.js";
        defineDemos("node_modules/irpad/site");
        document.title = (await run("declare void @f()")).value.output;
      </script>`,
  });
  await page.goto(other.url);
  await expect(page).toHaveTitle("declare void @f()");
  await expect(page.getByRole("textbox", { name: "Output IR" })).toContainText("shl");
});
