// Nothing that is typed is ever lost.

import type { Page } from "@playwright/test";

import {
  button,
  choose,
  editor,
  linkTo,
  rows,
  run,
  saved,
  secondTab,
  setOptions,
  write,
} from "./gestures";
import { expect, test } from "./site";

const LINK = linkTo('{"program":"output 3d6"}');

async function openLink(page: Page): Promise<void> {
  await page.goto(LINK);
  await expect(editor(page)).toHaveText("output 3d6");
}

test.describe("with two tabs", () => {
  for (const isNew of [true, false]) {
    test(`a click in one leaves ${isNew ? "new" : "old"} work in the other alone`, async ({
      page,
    }) => {
      await (isNew ? page.goto("./") : run(page, "d4"));
      const second = await secondTab(page);
      await write(page, "d12");
      await choose(second, "At least");
      await page.reload();
      await expect(editor(page)).toHaveText("d12");
      await expect.poll(() => saved(second)).toEqual(["d12"]);
    });
  }

  test("each follows the other's edits", async ({ page }) => {
    await run(page, "d4");
    const second = await secondTab(page);
    await write(page, "d6");
    await expect(editor(second)).toHaveText("d6");

    await editor(second).press("End");
    await second.keyboard.type(" + 10");
    await expect(editor(page)).toHaveText("d6 + 10");
    expect(await saved(page)).toEqual(["d6 + 10"]);
  });

  test("a program that one deletes stays open in the other", async ({ page }) => {
    await run(page, "d4");
    const second = await secondTab(page);
    await button(second, "Programs").click();
    await button(second, "Delete").click();
    await expect(page.getByText("This program has been deleted.")).toBeVisible();
    await button(page, "Restore").click();
    await button(second, "Close").click();
    await expect.poll(() => saved(second)).toEqual(["d4"]);
  });
});

test("edits to a link and to an example outlast the next example", async ({ page }) => {
  await openLink(page);
  await editor(page).press("End");
  await page.keyboard.type(" + 1");
  await page.getByLabel("Examples").selectOption({ index: 1 });
  await expect(editor(page)).not.toContainText("3d6 + 1");
  await write(page, "d7");
  await page.getByLabel("Examples").selectOption({ index: 2 });
  await expect(editor(page)).not.toHaveText("d7");
  expect(await saved(page)).toEqual(["d7", "output 3d6 + 1"]);

  await page.goBack();
  await expect(editor(page)).toHaveText("d7");
  await page.goBack();
  await expect(editor(page)).toHaveText("output 3d6 + 1");
  await editor(page).press("ControlOrMeta+z");
  await expect(editor(page)).toHaveText("output 3d6");
  await page.goForward();
  await expect(editor(page)).toHaveText("d7");
});

test("a line typed just before leaving for a game is there on the way back", async ({ page }) => {
  await openLink(page);
  await editor(page).press("End");
  await page.keyboard.type(" output d2");
  await page.getByRole("link", { name: "Guess" }).click();
  await page.goBack();
  await expect(editor(page)).toHaveText("output 3d6 output d2");
  await page.reload();
  await expect(editor(page)).toHaveText("output 3d6 output d2");
});

test("Back from a link returns to the work before it, and Forward to the link", async ({
  page,
}) => {
  await run(page, "d12");
  await openLink(page);
  await choose(page, "At least");
  await page.goBack();
  await expect(editor(page)).toHaveText("d12");
  await page.goForward();
  await expect(editor(page)).toHaveText("output 3d6");
  expect(await saved(page)).toEqual(["d12"]);
});

test("nothing replaces a program, and deleting one can be undone", async ({ page }) => {
  await run(page, "d12");
  await openLink(page);
  await button(page, "Programs").click();
  await button(page, "Keep this one").click();
  await button(page, "Delete").last().click();
  await expect(page.getByText("Deleted “d12”.")).toBeVisible();
  await button(page, "Undo").click();
  await page.reload();
  expect(await saved(page)).toEqual(["output 3d6", "d12"]);

  await button(page, "Programs").click();
  await button(page, "Delete").first().click();
  await expect(editor(page)).toHaveText("d12");
  await page.reload();
  expect(await saved(page)).toEqual(["d12"]);
});

test("a deleted program that Back leads to opens again after Undo", async ({ page }) => {
  await run(page, "d12");
  await page.goto("./#new");
  await expect(editor(page)).not.toContainText("d12");
  await write(page, "d8");
  await button(page, "Programs").click();
  await button(page, "Delete").last().click();
  await page.goBack();
  await expect(page.getByText("This program has been deleted.")).toBeVisible();
  await expect(editor(page)).toHaveText("d12");

  await button(page, "Programs").click();
  await page.getByText("Deleted programs").click();
  await page.getByRole("dialog").getByRole("button", { name: "Restore" }).click();
  await page.getByRole("link", { name: "d12" }).click();
  await expect(page.getByText("This program has been deleted.")).toBeHidden();
  await expect(editor(page)).toHaveText("d12");
});

