// The test runner, with a guard that every test passes through.

import { test as unguarded, expect } from "@playwright/test";

export { expect };

/** Stop works by making a request for a blob fail. */
const isPermit = (address: string) => address.startsWith("blob:");

/** Fails if the page asks for anything outside the site, throws, or breaks its content policy. */
export const test = unguarded.extend({
  context: async ({ context, baseURL }, run) => {
    const offences: string[] = [];
    context.on("request", (request) => {
      if (!isPermit(request.url()) && !request.url().startsWith(String(baseURL)))
        offences.push(`requested ${request.url()}`);
    });
    context.on("weberror", (thrown) => offences.push(`threw ${thrown.error().message}`));
    context.on("console", (message) => {
      if (message.type() === "error" && !isPermit(message.location().url))
        offences.push(`logged ${message.text()}`);
    });
    await run(context);
    expect(offences).toEqual([]);
  },
});
