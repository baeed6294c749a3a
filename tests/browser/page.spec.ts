import { readdir } from "node:fs/promises";

import { expect, test } from "./fixtures";
import { emptyFunction } from "./playground";

const examples = [
  { title: "128-bit arithmetic", output: "%sum.hi", verdict: "Valid IR, no Gen findings" },
  { title: "Gen verifier findings", output: "float addrspace(1)*", verdict: /^\d+ findings$/ },
  { title: "Static allocas", output: /entry:( +%\w+ = alloca[^%]*){3}/, verdict: /s1 warning$/ },
  { title: "Tracing memory accesses", output: "@printf(", verdict: "Valid IR, no Gen findings" },
];

const miscompiles = ["A wrong comparison", "A shift by zero", "A lost phi", "A hoisted alloca"];

test.beforeEach(({ irpad }) => irpad.open());

test("the page opens on an i128 kernel, expanded and verified", async ({ irpad }) => {
  await expect(irpad.input).toContainText("add i128");
  await expect(irpad.output).toContainText("%sum.lo");
  await expect(irpad.output).not.toContainText("i128");
  await expect(irpad.verdict).toHaveText("Valid IR, no Gen findings");
});

test("every example shows what it promises", async ({ irpad, page }) => {
  const titles = [...examples.map(({ title }) => title), ...miscompiles];
  await expect(page.locator("#examples strong")).toHaveText(titles);
  for (const { title, output, verdict } of examples) {
    await irpad.chooseExample(title);
    await expect(irpad.output).toContainText(output);
    await expect(irpad.verdict).toHaveText(verdict);
  }
  for (const title of miscompiles) {
    await irpad.chooseExample(title);
    await expect(irpad.checks).toHaveText(/^differs.*before.*after/s);
  }
});

test("the pass menu adds passes ahead of the verifier", async ({ irpad }) => {
  await irpad.pipeline.fill("igc-verify");
  await irpad.button("Add pass").click();
  await irpad.button("<stores>").click();
  await expect(irpad.pipeline).toHaveValue("inject-printf<stores>,igc-verify");
  await expect(irpad.output).toContainText("@printf(");
  await expect(irpad.button("<stores>")).toBeHidden();
});

test("a RUN line offers its pipeline", async ({ irpad }) => {
  await irpad.run(`; RUN: opt -passes=igc-verify -S %s\n${emptyFunction("f")}`, "");
  await irpad.button("Use the RUN line").click();
  await expect(irpad.pipeline).toHaveValue("igc-verify");
  await expect(irpad.button("Use the RUN line")).toBeHidden();
});

test("at 400 px every part is on the screen", async ({ irpad, page }) => {
  await page.setViewportSize({ width: 400, height: 700 });
  const editors = await page.locator(".editor").all();
  for (const part of [irpad.button("Copy link"), irpad.pipeline, irpad.verdict, ...editors]) {
    await expect(part).toBeInViewport({ ratio: 0.99 });
  }
  await irpad.button("Add pass").click();
  await expect(page.getByRole("list", { name: "Add pass" })).toBeInViewport({ ratio: 0.99 });
});

test("the colours follow the system", async ({ page }) => {
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(255, 255, 255)");
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(22, 25, 31)");
});

test("every file but the index has a content hash", async () => {
  const files = await readdir(new URL("../../dist", import.meta.url));
  expect(files.filter((name) => !/-[0-9A-Z]{8}\.\w+$/.test(name))).toEqual(["index.html"]);
});

test("the deepest and longest inputs work in wasm too", async ({ irpad }) => {
  const nest = (open: string, core: string, close: string, depth: number) =>
    open.repeat(depth) + core + close.repeat(depth);
  const lines = (line: (i: string, next: string) => string) =>
    Array.from({ length: 100_000 }, (_, index) => line(String(index), String(index + 1))).join(
      "\n",
    );
  const source = `@first = global i8388608 -1
    @bytes = global [4000000000 x i8] zeroinitializer
    @type = external global ${nest("[1 x ", "i8", "]", 256)}
    @sum = global i8 ${nest("add (i8 1, i8 ", "1", ")", 256)}
    declare void @nested(${nest("void (", "", ")*", 127)})
    define void @f(i32 %x) {
      switch i32 %x, label %b0 [${lines((i) => `i32 ${i}, label %b${i}`)}]
      ${lines((i, next) => `b${i}: br label %b${next}`)}
      b100000: ret void
    }
    !named = !{!0}
    ${lines((i, next) => `!${i} = !{!${next}}`)}
    !100000 = ${nest("!{", "", "}", 256)}`;
  await irpad.run(source, "opaque-pointers,igc-verify");
  await expect(irpad.output).toContainText("@first = global i8388608 -1", { timeout: 60_000 });
  await expect(irpad.verdict).toHaveText("Valid IR, no Gen findings");

  await irpad.run(`@deep = external global ${nest("[1 x ", "i8", "]", 5000)}`, "");
  await expect(irpad.messages).toContainText("256 deep");
});
