import {
  button,
  editor,
  gameLink,
  linkTo,
  pictures,
  run,
  setOptions,
  settle,
  start,
} from "./gestures";
import { expect, test } from "./site";

test.use({ viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true });

const WHOLE = { ratio: 1 };

test("a long program has ten rows, and the chart still starts on the screen", async ({ page }) => {
  const program = `A: 1 B: 2 C: 3\n${"\\ a comment \\\n".repeat(40)}output 3d6 + A + B + C`;
  await page.goto(linkTo(JSON.stringify({ program })));
  await expect(page.getByRole("slider", { name: "A" })).toBeVisible();
  await expect(page.locator(".cm-line").nth(9)).toBeInViewport(WHOLE);
  await expect(page.getByRole("img", { name: "as a chart" })).toBeInViewport({ ratio: 0.3 });
});

test("a link to a game opens with its buttons in sight", async ({ page }) => {
  await page.goto(gameLink("poker"));
  await expect(page.getByRole("log")).toBeInViewport(WHOLE);
  await expect(button(page, "bet")).toBeInViewport(WHOLE);
  await button(page, "bet").tap();
  await expect(page.getByRole("heading", { name: "Result (Ann wins)" })).toBeInViewport(WHOLE);
});

test("Options and its errors are beside the program", async ({ page }) => {
  await page.goto(linkTo('{"program":"d100"}'));
  await expect(page.getByRole("img", { name: "as a chart" })).toBeInViewport(WHOLE);
  await expect(page.getByText("Options", { exact: true })).toBeInViewport(WHOLE);
  await setOptions(page, { "Decimal places": "11" });
  await expect(page.getByText("Decimal places must be")).toBeInViewport(WHOLE);
});

test("a notice is in sight however far the page is scrolled", async ({ page }) => {
  await run(page, "d100");
  await page.getByRole("contentinfo").scrollIntoViewIfNeeded();
  await page.goto("./#v1=abc");
  await expect(page.getByText("This link is damaged")).toBeInViewport(WHOLE);
  await expect(editor(page)).not.toBeInViewport();
});

test("no two labels of a chart touch", async ({ page }) => {
  await run(page, 'output d{"failure":3, "partial success":2, "critical"}');
  const [svg = ""] = await pictures(page);
  await page.setContent(svg);
  const boxes = await page
    .locator("text")
    .evaluateAll((all) => all.map((it) => it.getBoundingClientRect().toJSON() as DOMRect));
  const touch = (one: DOMRect, other: DOMRect) =>
    one !== other && one.top === other.top && one.left <= other.left && one.right + 2 > other.left;
  expect(svg).toContain(">40%<");
  expect(boxes.filter((one) => boxes.some((other) => touch(one, other)))).toEqual([]);
});

test("NumbeRand's history shows each answer whole", async ({ page }) => {
  await start(page, "numberand", "7", { Scenario: "tortoise" });
  for (let level = 0; level <= 21; level++) {
    await button(page, "Hint").tap();
    await page.getByRole("button", { name: /^Use / }).tap();
    await button(page, "Pick").tap();
    await expect(page.getByRole("button", { name: /^Use / })).toBeHidden();
  }
  for (const answer of await page.getByRole("cell", { name: /WARMER|VERY HOT/ }).all()) {
    await answer.evaluate((cell) => scrollBy(0, cell.getBoundingClientRect().top - 100));
    await expect(answer).toBeInViewport({ ratio: 0.99 });
  }
  await expect(page.getByRole("cell", { name: "WARMER" }).first()).toBeAttached();
});

test("a wide table says that it scrolls, and keeps its row labels", async ({ page }) => {
  await page.goto(linkTo('{"program":"d20; d30","transpose":true}'));
  await settle(page);
  await expect(page.getByText("Scroll sideways")).toBeVisible();
  await page.getByRole("cell").last().scrollIntoViewIfNeeded();
  await expect(page.getByRole("columnheader", { name: "2", exact: true })).not.toBeInViewport();
  await expect(page.getByRole("rowheader", { name: "d30" })).toBeInViewport({ ratio: 0.95 });
});

test("NumbeRand's next pick, its hint and its errors come into view", async ({ page }) => {
  await start(page, "numberand", "7", { Scenario: "easy_test" });
  const pick = page.getByLabel("Your pick", { exact: true });
  await pick.fill("0");
  await button(page, "Pick").tap();
  await expect(page.getByRole("heading", { name: "Level 1," })).toBeInViewport(WHOLE);
  await expect(pick).toBeInViewport(WHOLE);
  await pick.fill("many");
  await button(page, "Pick").tap();
  await expect(page.getByRole("region", { name: "Game" }).getByRole("alert")).toBeInViewport(WHOLE);
  await button(page, "Hint").tap();
  await expect(page.getByRole("button", { name: /^Use / })).toBeInViewport(WHOLE);
});

test("Guess's take-back buttons come into view", async ({ page }) => {
  await start(page, "guess", "7", { Strategy: "bisect" });
  for (const [guess, answer] of Object.entries({
    "10.": "low",
    "15.": "high",
    "12.": "low",
    "13.": "high",
  })) {
    await expect(page.getByText(`The computer guesses ${guess}`)).toBeVisible();
    await button(page, `Too ${answer}`).tap();
  }
  await expect(button(page, "Take back “12 was too low”")).toBeInViewport(WHOLE);
  await expect(button(page, "Take back “13 was too high”")).toBeInViewport(WHOLE);
});

test("Yahtzee's Stop button stays still", async ({ page }) => {
  await start(page, "yahtzee", "7", { Rolls: "10000000000" });
  const stop = button(page, "Stop");
  await expect(stop).toBeInViewport(WHOLE);
  const place = await stop.boundingBox();
  await expect(page.locator(".tally strong")).toHaveText(/,\d{3},/);
  expect(await stop.boundingBox()).toEqual(place);
});
