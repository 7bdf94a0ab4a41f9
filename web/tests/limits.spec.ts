import { button, choose, ENDLESS, lines, linkTo, rows, run, settle, write } from "./gestures";
import { expect, test } from "./site";
import { terminalTable } from "./terminal";

test("Stop ends an endless program, and the next one runs", async ({ page }) => {
  await page.goto("./");
  await write(page, ENDLESS);
  await expect(page.getByRole("progressbar")).toBeVisible();
  await button(page, "Stop").click();
  await expect(page.getByText("Stopped.")).toBeVisible();

  await write(page, "d8");
  await settle(page);
  expect(await rows(page, "d8")).toContainEqual(["8", "12.50%"]);
});

test("Stop keeps the outputs that were finished", async ({ page }) => {
  await page.goto("./");
  await write(page, `output d4 named "quick"\n${ENDLESS}`);
  await button(page, "Stop").click();
  await expect(page.getByText("Stopped. It got as far as 1 output.")).toBeVisible();
  await choose(page, "At least");
  expect(await rows(page, "quick")).toContainEqual(["2", "75.00%"]);

  await button(page, "Run again").click();
  await expect(button(page, "Stop")).toBeVisible();
});

test("Stop keeps the estimate so far, and says how many rolls it is from", async ({ page }) => {
  const program = "output 100d6kh50 > 250";
  await page.goto(linkTo(JSON.stringify({ program, rolls: 1e10, seed: "7" })));
  await expect(page.getByRole("progressbar")).toHaveAttribute("value", /[1-9]/);
  await button(page, "Stop").click();
  const note = await page.getByText(/^An estimate from/).innerText();
  const rolls = String(/[\d,]+/.exec(note));
  const printed = terminalTable(["odds", program, "--simulate", rolls, "--seed", "7"]);
  expect(printed).toContain(await lines(page, "output 1"));
  expect(await rows(page, "output 1")).toHaveLength(2);
});

test("Run again fetches the engine again after a failed download", async ({ page }) => {
  await page.route("**/*.bin", (route) => route.fulfill({ body: "Please log in" }));
  await page.goto("./");
  await expect(page.getByText("oddsmith couldn’t be loaded")).toBeVisible();
  await page.unrouteAll();
  await button(page, "Run again").click();
  expect(await rows(page, "3d6")).toContainEqual(["10", "12.50%"]);
});

test("typing abandons an endless program", async ({ page }) => {
  await page.goto("./");
  await write(page, ENDLESS);
  await expect(button(page, "Stop")).toBeVisible();
  await write(page, "d5");
  await settle(page);
  expect(await rows(page, "d5")).toContainEqual(["5", "20.00%"]);
});

test("long work says how far it has come", async ({ page }) => {
  await run(page, "100d6kh50");
  await choose(page, "Simulate");
  await page.getByRole("combobox", { name: "Rolls" }).selectOption("100000000");
  const share = () => page.getByRole("progressbar").getAttribute("value").then(Number);
  await expect.poll(share).toBeGreaterThan(0);
  const earlier = await share();
  await expect.poll(share).toBeGreaterThan(earlier);
});

test("one click simulates what is too large, as the command line would", async ({ page }) => {
  const program = "output d1000000000000 > 500000000000";
  await run(page, program);
  await expect(page.getByText("This is too large to work out.")).toBeVisible();

  await button(page, "Simulate instead").click();
  await expect(page.getByText("An estimate from 100,000 simulated rolls").first()).toBeVisible();
  const seed = (await page.getByText(/^Seed \d+$/).innerText()).replace("Seed ", "");
  const printed = terminalTable(["odds", program, "--simulate", "100000", "--seed", seed]);
  expect(printed).toContain(await lines(page, "output 1"));
  expect(await rows(page, "output 1")).toHaveLength(2);
});

for (const [method, fields] of Object.entries({
  Percent: {},
  Simulate: { rolls: 1000, seed: "1" },
})) {
  test(`from ${method}, simulating instead leaves out the exact odds`, async ({ page }) => {
    const program =
      "function: f { X: 0 loop I over {1..30} { X: 3 * X + roll d3 } result: X > 1000 } output [f]";
    await page.goto(linkTo(JSON.stringify({ program, compare: true, ...fields })));
    await button(page, "Stop").click();
    await button(page, "Simulate instead").click();
    await expect(page.getByText("Showing 1 output.")).toBeAttached();
    await expect(page.getByLabel("Beside the exact odds")).not.toBeChecked();
  });
}

test("memory has a limit, and is free again afterwards", async ({ page }) => {
  await run(page, "loop N over {1..1000} { output d5000000 }");
  await expect(page.getByText("the memory limit was reached")).toBeVisible();
  await page.getByLabel("Transpose").check();
  await expect(page.getByText("is past the limit of 2000000 cells")).toBeVisible();
  await page.getByLabel("Transpose").uncheck();

  await write(page, "d5000000 > 2500000");
  await settle(page);
  expect(await rows(page, "d5000000 > 2500000")).toContainEqual(["1", "50.00%"]);
});

test("calls too deep for the browser get a message, and the next program runs", async ({
  page,
}) => {
  const countdown = (depth: number) => `set "maximum function depth" to 10000
    function: down N:n { if N = 0 { result: 0 } result: 1 + [down N - d1] }
    output [down ${depth}]`;
  await run(page, countdown(9000));
  await expect(page.getByText("This nests deeper than a browser allows.")).toBeVisible();

  await write(page, countdown(100));
  await settle(page);
  expect(await rows(page, "output 1")).toEqual([["100", "100.00%"]]);
});
