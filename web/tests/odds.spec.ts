import { readdirSync, readFileSync } from "node:fs";
import { text } from "node:stream/consumers";

import { button, choose, editor, rows, run, settle, write } from "./gestures";
import { expect, test } from "./site";
import { terminal } from "./terminal";

test("the odds follow the typing", async ({ page }) => {
  await page.goto("./");
  await write(page, "output");
  await editor(page).pressSequentially(" 2d6");
  await settle(page);
  expect(await rows(page, "output 1")).toContainEqual(["7", "16.67%"]);

  await editor(page).pressSequentially(" + 10");
  await settle(page);
  expect(await rows(page, "output 1")).toContainEqual(["12", "2.78%"]);
});

test("each view shows its own figures", async ({ page }) => {
  await run(page, "d4; d2");
  await choose(page, "At least");
  expect(await rows(page, "d4")).toContainEqual(["2", "75.00%"]);
  await choose(page, "At most");
  expect(await rows(page, "d4")).toContainEqual(["2", "50.00%"]);

  await page.getByLabel("Transpose").check();
  await settle(page);
  expect(await rows(page, "Chance of at most each value")).toEqual([
    ["d4", "25.00%", "50.00%", "75.00%", "100.00%"],
    ["d2", "50.00%", "100.00%", "100.00%", "100.00%"],
  ]);

  await choose(page, "Summary");
  expect(await rows(page, "Table")).toContainEqual("d4 2.50 1.12 1 1 2 4 4".split(" "));
});

test("fractions come on request", async ({ page }) => {
  await run(page, "4d6kh3");
  await choose(page, "Fractions");
  await expect(page.getByText("mean 12.24 (15869/1296)")).toBeVisible();
  expect(await rows(page, "4d6kh3")).toContainEqual(["3", "0.08%", "1/1296"]);
});

test("names are drawn as bars, and two fields as a grid", async ({ page }) => {
  await run(
    page,
    'output d{"hit", "miss":3} named "shot"\nX: roll d2\noutput (a: X, b: X * X) named "pair"',
  );
  expect(await rows(page, "shot")).toContainEqual(["miss", "75.00%"]);
  expect(await rows(page, "pair")).toContainEqual(["2", "", "50.00%", "50.00%"]);
  for (const name of [/^pair, as a chart/, /shot, as a chart/]) {
    const picture = page.getByRole("img", { name });
    expect(await picture.evaluate((image: HTMLImageElement) => image.naturalWidth)).toBe(760);
  }
});

test("lines cross no impossible value, and each of two alike shows", async ({ page }) => {
  await run(page, "(d20>=11)*(2d6+8); d20; 21 - d20");
  const lines = page
    .getByRole("img", { name: "Chance of each value" })
    .locator("[aria-label=line]");
  await expect(lines.first().locator("path")).toHaveCount(2);
  await expect(lines.nth(1)).toHaveAttribute("stroke-width", "6");
  await expect(lines.nth(2)).toHaveAttribute("stroke-width", "2");
});

test("hovering compares the outputs at one value", async ({ page }) => {
  await run(page, "2d6; d11 + 1");
  await page.getByRole("img", { name: "Chance of each value" }).hover();
  await expect(page.locator(".tooltip > *")).toHaveText(["7", "2d616.67%", "d11 + 19.09%"]);
});

test("the program is coloured", async ({ page }) => {
  await run(page, '\\ an\noutput \\ output 4d6kh3 named "output"');
  await expect(page.locator(".tok-keyword")).toHaveText(["output", "named"]);
  await expect(page.locator(".tok-atom")).toHaveText(["4d6kh3"]);
});

test("an error is underlined where it is, until it is mended", async ({ page }) => {
  await run(page, "\\ 🎲 é \\\noutput d6 + BONUS + 1");
  await expect(page.locator(".cm-lintRange-error")).toHaveText("BONUS");
  await expect(page.getByRole("list", { name: "Messages" })).toContainText(/line 2.*BONUS/);
  await expect(page.getByText("The program has an error.")).toBeVisible();

  await button(page, "Error on line 2").click();
  await page.keyboard.type("3");
  await settle(page);
  await expect(page.locator(".cm-lintRange-error")).toHaveCount(0);
  expect(await rows(page, "output 1")).toContainEqual(["10", "16.67%"]);
});

test("the odds of an earlier program are never passed off as current", async ({ page }) => {
  await run(page, "d6");
  await write(page, "d6 +");
  await expect(page.getByText("The odds below are from before.")).toBeVisible();
  await expect(page.locator("[inert] table")).toHaveCount(1);
});

test("a long table comes a part at a time", async ({ page }) => {
  await run(page, "d1000");
  expect((await rows(page, "d1000")).length).toBeLessThan(1000);
  await button(page, "Show more rows").click();
  await expect(button(page, "Show more rows")).toBeHidden();
  expect((await rows(page, "d1000")).at(-1)).toEqual(["1000", "0.10%"]);
});

for (const format of ["csv", "json", "svg"]) {
  test(`the ${format} download is the command line's`, async ({ page }) => {
    await run(page, "3d6; 2d10");
    await choose(page, "At least");
    const download = page.waitForEvent("download");
    await button(page, `Download ${format.toUpperCase()}`).click();
    expect((await download).suggestedFilename()).toBe(`odds.${format}`);
    expect(await text(await (await download).createReadStream())).toBe(
      terminal(["odds", "3d6; 2d10", "--view", "at-least", "--format", format]),
    );
  });
}

test("the best play is shown with the odds", async ({ page }) => {
  await run(page, "function: f { BET: choose one of {2, 7} result: (roll 2d6) = BET } output [f]");
  expect(await rows(page, "BET: choose one of {2, 7}")).toEqual([
    ["7", "0.1667"],
    ["2", "0.0278"],
  ]);
  expect(await rows(page, "output 1")).toContainEqual(["1", "16.67%"]);
});

test("every example is in the menu, and runs", async ({ page }) => {
  const folder = new URL("../../examples/", import.meta.url);
  const files = readdirSync(folder).filter((name) => name.endsWith(".dice"));
  expect(files).not.toEqual([]);

  await page.goto("./");
  for (const file of files) {
    const title = readFileSync(new URL(file, folder), "utf8").split("\\")[1]?.trim() ?? file;
    await page.getByLabel("Examples").selectOption({ label: title });
    await expect(editor(page)).toContainText(title);
    await settle(page);
    await expect(page.getByText(/^Showing \d+ outputs?\.$/), file).toBeAttached();
  }
});
