import { expect, test } from "./fixtures";
import { emptyFunction } from "./playground";
import { CLAMP } from "./samples";

test.beforeEach(({ irpad }) => irpad.open());

test("the menu adds a pass with an option, ahead of the verifier", async ({ irpad }) => {
  await irpad.pipeline.fill("igc-verify");
  await irpad.button("Add pass").click();
  await irpad.button("<stores>").click();
  await expect(irpad.pipeline).toHaveValue("inject-printf<stores>,igc-verify");
  await expect(irpad.output).toContainText("@printf(");
  await expect(irpad.page.locator("#passes")).toBeHidden();
});

test("the menu is searched from the keyboard, and has presets", async ({ irpad, page }) => {
  await irpad.run(CLAMP, "");
  await page.keyboard.press("ControlOrMeta+k");
  await page.keyboard.type("xyzzy");
  await expect(page.locator("#passes")).toContainText("Nothing matches");
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.type("gen-leg");
  await page.keyboard.press("Enter");
  await expect(irpad.pipeline).toHaveValue("gen-legalize");
  await expect(irpad.step("expand-large-integers")).toBeVisible();
});

test("a menu closes when the focus leaves it", async ({ irpad, page }) => {
  await page.keyboard.press("ControlOrMeta+k");
  await expect(page.locator("#passes")).toBeVisible();
  await irpad.input.focus();
  await expect(page.locator("#passes")).toBeHidden();
  await expect(irpad.input).toBeFocused();
});

test("steps are moved, switched off and removed in the list", async ({ irpad, page }) => {
  await irpad.run(CLAMP, "dce,mem2reg,verify");
  await irpad.step("mem2reg").click();
  await irpad.button("Move up mem2reg").click();
  await expect(irpad.pipeline).toHaveValue("mem2reg,dce,verify");
  await expect(irpad.output).not.toContainText("alloca");
  await expect(irpad.step("mem2reg")).toBeFocused();

  await page.keyboard.press("Space");
  await expect(irpad.pipeline).toHaveValue("~mem2reg,dce,verify");
  await expect(irpad.output).toContainText("alloca");
  await page.keyboard.press("Alt+ArrowDown");
  await expect(irpad.pipeline).toHaveValue("dce,~mem2reg,verify");
  await page.keyboard.press("Delete");
  await expect(irpad.pipeline).toHaveValue("dce,verify");
});

test("a RUN line offers its pipeline", async ({ irpad }) => {
  await irpad.run(`; RUN: opt -passes=igc-verify -S %s\n${emptyFunction("f")}`, "");
  await irpad.button("Use the RUN line").click();
  await expect(irpad.pipeline).toHaveValue("igc-verify");
  await expect(irpad.button("Use the RUN line")).toBeHidden();
});
