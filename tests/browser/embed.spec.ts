import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";

import { expect, type Locator } from "@playwright/test";

import { need } from "./fixtures";
import { test, TIMES_FOUR, writeFiles } from "./outside";
import { Playground, textOf } from "./playground";
import { DIST } from "./site";
import { BUDGETS, gzippedSize } from "./weight";

const input = (demo: Locator) => demo.getByRole("textbox", { name: "Input IR" });
const output = (demo: Locator) => demo.getByRole("textbox", { name: "Output IR" });
const demo = (attributes: string, text = TIMES_FOUR) =>
  `<irpad-demo ${attributes}><pre>\n${text}\n</pre></irpad-demo>`;
const pageWith = (site: string, body: string) => ({
  "index.html": `<!doctype html><script src="${site}embed.js"></script>${body}`,
});

test("ten demos from another origin load when seen, share a worker, and can be edited", async ({
  page,
  site,
  folder,
  other,
}) => {
  const style = "<style>* { color: red; letter-spacing: 9px; --text: red }</style>";
  const demos = demo('passes="instcombine"').repeat(10);
  await writeFiles(
    folder,
    pageWith(site, `${style}<div style="height: 3000px"></div>${demos}<p class="error">x`),
  );
  const fetched: string[] = [];
  page.on("request", (request) => fetched.push(request.url()));
  await page.goto(other.url, { waitUntil: "networkidle" });
  expect(fetched.filter((url) => url.startsWith(site))).toEqual([`${site}embed.js`]);
  expect(await gzippedSize(join(DIST, "embed.js"))).toBeLessThanOrEqual(BUDGETS.embedScript);

  for (const each of await page.locator("irpad-demo").all()) {
    await each.scrollIntoViewIfNeeded();
    await expect(output(each)).toContainText("shl i8 %x, 2");
  }
  const engines = fetched.filter((url) => url.endsWith(".wasm"));
  expect(engines).toEqual([...new Set(engines)]);
  expect(page.frames()).toHaveLength(2);
  expect(page.workers()).toHaveLength(1);
  const [first, last] = [page.locator("irpad-demo").first(), page.locator("irpad-demo").last()];
  await expect(input(last)).toHaveCSS("color", "rgb(31, 36, 48)");
  await expect(input(last)).toHaveCSS("letter-spacing", "normal");
  await expect(page.locator("body > p.error")).toHaveCSS("color", "rgb(255, 0, 0)");

  await input(last).press("ControlOrMeta+a");
  await page.keyboard.insertText(TIMES_FOUR.replace("4", "8"));
  await expect(output(last)).toContainText("shl i8 %x, 3");
  await expect(output(first)).toContainText("shl i8 %x, 2");
  const [opened] = await Promise.all([page.waitForEvent("popup"), last.getByRole("link").click()]);
  await expect(new Playground(opened, site).output).toContainText("shl i8 %x, 3");
  await last.getByRole("button", { name: "Reset" }).click();
  await expect(output(last)).toContainText("shl i8 %x, 2");
});

test("attributes choose the view, the theme and whether it can be edited", async ({
  page,
  site,
  folder,
  other,
}) => {
  const body = [
    demo('passes="instcombine" view="diff" theme="dark" readonly'),
    demo('passes="igc-verify"', "define void @f() {\n  fence seq_cst\n  ret void\n}"),
    demo("", "@v = global <2 x i8> <i8 1, i8 2>"),
  ];
  await writeFiles(folder, pageWith(site, body.join("")));
  await page.goto(other.url);
  const [fixed, refused, mangled] = await page.locator("irpad-demo").all();
  if (!fixed || !refused || !mangled) throw new Error("three demos");
  await expect(output(fixed).locator(".removed")).toContainText("mul");
  await expect(fixed.locator(".demo")).toHaveCSS("background-color", "rgb(22, 25, 31)");
  await input(fixed).press("ControlOrMeta+a");
  await page.keyboard.type("x");
  expect(await textOf(input(fixed))).toBe(TIMES_FOUR);
  await expect(refused.getByRole("status")).toHaveText(/^finding at line 2.*fence/);
  await expect(mangled.getByRole("status")).toContainText('Write "&lt;"');

  await fixed.evaluate((element) => {
    element.setAttribute("passes", "dce");
  });
  await expect(output(fixed)).toContainText("Nothing changes");
});

test.describe("without JavaScript", () => {
  test.use({ javaScriptEnabled: false });

  test("the text shows", async ({ page, site, folder, other }) => {
    await writeFiles(folder, pageWith(site, demo('passes="dce"')));
    await page.goto(other.url);
    await expect(page.getByText("mul i8 %x, 4")).toBeVisible();
  });
});

