import { readdirSync, readFileSync } from "node:fs";

import {
  button,
  choose,
  editor,
  exampleFile,
  linkTo,
  pictures,
  rows,
  run,
  setOptions,
  settle,
  write,
} from "./gestures";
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

test("the mean view lays a sweep out by its variables", async ({ page }) => {
  await run(page, 'output d20 + BONUS >= DC named "check"');
  await setOptions(page, { "Set or sweep": "BONUS=0,5; DC=10,20" });
  await choose(page, "Mean");
  expect(await rows(page, "check")).toEqual([
    ["0", "55.00%", "5.00%"],
    ["5", "80.00%", "30.00%"],
  ]);
});

test("a title, an axis label, decimal places and a range dress the results", async ({ page }) => {
  await run(page, "d2000");
  const dress = { Title: "Loot", "Axis label": "gold", "Decimal places": "0" };
  await setOptions(page, { ...dress, Range: "1,000..1,001" });
  expect(await rows(page, "d2000")).toEqual([
    ["1000 or less", "50%"],
    ["1001 or more", "50%"],
  ]);
  await expect(page.getByRole("columnheader", { name: "gold" })).toBeVisible();
  expect((await pictures(page)).join()).toContain(">Loot<");

  await page.getByLabel("Decimal places").fill("11");
  await expect(page.getByText("Decimal places must be a whole number from 0 to 10.")).toBeVisible();
  await expect(page.locator("[inert] table")).toHaveCount(1);
});

test("a tabletop's notation is read as that tabletop reads it", async ({ page }) => {
  await run(page, "/roll 2d4>4");
  await setOptions(page, {});
  await page.getByLabel("Notation").selectOption("Roll20");
  await settle(page);
  // It counts the dice that show 4 or more.
  await expect(page.getByRole("row", { name: "2 6.25%" })).toBeVisible();
});

test("a simulation stands beside the exact odds on request", async ({ page }) => {
  await run(page, "d4");
  await choose(page, "Simulate");
  await page.getByLabel("Beside the exact odds").check();
  await expect(page.getByRole("columnheader", { name: "exact" })).toBeVisible();
  for (const row of await rows(page, "d4")) expect(row).toContain("25.00%");
});

