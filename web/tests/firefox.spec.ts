import { expect, firefox as driver, test } from "@playwright/test";

import { firefox } from "./browsers";
import { button, editor, ENDLESS, rows, saved, settle, share, write } from "./gestures";

test("the main path works in Firefox", async ({ baseURL }) => {
  // This channel drives an ordinary Firefox, and not Playwright's own build.
  const browser = await driver.launch({ channel: "moz-firefox", executablePath: firefox });
  const page = await browser.newPage({
    serviceWorkers: "allow",
    colorScheme: null,
    contrast: null,
    forcedColors: null,
    reducedMotion: null,
  });
  await page.goto(String(baseURL));
  expect(await page.evaluate(() => navigator.userAgent)).toContain("Firefox");
  await write(page, "N: 2 output Nd6");
  await settle(page);
  expect(await rows(page, "output 1")).toContainEqual(["7", "16.67%"]);
  await page.getByRole("slider", { name: "N" }).press("ArrowRight");
  await expect(page.getByRole("row", { name: "10 12.50%" })).toBeVisible();
  const picture = page.getByRole("img", { name: "as a chart" });
  expect(await picture.evaluate((image: HTMLImageElement) => image.naturalWidth)).toBe(760);

  const link = await share(page);
  await write(page, `output d4 ${ENDLESS}`);
  await button(page, "Stop").click();
  await expect(page.getByText("Stopped. It got as far as 1 output.")).toBeVisible();
  await write(page, "d8");
  await page.reload();
  await expect(editor(page)).toHaveText("d8");

  await page.goto(link);
  await expect(editor(page)).toHaveText("N: 3 output Nd6");
  expect(await saved(page)).toEqual(["d8"]);
  await browser.close();
});
