import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

import { rows } from "./gestures";
import { expect, test } from "./site";

const BUILT = join(import.meta.dirname, "../dist");

test("the first result needs under 1.2 MB, gzipped", async ({ page }) => {
  await page.goto("./");
  expect(await rows(page, "3d6")).toContainEqual(["10", "12.50%"]);

  // No request leaves the site, so the first result can't need more than all of it.
  const entries = readdirSync(BUILT, { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile());
  const packed = files.map(({ parentPath, name }) =>
    gzipSync(readFileSync(join(parentPath, name))),
  );
  const { length } = Buffer.concat(packed);
  console.log(`The whole site is ${length} bytes, gzipped.`);
  expect(files.map(({ name }) => name)).toContainEqual(expect.stringMatching(/\.wasm$/));
  expect(length).toBeLessThan(1_200_000);
});
