import type { Page } from "@playwright/test";

import { button, lines, rows, start } from "./gestures";
import { expect, test } from "./site";
import { terminal, terminalTable } from "./terminal";

// Past 2^53, where a JavaScript number would round it.
const SEED = "18446744073709551557";

/** All that a terminal has `printed` from NumbeRand's headline to the end of its history. */
async function expectSameEnding(page: Page, printed: string): Promise<void> {
  const history = (await rows(page, "History")).map((row) => row.join(" "));
  const lines = await page.locator(".headline, .summary li").allInnerTexts();
  const [, ending = ""] = /\n((?:YOU ARE|GAME OVER).*)\nPlay this/s.exec(printed) ?? [];
  const expected = ending.split("\n").map((line) => line.trim().replace(/ +/g, " "));
  expect([...lines, "Level Range Hidden Pick Off by Answer", ...history]).toEqual(
    expected.filter(Boolean),
  );
}

test("guess plays the command line's game, by key and by button", async ({ page }) => {
  const secret = 13;
  await start(page, "guess", SEED);
  const status = page.getByRole("region", { name: "Game" }).getByRole("status");
  const [said, answers]: [string[], string[]] = [[], []];
  for (;;) {
    said.push(await status.innerText());
    const guess = Number(/\d+/.exec(await status.innerText()));
    if (guess === secret) break;
    answers.push(guess > secret ? "h" : "l");
    await (guess > secret ? page.keyboard.press("h") : button(page, "Too low").click());
    await expect(page.locator(".clues li")).toHaveCount(answers.length);
  }
  await page.keyboard.press("c");
  await expect(status).toContainText("Nice work!");
  said.push(...(await status.locator(".paragraph").allInnerTexts()));

  const printed = terminal(["guess", "--seed", SEED], [...answers, "c"]).split("\n");
  expect(said).toEqual(printed.filter((line) => /^(The computer|Nice work|It took)/.test(line)));
  expect(new Set(answers)).toEqual(new Set(["h", "l"]));
});

test("either side of a contradiction can be taken back", async ({ page }) => {
  await start(page, "guess", "7", { Strategy: "bisect" });
  for (const [guess, key] of Object.entries({ "10.": "l", "15.": "h", "12.": "h", "11.": "h" })) {
    await expect(page.getByText(`The computer guesses ${guess}`)).toBeVisible();
    await page.keyboard.press(key);
  }
  await expect(button(page, "Take back “11 was too high”")).toBeVisible();
  await button(page, "Take back “10 was too low”").click();
  await expect(page.getByText("The computer guesses 5.")).toBeVisible();
});

test("classic speaks of a contradiction, and Correct can be undone", async ({ page }) => {
  await start(page, "guess", "29701");
  const status = page.getByRole("region", { name: "Game" }).getByRole("status");
  await expect(status).toContainText("guesses 11.");
  for (const key of "hlh") await page.keyboard.press(key);
  await expect(status).toContainText("you said 7 was too low, and now that 8 was too high.");
  const announcement = await page.locator(".announcement").innerText();
  expect(announcement).toMatch(/guesses [4-7]\./);

  await button(page, "Correct").click();
  await expect(status).toContainText("It took me 4 guesses.");
  const ending = await status.locator(".paragraph").allInnerTexts();
  expect(
    terminal(["guess", "--seed", "29701"], ["h", "l", "h", "c"]).endsWith(`${ending.join("\n")}\n`),
  ).toBe(true);
  await button(page, "Undo").click();
  await expect(page.locator(".announcement")).toHaveText(announcement);
  await expect(page.locator(".clues li")).toHaveCount(3);
});

test("an answer that quickly follows another counts", async ({ page }) => {
  await start(page, "guess", "7", { Strategy: "bisect" });
  await button(page, "Too low").hover();
  for (const clickCount of [1, 2]) {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
    await page.waitForTimeout(100);
  }
  await button(page, "Too high").focus();
  for (let presses = 0; presses < 2; presses++) await page.keyboard.press("Enter", { delay: 100 });
  await expect(
    page.getByText("you said 15 was too low, and now that 16 was too high"),
  ).toBeVisible();
});

