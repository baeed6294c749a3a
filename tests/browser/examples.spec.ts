import { expect, test } from "./fixtures";

test.beforeEach(({ irpad }) => irpad.open());

test("every example opens, and has something to show", async ({ irpad, page }) => {
  test.slow();
  const entries = page.locator("#examples li button");
  await irpad.button("Examples").click();
  await expect(entries.first()).toBeVisible();
  const summaries = await entries.locator("span").allTextContents();
  await page.keyboard.press("Escape");
  const used = new Set<string>();
  for (const [index, summary] of summaries.entries()) {
    await test.step(summary, async () => {
      expect(summary).toMatch(/\w.*\.$/);
      await entries.nth(index).dispatchEvent("click");
      await irpad.settled();
      const [pipeline = ""] = await irpad.pipeline.evaluateAll((fields: HTMLInputElement[]) =>
        fields.map((field) => field.value),
      );
      for (const name of pipeline.split(/[,<>()]/)) used.add(name);
      if (pipeline === "verify") {
        await expect(irpad.messages).toContainText(["does not dominate"]);
        return;
      }
      await expect(irpad.verdict).toHaveText(/^(Valid IR|\d+ findings?)/);
      await expect(irpad.outputPane.locator(".cm-line, .node").first()).toBeVisible();
    });
  }
  await irpad.button("Add pass").click();
  await expect(page.locator("#passes strong").first()).toBeVisible();
  const passes = await page.locator("#passes strong").allTextContents();
  expect(passes.length).toBeGreaterThan(30);
  expect(
    passes.filter((pass) => !pass.split(/[<>]/).every((it) => it === "" || used.has(it))),
  ).toEqual([]);
});

test("each miscompile gets a counterexample", async ({ irpad }) => {
  for (const title of ["A wrong comparison", "A shift by zero", "A lost phi", "A hoisted alloca"]) {
    await irpad.chooseExample(title);
    await expect(irpad.checks).toHaveText(/^differs.*before.*after/s);
  }
});
