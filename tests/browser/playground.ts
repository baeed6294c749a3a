// The page as a user finds and works it.

import { readFile } from "node:fs/promises";

import { expect, type Locator, type Page } from "@playwright/test";

export class Playground {
  readonly input: Locator;
  readonly output: Locator;
  readonly outputPane: Locator;
  readonly pipeline: Locator;
  readonly verdict: Locator;
  readonly messages: Locator;
  readonly checks: Locator;
  readonly steps: Locator;
  readonly notice: Locator;
  readonly target: Locator;
  readonly graph: Locator;
  readonly results: Locator;

  constructor(
    readonly page: Page,
    readonly site: string,
  ) {
    this.input = page.getByRole("textbox", { name: "Input IR" });
    this.output = page.getByRole("textbox", { name: "Output IR" });
    this.outputPane = page.getByRole("region", { name: "Output" });
    this.pipeline = page.getByRole("textbox", { name: "Pipeline" });
    this.verdict = page.getByRole("status", { name: "Verdict" });
    this.messages = page.getByRole("region", { name: "Messages" }).getByRole("listitem");
    this.checks = page.getByRole("table", { name: "Checks" }).getByRole("row");
    this.steps = page.getByRole("list", { name: "Steps" }).getByRole("listitem");
    this.notice = page.getByRole("status", { name: "Notice" });
    this.target = page.getByRole("textbox", { name: "Target IR" });
    this.graph = page.locator(".graph svg");
    this.results = page.getByRole("table", { name: "Results" }).getByRole("row");
  }

  async open(url = this.site): Promise<void> {
    await this.page.goto(url);
    await this.settled();
  }

  async settled(): Promise<void> {
    await expect(this.page.getByRole("main")).toHaveAttribute("aria-busy", "false");
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole("button", { name });
  }

  step(name: string): Locator {
    return this.page.locator(".step", { hasText: name });
  }

  async view(tab: "IR" | "Diff" | "Graph" | "Run"): Promise<void> {
    await this.page.getByRole("group", { name: "View" }).getByRole("button", { name: tab }).click();
    await this.settled();
  }

  /** The file that a click on the button saves. */
  async download(button: string): Promise<{ name: string; text: string }> {
    const [file] = await Promise.all([
      this.page.waitForEvent("download"),
      this.button(button).click(),
    ]);
    return { name: file.suggestedFilename(), text: await readFile(await file.path(), "utf8") };
  }

  /** Pastes over the whole input, and does not wait for the result. */
  async paste(source: string, editor = this.input): Promise<void> {
    await editor.press("ControlOrMeta+a");
    await editor.evaluate((input, text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      input.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    }, source);
  }

  /** Opens files with these names and contents, and does not wait for the result. */
  async openFiles(files: Record<string, string | Buffer>): Promise<void> {
    const [chooser] = await Promise.all([
      this.page.waitForEvent("filechooser"),
      this.button(/^Open$/).click(),
    ]);
    const entries = Object.entries(files);
    await chooser.setFiles(
      entries.map(([name, text]) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) })),
    );
  }

  async run(source: string, pipeline: string): Promise<void> {
    await this.pipeline.fill(pipeline);
    await this.paste(source);
    await this.settled();
  }

  async chooseExample(title: string): Promise<void> {
    await this.button("Examples").click();
    await this.page.locator("#examples strong").getByText(title, { exact: true }).click();
    await this.settled();
  }

  async copyLink(): Promise<string> {
    await this.button("Copy link").click();
    await expect(this.notice).toContainText("Link copied");
    return this.page.evaluate(() => navigator.clipboard.readText());
  }
}

/** The lines that an editor has drawn, which for a short text is all of them. */
export async function textOf(editor: Locator): Promise<string> {
  return (await editor.locator(".cm-line").allTextContents()).join("\n");
}

export function lineOf(editor: Locator, text: string): Locator {
  return editor.locator(".cm-line", { hasText: text });
}

export async function underlinedIn(editor: Locator): Promise<string> {
  return (await editor.locator(".cm-lintRange").allTextContents()).join("");
}

export function emptyFunction(name: string): string {
  return `define void @${name}() {\n  ret void\n}\n`;
}
