import { button, choose, editor, rows, run, setOptions, settle, text, write } from "./gestures";
import { expect, test } from "./site";

test("the program is coloured", async ({ page }) => {
  await run(page, '\\ an\noutput \\ output 4d6kh3 named "output"');
  await expect(page.locator(".tok-keyword")).toHaveText(["output", "named"]);
  await expect(page.locator(".tok-atom")).toHaveText(["4d6kh3"]);
});

test("steps, chances and names with digits are coloured and completed", async ({ page }) => {
  await run(
    page,
    "step: hit HP2 { while roll chance 2.5% { break } } P1: (step: 1) output P1.step",
  );
  await expect(page.locator(".tok-keyword")).toContainText(["step", "chance", "break", "output"]);
  await expect(page.locator(".tok-number")).toHaveText(["2.5%", "1"]);
  await expect(page.locator(".tok-variableName")).toHaveText(["HP2", "P1", "P1"]);
  const offers = page.getByRole("listbox").getByRole("option");
  await page.keyboard.type(" + [hi");
  await expect(offers.first()).toContainText("hit HP2");
  await page.keyboard.type("t 1] oth");
  await expect(offers).toHaveText(["otherwise"]);
});

test("the slider of a percentage moves its last digit", async ({ page }) => {
  await run(page, 'P: 2.5% output chance P named "drop"');
  await page.getByRole("slider", { name: "P" }).fill("40");
  await expect(editor(page)).toContainText("P: 4.0% output");
  await settle(page);
  expect(await rows(page, "drop")).toContainEqual(["1", "4.00%"]);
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

test("an empty editor is no error", async ({ page }) => {
  await run(page, " \n");
  await expect(page.getByText("The odds appear here as you type.")).toBeVisible();
  await expect(page.getByText(/error/i)).toHaveCount(0);
});

test("a slider edits the text, and undo takes that back", async ({ page }) => {
  await run(page, '\\ 🎲 \\ DC: 15  BONUS: -1 output d20 + BONUS >= DC named "hit"');
  await page.getByRole("slider", { name: "DC" }).fill("9");
  await page.getByRole("slider", { name: "BONUS" }).fill("3");
  await expect(editor(page)).toContainText("DC: 9  BONUS: 3 output");
  await settle(page);
  expect(await rows(page, "hit")).toContainEqual(["1", "75.00%"]);
  await expect(page.getByRole("slider", { name: "DC" })).toHaveAttribute("max", "30");

  await editor(page).press("ControlOrMeta+z");
  await expect(page.getByRole("slider", { name: "BONUS" })).toHaveValue("-1");
});

test("undo parts a slider's edit from the typing, however soon it came", async ({ page }) => {
  await page.clock.setFixedTime("2026-01-01");
  await run(page, "N: 5 output N");
  await page.getByRole("slider", { name: "N" }).fill("6");
  await page.getByRole("slider", { name: "N" }).fill("7");
  await expect(editor(page)).toHaveText("N: 7 output N");
  await editor(page).press("ControlOrMeta+z");
  await expect(editor(page)).toHaveText("N: 5 output N");
});

test("one click sweeps a number, and another ends the sweep", async ({ page }) => {
  await run(page, 'DC: 15 output d20 >= DC named "hit"');
  await button(page, "Sweep DC").click();
  await expect(page.getByRole("radio", { name: "Mean" })).toBeChecked();
  await expect(page.getByRole("row", { name: "20 5.00%" })).toBeVisible();
  await page.getByLabel("Values of DC").fill("1, 11");
  await expect(page.locator("tbody tr")).toHaveText(["1100.00%", "1150.00%"]);

  await button(page, "End sweep of DC").click();
  await settle(page);
  expect(await rows(page, "hit")).toContainEqual(["1", "30.00%"]);
  await button(page, "Sweep DC").click();
  await expect(page.getByLabel("Values of DC")).toHaveValue("1, 11");
});

test("a sweep's values stay as they are typed, and even one is shown", async ({ page }) => {
  await run(page, 'DC: 15 B: 0 output d20 + B >= DC named "hit"');
  await setOptions(page, { "Set or sweep": "DC=1; B=2" });
  await choose(page, "Mean");
  const values = page.getByLabel("Values of DC");
  await values.fill("13");
  await expect(page.getByRole("row", { name: "hit (DC = 13, B = 2) 50.00%" })).toBeVisible();
  await values.pressSequentially(";15; 17;");
  await expect(values).toHaveValue("13;15; 17;");
  await expect(page.locator("tbody tr")).toHaveText(["1350.00%", "1540.00%", "1730.00%"]);
  await values.pressSequentially('"');
  await expect(page.getByLabel("Values of B")).toHaveValue("2");
});

test("a sweep can be ended after its variable has gone", async ({ page }) => {
  await run(page, "AC: 15 output d20 >= AC");
  await button(page, "Sweep AC").click();
  await write(page, "4d6kh3");
  await expect(page.getByText("the program never uses AC")).toBeVisible();
  await button(page, "End sweep of AC").click();
  expect(await rows(page, "4d6kh3")).toContainEqual(["18", "1.62%"]);
});

test("hit points have a slider, and a counter has none", async ({ page }) => {
  await run(page, "HP: 9 HITS: 1 while HP > 0 { HP: HP - roll d6 HITS: HITS + 1 } output HITS");
  await expect(page.getByRole("slider")).toHaveAccessibleName("HP");
});

test("Enter takes only a completion that was chosen, and Tab the first", async ({ page }) => {
  await run(page, "FIGHT: 3 FIRE: 1");
  const offers = page.getByRole("listbox").getByRole("option");
  const cases = [
    ["\nFIGHT + 4dF", ["Enter"], "FIGHT + 4dF\n"],
    ["FI", ["Tab"], "FIGHT"],
    [" + FI", ["ArrowDown", "ArrowDown", "Enter"], " + FIRE"],
  ] as const;
  await expect(page.getByRole("slider", { name: "FIRE" })).toBeVisible();
  for (const [typed, keys, ending] of cases) {
    await page.keyboard.type(typed);
    await expect(offers).toHaveCount(2);
    // The list takes no keys just after it opens.
    await page.waitForTimeout(300);
    for (const key of keys) await page.keyboard.press(key);
    expect((await text(page)).slice(-ending.length)).toBe(ending);
  }
});

test("built-ins, the program's functions and its variables are completed", async ({ page }) => {
  const opening = "BONUS: 2 function: twice N:n { result: 2 * N } output ";
  await run(page, opening);
  await expect(page.locator(".editor")).toContainText("BONUS");
  for (const [typed, offer, then] of [
    ["[tw", "twice N", "3"],
    [" + BO", "BONUS", ""],
    [" + [abs", "absolute", "-5"],
  ] as const) {
    await page.keyboard.type(typed);
    await page.getByRole("listbox").getByRole("option", { name: offer }).click();
    await page.keyboard.type(then);
    await page.keyboard.press("End");
  }
  await expect(editor(page)).toHaveText(`${opening}[twice 3] + BONUS + [absolute -5]`);
  await settle(page);
  expect(await rows(page, "output 1")).toEqual([["13", "100.00%"]]);
});

test("a program typed out in full comes out as it was typed", async ({ page }) => {
  const lines = [
    "N: 2 NN: 3",
    "function: f {",
    "if N {",
    "result: N",
    "}",
    "}",
    "output [f] + 2d6",
  ];
  await run(page, "d6");
  await write(page, "");
  await page.keyboard.type(lines.join("\n"), { delay: 20 });
  await expect(page.locator(".cm-line")).toHaveText(lines);
});
