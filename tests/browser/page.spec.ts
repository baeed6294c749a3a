import { readdir } from "node:fs/promises";

import { expect, test } from "./fixtures";

test.beforeEach(({ irpad }) => irpad.open());

test("the page opens on an i128 kernel, expanded and verified", async ({ irpad }) => {
  await expect(irpad.input).toContainText("add i128");
  await expect(irpad.output).toContainText("%sum.lo");
  await expect(irpad.output).not.toContainText("i128");
  await expect(irpad.verdict).toHaveText("Valid IR, no Gen findings");
});

test("every file but those that others name has a content hash", async () => {
  const files = await readdir(new URL("../../dist", import.meta.url));
  expect(files.filter((name) => !/-[0-9A-Z]{8}\.\w+$/.test(name))).toEqual([
    "embed.js",
    "index.html",
    "irpad.tgz",
    "manual",
    "passes.html",
    "service-worker.js",
    "version.txt",
  ]);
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
