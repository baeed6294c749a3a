import { expect, test } from "./fixtures";
import { emptyFunction, lineOf } from "./playground";

const pair = (target: string) => `define i8 @src(i8 %x) {
  %r = mul i8 %x, 2
  ret i8 %r
}
define i8 @tgt(i8 %x) {
  %r = ${target}
  ret i8 %r
}`;

test.beforeEach(({ irpad }) => irpad.open());

test("a step that changed something gets a verdict", async ({ irpad }) => {
  await expect(irpad.steps).toHaveText([/^Input/, /proved/, /unchanged/, /^Result.*proved/]);
  await expect(irpad.checks).toHaveText(/^proved@saturating_sum after expand-large-integers/);
});

test("without a pipeline, @src is checked against @tgt", async ({ irpad }) => {
  await irpad.run(pair("shl i8 %x, 1"), "");
  await expect(irpad.checks).toHaveText(/^proved/);

  await irpad.run(pair("shl nuw i8 %x, 1"), "");
  await expect(irpad.checks).toHaveText(/^differs.*%x = i8 -1.*i8 -2.*poison/s);
  await irpad.button("Run the counterexample").click();
  await expect(irpad.results.last()).toHaveText(/returns i8 -2.*poison/);
  await expect(lineOf(irpad.input, "shl nuw")).toContainText("poison");
});

test("a verdict says what it leaves out", async ({ irpad }) => {
  const sum = (name: string, operands: string) =>
    `define float @${name}(float %x, float %y) {\n  %r = fadd float ${operands}\n  ret float %r\n}\n`;
  await irpad.run(sum("src", "%x, %y") + sum("tgt", "%y, %x"), "");
  await expect(irpad.checks).toHaveText(/^proved.*leaves out undef arguments/);
});

test("a verdict goes with the text that it was about", async ({ irpad }) => {
  await expect(irpad.checks).toHaveCount(1);
  await irpad.run(emptyFunction("f"), "verify");
  await expect(irpad.checks).toHaveCount(0);
});

test("undef inputs can be switched off, in links and commands too", async ({
  irpad,
  colleague,
  page,
}) => {
  const double = (code: string) => `define i8 @f(i8 %x) {\n  %y = ${code}\n  ret i8 %y\n}\n`;
  await irpad.open();
  await irpad.openFiles({
    "before.ll": double("shl i8 %x, 1"),
    "after.ll": double("add i8 %x, %x"),
  });
  await expect(irpad.checks.first()).toHaveText(/^differs@f.*i8 undef/s);
  await page.getByLabel("Undef inputs").uncheck();
  await expect(irpad.checks.first()).toHaveText(/^proved@f/);

  await colleague.open(await irpad.copyLink());
  await expect(colleague.page.getByLabel("Undef inputs")).not.toBeChecked();
  await expect(colleague.checks.first()).toHaveText(/^proved@f/);
  await irpad.button(/^Share/).click();
  await irpad.button(/^Command/).click();
  await expect(page.getByLabel("Exported text")).toHaveValue(
    /^irpad check .*--disable-undef-input/,
  );
});
