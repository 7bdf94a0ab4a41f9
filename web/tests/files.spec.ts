// A file means the same when it comes back, and on the command line.

import type { Page } from "@playwright/test";
import { strToU8, unzipSync, zipSync } from "fflate";

import {
  button,
  download,
  editor,
  fieldsOf,
  linkTo,
  openFiles,
  rows,
  run,
  saved,
  share,
  write,
} from "./gestures";
import { expect, test } from "./site";
import { terminal } from "./terminal";

const DRESS = { title: "To hit: a/b", xLabel: "x", digits: "1", range: "0..1", seed: "12" };
/** Between them they have every field. */
const PROGRAMS = {
  "Sword & Board v1.2": { program: "5d10>7", notation: "roll20", exact: true, lastRolls: 1000 },
  "Épée ⚔️": { program: "\nAC: 1\noutput d20 >= AC + N\n", set: "AC=11,16; N=0", view: "mean" },
  'A/B: "c"?': {
    program: "d2 = 1",
    transpose: true,
    compare: true,
    rolls: 1000,
    times: 2,
    ...DRESS,
  },
};

async function add(page: Page, name: string, fields: object): Promise<void> {
  await page.goto(linkTo(JSON.stringify(fields)));
  await expect(page.getByText("Your first edit saves this")).toBeVisible();
  await button(page, "Programs").click();
  await button(page, "Keep this one").click();
  await button(page, "Rename").first().click();
  await page.keyboard.insertText(name);
  await button(page, "Done").click();
}

async function names(page: Page): Promise<string[]> {
  return page.getByRole("dialog").locator("a strong").allTextContents();
}

for (const [name, fields] of Object.entries(PROGRAMS)) {
  test(`${name} comes back whole in another browser`, async ({ page, browser, baseURL }) => {
    await add(page, name, fields);
    const file = await download(button(page, "Save file"));
    expect(terminal(["odds", "-"], [String(file.bytes)])).toContain("mean");

    const other = await browser.newPage({ baseURL });
    await other.goto("./");
    await openFiles(other, { [file.name]: file.bytes });
    await expect(other.locator(".caption strong")).toHaveText(name);
    expect(fieldsOf(await share(other))).toEqual(fields);
    await other.close();
  });
}

test("the command line reads a file's notation and its sweep", async ({ page }) => {
  const printed = [];
  for (const [name, fields] of Object.entries(PROGRAMS).slice(0, 2)) {
    await add(page, name, fields);
    const file = await download(button(page, "Save file").first());
    printed.push(terminal(["odds", "-", "--view", "mean"], [String(file.bytes)]));
  }
  expect(printed[0]).toMatch(/5d10>7 +2\.00/);
  expect(printed[1]).toMatch(/11 +50\.00%.*16 +25\.00%/s);
});

test("a program without a name or a setting is its text alone", async ({ page }) => {
  const text = "\\ Würfel: 1 \\ output d6";
  await run(page, text);
  await button(page, "Programs").click();
  const { name, bytes } = await download(button(page, "Save file"));
  expect([name, String(bytes)]).toEqual(["Würfel_ 1.dice", text]);
  await button(page, "Close").click();

  await openFiles(page, { [name]: bytes });
  await openFiles(page, { "Sneak attack v1.2.dice": bytes });
  await button(page, "Programs").click();
  await expect.poll(() => names(page)).toEqual(["Sneak attack v1.2", "Würfel: 1"]);
});

test("all programs go out in one file, and come in once", async ({ page, browser, baseURL }) => {
  for (const [name, fields] of Object.entries(PROGRAMS)) await add(page, name, fields);
  for (const program of ["d6\n1", "d6\n2"]) await add(page, "", { program });
  const [before, { name, bytes }] = [await names(page), await download(button(page, "Save all"))];
  expect(Object.keys(unzipSync(bytes))).toHaveLength(5);

  const other = await browser.newPage({ baseURL });
  await other.goto("./");
  for (const outcome of ["Added 5 programs.", "Added 0 programs. You already had 5 others."]) {
    await openFiles(other, { [name]: bytes });
    await expect(other.getByText(outcome)).toBeVisible();
    expect(await names(other)).toEqual(before);
    await button(other, "Close").click();
  }
  await other.close();
});

test("a file opens as editors save it", async ({ page }) => {
  await page.goto("./");
  for (const encoding of ["utf8", "utf16le"] as const) {
    const text = `\ufeff#! view: at-most \r\n\\ a \\\r\noutput d2 named "é ${encoding}"\r\n`;
    await openFiles(page, { "a.dice": Buffer.from(text, encoding) });
    expect(await rows(page, `é ${encoding}`)).toContainEqual(["2", "100.00%"]);
  }
  await openFiles(page, { "old.dice": Buffer.from('output d2 named "é"', "latin1") });
  await expect(page.getByText("old.dice isn’t in UTF-8")).toBeVisible();
});

test("among several files, each bad one is named and the others come in", async ({ page }) => {
  await page.goto("./");
  const twins = { "a/d8.dice": strToU8("d8"), "__MACOSX/a/._d8.dice": new Uint8Array(4) };
  await openFiles(page, {
    "photo.png": Buffer.from([137, 80, 0, 0]),
    "cut.zip": "PK",
    "bomb.zip": Buffer.from(zipSync({ "a.dice": new Uint8Array(30_000_000) })),
    "mac.zip": Buffer.from(zipSync(twins)),
    "d4.dice": "d4",
  });
  const troubles = page.getByRole("dialog").getByRole("alert");
  await expect(troubles).toContainText("photo.png isn’t plain text");
  await expect(troubles).toContainText("cut.zip is damaged");
  await expect(troubles).toContainText("bomb.zip holds more than 20 MB");
  await expect(troubles).not.toContainText("_d8");
  await button(page, "Close").click();
  expect(await saved(page)).toEqual(["d8", "d4"]);
});

test("a header that is pasted, or misspelt, is never passed over", async ({ page }) => {
  await page.goto("./");
  await write(page, "#! notation: roll20\n5d10>7");
  await expect(page.getByText("use Programs › Open files")).toBeVisible();
  await openFiles(page, { "a.dice": "#! notation: rol20\n5d10>7" });
  await expect(editor(page)).toContainText("rol20");
  await expect(page.getByText("this belongs to a file's header")).toBeVisible();
});
