// Playwright can drive only its own build of Firefox, and Puppeteer the one that users have.

import { expect, test } from "@playwright/test";
import { launch } from "puppeteer-core";

import { firefox } from "./browsers";
import { ENDLESS } from "./gestures";

test("the main path works in Firefox", async ({ baseURL }) => {
  const browser = await launch({ browser: "firefox", executablePath: firefox });
  try {
    const page = await browser.newPage();
    const read = (selector: string) =>
      expect.poll(() => page.$$eval(selector, (all) => all.map((it) => it.textContent)));
    const press = (name: string) => page.locator(`button::-p-text(${name})`).click();
    const write = async (program: string) => {
      await page.locator(".cm-content").click();
      await page.keyboard.down("Control");
      await page.keyboard.press("a");
      await page.keyboard.up("Control");
      await page.keyboard.type(program);
    };

    await page.setViewport({ width: 1280, height: 800 });
    await page.goto(String(baseURL));
    await write("N: 2 output Nd6");
    await read("tbody tr").toContain("716.67%");
    await page.focus("[type=range]");
    await page.keyboard.press("ArrowRight");
    await read("tbody tr").toContain("1012.50%");
    expect(await page.$eval(".picture img", (image) => image.naturalWidth)).toBe(760);

    await press("Share");
    const link = await page
      .locator(".shared input")
      .map((input) => input.value)
      .wait();
    await write(`output d4 ${ENDLESS}`);
    await press("Stop");
    await read(".status p").toEqual(["Stopped. It got as far as 1 output."]);
    await write("d8");
    await page.reload();
    await read(".cm-line").toEqual(["d8"]);

    await page.goto(link);
    await read(".cm-line").toEqual(["N: 3 output Nd6"]);
    await press("Programs");
    await read("dialog code").toEqual(["d8"]);
  } finally {
    await browser.close();
  }
});