test("guess ignores keys meant for a field or another tab, and outlasts a visit", async ({
  page,
}) => {
  await start(page, "guess", "7", { Strategy: "bisect" });
  await expect(page.getByText("The computer guesses 10.")).toBeVisible();
  await page.getByRole("textbox", { name: "Seed" }).press("c");
  await page.getByRole("link", { name: "Yahtzee" }).click();
  await expect(button(page, "Roll")).toBeVisible();
  await page.keyboard.press("c");
  await page.getByRole("link", { name: "Guess" }).click();
  await button(page, "Too high").click();
  await expect(page.getByText("The computer guesses 5.")).toBeVisible();
});

test("NumbeRand is won by its hints, with the command line's history", async ({ page }) => {
  await start(page, "numberand", SEED, { Scenario: "tortoise" });
  const picks: string[] = [];
  for (let level = 0; level <= 21; level++) {
    const heading = level === 0 ? "Opening pick," : `Level ${level},`;
    await expect(page.getByRole("heading", { name: heading })).toBeVisible();
    await button(page, "Hint").click();
    await page.getByRole("button", { name: /^Use / }).click();
    picks.push(await page.getByLabel("Your pick", { exact: true }).inputValue());
    await page.keyboard.press("Enter");
  }
  await expect(page.getByRole("heading", { name: "YOU ARE VICTORIOUS" })).toBeFocused();

  await expect(page.getByText("Hints were used for 22 picks.")).toBeVisible();
  await expectSameEnding(
    page,
    terminal(["numberand", "tortoise", "--hints", "--seed", SEED], picks),
  );
});

test("a lost game of NumbeRand ends as the command line's, after a reload too", async ({
  page,
}) => {
  await start(page, "numberand", "7", { Scenario: "easy_test" });
  await button(page, "Hint").click();
  for (const line of ["hint", "0", "999999"]) {
    await page.getByLabel("Your pick", { exact: true }).fill(line);
    await button(page, "Pick").click();
  }
  await expect(page.getByText("Hints were used for 1 pick.")).toBeVisible();
  await page.reload();
  await expectSameEnding(
    page,
    terminal(["numberand", "easy_test", "--seed", "7"], ["hint", "0", "999999"]),
  );
});

test("in NumbeRand a slip costs nothing, and a wild pick loses", async ({ page }) => {
  await start(page, "numberand", "7", { Scenario: "easy_test" });
  const pick = async (text: string) => {
    await page.getByLabel("Your pick", { exact: true }).fill(text);
    await button(page, "Pick").click();
  };
  await pick("1,000,000");
  await expect(page.getByText("That is out of bounds.")).toBeVisible();
  await pick("0");
  await expect(page.getByRole("heading", { name: "Level 1, range 500,000" })).toBeVisible();
  // The practice scenario's first move leaves the number at 500,000 or less.
  await pick("999,999");
  await expect(page.getByRole("heading", { name: "GAME OVER" })).toBeVisible();
  expect(await rows(page, "History")).toHaveLength(2);
});

test("Yahtzee ends on the command line's counts, beside the exact odds", async ({ page }) => {
  await start(page, "yahtzee", SEED);
  await expect(page.getByText("Finished")).toBeVisible();
  const table = await rows(page, "Estimates and exact odds");
  expect(table.map((row) => row.at(-1))).toEqual(["1/243", "125/648", "5/162"]);
  const printed = terminal(["yahtzee", "--seed", SEED]);
  for (const [name, count] of table as [string, string][])
    expect(printed).toContain(`Number of ${name}s: ${count.replace(",", "")}\n`);
  const compared = terminalTable(["yahtzee", "--seed", SEED, "--compare"]);
  expect(compared).toContain(await lines(page, "Estimates and exact odds"));
});

test("a long Yahtzee run shows its estimates so far, stops and goes on", async ({ page }) => {
  await start(page, "yahtzee", "7", { Rolls: "10000000000" });
  const made = page.locator(".tally strong");
  await expect(made).toHaveText(/,/);
  await button(page, "Stop").click();
  await expect(page.getByText("Stopped")).toBeVisible();

  const soFar = await made.innerText();
  const printed = terminalTable(["yahtzee", "--seed", "7", "--rolls", soFar, "--compare"]);
  expect(printed).toContain(await lines(page, "Estimates and exact odds"));

  await button(page, "Go on").click();
  await expect(made).not.toHaveText(soFar);
});