test("the Roll view shows the dice that the command line would roll", async ({ page }) => {
  await run(page, "4d6kh3");
  await choose(page, "Roll");
  await setOptions(page, { Seed: "1,234" });
  const roll = page.getByRole("list", { name: "Rolls" });
  const kept = (await roll.locator("b").allInnerTexts()).map(Number);
  const total = kept.reduce((sum, face) => sum + face);
  expect(kept).toHaveLength(3);
  expect(Number(await roll.locator("s").innerText())).toBeLessThanOrEqual(Math.min(...kept));
  await expect(roll.locator("strong")).toHaveText(String(total));
  const faces = (await roll.locator("b, s").allInnerTexts()).join("\\D+");
  expect(terminal(["roll", "4d6kh3", "--seed", "1234"])).toMatch(
    new RegExp(`${total} +d6: ${faces}`),
  );

  await page.getByLabel("Times").selectOption("6");
  await button(page, "Roll again").click();
  await expect(roll.getByRole("listitem")).toHaveCount(6);
  await expect(page.getByText("Seed 1,234")).toBeHidden();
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

test("an example brings its own view and settings", async ({ page }) => {
  await page.goto(
    linkTo('{"program":"N: 1 dN","set":"N=2..4","view":"at-least","transpose":true}'),
  );
  await page.getByLabel("Examples").selectOption("Craps: does a bet on the pass line win?");
  expect(await rows(page, "pass line")).toEqual([
    ["win", "49.29%"],
    ["lose", "50.71%"],
  ]);
  await choose(page, "At least");
  await expect(page.getByText('at least "win" includes "lose"')).toBeVisible();
  expect((await pictures(page)).join()).toContain("Each adds up the outcomes after it too");
});

test("a title has a label's variable without its brackets", async ({ page }) => {
  await run(page, 'loop BONUS over {1, 2} { output d4 + BONUS named "at +[BONUS]" }');
  await choose(page, "Mean");
  await expect(page.getByRole("columnheader", { name: "at +BONUS" })).toBeVisible();
});

test("each line of the crib sheet gives the same odds in every notation", async ({ page }) => {
  const means = new Map<string, string[]>();
  await run(page, "d6");
  await choose(page, "Summary");
  await setOptions(page, {});
  for (const [notation, count] of Object.entries({ oddsmith: 14, roll20: 8, foundry: 8 })) {
    await page.getByLabel("Notation").selectOption(notation);
    await expect(page.locator(".crib dt")).toHaveCount(count);
    for (const line of await page.locator(".crib dl > div").all()) {
      const [dice = "", meaning = ""] = await line.locator("> *").allInnerTexts();
      await write(page, dice);
      await settle(page);
      await expect(page.getByText(/^Showing \d+ outputs?\.$/), dice).toBeAttached();
      const found = (await rows(page, "Table")).map(([, mean = ""]) => mean);
      expect(found, dice).toEqual(means.get(meaning) ?? found);
      means.set(meaning, found);
    }
  }
  expect(means.get("count dice of 8 or more")).toEqual(["3.00"]);
});

test("a message names the page's controls, and not options", async ({ page }) => {
  const messages = page.getByRole("list", { name: "Messages" });
  await run(page, "/roll 2d6");
  await expect(messages).toContainText("with Options › Notation › Roll20 or");
  await write(page, 'import "rules.dice"');
  await expect(messages).toContainText("put that file's text here");
  await expect(messages).not.toContainText("--");
});

test("the best play is shown with the odds", async ({ page }) => {
  await run(page, "function: f { BET: choose one of {2, 7} result: (roll 2d6) = BET } output [f]");
  expect(await rows(page, "BET: choose one of {2, 7}")).toEqual([
    ["7", "0.1667"],
    ["2", "0.0278"],
  ]);
  expect(await rows(page, "output 1")).toContainEqual(["1", "16.67%"]);
});

test("a card is a picture, goes by the variables that are asked for, and shows more", async ({
  page,
}) => {
  await run(
    page,
    "function: f { A: roll d70 B: roll d70 X: choose one of {0, 1} result: X = (A + B) % 2 } [f]",
  );
  await expect.poll(async () => (await pictures(page)).join()).toContain("This has only");
  await button(page, "Show more situations").click();
  await expect.poll(async () => (await pictures(page)).join()).not.toContain("This has only");
  await setOptions(page, { "Cards by": "A" });
  await expect(page.getByText("that loses 0.50 of the mean")).toBeVisible();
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
    const shown = page.getByText(/^Showing \d+ outputs?\.$/);
    await expect(title.startsWith("Play ") ? button(page, "Hint") : shown, file).toBeAttached();
  }
});

test("a card of poker goes by its player's own card", async ({ page }) => {
  await run(page, readFileSync(exampleFile("poker"), "utf8"));
  const [low, , high] = await rows(page, 'LAST: choose one of {"fold", "call"} as "ann"');
  expect([low, high]).toEqual([
    ["1", "fold"],
    ["3", "call"],
  ]);
});

test("a long search shows its gap, and Stop gives the play so far", async ({ page }) => {
  await run(page, "d6");
  await write(
    page,
    readFileSync(new URL("../../bench/secrets/liars.dice", import.meta.url), "utf8"),
  );
  await expect(page.getByText(/^The gap is \d\.\de-\d\./)).toBeVisible({ timeout: 60_000 });
  await button(page, "Stop").click();
  const results = page.getByRole("region", { name: "Results" });
  await expect(results).toContainText("Play so far, seeing all but ANNS and BOBS");
  await expect(results).toContainText(/ended early, with a gap of 0\.\d+/);
});
