import { readFile } from "node:fs/promises";

import { expect, test } from "./fixtures";
import { emptyFunction, lineOf, textOf } from "./playground";

const KERNEL = `define spir_kernel void @count(i128 addrspace(1)* %p, i32 addrspace(1)* %n) {
%v = load i128, i128 addrspace(1)* %p
%twice = add i128 %v, %v
store i128 %twice, i128 addrspace(1)* %p
%old = atomicrmw add i32 addrspace(1)* %n, i32 1 monotonic
ret void
}`;

test("a typed kernel is expanded, verified and shared", async ({ irpad, colleague }) => {
  await irpad.open();
  await irpad.pipeline.fill("expand-large-integers,igc-verify");
  await irpad.input.press("ControlOrMeta+a");
  await irpad.page.keyboard.type(KERNEL);
  await irpad.settled();
  await expect(irpad.output).toContainText("%twice.lo");
  await expect(irpad.output).toContainText("%twice.hi");
  await expect(irpad.verdict).toContainText("1 finding");
  await expect(irpad.messages.first()).toHaveText(/^finding5:1.*atomicrmw/);

  await colleague.open(await irpad.copyLink());
  expect(await textOf(colleague.input)).toBe(KERNEL);
  expect(await textOf(colleague.output)).toBe(await textOf(irpad.output));
  await expect(colleague.pipeline).toHaveValue("expand-large-integers,igc-verify");
  await expect(colleague.messages).toHaveText(await irpad.messages.allTextContents());
});

test("a link that is cut, damaged or newer says which", async ({ irpad, colleague }) => {
  await irpad.open();
  const link = await irpad.copyLink();
  const damaged = link.slice(0, -30) + (link.at(-30) === "a" ? "b" : "a") + link.slice(-29);
  for (const [url, message] of [
    [link.slice(0, -30), "cut off"],
    [damaged, "damaged"],
    [link.replace(/#v\d+-/, "#v99-"), "newer release"],
    [`${irpad.site}#heading`, "not an irpad link"],
  ] as const) {
    await colleague.page.goto("about:blank");
    await colleague.open(url);
    await expect(colleague.notice).toContainText(message);
    await colleague.paste(emptyFunction("usable"));
    await expect(colleague.output).toContainText("@usable");
  }
});

test("a link from the command line keeps its bytes and options", async ({ irpad, colleague }) => {
  const frozen = new URL("../../core/engine/src/link/frozen/v1-every-field.link", import.meta.url);
  await irpad.open(irpad.site + new URL(await readFile(frozen, "utf8")).hash);
  await expect(irpad.input).toContainText("; caf\\E9");

  await colleague.open(await irpad.copyLink());
  await colleague.button("for LLVM 14").click();
  await expect(colleague.button("for LLVM 14")).toBeHidden();
});

test("without a clipboard the link is offered for copying by hand", async ({ irpad }) => {
  await irpad.page.addInitScript(() => Reflect.deleteProperty(Navigator.prototype, "clipboard"));
  await irpad.open();
  await irpad.button("Copy link").click();
  const field = irpad.notice.getByRole("textbox");
  await expect(field).toBeFocused();
  await expect(field).toHaveValue(/#v\d+-\d+-[0-9A-Za-z]+$/);
});

test("the address holds a link only while it matches the screen", async ({ irpad }) => {
  await irpad.open();
  await irpad.run(emptyFunction("shared"), "verify");
  await expect(irpad.page).toHaveURL(await irpad.copyLink());
  await irpad.paste(emptyFunction("edited"));
  await expect(irpad.page).toHaveURL(irpad.site);
  await irpad.page.goBack();
  await expect(irpad.output).toContainText("@shared");
});

test("a link restores the step, the view, the lines and the arguments", async ({
  irpad,
  colleague,
}) => {
  await irpad.open();
  await irpad.run(
    "define i8 @f(i8 %x) {\n  %a = add i8 %x, 0\n  %b = mul i8 %a, 3\n  ret i8 %b\n}",
    "instcombine,dce",
  );
  await irpad.step("instcombine").click();
  await irpad.view("Run");
  await irpad.page.getByLabel("i8 %x").fill("7");
  await lineOf(irpad.input, "%b = mul").click({ clickCount: 3 });

  await colleague.open(await irpad.copyLink());
  await expect(colleague.step("instcombine")).toHaveAttribute("aria-current", "step");
  await expect(colleague.results.last()).toHaveText(/returns i8 21.*returns i8 21/);
  await expect(colleague.notice).toBeEmpty();
  await colleague.input.focus();
  await colleague.page.keyboard.press("Backspace");
  await expect(colleague.input).not.toContainText("mul");
});

test.describe("on a host without the older release", () => {
  test.use({ expectedErrors: /404/ });

  test("a link whose result has changed says so", async ({ irpad }) => {
    const path = "../../core/engine/src/link/frozen/v2-every-field.link";
    const link = await readFile(new URL(path, import.meta.url), "utf8");
    await irpad.open(irpad.site + new URL(link).hash);
    await expect(irpad.notice).toContainText("differs from what the link's author saw");
  });
});
