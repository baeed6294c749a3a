// No work is lost.

import { chromium, expect, type Page } from "@playwright/test";

import { test } from "./outside";
import { emptyFunction, Playground, textOf } from "./playground";
import { CLAMP, PLANTED } from "./samples";

const recent = (page: Page) => page.locator("#recent li");

test("a large draft and a log outlive the browser, and can be deleted", async ({
  site,
  folder,
  launchOptions,
}) => {
  const visit = async (act: (irpad: Playground) => Promise<void>) => {
    const context = await chromium.launchPersistentContext(folder, launchOptions);
    const irpad = new Playground(await context.newPage(), site);
    await irpad.open();
    await act(irpad);
    await context.close();
  };
  await visit(async (irpad) => {
    await irpad.run(`${emptyFunction("large")}${"; padding\n".repeat(9000)}`, "dce");
    await irpad.openFiles({ "opt.log": PLANTED });
    await expect(irpad.step("differs")).toBeVisible();
    await irpad.button("Recent").click();
    await expect(recent(irpad.page)).toHaveCount(2);
  });
  await visit(async (irpad) => {
    await irpad.button("Recent").click();
    await irpad.button(/^@large with dce/).click();
    await expect(irpad.output).toContainText("@large");
    await irpad.button("Recent").click();
    await irpad.button(/^opt.log/).click();
    await expect(irpad.step("differs")).toBeVisible();
    await irpad.button("Recent").click();
    await irpad.button("Delete opt.log").click();
    await expect(recent(irpad.page)).toHaveText([/^@large/]);
  });
});

test("two tabs that edit one draft both keep theirs", async ({ irpad, page, site }) => {
  await irpad.open();
  await irpad.run(emptyFunction("first"), "");
  await irpad.button("Recent").click();
  await expect(recent(page)).toHaveCount(1);
  await page.keyboard.press("Escape");
  const second = new Playground(await page.context().newPage(), site);
  await second.open();
  await second.button("Recent").click();
  await second.button(/^@first/).click();
  await expect(second.output).toContainText("@first");
  await second.run(emptyFunction("second"), "");
  await second.button("Recent").click();
  await expect(recent(second.page)).toHaveText([/^@second/]);
  await irpad.run(emptyFunction("third"), "");
  await irpad.button("Recent").click();
  await expect(recent(page)).toHaveText([/^@third/, /^@second/]);
});

test.describe(() => {
  test.beforeEach(({ irpad }) => irpad.open());

  test("Back just after typing keeps the typing", async ({ irpad, page }) => {
    await irpad.chooseExample("mem2reg");
    await irpad.paste(emptyFunction("typed"));
    await page.goBack();
    await expect(irpad.output).toContainText("%sum.lo");
    await page.goForward();
    await expect(irpad.input).toContainText("@typed");
  });

  test("Passes and Compare keep the pipeline and After, but no stranger's", async ({
    irpad,
    page,
  }) => {
    await irpad.run(CLAMP, "mem2reg");
    await irpad.button(/^Compare$/).click();
    await irpad.paste(emptyFunction("after"), irpad.target);
    await irpad.button(/^Passes$/).click();
    await page.reload();
    await expect(irpad.pipeline).toHaveValue("mem2reg");
    await irpad.button(/^Compare$/).click();
    await expect(irpad.target).toContainText("@after");

    await irpad.chooseExample("dce");
    await irpad.button(/^Compare$/).click();
    await expect(irpad.outputPane).toContainText("Nothing changes");
  });

  test("Reduce, Anonymize and Back leave the log open", async ({ irpad, page }) => {
    await irpad.openFiles({ "opt.log": PLANTED });
    await expect(irpad.checks).toHaveText(/^differs@brighten/);
    await irpad.button(/^Share/).click();
    await irpad.button("Keep the difference").click();
    await expect(irpad.notice).toContainText("Reduced from");
    await irpad.button("Anonymize").click();
    await expect(irpad.input).not.toContainText("@brighten");
    await expect(irpad.step("differs")).toHaveAttribute("aria-current", "step");
    await page.goBack();
    await expect(irpad.input).toContainText("@brighten");
    await expect(irpad.step("differs")).toBeVisible();
    await page.reload();
    await expect(irpad.step("differs")).toHaveAttribute("aria-current", "step");
  });

  test("a title can be edited, and goes with the code that it named", async ({ irpad, page }) => {
    await irpad.openFiles({ "opt.log": PLANTED });
    const title = page.getByRole("textbox", { name: "Title" });
    await expect(title).toHaveValue("InstCombinePass on @brighten");
    await irpad.target.pressSequentially(";");
    await expect(title).toHaveValue("");
    await title.fill("Mine");
    await irpad.target.pressSequentially(";");
    await expect(title).toHaveValue("Mine");
    await irpad.paste(CLAMP);
    await expect(title).toHaveValue("");
  });

  test("a link in the address follows the view", async ({ irpad, colleague, page }) => {
    await irpad.run(CLAMP, "mem2reg");
    const link = await irpad.copyLink();
    await irpad.view("Graph");
    await expect(page).not.toHaveURL(link);
    await colleague.open(page.url());
    await expect(colleague.graph).toContainText("phi");
  });

  test("edits of the pipeline can be undone, and spare other presets", async ({ irpad, page }) => {
    await irpad.run(CLAMP, "mem2reg,dce,instcombine,gen-legalize");
    await irpad.step("mem2reg").click();
    await irpad.button("Remove mem2reg").dblclick({ delay: 150 });
    await expect(irpad.pipeline).toHaveValue("dce,instcombine,gen-legalize");
    await page.keyboard.press("ControlOrMeta+z");
    await expect(irpad.pipeline).toHaveValue("mem2reg,dce,instcombine,gen-legalize");
    await irpad.button("Undo").click();
    await expect(irpad.pipeline).toHaveValue(/^expand-large-integers/);
  });

  test("while the input has an error, the last good IR can be taken", async ({ irpad, page }) => {
    await irpad.run(CLAMP, "mem2reg");
    const good = await textOf(irpad.output);
    await irpad.view("Diff");
    await irpad.paste("define nonsense");
    await irpad.view("IR");
    expect((await irpad.download("Download")).text).toBe(good);
    await irpad.button(/^Copy$/).click();
    await expect(irpad.notice).toContainText("IR copied");
    expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(good);
  });

  test("one function downloads as a module", async ({ irpad, page }) => {
    const caller = "define i8 @f() nounwind {\n%r = call i8 @clamp(i8 1)\nret i8 %r\n}\n";
    await irpad.run(CLAMP + caller + emptyFunction("other"), "");
    await page.getByRole("combobox", { name: "Function" }).selectOption("@f");
    await expect(irpad.output).not.toContainText("@other");
    const { text } = await irpad.download("Download");
    expect(text).toMatch(/define i8 @f.*declare i8 @clamp.*attributes #0/s);
    expect(text).not.toContain("@other");
  });
});
