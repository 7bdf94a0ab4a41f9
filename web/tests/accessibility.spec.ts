import type { Page } from "@playwright/test";
import axe from "axe-core";

import { PAGES } from "../src/docs/pages";
import {
  button,
  choose,
  editor,
  ENDLESS,
  rows,
  run,
  setOptions,
  settle,
  share,
  start,
  write,
} from "./gestures";
import { expect, test } from "./site";

/** Checks the page as it stands against every rule that axe-core runs, for sideways scroll and for small targets. */
async function audit(page: Page): Promise<void> {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>("axe.run()");
  const faults = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
  expect(faults).toEqual([]);
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  expect(width).toBe(page.viewportSize()?.width);
  if (width < 400) expect(await page.evaluate(smallTargets)).toEqual([]);
}

/** Links in running text aside, whatever can be pressed and is under 44 pixels either way. */
function smallTargets(): string[] {
  const all = document.querySelectorAll(
    "button, select, input, summary, a:not(p a, article a, footer a), .button",
  );
  return Array.from(all)
    .filter((target) => {
      const { width, height } = (target.closest(".checkbox") ?? target).getBoundingClientRect();
      return width > 0 && Math.min(width, height) < 44;
    })
    .map((target) => `${target.tagName} ${target.ariaLabel ?? target.textContent}`);
}

for (const colorScheme of ["light", "dark"] as const) {
  for (const width of [1280, 360]) {
    test.describe(`${colorScheme} at ${width} pixels`, () => {
      test.use({ colorScheme, viewport: { width, height: 800 } });

      test("the odds pass an audit", async ({ page }) => {
        await run(page, '\\ Two \\ N: 2\noutput Nd6 named "a"\noutput 4d6d1 named "a"');
        await page.goto(await share(page));
        await settle(page);
        await audit(page);
        await page.getByLabel("Transpose").check();
        await choose(page, "Simulate");
        await share(page);
        await audit(page);
        await choose(page, "Summary");
        await audit(page);
        await button(page, "Sweep N").click();
        await setOptions(page, { Title: "Swept" });
        await audit(page);
        await choose(page, "Roll");
        await audit(page);
      });

      test("the saved programs and completion pass an audit", async ({ page }) => {
        await run(page, "output [");
        await page.keyboard.type("h");
        // The list for `[` alone may still be up, and axe can't tell that the arrow keys scroll it.
        const first = page.getByRole("listbox").getByRole("option").first();
        await expect(first).toContainText("highest");
        await audit(page);
        await page.goto("./#new");
        await expect(editor(page)).not.toContainText("output");
        await write(page, "d6");
        await button(page, "Programs").click();
        await audit(page);
        await button(page, "Delete").first().click();
        await button(page, "Rename").click();
        await audit(page);
        await button(page, "Close").click();
        await button(page, "Programs").click();
        await page.getByText("Deleted programs").click();
        await audit(page);
        await button(page, "Versions").click();
        await expect(button(page, "Open a copy").first()).toBeVisible();
        await audit(page);
      });

      test("the docs pass an audit", async ({ page }) => {
        for (const name of Object.keys(PAGES)) {
          await page.goto(`./#docs/${name}`);
          await expect(page.locator(`h2[id^="docs/${name}/"]`)).toBeVisible();
          await audit(page);
        }
      });

      test("names and records pass an audit", async ({ page }) => {
        await run(page, 'output d{"hit", "miss":3}\noutput (hits: 6d{0, 1}, banes: 8d{0, 0, 1})');
        await audit(page);
      });

      test("choices pass an audit", async ({ page }) => {
        await run(page, "function: f N:n { X: choose one of {N, 3} result: X } output [f d6]");
        await audit(page);
      });

      test("a written game passes an audit", async ({ page }) => {
        await run(page, "function: f { D: roll each 4d6 X: choose some of D result: X + 0 } [f]");
        await choose(page, "Play");
        await button(page, "Hint").click();
        await expect(page.getByRole("table", { name: "Hint" })).toBeVisible();
        await audit(page);
        await button(page, "Take none").click();
        await expect(page.getByRole("table", { name: "Mistakes" })).toBeVisible();
        await audit(page);
      });

      test("trouble passes an audit", async ({ page }) => {
        await run(page, "output d6 +");
        await page.goto("./#v1=");
        await expect(page.getByText("This link is damaged")).toBeVisible();
        await audit(page);
        await write(page, ENDLESS);
        await expect(button(page, "Stop")).toBeVisible();
        await audit(page);
      });

      test("the games pass an audit", async ({ page }) => {
        await start(page, "guess", "7", { Strategy: "careful" });
        await button(page, "Too low").click();
        await expect(button(page, "Undo")).toBeVisible();
        await audit(page);

        await start(page, "numberand", "7");
        await page.getByText("The rules", { exact: true }).click();
        await page.getByLabel("Your pick", { exact: true }).fill("0");
        await button(page, "Pick").click();
        await button(page, "Hint").click();
        await expect(page.getByText("Suggested pick")).toBeVisible();
        await audit(page);
        await page.getByLabel("Your pick", { exact: true }).fill("999999");
        await button(page, "Pick").click();
        await expect(page.getByText("GAME OVER")).toBeVisible();
        await audit(page);

        await start(page, "yahtzee", "7", { Rolls: "1000" });
        await page.getByText("The outcomes").click();
        await expect(page.getByText("Finished")).toBeVisible();
        await audit(page);
      });
    });
  }
}

test("the keyboard gets out of the editor, and on to the views", async ({ page }) => {
  await run(page, "d4");
  // Past the options and the crib sheet, with its two links.
  for (let presses = 0; presses < 5; presses++) await page.keyboard.press("Tab");
  await page.keyboard.press("ArrowRight");
  await expect(page.getByRole("radio", { name: "At least" })).toBeChecked();
  await settle(page);
  expect(await rows(page, "d4")).toContainEqual(["2", "75.00%"]);
});
