// What a user does and reads, for the tests to share.

import type { Locator, Page } from "@playwright/test";

import { expect } from "./site";

/** Runs for ever, in next to no memory. */
export const ENDLESS = `N: 0
loop A over {1..100000} { loop B over {1..100000} { loop C over {1..100000} { N: A + B - C } } }
output N`;

export function editor(page: Page): Locator {
  return page.getByRole("textbox", { name: "Program" });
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
  await page.getByRole("radio", { name }).check();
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
