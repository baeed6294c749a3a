import { expect, test } from "./fixtures";
import { emptyFunction, type Playground } from "./playground";
import { PLANTED } from "./samples";

const dump = (banner: string, code: string) => `*** IR Dump ${banner} ***\n${code}`;
const half = (code: string) => `define i8 @f(i8 %x) {\n  %y = ${code}\n  ret i8 %y\n}\n`;
const SOUND_START =
  dump("At Start", `; ModuleID = 'm'\n${half("sdiv i8 %x, 2")}`) +
  dump("After A on f", half("sdiv i8 %x, 2").replaceAll("%y", "%z"));

const summary = (irpad: Playground) =>
  irpad.page.getByRole("group", { name: "Summary of the log" });
const headline = (irpad: Playground) => summary(irpad).locator(".headline");
const selected = (irpad: Playground) => irpad.page.locator(".step[aria-current]");

test.beforeEach(({ irpad }) => irpad.open());

test("from a log to the guilty step, a report, and its link", async ({
  irpad,
  colleague,
  page,
}) => {
  await irpad.openFiles({ "opt.log": PLANTED });
  await expect(summary(irpad)).toContainText("Verdict: differs, first at step 9");
  await expect(selected(irpad)).toHaveText(/InstCombinePass @brighten.*differs/);
  await expect(irpad.checks).toHaveText(/^differs@brighten/);

  await irpad.button(/^Share/).click();
  await irpad.button("Keep the difference").click();
  await expect(irpad.notice).toContainText("Reduced from");
  await expect(irpad.checks).toHaveText(/^differs/);
  await irpad.button("Report").click();
  const report = await page.getByLabel("Exported text").inputValue();
  expect(report).toMatch(/InstCombinePass on @brighten.*differs.*Counterexample/s);

  await colleague.open(/<(http[^>]+)>/.exec(report)?.[1]);
  await expect(colleague.checks).toHaveText(await irpad.checks.allTextContents());
  await expect(colleague.page.getByLabel("Title")).toHaveValue("InstCombinePass on @brighten");
  await expect(colleague.input).not.toContainText("@average");
});

test("a pasted log can be walked through, and Back returns to the draft", async ({
  irpad,
  page,
}) => {
  await irpad.run(emptyFunction("typed"), "");
  await irpad.paste(PLANTED.replaceAll("\n", "\r\n"));
  await expect(summary(irpad)).toContainText("Verdict: differs, first at step 9");
  await selected(irpad).press("Home");
  await expect(selected(irpad)).toHaveText(/SROAPass @average −\d+/);
  await expect(irpad.input).toContainText("alloca");
  await expect(irpad.target).not.toContainText("alloca");
  await irpad.view("Graph");
  await expect(irpad.graph).toContainText("ret");

  await expect(irpad.step("unchanged")).toHaveCount(0);
  await irpad.button("Show all").click();
  await expect(irpad.step("unchanged").first()).toBeVisible();
  await page.goBack();
  await expect(irpad.input).toContainText("@typed");
  await expect(summary(irpad)).toBeHidden();
});

test("a log that a crash cut off keeps its earlier steps", async ({ irpad }) => {
  const end = PLANTED.indexOf("define", PLANTED.indexOf("InstCombinePass on brighten")) + 30;
  await irpad.openFiles({ "opt.log": PLANTED.slice(0, end) });
  await expect(headline(irpad)).toHaveText("Verdict: unknown");
  await expect(summary(irpad).locator(".good")).toHaveCount(0);
  await expect(summary(irpad)).toContainText(
    "cut off in the dump of InstCombinePass, after step 8",
  );
  await summary(irpad).getByRole("button", { name: "step 8" }).click();
  await expect(selected(irpad)).toHaveText(/^8 SimplifyCFGPass/);
});

test("only a log whose every step passes is green", async ({ irpad }) => {
  await irpad.openFiles({ "opt.log": SOUND_START });
  await expect(headline(irpad)).toHaveText("Verdict: proved");
  await expect(headline(irpad)).toHaveClass(/good/);

  const unreadable =
    dump("After B on f", "-  a diff\n") + dump("After C on f", half("sdiv i8 %x, 2"));
  await irpad.openFiles({ "opt.log": SOUND_START + unreadable });
  await expect(headline(irpad)).toHaveText("Verdict: unknown");
  await expect(summary(irpad)).toContainText("the dump of B was not read, after step 1");

  await irpad.openFiles({ "opt.log": SOUND_START + dump("After B on f", half("sdiv i8 %y, 2")) });
  await expect(headline(irpad)).toHaveText("Verdict: unknown, first invalid IR at step 2");
  await expect(headline(irpad)).toHaveClass(/warning/);
  await expect(selected(irpad)).toHaveText(/^2 B.*invalid/);
});

test("a difference that may be another pass's keeps its counterexample", async ({ irpad }) => {
  const log =
    dump("After A on f", half("sdiv i8 %x, 2")) + dump("After B on f", half("ashr i8 %x, 1"));
  await irpad.openFiles({ "opt.log": log });
  await expect(headline(irpad)).toHaveText("Verdict: unknown, first in doubt at step 1");
  await expect(irpad.checks).toHaveText(/^unknown@f.*no other pass ran.*%x = i8.*returns i8/s);
});

test("a log that threads wrote at once is refused, with the remedy", async ({ irpad }) => {
  const start = dump("At Start", half("sdiv i8 %x, 2"));
  await irpad.openFiles({ "rustc.log": start.replace("sdiv", `sdiv${start}`) });
  await expect(irpad.notice).toContainText(/several threads.*codegen-units=1/);
});

test("a series of files is a timeline, with the Gen findings that a step adds", async ({
  irpad,
}) => {
  const kernel = (code: string) => `define float @f(float %x) {\n  %y = ${code}\n  ret float %y\n}`;
  await irpad.openFiles({
    "k_0002_fused.ll": kernel("call float @llvm.fmuladd.f32(float %x, float 1.0, float %x)"),
    "k_0000_input.ll": kernel("fmul float %x, 2.0"),
    "k_0001_added.ll": kernel("fadd float %x, %x"),
  });
  await irpad.step("+1 Gen").click();
  await expect(irpad.messages).toHaveText([/^finding.*fmuladd.*new/]);
});

test("a liberty of LLVM is labelled, and is no fault", async ({ irpad, page }) => {
  const start = dump("At Start", `; ModuleID = 'm'\n${half("shl i8 %x, 1")}`);
  await irpad.openFiles({ "opt.log": start + dump("After A on f", half("add i8 %x, %x")) });
  await expect(summary(irpad)).toContainText("LLVM takes a known liberty at step 1");
  await expect(selected(irpad)).toContainText("liberty");
  await expect(irpad.checks.first()).toHaveText(/^(proved|tested)@f.*liberty.*i8 undef/s);

  await page.getByLabel("Undef inputs").uncheck();
  await expect(summary(irpad)).not.toContainText("liberty");
  await expect(headline(irpad)).toHaveText("Verdict: proved");
});
