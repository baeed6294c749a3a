import { expect, test } from "./fixtures";
import { emptyFunction } from "./playground";
import { CLAMP } from "./samples";

test.beforeEach(({ irpad }) => irpad.open());

test("a step's diff marks the words that changed, in either layout", async ({ irpad, page }) => {
  await irpad.run(CLAMP, "mem2reg,instcombine");
  await irpad.view("Diff");
  await expect(irpad.output.locator(".removed").first()).toContainText("alloca");

  await irpad.step("instcombine").click();
  await expect(irpad.output.locator(".removed .changed")).toHaveText(["mul", "2"]);
  await expect(irpad.output.locator(".added .changed")).toHaveText(["shl", "1"]);
  await expect(irpad.outputPane.locator(".cm-lineNumbers")).toContainText(/−.*\+/);

  await irpad.button("Side by side").click();
  const column = (name: string) => page.getByRole("textbox", { name });
  await expect(column("IR before").locator(".removed")).toHaveText([/mul/]);
  await expect(column("IR after").locator(".added")).toHaveText([/shl/]);
});

test("renumbered values are no change", async ({ irpad }) => {
  const body = "%2 = add i8 %0, 1\n%3 = mul i8 %0, %0\n%4 = xor i8 %3, 5\nret i8 %4";
  await irpad.run(`define i8 @f(i8 %0) {\n${body}\n}`, "dce");
  await irpad.view("Diff");
  await expect(irpad.output.locator(".removed, .added")).toHaveText(["%2 = add i8 %0, 1"]);
});

test("one function can be picked, and details hidden", async ({ irpad, page }) => {
  const source = `${emptyFunction("other")}
    define i8 @f(ptr %p) nounwind !dbg !3 {
      %v = load i8, ptr %p, !invariant.load !{}, !dbg !4
      ret i8 %v
    }
    !llvm.dbg.cu = !{!0}
    !llvm.module.flags = !{!2}
    !0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)
    !1 = !DIFile(filename: "f.c", directory: "/")
    !2 = !{i32 2, !"Debug Info Version", i32 3}
    !3 = distinct !DISubprogram(name: "f", unit: !0, spFlags: DISPFlagDefinition)
    !4 = !DILocation(line: 1, scope: !3)`;
  await irpad.run(source, "");
  await page.getByRole("combobox", { name: "Function" }).selectOption("@f");
  await expect(irpad.output).not.toContainText("@other");
  await page.getByText("Hide…").click();
  for (const [name, text] of [
    ["Metadata", "!invariant.load"],
    ["Attributes", "#0"],
    ["Debug info", "!dbg"],
  ] as const) {
    await expect(irpad.output).toContainText(text);
    await page.getByRole("checkbox", { name }).check();
    await expect(irpad.output).not.toContainText(text);
  }
});

test("two versions get a diff and a verdict, and share a link", async ({ irpad, colleague }) => {
  await irpad.run(CLAMP, "");
  await irpad.button(/^Compare$/).click();
  await expect(irpad.outputPane).toContainText("Nothing changes");
  await irpad.paste(CLAMP.replace("%kept, 2", "%kept, %missing"), irpad.target);
  await expect(irpad.messages).toHaveText([/^errorafter 12:\d+.*%missing/]);

  await irpad.paste(CLAMP.replace("mul i8 %kept, 2", "add i8 %kept, %kept"), irpad.target);
  await expect(irpad.output.locator(".added")).toHaveText([/add i8/]);
  await expect(irpad.checks).toHaveText([/^(proved|tested)@clamp/]);
  await irpad.paste(CLAMP.replace("slt", "ult"), irpad.target);
  await expect(irpad.checks).toHaveText([/^differs@clamp/]);
  await expect(irpad.verdict).toContainText("The meaning differs");

  await colleague.open(await irpad.copyLink());
  await expect(colleague.output.locator(".added .changed")).toHaveText(["ult"]);
});
