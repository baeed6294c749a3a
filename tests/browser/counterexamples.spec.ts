import { expect, test } from "./fixtures";
import { lineOf, type Playground } from "./playground";
import { NEEDS_A_GLOBAL } from "./samples";

const cells = (irpad: Playground, name = "Result") =>
  irpad.results.filter({ hasText: name }).last().getByRole("cell");

async function compare(irpad: Playground, before: string, after: string) {
  await irpad.openFiles({ "before.ll": before, "after.ll": after });
  await expect(irpad.target).toBeVisible();
  await irpad.settled();
}

test.beforeEach(({ irpad }) => irpad.open());

test("a link and a command carry globals and what callees did", async ({
  irpad,
  colleague,
  page,
}) => {
  await irpad.run(NEEDS_A_GLOBAL, "");
  await irpad.button("Run the counterexample").click();
  await expect(cells(irpad)).toHaveText(["returns i32 507", "returns i32 0"]);
  const input = page.getByRole("textbox", { name: "Arguments, memory and calls" });
  await expect(input).toHaveValue(/@g = \[f4 01 00 00\].*call 1 returns i32 7/s);

  await colleague.open(await irpad.copyLink());
  await expect(cells(colleague)).toHaveText(["returns i32 507", "returns i32 0"]);
  await irpad.button(/^Share/).click();
  await irpad.button(/^Command/).click();
  await expect(page.getByLabel("Exported text")).toHaveValue(/^irpad replay .*f4 01/s);
  await page.keyboard.press("Escape");

  await input.fill((await input.inputValue()).replace("i32 7", "i32 8"));
  await expect(cells(irpad)).toHaveText(["returns i32 508", "returns i32 508"]);
});

test("the first differing line is marked among numbered values", async ({ irpad }) => {
  const version = (start: string, shift: string, at: number) =>
    `define i8 @f(i8 noundef %0) {\n${start}  %${String(at)} = xor i8 %0, 5\n` +
    `  %${String(at + 1)} = ${shift} i8 %${String(at)}, 1\n  ret i8 %${String(at + 1)}\n}`;
  await compare(irpad, version("  %2 = mul i8 %0, 3\n", "ashr", 3), version("", "lshr", 2));
  await irpad.button("Run the counterexample").click();
  await expect(lineOf(irpad.target, "≠")).toHaveText([/%3 = lshr/]);
});

test("both sides run when their signatures differ", async ({ irpad, page }) => {
  await irpad.chooseExample("A shift by zero");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(cells(irpad)).toHaveText([/^returns/, /^returns/]);

  await irpad.run("define i24 @f(i24 %x) {\n%y = sub i24 %x, 4\nret i24 %y\n}", "promote-integers");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(irpad.results.last()).toHaveText("Resultreturns i24 -3returns i24 -3");
});

test("a large buffer is shown at its first difference, in view", async ({ irpad, page }) => {
  const version = (value: number) =>
    `define void @f(ptr %p) {\n%q = getelementptr i32, ptr %p, i64 9000\n` +
    `store i32 ${String(value)}, ptr %q\nret void\n}`;
  await compare(irpad, version(1), version(2));
  await irpad.view("Run");
  await page.getByRole("textbox", { name: "%p" }).fill("[9001 x i32] zeroinitializer");
  await expect(cells(irpad, "%p ≠")).toHaveText([/element 9000: i32 1/, /element 9000: i32 2/]);
  await expect(irpad.results.last()).toBeInViewport();
});

test("a trace that is cut off shows no last value", async ({ irpad, page }) => {
  const loop = `define i32 @f() {\nentry:\nbr label %loop\nloop:
    %i = phi i32 [ 0, %entry ], [ %next, %loop ]\n%next = add i32 %i, 1
    %more = icmp ult i32 %next, 400000\nbr i1 %more, label %loop, label %exit\nexit:\nret i32 %i\n}`;
  await irpad.run(loop, "");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(lineOf(irpad.input, "add")).toContainText("1, 2, 3, 4, … (the trace ends early)");
});

test("a report waits for the verdict", async ({ irpad, page }) => {
  let release: () => void = () => undefined;
  const released = new Promise<void>((resolve) => (release = resolve));
  let workers = 0;
  // The first whole engine is the checker's.
  await page.route("**/worker-*.js", async (route) => {
    if (++workers === 1) await released;
    await route.continue();
  });
  await irpad.open();
  await expect.poll(() => workers).toBe(1);
  await irpad.button(/^Share/).click();
  await irpad.button("Report").click();
  await expect(page.getByText("Waiting for the verdict")).toBeVisible();
  release();
  await expect(page.getByLabel("Exported text")).toHaveValue(/Verdict:\*\* proved/);
});

test("a fold with iN gets a verdict at each width", async ({ irpad, colleague, page }) => {
  const side = (name: string, code: string) =>
    `define iN @${name}(iN noundef %x) {\n  %r = ${code}\n  ret iN %r\n}\n`;
  await irpad.run(side("src", "and iN %x, 65535") + side("tgt", "add iN %x, 0"), "");
  const strip = page.getByRole("group", { name: "Widths" });
  await expect(strip.getByRole("button")).toHaveCount(64);
  await expect(strip.getByRole("button", { name: "proved" })).toHaveCount(16);
  await expect(irpad.checks).toHaveText(/^differs@src at i17/);
  await irpad.button("i40: differs").click();
  await expect(irpad.checks).toHaveText(/at i40.*%x = i40/s);
  await irpad.button("Run the counterexample").click();
  await colleague.open(await irpad.copyLink());
  await expect(cells(colleague, "Result ≠")).toHaveText([/^returns i40/, /^returns i40/]);
});
