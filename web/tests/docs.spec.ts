import { readFileSync } from "node:fs";

import { PAGES } from "../src/docs/pages";
import { button, choose, editor, rows, settle, start, write } from "./gestures";
import { expect, test } from "./site";

for (const [name, title] of Object.entries(PAGES)) {
  test(`every example in ${name}.md opens with a click, and gives its figures`, async ({
    page,
  }) => {
    const markdown = readFileSync(new URL(`../../docs/${name}.md`, import.meta.url), "utf8");
    const examples = Array.from(
      markdown.matchAll(/^```(?:dice\n|\w+\n\$ oddsmith odds )(.*?)```/gms),
    );
    await page.goto("./");
    await page.getByRole("link", { name: "Docs" }).click();
    await page.getByRole("navigation", { name: "Pages" }).getByText(title).click();
    const links = page.getByRole("link", { name: "Open example" });
    await expect(page.locator(`h2[id^="docs/${name}/"]`)).toBeVisible();
    await expect(links).toHaveCount(examples.length);
    await expect(page.getByRole("article")).not.toContainText(
      /--[a-z]{2}|\$ oddsmith|\b(shell|terminal|install|stdout|stderr|exit code)/,
    );

    for (const [index, [block]] of examples.entries()) {
      await links.nth(index).click();
      const status = block.includes("\n? 1\n")
        ? /^The program has an error/
        : /^Showing \d+ outputs?\.$/;
      await expect(page.getByText(status), block).toBeAttached();
      await settle(page);
      const printed = block.startsWith("```dice") ? [] : block.match(/(?<= )[\d.]+%|\d+\.\d\d\b/g);
      for (const figure of block.includes("--format") ? [] : (printed ?? [])) {
        await expect(page.getByRole("region", { name: "Results" }), block).toContainText(figure);
      }
      await page.goBack();
      await expect(links.nth(index)).toBeInViewport();
    }
  });
}

test("every link within the docs leads somewhere", async ({ page }) => {
  const [places, links]: [string[], string[]] = [[], []];
  for (const name of Object.keys(PAGES)) {
    await page.goto(`./#docs/${name}`);
    await expect(page.locator(`h2[id^="docs/${name}/"]`)).toBeVisible();
    places.push(
      `docs/${name}`,
      ...(await page.locator("article [id]").evaluateAll((all) => all.map(({ id }) => id))),
    );
    const anchors = page.locator('article a[href^="#docs"]');
    links.push(
      ...(await anchors.evaluateAll((all: HTMLAnchorElement[]) =>
        all.map(({ hash }) => hash.slice(1)),
      )),
    );
  }
  expect(links).not.toEqual([]);
  expect(links.filter((link) => !places.includes(link))).toEqual([]);
});

test("Open brings an example's own view, every time", async ({ page }) => {
  await page.goto("./#docs");
  for (let visits = 0; visits < 2; visits++) {
    await page.getByRole("link", { name: "Open example 2", exact: true }).click();
    await expect(page.getByRole("radio", { name: "Summary" })).toBeChecked();
    await choose(page, "At most");
    await page.getByRole("link", { name: "Docs" }).click();
  }
});

test("the reader's place outlasts Back, a reload and a look at another tab", async ({ page }) => {
  await page.goto("./#docs/tutorial/make-a-table");
  await expect(page.getByRole("heading", { name: "Make a table" })).toBeInViewport();
  const link = page.getByRole("article").getByRole("link", { name: "choices.md" });
  await link.click();
  await expect(page.locator('h2[id^="docs/choices/"]')).toBeInViewport();
  await page.goBack();
  await expect(link).toBeInViewport();
  await page.reload();
  await expect(link).toBeInViewport();
  // Without scrolling up to them.
  for (const name of ["Guess", "Docs"]) {
    await page.getByRole("link", { name, exact: true }).dispatchEvent("click");
    await expect(page).toHaveTitle(`${name} · oddsmith`);
  }
  await expect(link).toBeInViewport();
});

test.describe("after one visit", () => {
  test.use({ serviceWorkers: "allow" });

  test("the whole site works offline", async ({ page, context }) => {
    await page.goto("./");
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    // Refused at the network, which the browser's ordinary cache can't make up for.
    await context.route("**", (route) => route.abort());
    await context.setOffline(true);
    await page.reload();
    await write(page, "d8");
    await settle(page);
    expect(await rows(page, "d8")).toContainEqual(["8", "12.50%"]);

    await page.getByRole("link", { name: "Docs" }).click();
    await page.getByRole("link", { name: "Open example" }).first().click();
    await expect(editor(page)).toHaveText("3d6");
    await start(page, "guess", "7");
    await expect(button(page, "Too low")).toBeVisible();
  });
});