test("a bad setting gets its reason", async ({ page }) => {
  await start(page, "yahtzee", "-1");
  await expect(page.getByText("The seed must be a whole number from 0 to")).toBeVisible();
  await page.getByLabel("Dice").fill("101");
  await button(page, "Roll").click();
  await expect(page.getByText("dice must be a whole number from 1 to 100.")).toBeVisible();
});

test("each game survives a reload", async ({ page }) => {
  await start(page, "guess", "7", { Strategy: "bisect" });
  await button(page, "Too low").click();
  await expect(page.getByText("The computer guesses 15.")).toBeVisible();
  await page.reload();
  await button(page, "Too high").click();
  await expect(page.getByText("The computer guesses 12.")).toBeVisible();

  await start(page, "numberand", "7", { Scenario: "easy_test" });
  await page.getByLabel("Your pick", { exact: true }).fill("0");
  await button(page, "Pick").click();
  const picks = await rows(page, "Your picks");
  await page.reload();
  expect(await rows(page, "Your picks")).toEqual(picks);

  await start(page, "yahtzee", SEED, { Rolls: "1000000" });
  await expect(page.locator(".tally strong")).toHaveText(/,/);
  await button(page, "Stop").click();
  await expect(page.getByText("Stopped")).toBeVisible();
  const soFar = await rows(page, "Estimates and exact odds");
  await page.reload();
  expect(await rows(page, "Estimates and exact odds")).toEqual(soFar);
  await button(page, "Go on").click();
  await expect(page.getByText("Finished")).toBeVisible();
  const printed = terminalTable(["yahtzee", "--seed", SEED, "--rolls", "1000000", "--compare"]);
  expect(printed).toContain(await lines(page, "Estimates and exact odds"));
});

test("every strategy has undo, and a corrected game is not called unlucky", async ({ page }) => {
  for (const Strategy of ["classic", "careful", "bisect"]) {
    await start(page, "guess", "7", { Strategy });
    await expect(page.getByText(`--strategy ${Strategy}`)).toBeVisible();
    await button(page, "Too low").click();
    await button(page, "Undo").click();
    await expect(page.locator(".clues li")).toHaveCount(0);
    // Undo has gone with the last answer.
    await expect(page.getByRole("region", { name: "Game" })).toBeFocused();
    await button(page, "Correct").click();
    await expect(page.getByText("that says nothing of my luck")).toBeVisible();
  }
});

test("the games explain themselves", async ({ page }) => {
  await start(page, "numberand", "7", { Scenario: "tortoise" });
  const description = await page.locator(".setup small").innerText();
  await page.getByLabel("Scenario").selectOption("easy_test");
  await expect(page.getByRole("region", { name: "Game" })).toContainText(
    `tortoise: ${description}`,
  );

  await page.getByRole("link", { name: "Yahtzee" }).click();
  await page.getByText("The outcomes").click();
  await expect(page.getByRole("definition")).toHaveCount(7);
  await expect(page.getByText("Its first match is")).toBeVisible();
});

test("a double click or a double Enter acts once", async ({ page }) => {
  await start(page, "guess", "7", { Strategy: "bisect" });
  await button(page, "Too low").dblclick();
  await button(page, "Too high").focus();
  await Promise.all([page.keyboard.press("Enter"), page.keyboard.press("Enter")]);
  await page.keyboard.press("c");
  await expect(page.getByText("Nice work!")).toBeVisible();
  await expect(page.locator(".clues li")).toHaveText(["10 was too low", "15 was too high"]);
});

test("Guess takes and shows separators", async ({ page }) => {
  await page.goto("./#guess");
  await page.getByLabel("Lowest").fill("-1,000");
  await page.getByLabel("Highest").fill("1,001,000");
  await start(page, "guess", "1,234", { Strategy: "bisect" });
  await expect(page.getByText("The computer guesses 500,000.")).toBeVisible();
});
