// Whatever was typed over or deleted can be got back.

import type { BrowserContext, Page } from "@playwright/test";

import { button, editor, linkTo, run, saved, secondTab, text, write } from "./gestures";
import { expect, test } from "./site";

/** Gives a function that makes the typing rest, without the wait. */
function resting(context: BrowserContext): () => Promise<void> {
  let now = Date.now();
  return () => context.clock.setFixedTime((now += 60_000));
}

/** Lists the earlier versions of the latest program, and gives the excerpt of each. */
async function versions(page: Page): Promise<string[]> {
  await button(page, "Programs").click();
  await button(page, "Versions").first().click();
  await expect(button(page, "All programs")).toBeVisible();
  return page.getByRole("dialog").locator("pre").allTextContents();
}

test("a program from an earlier visit that another tab types over is kept", async ({ page }) => {
  await run(page, "output 3d6 + 2");
  await page.reload();
  await expect(editor(page)).toBeVisible();
  const second = await secondTab(page);
  await write(second, "d20");
  await expect(editor(page)).toHaveText("d20");
  await expect(page.getByText("Another tab has edited this program.")).toBeVisible();

  expect(await versions(second)).toContain("output 3d6 + 2");
  await button(page, "Open mine as a copy").click();
  await expect(editor(page)).toHaveText("output 3d6 + 2");
  expect(await saved(page)).toEqual(["output 3d6 + 2", "d20"]);
});

test("restoring a version brings back its notation, and keeps the current one", async ({
  page,
}) => {
  await page.goto(linkTo('{"program":"5d10>7","notation":"roll20"}'));
  await page.getByText("Options", { exact: true }).click();
  await page.getByLabel("Notation").selectOption("oddsmith");
  await write(page, "d8");
  await versions(page);
  await button(page, "Restore").last().click();
  await expect(editor(page)).toHaveText("5d10>7");
  await expect(page.getByText("mean 2.00")).toBeVisible();
  expect(await versions(page)).toContain("d8");
});

test("typing is one version until it rests, or takes out more than a word", async ({
  page,
  context,
}) => {
  const rest = resting(context);
  await rest();
  await page.goto("./#new");
  await editor(page).pressSequentially("d4 + 1");
  await rest();
  await editor(page).pressSequentially(" + 2 + 3");
  await write(page, "d6");
  expect(await versions(page)).toEqual(["d4 + 1 + 2 + 3", "d4 + 1"]);
});

test("past 100 versions, those go that lost the least", async ({ page, context }) => {
  const rest = resting(context);
  await run(page, "output 3d6 + 2");
  await rest();
  await write(page, "1");
  for (let digits = 0; digits < 110; digits++) {
    await rest();
    await page.keyboard.type("0");
  }
  const kept = await versions(page);
  expect(kept).toHaveLength(100);
  expect(kept).toContain("output 3d6 + 2");
  await button(page, "Restore").first().click();
  await expect(editor(page)).toHaveText("1".padEnd(110, "0"));
});

test("the versions of a long program don't crowd out another's", async ({ page, context }) => {
  const rest = resting(context);
  await run(page, "d4");
  await rest();
  await write(page, "d6");
  const short = page.url();
  const program = `d8\n${`\\ ${"-".repeat(75)} \\\n`.repeat(4000)}`;
  await page.goto(linkTo(JSON.stringify({ program })));
  await expect(editor(page)).toContainText("d8");
  for (let edits = 0; edits < 20; edits++) {
    await rest();
    await editor(page).press("Space");
  }
  await expect(page.getByText("Not saved")).toBeHidden();
  // Four of 328,000 characters fit in 1,500,000.
  expect(await versions(page)).toHaveLength(4);

  await page.goto(short);
  await expect(editor(page)).toHaveText("d6");
  await rest();
  await editor(page).press("Space");
  expect(await versions(page)).toContain("d4");
});

test("a deleted program outlasts a reload, until it is deleted for good", async ({ page }) => {
  await run(page, "d12");
  for (const action of ["Restore", "Delete for good"]) {
    await button(page, "Programs").click();
    await button(page, "Delete").click();
    await page.reload();
    expect(await saved(page)).toEqual([]);
    await button(page, "Programs").click();
    await page.getByText("Deleted programs").click();
    page.once("dialog", (question) => void question.accept());
    await button(page, action).click();
    await expect(page.getByText("Deleted programs")).toBeHidden();
    await button(page, "Close").click();
    page.removeAllListeners("dialog");
  }
  expect(await page.evaluate(() => Object.keys(localStorage))).toEqual([]);
});

