// Playwright can drive only its own build of Firefox, and Puppeteer the one that users have.

import { readFile } from "node:fs/promises";

import { test as base, expect } from "@playwright/test";
import { launch, type Page } from "puppeteer-core";
import { preview } from "vite";

import { firefox } from "./browsers";
import { ENDLESS, gameLink } from "./gestures";

const test = base.extend<{ tab: Page }>({
  tab: async ({ baseURL }, run, { outputDir }) => {
    const extraPrefsFirefox = {
      "browser.download.dir": outputDir,
      "browser.download.folderList": 2,
    };
    const browser = await launch({
      browser: "firefox",
      executablePath: firefox,
      extraPrefsFirefox,
    });
    const tab = await browser.newPage();
    await tab.setViewport({ width: 1280, height: 800 });
    await tab.goto(String(baseURL));
    await run(tab);
    await browser.close();
  },
});

function read(tab: Page, selector: string) {
  return expect.poll(() => tab.$$eval(selector, (all) => all.map((it) => it.textContent)));
}

function press(tab: Page, name: string): Promise<void> {
  return tab.locator(`button::-p-text(${name})`).click();
}

async function write(tab: Page, program: string): Promise<void> {
  await tab.locator(".cm-content").click();
  await tab.keyboard.down("Control");
  await tab.keyboard.press("a");
  await tab.keyboard.up("Control");
  await tab.keyboard.type(program);
}

test("in Firefox, a program is shared, saved and got back", async ({ tab }) => {
  await write(tab, "output 2d6 + 1");
  await read(tab, "tbody tr").toContain("816.67%");
  await press(tab, "Share");
  await read(tab, ".shared p").toEqual([expect.stringContaining("Link copied.")]);
  const link = await tab.$eval(".shared input", (input) => input.value);
  await write(tab, "d8");
  await tab.reload();
  await read(tab, ".cm-line").toEqual(["d8"]);

  await tab.goto(link);
  await read(tab, ".cm-line").toEqual(["output 2d6 + 1"]);
  await press(tab, "Programs");
  await read(tab, "dialog code").toEqual(["d8"]);
  await press(tab, "Versions");
  await read(tab, "dialog pre").toContain("output 2d6 + 1");
});

test("in Firefox, a slider follows keys and the mouse", async ({ tab }) => {
  await write(tab, "N: 2 output Nd6");
  await read(tab, "tbody tr").toContain("716.67%");
  await tab.focus("[type=range]");
  await tab.keyboard.press("ArrowRight");
  await read(tab, "tbody tr").toContain("1012.50%");

  await tab.hover("[type=range]");
  await tab.mouse.down();
  await tab.hover(".sliders button");
  await tab.mouse.up();
  await read(tab, ".cm-line").toEqual(["N: 10 output Nd6"]);
});

test("in Firefox, Stop keeps what was finished, and the next program runs", async ({ tab }) => {
  await write(tab, `output d4 ${ENDLESS}`);
  await press(tab, "Stop");
  await read(tab, ".status p").toEqual(["Stopped. It got as far as 1 output."]);
  await write(tab, "d8");
  await read(tab, "tbody tr").toContain("812.50%");
});

for (const [example, settings] of [
  ["solitaire", { search: 50 }],
  ["best_guess", {}],
  ["poker", { seats: "ann" }],
  ["poker", { seats: "bob" }],
] as const) {
  test(`in Firefox, ${example} is played to its end with ${JSON.stringify(settings)}`, async ({
    tab,
    baseURL,
  }) => {
    await tab.goto(new URL(gameLink(example, settings), baseURL).href);
    await tab.waitForSelector(".offer button");
    for (let moves = 1; await tab.$(".offer button"); moves++) {
      // The number to guess, or else the last option, which for dice takes none.
      const place = example === "best_guess" ? `nth-child(${moves})` : "last-child";
      await tab.$eval(`.offer button:${place}`, (it) => (it as HTMLElement).click());
      await read(tab, "[data-settled=true] .log .own").toHaveProperty(String(moves - 1));
    }
    await read(tab, ".play h2").toEqual([expect.stringMatching(/^Result/)]);
  });
}

test("in Firefox, a PNG has the picture in it", async ({ tab }, { outputDir }) => {
  await write(tab, "3d6");
  await read(tab, ".data h3").toEqual(["3d6"]);
  await press(tab, "PNG");
  const file = () => readFile(`${outputDir}/3d6-odds.png`, "base64").catch(() => "");
  await expect.poll(file).not.toBe("");

  const paint = async (png: string) => {
    const image = Object.assign(new Image(), { src: `data:image/png;base64,${png}` });
    await image.decode();
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context?.drawImage(image, 0, 0);
    // The bar of 10, near its foot.
    const pixel = context?.getImageData(0.48 * image.width, 0.75 * image.height, 1, 1).data ?? [];
    return [image.width, ...pixel];
  };
  await expect(async () =>
    expect(await tab.evaluate(paint, await file())).toEqual([1520, 0, 114, 178, 255]),
  ).toPass();
});

test("in Firefox, the site works once its server has gone", async ({ tab }) => {
  const server = await preview({ preview: { port: 0 }, logLevel: "silent" });
  try {
    await tab.goto(String(server.resolvedUrls?.local[0]));
    await expect.poll(() => tab.evaluate(() => !!navigator.serviceWorker.controller)).toBe(true);
  } finally {
    await server.close();
  }
  await tab.reload();
  await write(tab, "d8");
  await read(tab, "tbody tr").toContain("812.50%");
  await tab.locator("a::-p-text(Docs)").click();
  await read(tab, "article h2").toEqual(["Tutorial"]);
});