test("the share dialog's two snippets work in another page", async ({
  browser,
  site,
  folder,
  other,
}) => {
  const page = await browser.newPage();
  const irpad = new Playground(page, site);
  await irpad.open();
  await irpad.run(`@v = global <2 x i8> <i8 1, i8 2>\n\n${TIMES_FOUR}`, "instcombine");
  await irpad.button(/^Share/).click();
  const snippet = async (name: string, start: RegExp) => {
    await irpad.button(name).click();
    await expect(page.getByLabel("Exported text")).toHaveValue(start);
    return page.getByLabel("Exported text").inputValue();
  };
  const html = (await snippet("iframe", /^<iframe/)) + (await snippet("Live demo", /^<script/));
  await writeFiles(folder, { "index.html": html });
  await page.setViewportSize({ width: 760, height: 900 });
  await page.goto(other.url);
  await expect(output(page.locator("irpad-demo"))).toContainText(/<i8 1, i8 2>.*shl/);
  const frame = page.frameLocator("iframe[title]").locator("body");
  await expect(output(frame)).toContainText("shl");
  await expect(output(frame)).toBeInViewport();
  await expect(frame.getByRole("button", { name: "Examples" })).toHaveCount(0);
  const [opened] = await Promise.all([
    page.waitForEvent("popup"),
    frame.getByRole("button", { name: "Open in playground" }).click(),
  ]);
  await expect(new Playground(opened, site).pipeline).toHaveValue("instcombine");
  await page.close();
});

test("the pass reference has a live demo for each pass", async ({ irpad, page }) => {
  await page.goto(`${irpad.site}passes.html#mem2reg`);
  await expect(output(page.locator("#mem2reg ~ irpad-demo").first())).toContainText("phi");
  expect(await page.locator("irpad-demo").count()).toBeGreaterThanOrEqual(
    await page.locator("h3").count(),
  );
});

const MARKED = `; irpad-demo passes="instcombine,igc-verify<strict>"\n${TIMES_FOUR}`;
const RECORD = "; irpad-output\n; as it was recorded";
const fenced = (text: string) => `\`\`\`llvm\n${text}\n\`\`\`\n\n`;
const directive = (text: string) => `.. code-block:: llvm\n\n${text.replace(/^/gm, "   ")}\n\n`;
const MARKDOWN = `# Demo\n\n${[MARKED, RECORD, "; not a demo"].map(fenced).join("")}`;

/** The lines of configuration are those of docs/guides/demos.md. */
const generators = (script: string) => ({
  mdbook: {
    command: ["build", "--dest-dir", "out"],
    files: {
      "book.toml": "",
      "theme/head.hbs": `<script src="${script}" defer></script>`,
      "src/SUMMARY.md": "- [Demo](index.md)\n- [Next](next.md)",
      "src/index.md": MARKDOWN,
    },
  },
  mkdocs: {
    command: ["build", "--quiet", "--site-dir", "out"],
    files: {
      "mkdocs.yml": `site_name: x\nextra_javascript: ["${script}"]`,
      "docs/index.md": MARKDOWN,
    },
  },
  "sphinx-build": {
    command: ["--quiet", ".", "out"],
    files: {
      "conf.py": `html_js_files = ["${script}"]`,
      "index.rst": `Demo\n====\n\n${[MARKED, RECORD, "; not a demo"].map(directive).join("")}`,
    },
  },
});

for (const program of ["mdbook", "mkdocs", "sphinx-build"] as const) {
  test(`a marked block is upgraded in a site made by ${program}`, async ({
    page,
    site,
    folder,
    other,
  }) => {
    need(program, spawnSync(program, ["--version"]).status === 0);
    const { command, files } = generators(`${site}embed.js`)[program];
    await writeFiles(folder, files);
    execFileSync(program, command, { cwd: folder, stdio: "pipe" });
    // Themes ask for fonts and highlighters from elsewhere.
    await page.route(/^https:/, (route) => route.abort());
    await page.goto(`${other.url}out/`);
    const live = page.locator("irpad-demo");
    await expect(output(live)).toContainText("shl i8 %x, 2");
    expect(await textOf(input(live))).toBe(TIMES_FOUR);
    await expect(page.getByText("as it was recorded")).toBeHidden();
    await expect(page.getByText("not a demo")).toBeVisible();
    await input(live).press("ArrowRight");
    await page.keyboard.type("ns");
    await expect(input(live)).toContainText("dnsefine");
  });
}
