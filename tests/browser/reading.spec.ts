// What makes the page easy to read, and things easy to find.

import { expect, test } from "./fixtures";
import { emptyFunction, lineOf } from "./playground";
import { CLAMP, WIDE_MULTIPLY } from "./samples";

test.beforeEach(({ irpad }) => irpad.open());

test("two columns can have the page, wrap level, and scroll together", async ({ irpad, page }) => {
  const long = "n".repeat(150);
  const body = (name: string) =>
    Array.from({ length: 80 }, (_, n) => `%${name}${String(n)} = add i8 %x, ${String(n)}`);
  const version = (name: string) => `define i8 @f(i8 %x) {\n${body(name).join("\n")}\nret i8 %x\n}`;
  await irpad.openFiles({ "a.ll": version(long), "b.ll": version("v") });
  await irpad.button("Side by side").click();
  await irpad.button("Hide the input").click();
  await irpad.button("Hide the steps").click();
  const left = page.getByRole("textbox", { name: "IR before" });
  const right = page.getByRole("textbox", { name: "IR after" });
  expect((await left.locator("..").boundingBox())?.width).toBeGreaterThan(580);

  await page.getByLabel("Wrap").check();
  await expect(left).toHaveClass(/cm-lineWrapping/);
  await left.hover({ position: { x: 50, y: 50 } });
  await page.mouse.wheel(0, 9000);
  const tops = () =>
    Promise.all([left, right].map(async (it) => (await lineOf(it, ", 79").boundingBox())?.y ?? 0));
  await expect(lineOf(right, ", 79")).toBeInViewport();
  await expect.poll(async () => Math.abs((await tops()).reduce((a, b) => a - b))).toBeLessThan(2);
  await irpad.button("Show the input").click();
  await expect(irpad.input).toBeVisible();
});

test("a saved graph has whole blocks", async ({ irpad }) => {
  const body = Array.from({ length: 60 }, (_, n) => `%${"v".repeat(80)}${String(n)} = add i8 1, 1`);
  await irpad.run(`define void @f() {\n${body.join("\n")}\nret void\n}`, "");
  await irpad.view("Graph");
  await expect(irpad.graph).toContainText("more lines");
  expect((await irpad.download("Save SVG")).text.match(/add i8 1, 1/g)).toHaveLength(60);
});

test("steps and verdicts explain themselves", async ({ irpad }) => {
  const step = irpad.step("expand-large-integers");
  await expect(step).toHaveAttribute("title", /Split i128/);
  await expect(step.getByText("proved")).toHaveAttribute("title", /for every input/);
});

test("a count of findings never stands over an empty list", async ({ irpad }) => {
  await irpad.run(WIDE_MULTIPLY, "dce,igc-verify<strict>");
  await irpad.step("dce").click();
  await expect(irpad.messages).toHaveText([/Other steps have \d+ messages/]);
  await irpad.button("Show them").click();
  await expect(irpad.messages.first()).toHaveText(/^finding/);
});

test("where igc-verify passes a wide integer, Messages points to strict", async ({ irpad }) => {
  await irpad.run(WIDE_MULTIPLY, "igc-verify");
  await irpad.button("Use igc-verify<strict>").click();
  await expect(irpad.messages.first()).toHaveText(/^finding/);
});

test("passes are found by what they do", async ({ irpad, page }) => {
  await irpad.button("Add pass").click();
  const [search, names] = [page.getByLabel("Search passes"), page.locator("#passes strong")];
  await search.fill("i128");
  await expect(names.first()).toHaveText("expand-large-integers");
  await search.fill("dead code");
  await expect(names.first()).toHaveText(/dce$/);
});

test("two files show their names, and can be swapped", async ({ irpad, page }) => {
  await irpad.openFiles({ "new.ll": emptyFunction("b"), "old.ll": emptyFunction("a") });
  await expect(page.getByRole("region", { name: "After" })).toContainText(/old\.ll.*@a/);
  await irpad.button("Swap").click();
  await expect(page.getByRole("region", { name: "Before" })).toContainText(/old\.ll.*@a/);
});

test("on a phone, a link's step is in view", async ({ irpad, colleague }) => {
  await irpad.run(CLAMP, "inject-printf<all>,".repeat(12) + "instcombine");
  await irpad.step("instcombine").click();
  await colleague.page.setViewportSize({ width: 390, height: 700 });
  await colleague.open(await irpad.copyLink());
  await expect(colleague.step("instcombine")).toBeInViewport();
});

test("an input of one line is no trouble to the editor", async ({ irpad }) => {
  await irpad.run("define void @f() { ret void }", "");
  await expect(irpad.output).toContainText("ret void");
});
