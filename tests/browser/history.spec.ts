import { expect, test } from "./fixtures";
import { emptyFunction, textOf } from "./playground";

const TYPED = emptyFunction("typed");

test.beforeEach(async ({ irpad }) => {
  await irpad.open();
  await irpad.run(TYPED, "verify");
});

test("undo brings back what an example replaced", async ({ irpad }) => {
  await irpad.chooseExample("igc-move-static-allocas");
  await expect(irpad.notice).toContainText("Undo");
  await irpad.input.press("ControlOrMeta+z");
  await irpad.view("IR");
  await expect(irpad.output).toContainText("@typed");
  expect(await textOf(irpad.input)).toBe(TYPED);
});

test("Back and Forward walk between the draft and an example", async ({ irpad }) => {
  await irpad.chooseExample("igc-move-static-allocas");
  await irpad.page.goBack();
  await expect(irpad.output).toContainText("@typed");
  await expect(irpad.pipeline).toHaveValue("verify");
  await irpad.page.goForward();
  await expect(irpad.output).toContainText("@chain");
});

test("the draft survives a reload", async ({ irpad }) => {
  await irpad.page.reload();
  await expect(irpad.output).toContainText("@typed");
  await expect(irpad.pipeline).toHaveValue("verify");
});

test("a reload keeps the last edit", async ({ irpad, page }) => {
  await irpad.run(emptyFunction("latest"), "dce");
  await irpad.step("dce").click();
  await page.reload();
  await expect(irpad.output).toContainText("@latest");
  await expect(irpad.step("dce")).toHaveAttribute("aria-current", "step");
});

test("a link opens in a tab that is in use, and Back returns", async ({ irpad, colleague }) => {
  await colleague.open();
  await colleague.run(emptyFunction("linked"), "igc-verify");
  const link = await colleague.copyLink();

  await irpad.page.goto(link);
  await expect(irpad.output).toContainText("@linked");
  await expect(irpad.pipeline).toHaveValue("igc-verify");
  await irpad.page.goBack();
  await expect(irpad.output).toContainText("@typed");
});

test("a bad link in a tab that is in use leaves the draft alone", async ({ irpad }) => {
  await irpad.page.goto(`${irpad.site}#v1-99-abc`);
  await expect(irpad.notice).toContainText("cut off");
  expect(await textOf(irpad.input)).toBe(TYPED);
});

test("a draft that release 0.1.0 left in the history opens, and moves to the store", async ({
  irpad,
  page,
}) => {
  const entry = { source: emptyFunction("kept"), pipeline: "igc-verify", llvm_version: 14 };
  await page.evaluate((state) => {
    history.replaceState(state, "");
  }, entry);
  await page.reload();
  await expect(irpad.output).toContainText("@kept");
  await expect(irpad.pipeline).toHaveValue("igc-verify");
  await expect(irpad.button("for LLVM 14")).toBeVisible();

  const view = { tab: "Run", trial: { function: "@kept", arguments: [], global_size: "" } };
  await page.evaluate(
    (state) => {
      history.replaceState(state, "");
    },
    { ...entry, later: emptyFunction("later"), title: "A step", view },
  );
  await page.reload();
  await irpad.settled();
  await page.reload();
  await expect(irpad.target).toContainText("@later");
  await expect(page.getByLabel("Title")).toHaveValue("A step");
  await expect(page.getByLabel("Function to run")).toBeVisible();
});

test("a reload keeps the step and the view", async ({ irpad, page }) => {
  await irpad.step("Input").click();
  await irpad.view("Graph");
  await page.reload();
  await expect(irpad.graph).toContainText("ret void");
  await expect(irpad.step("Input")).toHaveAttribute("aria-current", "step");
});