test("the browser is asked to keep the storage, once there is something in it", async ({
  page,
}) => {
  await page.addInitScript(() => {
    navigator.storage.persist = () => Promise.resolve(Boolean((window.name += "asked")));
  });
  await page.goto("./");
  await expect(editor(page)).toBeVisible();
  expect(await page.evaluate(() => window.name)).toBe("");
  await write(page, "d6");
  expect(await page.evaluate(() => window.name)).toBe("asked");
});

for (const seed of [1, 2, 3]) {
  test(`no text that rested is lost in random use of two tabs, with seed ${seed}`, async ({
    page,
    context,
  }) => {
    // Park and Miller's generator.
    let state = seed * 7919;
    const below = (count: number) => (state = (state * 48271) % 2147483647) % count;
    const [rest, rested] = [resting(context), new Set<string>()];
    await rest();
    await page.goto("./");
    const tabs = [page, await secondTab(page)];

    const typing =
      (type: (tab: Page, step: number) => Promise<void>) => async (tab: Page, step: number) => {
        await type(tab, step);
        if (below(4) === 0) return;
        rested.add(await text(tab));
        await rest();
      };
    const inList = (selector: string) => async (tab: Page) => {
      await button(tab, "Programs").click();
      await expect(tab.getByRole("dialog")).toBeVisible();
      const targets = await tab.locator(selector).all();
      await targets[below(targets.length || 1)]?.click();
      await tab.keyboard.press("Escape");
    };
    const moves: ((tab: Page, step: number) => Promise<unknown>)[] = [
      typing((tab, step) => write(tab, `d${step + 1}`)),
      typing((tab, step) => write(tab, `output ${step}d6\noutput d${seed}`)),
      typing((tab, step) => editor(tab).pressSequentially(` ${step} `)),
      typing((tab) =>
        editor(tab)
          .press("Delete")
          .then(() => tab.keyboard.type("1")),
      ),
      (tab) => tab.reload(),
      (tab) => tab.goBack(),
      (tab) => tab.goForward(),
      (tab) => tab.getByLabel("Examples").selectOption({ index: 1 + below(3) }),
      (tab, step) => tab.goto(linkTo(`{"program":"${step}d8"}`)),
      (tab) => tab.getByRole("radio").nth(below(4)).check(),
      inList("dialog li a"),
      inList('dialog button:text-is("Delete")'),
    ];
    for (let step = 0; step < 70; step++) {
      const tab = tabs[below(2)] ?? page;
      await moves[below(moves.length)]?.(tab, step);
      if (tab.url() === "about:blank") await tab.goto("./");
      await expect(tab.locator("[data-settled=true]")).toBeVisible();
    }
    await Promise.all(tabs.map((tab) => tab.close()));

    expect(rested.size).toBeGreaterThan(10);
    const reached = await everyText(await context.newPage());
    expect([...rested].filter((text) => text && !reached.has(text))).toEqual([]);
  });
}

/** Opens each version of each program, deleted or not, as a user would. */
async function everyText(page: Page): Promise<Set<string>> {
  await page.goto("./");
  await button(page, "Programs").click();
  await expect(page.getByRole("dialog")).toBeVisible();
  const bin = page.getByText("Deleted programs");
  if (await bin.isVisible()) await bin.click();
  while (await bin.isVisible()) await page.locator("dialog details button").first().click();
  const addresses = await page
    .locator("dialog li a")
    .evaluateAll((all: HTMLAnchorElement[]) => all.map(({ hash }) => hash));

  const texts = new Set<string>();
  const open = async (click: Promise<void>) => {
    await click;
    await expect(page.getByRole("dialog")).toBeHidden();
    await button(page, "Programs").click();
    await expect(page.getByRole("dialog")).toBeVisible();
    texts.add(await text(page));
  };
  for (const address of addresses) {
    const row = page.getByRole("listitem").filter({ has: page.locator(`[href="${address}"]`) });
    await open(row.getByRole("link").click());
    for (let index = 0; ; index++) {
      await row.getByRole("button", { name: "Versions" }).click();
      await expect(button(page, "All programs")).toBeVisible();
      if (index === (await button(page, "Open a copy").count())) break;
      await open(button(page, "Open a copy").nth(index).click());
    }
    await button(page, "All programs").click();
  }
  return texts;
}
