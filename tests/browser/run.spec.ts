import { expect, test } from "./fixtures";
import { lineOf } from "./playground";
import { CLAMP } from "./samples";

test.beforeEach(({ irpad }) => irpad.open());

test("values stand beside the instructions of both versions", async ({ irpad, page }) => {
  await irpad.run(CLAMP, "mem2reg,instcombine");
  await irpad.view("Run");
  const argument = page.getByRole("textbox", { name: "i8 %x" });
  await argument.pressSequentially("21");
  await argument.press("Enter");
  await expect(irpad.results.last()).toHaveText("Resultreturns i8 42returns i8 42");
  await expect(lineOf(irpad.input, "alloca")).toContainText("⇒ %slot");
  await expect(lineOf(irpad.input, "mul")).toContainText("⇒ 42");
  await expect(lineOf(irpad.output, "shl")).toContainText("⇒ 42");

  await argument.fill("many");
  await argument.press("Enter");
  await expect(irpad.results.last()).toContainText("expected a value");

  await argument.fill("1");
  await argument.press("Enter");
  await expect(lineOf(irpad.input, "mul")).toContainText("⇒ 2");
  await irpad.pipeline.fill("dce");
  await expect(page.locator(".cm-line .remark")).toHaveCount(0);
});

test("a step is run against the version before it", async ({ irpad, page }) => {
  await irpad.run(CLAMP, "mem2reg,instcombine");
  await irpad.step("instcombine").click();
  await page.keyboard.press("ControlOrMeta+Enter");
  const before = page.getByRole("textbox", { name: "Source IR" });
  await expect(lineOf(before, "phi")).toContainText("⇒ 1");
  await expect(lineOf(before, "mul")).toContainText("⇒ 2");
  await expect(lineOf(irpad.output, "shl")).toContainText("⇒ 2");
  await expect(irpad.input.locator(".remark")).toHaveCount(0);
});

test("one click runs a counterexample, and points at the wrong line", async ({ irpad, page }) => {
  await irpad.chooseExample("Two versions compared");
  await irpad.button("Run the counterexample").click();
  const outcomes = (await irpad.checks.locator("dd").allTextContents()).slice(-2);
  await expect(irpad.results.last().getByRole("cell")).toHaveText(outcomes);
  await expect(lineOf(irpad.input, "%quarter =")).toContainText("⇒");
  await expect(lineOf(irpad.target, "≠").first()).toContainText("%quarter = ashr");

  // The form has its arguments, so a mended version can be tried on them.
  await irpad.target.getByText("ashr").dblclick();
  await page.keyboard.type("lshr");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(irpad.results.last().getByRole("cell")).toHaveText([
    outcomes[0] ?? "",
    outcomes[0] ?? "",
  ]);
});

test("a kernel shows its buffers and what it printed", async ({ irpad, page }) => {
  const source = `declare i64 @_Z13get_global_idj(i32)
    define spir_kernel void @double(ptr addrspace(1) %data) {
      %id = call i64 @_Z13get_global_idj(i32 0)
      %at = getelementptr i32, ptr addrspace(1) %data, i64 %id
      %old = load i32, ptr addrspace(1) %at
      %new = mul i32 %old, 2
      store i32 %new, ptr addrspace(1) %at
      ret void
    }`;
  await irpad.run(source, "inject-printf<stores>");
  await irpad.view("Run");
  await page.getByRole("textbox", { name: "%data" }).fill("[2 x i32] [i32 3, i32 4]");
  await page.getByRole("textbox", { name: "Global size" }).fill("2");
  await page.keyboard.press("ControlOrMeta+Enter");
  const cells = (name: string) => irpad.results.filter({ hasText: name }).getByRole("cell");
  await expect(cells("i32 6")).toHaveText([/i32 6, i32 8/, /i32 6, i32 8/]);
  await expect(cells("Printed")).toHaveText(["", /^(Pointer: 0x\w+, Type: i32\s*){2}$/]);
  await expect(lineOf(irpad.input, "getelementptr")).toContainText("⇒ %data, %data+4");
});

test("undefined behaviour is shown at its line", async ({ irpad, page }) => {
  await irpad.run("define i8 @f(i8 %x) {\n%d = sub i8 %x, 1\n%q = udiv i8 7, %d\nret i8 %q\n}", "");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(irpad.results).toHaveText([/zero.*line 3/]);
  await expect(lineOf(irpad.input, "udiv")).toContainText(/✗.*zero/);
});

test("a run that does not end can be cancelled", async ({ irpad, page }) => {
  await irpad.run("define void @f() {\nbr label %again\nagain:\nbr label %again\n}", "");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(page.getByText("Running…")).toBeVisible();
  await irpad.button("Cancel").click();
  await expect(page.getByText("Running…")).toBeHidden();
  await expect(irpad.results).toHaveCount(0);
});
