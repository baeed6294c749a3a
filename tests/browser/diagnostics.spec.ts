import { expect, test } from "./fixtures";
import { emptyFunction, underlinedIn } from "./playground";

test.beforeEach(({ irpad }) => irpad.open());

test("bad input gets a position, and the last good output stays, dimmed", async ({ irpad }) => {
  const editor = irpad.outputPane.locator(".stage");
  await irpad.paste("define i32 @f() {\n  ret i32 %missing\n}\n");
  await expect(irpad.messages).toHaveText([/error2:11.*%missing/]);
  expect(await underlinedIn(irpad.input)).toBe("%missing");
  await expect(irpad.output).toContainText("%sum.lo");
  await expect(editor).toHaveCSS("opacity", "0.45");

  await irpad.paste(emptyFunction("mended"));
  await expect(irpad.output).toContainText("@mended");
  await expect(editor).toHaveCSS("opacity", "1");
  expect(await underlinedIn(irpad.input)).toBe("");
});

test("positions hold after text that is not ASCII", async ({ irpad, page }) => {
  await irpad.paste('; Σ 😀😀\ndefine i32 @f() {\n  %"é😀" = add i32 1, %missing\n  ret i32 0\n}');
  await expect(irpad.messages).toHaveCount(1);
  expect(await underlinedIn(irpad.input)).toBe("%missing");

  await irpad.button("3:22").click();
  await page.keyboard.type("41");
  await expect(irpad.output).toContainText("add i32 1, 41");
});

test("a finding is underlined in both editors, and offers its remedy", async ({ irpad }) => {
  const load = "%v = load i128, ptr %p";
  await irpad.run(`; 😀\ndefine void @f(ptr %p) {\n  ${load}\n  ret void\n}`, "igc-verify<strict>");
  await expect(irpad.messages).toHaveText([/finding3:3.*integer-width ours in the input/]);
  expect(await underlinedIn(irpad.input)).toBe(load);
  expect(await underlinedIn(irpad.output)).toContain(load);

  await irpad.button("Add expand-large-integers").click();
  await expect(irpad.pipeline).toHaveValue("expand-large-integers,igc-verify<strict>");
  await expect(irpad.verdict).toHaveText("Valid IR, no Gen findings");
});

test("a finding names the step that introduced it", async ({ irpad }) => {
  const source = `define void @f(ptr %p) {
    %count = add i32 1, 1
    fence seq_cst
    br label %late
  late:
    %slot = alloca i8, i32 %count
    store ptr %slot, ptr %p
    ret void
  }`;
  await irpad.run(source, "constprop,igc-verify<strict>");
  await expect(irpad.messages).toContainText([
    /fence.*in the input no pass removes it/,
    /introduced by constprop/,
  ]);
  await irpad.button("introduced by constprop").click();
  await expect(irpad.step("constprop")).toHaveAttribute("aria-current", "step");
});

test("an unknown pass gets a suggestion, and is selected on request", async ({ irpad, page }) => {
  await irpad.pipeline.fill("verify,igc-verfy");
  await expect(irpad.messages).toContainText("igc-verify");
  await expect(irpad.pipeline).toHaveAttribute("aria-invalid", "true");

  await irpad.button("pipeline").click();
  await page.keyboard.type("igc-verify");
  await expect(irpad.pipeline).toHaveValue("verify,igc-verify");
  await expect(irpad.pipeline).toHaveAttribute("aria-invalid", "false");
});

test("a flood of findings is counted in full and listed in part", async ({ irpad }) => {
  const fences = "  fence seq_cst\n".repeat(1000);
  await irpad.run(`define void @f() {\n${fences}  ret void\n}`, "igc-verify");
  await expect(irpad.verdict).toHaveText("1000 findings");
  await expect(irpad.messages.last()).toContainText("800 more");
});

test("markup in the input stays text", async ({ irpad, page }) => {
  await irpad.paste('define i32 @f() {\n  ret i32 %"<img src=x>"\n}');
  await expect(irpad.messages).toContainText("<img src=x>");
  await expect(page.locator("img[src]")).toHaveCount(0);
});

test("input above the limit is refused, and can be undone", async ({ irpad }) => {
  await irpad.input.press("ControlOrMeta+a");
  await irpad.input.evaluate((input) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", `;${"x".repeat(1022)}\n`.repeat(32 * 1024 + 1));
    input.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  });
  await expect(irpad.messages).toContainText("larger than 32 MB");
  await irpad.button("Copy link").click();
  await expect(irpad.notice).toContainText("too large");

  await irpad.input.press("ControlOrMeta+z");
  await expect(irpad.verdict).toHaveText("Valid IR, no Gen findings");
});
