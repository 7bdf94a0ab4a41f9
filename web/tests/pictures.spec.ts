// What is on the screen, and what is downloaded.

import { button, choose, download, pictures, run, setOptions } from "./gestures";
import { expect, test } from "./site";
import { terminal } from "./terminal";

const KINDS = {
  curves: "(d20>=11)*(2d6+8); d20; 21 - d20",
  "a heat map": "loop N over {1..16} { output d4 + N }",
  bars: 'd{"hit", "miss":3}',
};

for (const [kind, program] of Object.entries(KINDS)) {
  test(`the screen and the download are one picture, for ${kind}`, async ({ page }) => {
    await run(page, program);
    const { bytes } = await download(button(page, "Download SVG"));
    expect(await pictures(page)).toEqual([String(bytes)]);
  });
}

const FILES = {
  CSV: ["csv", "at-least.csv"],
  JSON: ["json", "at-least.json"],
  SVG: ["svg", "at-least.svg"],
  Markdown: ["markdown", "at-least.md"],
  "AnyDice CSV": ["anydice-csv", "at-least-anydice.csv"],
} as const;

for (const [label, [format, ending]] of Object.entries(FILES)) {
  test(`the ${label} download is the command line's, under a telling name`, async ({ page }) => {
    await run(page, "3d6; 2d10");
    await choose(page, "At least");
    await setOptions(page, { Title: "Two/ways" });
    const { name, bytes } = await download(button(page, `Download ${label}`));
    expect(name).toBe(`two-ways-${ending}`);
    const options = ["--view", "at-least", "--title", "Two/ways", "--format", format];
    expect(String(bytes)).toBe(terminal(["odds", "3d6; 2d10", ...options]));
  });
}

test("the best play downloads as the command line's CSV", async ({ page }) => {
  const program = "function: f { B: choose one of {2, 7} result: (roll 2d6) = B } output [f]";
  await run(page, program);
  const { bytes } = await download(button(page, "Download Best play"));
  expect(String(bytes)).toBe(terminal(["odds", program, "--choices", "--format", "csv"]));
});

test("a PNG is the picture at twice the size", async ({ page }) => {
  await run(page, "3d6");
  const height = Number(await page.getByRole("img", { name: "as a chart" }).getAttribute("height"));
  const { name, bytes } = await download(button(page, "Download PNG"));
  expect(name).toBe("3d6-odds.png");
  expect(bytes.toString("latin1", 1, 4)).toBe("PNG");
  expect([bytes.readUInt32BE(16), bytes.readUInt32BE(20)]).toEqual([1520, 2 * height]);
});

test("hovering compares the outputs at one value", async ({ page }) => {
  await run(page, "2d6; d11 + 1");
  await page
    .getByRole("img", { name: "Chance of each value" })
    .hover({ position: { x: 400, y: 200 } });
  await expect(page.locator(".tooltip > *")).toHaveText(["7", "2d616.67%", "d11 + 19.09%"]);
});

test("long labels keep their figures, and the part that tells them apart", async ({ page }) => {
  const label = (part: string) =>
    `${"a very long label ".repeat(6)}${part}${" and so on".repeat(8)}`;
  await page.setViewportSize({ width: 360, height: 740 });
  await run(page, `output d4 named "${label("axe")}" output d4 named "${label("bow")}"`);
  const [svg] = await pictures(page);
  expect(svg).toMatch(/axe[^<]*<\/text>.*bow[^<]*<\/text>/s);

  // A scroll hides the tooltip, and its event comes with the next frame.
  const chart = page.getByRole("img", { name: "as a chart" });
  await chart.scrollIntoViewIfNeeded();
  await page.evaluate(() => new Promise(requestAnimationFrame));
  await chart.hover();
  await expect(page.locator(".tooltip span")).toHaveText([label("axe"), label("bow")]);
  for (const figure of await page.locator(".tooltip b").all()) {
    await expect(figure).toBeInViewport({ ratio: 1 });
  }
});
