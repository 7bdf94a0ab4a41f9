// What a user does and reads, for the tests to share.

import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { deflateSync, inflateSync } from "node:zlib";

import type { EditorView } from "@codemirror/view";
import type { Locator, Page } from "@playwright/test";

import { expect } from "./site";

/** Runs for ever, in next to no memory. */
export const ENDLESS = `N: 0
loop A over {1..100000} { loop B over {1..100000} { loop C over {1..100000} { N: A + B - C } } }
output N`;

export function editor(page: Page): Locator {
  return page.getByRole("textbox", { name: "Program", exact: true });
}

export function button(page: Page, name: string): Locator {
  return page.getByRole("button", { name, exact: true });
}

/** Waits until the results are those of the program and the settings on the page. */
export async function settle(page: Page): Promise<void> {
  await expect(page.getByRole("region", { name: "Results" })).toHaveAttribute(
    "data-settled",
    "true",
  );
}

/** Replaces the program by keys. Playwright's `fill` selects behind the editor's back, and races it. */
export async function write(page: Page, program: string): Promise<void> {
  await editor(page).press("ControlOrMeta+a");
  await page.keyboard.press("Backspace");
  await page.keyboard.insertText(program);
}

/** Opens the site and runs a program. */
export async function run(page: Page, program: string): Promise<void> {
  await page.goto("./");
  await write(page, program);
  await settle(page);
}

/** Picks a view or a method. */
export async function choose(page: Page, name: string): Promise<void> {
  await page.getByRole("radio", { name, exact: true }).check();
  await settle(page);
}

/** A table's rows below its headings, each as the text of its cells. */
export async function rows(page: Page, name: string): Promise<string[][]> {
  return page
    .getByRole("table", { name, exact: true })
    .evaluate((table) =>
      Array.from(table.querySelectorAll("tbody tr"), (row) =>
        Array.from(row.querySelectorAll(":scope > :not(.bar)"), (cell) => cell.textContent),
      ),
    );
}

/** The same as lines of a terminal's table, whose counts have no separators. */
export async function lines(page: Page, name: string): Promise<string> {
  return (await rows(page, name)).map((row) => row.join(" ").replaceAll(",", "")).join("\n");
}

export async function share(page: Page): Promise<string> {
  await button(page, "Share").click();
  return page.getByRole("textbox", { name: "Share link" }).inputValue();
}

/** Opens a game's tab and starts it. `settings` maps the labels of menus to their values. */
export async function start(page: Page, game: string, seed: string, settings = {}): Promise<void> {
  await page.goto(`./#${game}`);
  for (const [name, value] of Object.entries<string>(settings)) {
    await page.getByRole("combobox", { name }).selectOption(value);
  }
  await page.getByRole("textbox", { name: "Seed" }).fill(seed);
  await page.keyboard.press("Enter");
}

/** A link as the documentation describes it, made without the page's code. */
export function linkTo(json: string): string {
  return `./#v1=${deflateSync(json).toString("base64url")}`;
}

/** A link that plays one of the project's examples. */
export function gameLink(example: string, settings = {}): string {
  const program = readFileSync(exampleFile(example), "utf8");
  return linkTo(JSON.stringify({ program, view: "play", seed: "3", ...settings }));
}

export function exampleFile(name: string): string {
  return fileURLToPath(new URL(`../../examples/${name}.dice`, import.meta.url));
}

/** What a link holds, read in the same way. */
export function fieldsOf(link: string): unknown {
  return JSON.parse(inflateSync(Buffer.from(link.replace(/.*#v1=/, ""), "base64url")).toString());
}

export async function download(trigger: Locator): Promise<{ name: string; bytes: Buffer }> {
  const [file] = await Promise.all([trigger.page().waitForEvent("download"), trigger.click()]);
  return { name: file.suggestedFilename(), bytes: await readFile(await file.path()) };
}

/** The SVG of each picture on show. */
export async function pictures(page: Page): Promise<string[]> {
  const images = await page.getByRole("img", { name: "as a chart" }).all();
  const addresses = await Promise.all(images.map((image) => image.getAttribute("src")));
  return addresses.map((address) => decodeURIComponent(String(address).replace(/.*?,/, "")));
}

/** Fills in fields under Options, by their labels. */
export async function setOptions(page: Page, fields: Record<string, string>): Promise<void> {
  await page.getByText("Options", { exact: true }).click();
  for (const [name, value] of Object.entries(fields)) {
    await page.getByRole("textbox", { name, exact: true }).fill(value);
  }
  await settle(page);
}

/** The start of each saved program's text, the latest first. */
export async function saved(page: Page): Promise<string[]> {
  await button(page, "Programs").click();
  await expect(page.getByRole("dialog")).toBeVisible();
  const texts = await page.getByRole("dialog").locator("a code").allTextContents();
  await button(page, "Close").click();
  return texts;
}

/** The whole program. It takes asking the editor, which draws only the lines that are near sight. */
export async function text(page: Page): Promise<string> {
  type Content = HTMLElement & { cmTile: { view: EditorView } };
  return page.locator(".cm-content").evaluate((it: Content) => it.cmTile.view.state.sliceDoc());
}

export async function secondTab(first: Page): Promise<Page> {
  const second = await first.context().newPage();
  await second.goto("./");
  await expect(editor(second)).toBeVisible();
  return second;
}

/** `files` maps their names to what is in them. */
export async function openFiles(page: Page, files: Record<string, Buffer | string>): Promise<void> {
  await button(page, "Programs").click();
  const chooser = page.waitForEvent("filechooser");
  await button(page, "Open files").click();
  const all = Object.entries(files);
  await (
    await chooser
  ).setFiles(all.map(([name, it]) => ({ name, mimeType: "", buffer: Buffer.from(it) })));
}
