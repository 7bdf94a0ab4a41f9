import { deflateSync, inflateSync } from "node:zlib";

import { button, choose, editor, rows, run, share, write } from "./gestures";
import { expect, test } from "./site";

/** A link as the documentation describes it, made without the page's code. */
function linkTo(json: string): string {
  return `./#v1=${deflateSync(json).toString("base64url")}`;
}

test("a link carries the program and its settings to another browser", async ({
  page,
  browser,
}) => {
  const program = 'output 2d6 named "Würfel 🎲"';
  await run(page, program);
  await choose(page, "At least");
  await choose(page, "Fractions");
  const link = await share(page);

  const friend = await browser.newPage();
  await friend.goto(link);
  await expect(editor(friend)).toHaveText(program);
  expect(await rows(friend, "Würfel 🎲")).toContainEqual(["11", "8.33%", "1/12"]);
  await friend.close();

  const payload = Buffer.from(link.replace(/.*#v1=/, ""), "base64url");
  const fields: unknown = JSON.parse(inflateSync(payload).toString());
  expect(fields).toEqual({ program, view: "at-least", exact: true });
});

// Users hold links and drafts like these. They must open in every release, so never edit them.
test.describe("version 1", () => {
  test("links still open", async ({ page }) => {
    await page.goto(
      "./#v1=eJyrViooyk8vSsxVslJKMVLSUSrLTC0HshNLdHPzi0uAAiVFiXnFBfnFqUpWJUWlqTpKqRWJySUQTi0AmKsVfw",
    );
    expect(await rows(page, "Chance of at most each value")).toEqual([
      ["d2", "50.00% (1/2)", "100.00% (1/1)"],
    ]);

    await page.goto(
      "./#v1=eJyrViooyk8vSsxVslIyTjFT0lEqys_JKVayMjQyNtFRKk5NTQHKGFqYmJiZm5gYmBubG1iamhqaGZoq1QIADkgPxg",
    );
    await expect(page.getByText("An estimate from 1234 simulated rolls").first()).toBeVisible();
    await expect(page.getByText("Seed 18446744073709551615")).toBeVisible();
  });

  test("drafts still open", async ({ page }) => {
    await page.addInitScript(() => {
      localStorage.setItem("oddsmith.draft.v1", '{"program":"d4","view":"at-least"}');
    });
    await page.goto("./");
    expect(await rows(page, "d4")).toContainEqual(["2", "75.00%"]);
  });
});

test("a setting from the future doesn't keep a link from opening", async ({ page }) => {
  await page.goto(linkTo('{"program":"d4","view":"constructor","rolls":-1,"colour":"red"}'));
  expect(await rows(page, "d4")).toContainEqual(["2", "25.00%"]);
});

const SOUND = linkTo('{"program":"output 3d6"}');
const DAMAGED = {
  "is cut short": SOUND.slice(0, -3),
  "has one letter changed": SOUND.replace(/(?<=v1=.{22})./, "A"),
  "has no version": SOUND.replace("v1=", ""),
  "is not base64": "./#v1=%%%",
  "holds no program": linkTo("null"),
  "unpacks to far too much": linkTo(`{"program":"d6"${" ".repeat(9_000_000)}}`),
};

for (const [fault, link] of Object.entries(DAMAGED)) {
  test(`a link that ${fault} gets a message, and the draft opens`, async ({ page }) => {
    await run(page, "d12");
    await page.goto(link);
    await expect(page.getByText("This link is damaged")).toBeVisible();
    await expect(editor(page)).toHaveText("d12");
  });
}

test("a link from a later version says so", async ({ page }) => {
  await page.goto(SOUND.replace("v1=", "v2="));
  await expect(page.getByText("This link comes from a newer oddsmith")).toBeVisible();
});

test("the draft survives a reload, a link, and edits to that link's program", async ({ page }) => {
  await run(page, "d12");
  await page.reload();
  await expect(editor(page)).toHaveText("d12");

  await page.goto(SOUND);
  await expect(editor(page)).toHaveText("output 3d6");
  await write(page, "output 5d6");
  await expect(page).toHaveURL(await share(page));
  await page.reload();
  await expect(editor(page)).toHaveText("output 5d6");

  await button(page, "Back to my draft").click();
  await expect(editor(page)).toHaveText("d12");
  await page.reload();
  await expect(editor(page)).toHaveText("d12");
});

test("an example replaces the draft only on request", async ({ page }) => {
  await run(page, "d12");
  await page.getByLabel("Examples").selectOption({ index: 1 });
  await button(page, "Back to my draft").click();
  await expect(editor(page)).toHaveText("d12");

  await page.getByLabel("Examples").selectOption({ index: 1 });
  await button(page, "Replace my draft").click();
  await page.goto("./");
  await expect(page.getByLabel("Examples")).toHaveValue("0");
});

test("markup in a label stays text", async ({ page }) => {
  const label = "<b id=injected>bold</b><img src=x onerror=alert(1)>";
  await page.goto(linkTo(JSON.stringify({ program: `output d6 named "${label}"` })));
  await expect(page.getByRole("heading", { name: label })).toBeVisible();

  for (const view of ["Normal", "Summary"]) {
    await choose(page, view);
    await page.getByRole("img", { name: "as a chart" }).hover();
    await expect(page.locator(".tooltip")).toContainText(label);
    await expect(page.locator("#injected, main img")).toHaveCount(0);
  }
});
