import { readFile } from "node:fs/promises";

import { expect, test } from "./fixtures";
import { emptyFunction, type Playground } from "./playground";

/** What opt printed with -print-changed, with one of instcombine's results made wrong. */
const PLANTED = await readFile(new URL("../logs/planted.log", import.meta.url), "utf8");

const summary = (irpad: Playground) =>
  irpad.page.getByRole("group", { name: "Summary of the log" });
const selected = (irpad: Playground) => irpad.page.locator(".step[aria-current]");

test.beforeEach(({ irpad }) => irpad.open());

test("from a log to the guilty step, a report, and its link", async ({
  irpad,
  colleague,
  page,
}) => {
  await irpad.openFiles({ "opt.log": PLANTED });
  await expect(summary(irpad)).toContainText("First difference");
  await expect(selected(irpad)).toHaveText(/InstCombinePass @brighten.*differs/);
  await expect(irpad.checks).toHaveText(/^differs@brighten/);

  await irpad.button(/^Share/).click();
  await irpad.button("Keep the difference").click();
  await expect(irpad.notice).toContainText("Reduced from");
  await expect(irpad.checks).toHaveText(/^differs/);
  await irpad.button("Report").click();
  const report = await page.getByLabel("Exported text").inputValue();
  expect(report).toMatch(/InstCombinePass on @brighten.*differs.*Counterexample/s);

  await colleague.open(/<(http[^>]+)>/.exec(report)?.[1]);
  await expect(colleague.checks).toHaveText(await irpad.checks.allTextContents());
  await expect(colleague.page.getByText("InstCombinePass on @brighten")).toBeVisible();
  await expect(colleague.input).not.toContainText("@average");
});

test("a pasted log can be walked through, and Back returns to the draft", async ({
  irpad,
  page,
}) => {
  await irpad.run(emptyFunction("typed"), "");
  await irpad.paste(PLANTED.replaceAll("\n", "\r\n"));
  await expect(summary(irpad)).toContainText("First difference");
  await selected(irpad).press("Home");
  await expect(selected(irpad)).toHaveText(/SROAPass @average −\d+/);
  await expect(irpad.input).toContainText("alloca");
  await expect(irpad.later).not.toContainText("alloca");
  await irpad.view("Graph");
  await expect(irpad.graph).toContainText("ret");

  await expect(irpad.step("unchanged")).toHaveCount(0);
  await irpad.button("Show all").click();
  await expect(irpad.step("unchanged").first()).toBeVisible();
  await page.goBack();
  await expect(irpad.input).toContainText("@typed");
  await expect(summary(irpad)).toBeHidden();
});

test("a log that a crash cut off keeps its earlier steps", async ({ irpad }) => {
  const end = PLANTED.indexOf("define", PLANTED.indexOf("InstCombinePass on brighten")) + 30;
  await irpad.openFiles({ "opt.log": PLANTED.slice(0, end) });
  await expect(summary(irpad)).toContainText("No difference found");
  await expect(summary(irpad).locator(".warning")).toBeVisible();
});

test("a series of files is a timeline, with the Gen findings that a step adds", async ({
  irpad,
}) => {
  const kernel = (code: string) => `define float @f(float %x) {\n  %y = ${code}\n  ret float %y\n}`;
  await irpad.openFiles({
    "k_0002_fused.ll": kernel("call float @llvm.fmuladd.f32(float %x, float 1.0, float %x)"),
    "k_0000_input.ll": kernel("fmul float %x, 2.0"),
    "k_0001_added.ll": kernel("fadd float %x, %x"),
  });
  await irpad.step("+1 Gen").click();
  await expect(irpad.messages).toHaveText([/^finding.*fmuladd.*new/]);
});
