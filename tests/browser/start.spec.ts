// What the page puts off until its first result must not be missed by anyone who is quicker.

import { expect, test } from "./fixtures";
import { emptyFunction, lineOf, textOf } from "./playground";

test("while the engine is still on its way, text is edited and undone", async ({ irpad, page }) => {
  await page.route("**/viewer_bg-*.wasm", () => undefined);
  await page.goto(irpad.site);
  await expect(irpad.input).toContainText("define");
  const welcome = await textOf(irpad.input);
  await irpad.paste("lost");
  await expect(irpad.input).toHaveText("lost");
  await irpad.input.press("ControlOrMeta+z");
  expect(await textOf(irpad.input)).toBe(welcome);
  await expect(page.getByRole("main")).toHaveAttribute("aria-busy", "true");
});

test("the text stays where it is when the folds come", async ({ irpad, page }) => {
  await page.route("**/viewer_bg-*.wasm", () => undefined);
  await page.goto(irpad.site);
  const [line, folds] = [lineOf(irpad.input, "define"), page.getByTitle("Fold line")];
  const place = await line.boundingBox();
  await expect(folds).toHaveCount(0);
  await irpad.input.focus();
  await expect(folds.last()).toBeVisible();
  expect(await line.boundingBox()).toEqual(place);
});

test("a first draft that is rejected leaves an empty output", async ({ irpad, colleague }) => {
  await irpad.open();
  await irpad.run(emptyFunction("f").replace("ret", "rot"), "");
  await colleague.open(await irpad.copyLink());
  await expect(colleague.messages).toContainText(["expected an instruction"]);
  await expect(colleague.output).toHaveText("");
});

test("a link selects lines in a column before the page is shown", async ({ irpad, colleague }) => {
  await irpad.open();
  await irpad.view("Diff");
  await irpad.button("Side by side").click();
  const column = irpad.page.getByRole("textbox", { name: "IR after" });
  await lineOf(column, "define").first().click({ clickCount: 3 });
  // So the page waits for its result, however slow the machine.
  await colleague.page.addInitScript(`{
    const set = setTimeout;
    window.setTimeout = (run, delay, ...rest) => set(run, delay === 100 ? 5000 : delay, ...rest);
  }`);
  await colleague.open(await irpad.copyLink());
  await expect(colleague.outputPane.locator(".cm-selectionBackground").first()).toBeVisible();
});
