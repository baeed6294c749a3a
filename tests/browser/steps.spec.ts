import { expect, test } from "./fixtures";
import { lineOf, textOf } from "./playground";
import { CLAMP, WIDE_MULTIPLY } from "./samples";

test.beforeEach(({ irpad }) => irpad.open());

test("the arrow keys walk through the steps, past those that are folded", async ({
  irpad,
  page,
}) => {
  await irpad.run(CLAMP, "mem2reg,dce,dce,dce,dce,dce,instcombine");
  await expect(irpad.steps).toHaveText([
    "Input 9 instructions",
    /^mem2reg −3 .* ms proved/,
    "5 unchanged",
    /^instcombine ±0 .* ms proved/,
    "Result 6 instructions proved",
  ]);
  await page.keyboard.press("Alt+0");
  await page.keyboard.press("Home");
  await expect(irpad.output).toContainText("alloca");
  await page.keyboard.press("ArrowDown");
  await expect(irpad.output).toContainText(/phi.*mul/);
  await page.keyboard.press("ArrowDown");
  await expect(irpad.output).toContainText(/phi.*shl/);
  await expect(irpad.step("instcombine")).toBeFocused();

  await irpad.button("5 unchanged").click();
  await expect(irpad.step("dce")).toHaveCount(5);
});

test("any step can be copied or downloaded", async ({ irpad, page }) => {
  await irpad.run(CLAMP, "mem2reg,instcombine");
  await irpad.step("mem2reg").click();
  await expect(irpad.output).toContainText("mul");
  const text = await textOf(irpad.output);
  expect(await irpad.download("Download")).toEqual({ name: "1-mem2reg.ll", text });
  await irpad.button(/^Copy$/).click();
  await expect(irpad.notice).toContainText("IR copied");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(text);
});

test("a line lights up what it became, and what it came from", async ({ irpad }) => {
  await irpad.run(WIDE_MULTIPLY, "expand-large-integers");
  await lineOf(irpad.input, "mul i256").hover();
  const lit = irpad.output.locator(".lit");
  await expect(lit.first()).toContainText("%m.lo = mul i64");
  await expect(lit.filter({ hasNotText: /^ +%m\./ })).toHaveCount(0);

  await lineOf(irpad.output, "%a.lo = load").hover();
  await expect(irpad.input.locator(".lit")).toHaveText(["%a = load i256, ptr %p"]);
});

test("a check can be cancelled and started again", async ({ irpad, page }) => {
  // The checker's first worker never gets its engine.
  let workers = 0;
  await page.route("**/worker-*.js", (route) => (++workers === 1 ? undefined : route.continue()));
  await irpad.open();
  await expect(page.getByText("Checking step 1 of 2")).toBeVisible();
  await irpad.button("Cancel").click();
  await expect(page.getByText("The check was cancelled")).toBeVisible();
  await irpad.button("Check again").click();
  await expect(irpad.step("Result")).toContainText("checking…");
});
