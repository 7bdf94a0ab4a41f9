// What users stored with a release opens whole. Each file in releases/ was taken from the browser
// after using the build of the commit that it is named for, with what that showed. Never edit one.

import type { Page } from "@playwright/test";

import { editor, openFiles, saved, settle, write } from "./gestures";
import drafts from "./releases/ad91c82.json" with { type: "json" };
import list from "./releases/b8e7586.json" with { type: "json" };
import { expect, test } from "./site";

async function store(page: Page, storage: Record<string, string>): Promise<void> {
  await page.goto("./#guess");
  await page.evaluate((storage) => void Object.assign(localStorage, storage), storage);
  await page.goto("about:blank");
}

/** A seed's dice may change between releases, so where there is one, it stands for the results. */
async function expectShown(page: Page, shown: object): Promise<void> {
  const read = () => {
    const all = (selector: string) => Array.from(document.querySelectorAll(selector));
    const label = (input: Element) => input.closest("label")?.textContent;
    const fields = (all(".options input") as HTMLInputElement[]).filter(({ value }) => value);
    const cells = all(".results tbody tr").at(-1)?.children ?? [];
    const seed = document.querySelector(".randomness .note")?.textContent;
    const rolls = document.querySelector<HTMLSelectElement>(".results select")?.value;
    const lastRow = Array.from(cells, (cell) => cell.textContent).join(" ");
    return {
      lines: all(".cm-line").map((line) => line.textContent),
      checked: all("input:checked").map(label),
      fields: Object.fromEntries(fields.map((input) => [String(label(input)), input.value])),
      ...(seed ? { seed, rolls } : { lastRow: lastRow.trim() }),
    };
  };
  await expect.poll(() => page.evaluate(read)).toMatchObject({ ...shown });
  await settle(page);
  await expect(page.getByText(/^Showing \d+ outputs?\.$/)).toBeAttached();
}

for (const { storage, link, shown } of drafts) {
  test(`the first release's draft and link of ${String(shown.lines[0])} open`, async ({ page }) => {
    await store(page, storage);
    await page.goto("./");
    await expectShown(page, shown);
    await page.goto(`./${link}`);
    await expect(page.getByText("Your first edit saves this")).toBeVisible();
    await expectShown(page, shown);
  });
}

test("the second release's programs open, and are protected", async ({ page }) => {
  await store(page, list.storage);
  for (const { name, address, shown } of list.programs) {
    await page.goto(`./${address}`);
    await expect(page.locator(".caption strong")).toHaveText(name);
    await expectShown(page, shown);

    await write(page, "d20");
    await page.getByRole("button", { name: "Programs" }).click();
    await page.getByRole("button", { name: "Versions" }).first().click();
    await page.getByRole("button", { name: "Restore" }).click();
    await expectShown(page, shown);
  }
  expect(await saved(page)).toHaveLength(list.programs.length);
});

test("the second release's links and files open", async ({ page }) => {
  for (const { link, file, shown } of list.programs) {
    await page.goto(`./${link}`);
    await expectShown(page, shown);
    await openFiles(page, { [file.name]: file.text });
    await expect(page).toHaveURL(/#program=/);
    await expect(editor(page).locator(".cm-line")).toHaveText(shown.lines);
  }
});
