import type { Page } from "@playwright/test";

import {
  button,
  choose,
  exampleFile,
  fieldsOf,
  gameLink,
  rows,
  run,
  settle,
  share,
  write,
} from "./gestures";
import { expect, test } from "./site";
import { terminal } from "./terminal";

const game = (page: Page) => page.getByRole("region", { name: "Game" });
const log = (page: Page) => page.getByRole("log").locator("p").allTextContents();
const options = (page: Page) => page.getByRole("group", { name: "Options" }).getByRole("button");

async function open(page: Page, example: string, settings = {}): Promise<void> {
  await page.goto(gameLink(example, settings));
  await expect(game(page)).toBeVisible();
  await settle(page);
}

/** Everything that the page has said is what a terminal says, in the same order. */
async function expectAsInTerminal(page: Page, example: string, flags: string[], typed: string[]) {
  const said = [
    ...(await log(page)),
    ...(await game(page).getByRole("status").locator("*").allTextContents()),
  ];
  const printed = terminal(["play", "--file", exampleFile(example), "--seed=3", ...flags], typed);
  expect(said).toContainEqual(expect.stringMatching(/^Result/));
  expect(printed.split("\n").filter((line) => said.includes(line))).toEqual(said);
}

for (const seats of ["ann", "bob"]) {
  test(`poker as ${seats} is the terminal's game, and keeps its secret`, async ({ page }) => {
    await open(page, "poker", { seats });
    const [secret, typed] = [seats === "ann" ? "BOBS" : "ANNS", [] as string[]];
    while ((await options(page).count()) > 0) {
      await expect(game(page)).not.toContainText(secret);
      typed.push(String(await options(page).last().textContent()));
      await options(page).last().click();
      await settle(page);
    }
    await expect(game(page)).toContainText(`${secret} was`);
    await expectAsInTerminal(page, "poker", [`--as=${seats}`], typed);
  });
}

test("the guessing game is played by keys, with hints and undo", async ({ page }) => {
  await open(page, "best_guess");
  await page.keyboard.press("?");
  await expect(page.getByRole("table", { name: "Hint" })).toContainText("3.700");
  const answer = page.getByRole("textbox", { name: "Answer" });
  await answer.fill("21");
  await answer.press("Enter");
  await expect(game(page).getByRole("alert")).toContainText("Enter a number from 1 to 20.");

  const typed: string[] = [];
  while (await answer.isVisible()) {
    typed.push(String(typed.length + 1));
    await answer.fill(String(typed.at(-1)));
    await answer.press("Enter");
    await expect(page.getByRole("log")).toContainText(`You choose GUESS: ${typed.length}.`);
    await settle(page);
  }
  await expectAsInTerminal(page, "best_guess", [], typed);
  const whole = await log(page);
  await page.reload();
  await expect.poll(() => log(page)).toEqual(whole);
  await page.keyboard.press("u");
  await expect.poll(() => log(page)).toEqual(whole.slice(0, -1));
});

test("a whole game of Yahtzee is played by its dice", async ({ page }) => {
  await open(page, "solitaire", { search: 50 });
  const typed: string[] = [];
  // The last box is no choice.
  for (let move = 0; move < 38; move++) {
    typed.push(String(await options(page).first().textContent()));
    await options(page).first().dispatchEvent("click");
    if (move % 3 < 2) await button(page, "Take these").dispatchEvent("click");
    await expect(page.getByRole("log").getByText("You choose").nth(move)).toBeAttached();
  }
  await settle(page);
  await expectAsInTerminal(page, "solitaire", ["--search=50"], typed);
});

test("a link keeps the seat, and another seat starts another game", async ({ page }) => {
  await open(page, "poker");
  await page.getByRole("combobox", { name: "Seat" }).selectOption("Play as bob");
  await expect(page.getByRole("log")).toContainText("You are shown BOBS");
  expect(fieldsOf(await share(page))).toMatchObject({ view: "play", seats: "bob", seed: "3" });
  await page.getByRole("combobox", { name: "Seat" }).selectOption("Watch");
  await expect(page.getByRole("log")).toContainText("SHOWDOWN is");
  await expect(game(page)).toContainText("Result");
});

test("a mistake in the rules is pointed at, and mending it brings the game back", async ({
  page,
}) => {
  const program =
    "function: f { A: choose one of {1, 2} B: choose one of {3, 4} result: A + B } [f]";
  await run(page, program);
  await choose(page, "Play");
  await button(page, "2").click();
  await write(page, `${program} +`);
  await expect(page.getByText("The program has an error.")).toBeVisible();
  await write(page, program);
  await expect(page.getByRole("log")).toHaveText("You choose A: 2.");
  await button(page, "3").click();
  await expect(game(page)).toContainText("You gave away 1.00");
  expect(await rows(page, "Mistakes")).toEqual([["2. B", "3", "4", "1.00", "A 2"]]);
});

test("a game that is too large is stopped, and then searched", async ({ page }) => {
  const program = `function: vast {
    A: choose one of {1, 2} to minimise  B: roll d9999  C: roll d9999  D: choose one of {1, 2}
    result: A * B * D > C
  } [vast]`;
  await page.goto(gameLink("poker", { program }));
  await button(page, "Stop").click();
  await button(page, "Search instead").click();
  await expect(page.getByRole("log")).toContainText("The rival chooses A: 1.");
});
