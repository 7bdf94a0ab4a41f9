import { choose, editor, fieldsOf, linkTo, rows, run, share } from "./gestures";
import { expect, test } from "./site";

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

  expect(fieldsOf(link)).toEqual({ program, view: "at-least", exact: true });
});

test("Share starts to copy during the click, as Safari demands", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.addInitScript(() => {
    const write = navigator.clipboard.write.bind(navigator.clipboard);
    navigator.clipboard.writeText = () => Promise.reject(new Error("too late"));
    navigator.clipboard.write = (items) =>
      Reflect.get(window, "event")?.type === "click"
        ? write(items)
        : Promise.reject(new Error("too late"));
  });
  await run(page, "d6");
  const link = await share(page);
  await expect(page.getByText("Link copied.")).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(link);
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
    await expect(page.getByText("An estimate from 1,234 simulated rolls").first()).toBeVisible();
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
  test(`a link that ${fault} gets a message, and the latest program opens`, async ({ page }) => {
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

const MANGLED = {
  "a full stop": `${SOUND}.`,
  "a bracket": `${SOUND}).`,
  "escaped padding": `${SOUND}%3D%3D`,
  "an escaped equals sign": SOUND.replace("=", "%3D"),
};

for (const [fault, link] of Object.entries(MANGLED)) {
  test(`a link with ${fault} opens`, async ({ page }) => {
    await page.goto(link);
    await expect(editor(page)).toHaveText("output 3d6");
  });
}

test("a link carries a sweep and its dress", async ({ page }) => {
  const dress = { title: "T", xLabel: "x", digits: "0", range: "0..1" };
  const fields = { program: "N: 1 output d4 > N", set: "N=1,3", view: "mean", ...dress };
  await page.goto(linkTo(JSON.stringify(fields)));
  await expect(page.getByRole("cell", { name: "75%" })).toBeVisible();
  expect(fieldsOf(await share(page))).toEqual(fields);
});

test("markup in a label stays text", async ({ page }) => {
  const label = "<b id=injected>bold</b><img src=x onerror=alert(1)>";
  await page.goto(linkTo(JSON.stringify({ program: `output d6 named "${label}"` })));
  await expect(page.getByRole("heading", { name: label })).toBeVisible();

  for (const view of ["Normal", "Summary"]) {
    await choose(page, view);
    await page.getByRole("img", { name: "as a chart" }).hover();
    await expect(page.locator(".tooltip")).toContainText(label);
    await expect(page.locator("#injected, img[src=x]")).toHaveCount(0);
  }
});