test("Back closes the list, which would block the page from a hidden tab", async ({ page }) => {
  await page.goto("./#docs");
  await page.getByRole("link", { name: "Open example" }).first().click();
  await button(page, "Programs").click();
  await expect(page.getByRole("dialog")).toBeVisible();
  await page.goBack();
  await page.getByRole("link", { name: "Sweeps" }).click();
  await expect(page.getByRole("heading", { name: "Parameters" })).toBeVisible();
});

test("Enter keeps a new name, and Escape the old one", async ({ page }) => {
  await run(page, "d12");
  await button(page, "Programs").click();
  for (const key of ["Enter", "Escape"]) {
    await button(page, "Rename").click();
    await page.keyboard.type(key);
    await page.keyboard.press(key);
    await expect(page.getByRole("dialog").locator("strong")).toHaveText("Enter");
  }
});

for (const [kind, open] of Object.entries({
  "a saved program": (page: Page) => run(page, "d4"),
  "a link": openLink,
})) {
  test(`the seed, the rolls and the view of ${kind} outlast other views and a reload`, async ({
    page,
  }) => {
    await open(page);
    await choose(page, "Simulate");
    await page.getByRole("combobox", { name: "Rolls" }).selectOption("1000");
    await setOptions(page, { Seed: "77" });
    for (const name of ["Percent", "Roll", "At most"]) await choose(page, name);
    await page.reload();
    await expect(page.getByRole("radio", { name: "At most" })).toBeChecked();
    await choose(page, "Simulate");
    await expect(page.getByText("Seed 77")).toBeVisible();
    await expect(page.getByRole("combobox", { name: "Rolls" })).toHaveValue("1000");
    expect(await saved(page)).toHaveLength(kind === "a link" ? 0 : 1);
  });
}

const REFUSALS = {
  full: () => {
    Storage.prototype.setItem = () => {
      throw new DOMException("", "QuotaExceededError");
    };
  },
  barred: () => {
    for (const name of ["localStorage", "sessionStorage"]) {
      Object.defineProperty(window, name, {
        get() {
          throw new DOMException("", "SecurityError");
        },
      });
    }
  },
};

for (const [state, refuse] of Object.entries(REFUSALS)) {
  test(`where storage is ${state}, the page says so and keeps everything`, async ({ page }) => {
    await page.addInitScript(refuse);
    await run(page, "d12");
    await page.mouse.wheel(0, 2000);
    await expect(page.getByRole("contentinfo")).toBeInViewport();
    await expect(page.getByText("This browser won’t store your work")).toBeInViewport({ ratio: 1 });
    await expect(page.getByText("Not saved.")).toBeVisible();
    await openLink(page);
    await write(page, "d20");
    expect(await saved(page)).toEqual(["d20", "d12"]);
    await page.goBack();
    await expect(editor(page)).toHaveText("d12");

    // Chrome up to 118 asks only if `returnValue` is set.
    const unloading = () => {
      const event = Object.defineProperty(new Event("beforeunload"), "returnValue", {
        writable: true,
        value: "",
      });
      dispatchEvent(event);
      return Reflect.get(event, "returnValue") as unknown;
    };
    expect(await page.evaluate(unloading)).toBe(true);

    // Not by closing the tab: Chromium may crash if a test ends just after a refused close.
    const warning = page.waitForEvent("dialog");
    const leaving = page.evaluate(() => location.reload());
    const dialog = await warning;
    expect(dialog.type()).toBe("beforeunload");
    await dialog.dismiss();
    await leaving;
    expect(await saved(page)).toEqual(["d20", "d12"]);
  });
}

test("the first release's draft joins the list once", async ({ page }) => {
  await page.addInitScript(() => localStorage.setItem("oddsmith.draft.v1", '{"program":"d4"}'));
  await run(page, "d6");
  await page.reload();
  expect(await saved(page)).toEqual(["d6"]);
});

test("the address of somebody else's program says so", async ({ page }) => {
  await page.goto("./#program=abc");
  await expect(page.getByText("isn’t among those saved in this browser")).toBeVisible();
});

// Users hold programs like this one. They must open in every release, so never edit it.
test("saved programs of version 1 still open", async ({ page }) => {
  await page.addInitScript(() => {
    localStorage.setItem(
      "oddsmith.program.v1.abc",
      '{"name":"Mine","edited":1798567200000,"program":"output dN","set":"N=4","view":"at-least","exact":true}',
    );
  });
  await page.goto("./#program=abc");
  await expect(page.getByText("Mine")).toBeVisible();
  expect(await rows(page, "output 1")).toContainEqual(["2", "75.00%", "3/4"]);
});
