import { gzipSync } from "node:zlib";

import type { Response } from "@playwright/test";

import { rows } from "./gestures";
import { expect, test } from "./site";

test("the first result needs under 1.5 MB, gzipped", async ({ page, context, request }) => {
  const responses: Response[] = [];
  context.on("response", (response) => responses.push(response));
  await page.goto("./");
  expect(await rows(page, "3d6")).toContainEqual(["10", "12.50%"]);

  const addresses = responses
    .map((response) => response.url())
    .filter((url) => url.startsWith("http"));
  expect(addresses).toContainEqual(expect.stringMatching(/worker.*\.js$/));
  expect(addresses).toContainEqual(expect.stringMatching(/\.bin$/));
  let bytes = 0;
  for (const address of addresses)
    bytes += gzipSync(await (await request.get(address)).body()).length;
  console.log(`The first result needs ${bytes} bytes, gzipped.`);
  expect(bytes).toBeLessThan(1_500_000);
});
