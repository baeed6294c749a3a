import { expect, test } from "./fixtures";
import { emptyFunction, lineOf, textOf } from "./playground";
import { CLAMP } from "./samples";

test.beforeEach(async ({ irpad }) => {
  await irpad.open();
  await irpad.run(CLAMP, "");
});

test("a value, an opcode and an intrinsic are explained", async ({ irpad, page }) => {
  const explanation = page.locator(".explanation");
  await irpad.paste(
    "define i8 @f(i8 %x) {\n%n = call i8 @llvm.ctpop.i8(i8 %x)\n%c = icmp eq i8 %n, 1\nret i8 0\n}",
  );
  await irpad.settled();
  await irpad.input.getByText("icmp").hover();
  await expect(explanation).toHaveText(/^icmp: \w+/);
  await page.mouse.move(0, 0);
  await irpad.input.getByText("@llvm.ctpop").hover();
  await expect(explanation).toHaveText(/^llvm.ctpop: \w+/);
  await page.mouse.move(0, 0);
  for (const key of ["ArrowUp", "ArrowUp", "ControlOrMeta+i"]) await page.keyboard.press(key);
  await expect(explanation).toHaveText("i1 %c");
});

test("a name shows its uses and leads to its definition", async ({ irpad, page }) => {
  await lineOf(irpad.input, "load").click();
  await expect(irpad.input.locator(".use")).toHaveText(Array<string>(4).fill("%slot"));
  await page.keyboard.press("F12");
  await page.keyboard.type("%renamed");
  await expect(lineOf(irpad.input, "alloca")).toHaveText("%renamed = alloca i8");
});

test("opcodes and names are completed", async ({ irpad, page }) => {
  await lineOf(irpad.input, "mul").click();
  await page.keyboard.type("\n%new = free");
  await page.getByRole("option", { name: "freeze" }).click();
  await page.keyboard.type(" i8 %twi");
  await page.getByRole("option", { name: "%twice" }).click();
  await expect(irpad.output).toContainText("%new = freeze i8 %twice");
});

test("a block folds, and the text is searched", async ({ irpad, page }) => {
  await lineOf(irpad.input, "zero:").click();
  await page.keyboard.press("Control+Shift+BracketLeft");
  await expect(irpad.input).not.toContainText("store i8 0");
  await expect(irpad.input).toContainText("done:");
  await page.keyboard.press("ControlOrMeta+f");
  await page.keyboard.type("%kept");
  await expect(irpad.input.locator(".cm-searchMatch")).toHaveCount(2);
});

test("a file is opened, and two that are dropped are compared", async ({ irpad, page }) => {
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    irpad.button(/^Open$/).click(),
  ]);
  const buffer = Buffer.from(`\ufeff${emptyFunction("opened")}`, "utf16le");
  await chooser.setFiles({ name: "opened.ll", mimeType: "text/plain", buffer });
  await expect(irpad.output).toContainText("@opened");

  const texts = [emptyFunction("first"), emptyFunction("second")];
  await irpad.input.evaluate((input, texts) => {
    const dataTransfer = new DataTransfer();
    for (const text of texts) dataTransfer.items.add(new File([text], "dropped.ll"));
    input.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, composed: true }));
  }, texts);
  await expect(irpad.target).toBeVisible();
  expect([await textOf(irpad.input), await textOf(irpad.target)]).toEqual(texts);
});

test("each kind of token has its colour, on whichever lines are in view", async ({ irpad }) => {
  const line = 'next: %r = tail call noundef i32 @f(ptr null, i8 -7) #0, !x !"s" ; done';
  await irpad.run(`${"\n".repeat(5000)}${line}`, "");
  await irpad.input.press("ControlOrMeta+End");
  const kinds = {
    label: ["next:"],
    keyword: ["tail", "call"],
    meta: ["noundef", "#0", "!x", "!"],
    type: ["i32", "ptr", "i8"],
    global: ["@f"],
    literal: ["null", "-7"],
    string: ['"s"'],
    comment: ["; done"],
  };
  for (const [kind, tokens] of Object.entries(kinds)) {
    await expect(irpad.input.locator(`.ir-${kind}`)).toHaveText(tokens);
  }
});

test("colours stay on their tokens when text above the view changes", async ({ irpad, page }) => {
  const functions = Array.from({ length: 150 }, (_, n) => emptyFunction(`f${String(n)}`));
  await irpad.run(`@g = global i32 1\n${functions.join("")}`, "");
  await irpad.input.press("ControlOrMeta+Home");
  await irpad.input.press("End");
  const lastName = irpad.output.locator(".ir-global").last();
  await expect(async () => {
    await irpad.outputPane.locator(".cm-scroller").evaluate((it) => (it.scrollTop = 1e6));
    await expect(lastName).toHaveText("@f149", { timeout: 500 });
  }).toPass();
  await page.keyboard.type("234");
  await irpad.settled();
  await expect(lastName).toHaveText("@f149");
});

test("brackets in comments and strings have no partner", async ({ irpad }) => {
  await irpad.run('define void @f() {\n  ; a } here\n  call void @"}"()\n  ret void\n}', "");
  await irpad.input.press("ControlOrMeta+Home");
  await irpad.input.press("End");
  const marked = irpad.input.locator(".cm-line:has(.paired)");
  await expect(marked).toHaveText(["define void @f() {", "}"]);
});
