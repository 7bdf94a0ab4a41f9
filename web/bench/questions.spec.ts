// Times the benchmark's questions in the built site's worker and on the command line, by turns.

import { readdirSync, readFileSync } from "node:fs";

import { type Browser, expect, test } from "@playwright/test";

import type { Report, Request } from "../src/engine/protocol";
import { terminal } from "../tests/terminal";
import type { Question } from "../wasm/oddsmith_web";

const QUESTIONS = new URL("../../bench/questions/", import.meta.url);
const ASSETS = readdirSync(new URL("../dist/assets/", import.meta.url));
const ROUNDS = 5;

interface Timed {
  milliseconds: number;
  json: string;
}

for (const kind of ["rounded", "exact"] as const) {
  test(`${kind} answers are the command line's`, async ({ browser }) => {
    const table: Record<string, Record<string, number>> = {};
    const logRatios = { first: [] as number[], warm: [] as number[] };

    for (const file of readdirSync(QUESTIONS).filter((name) => name.endsWith(".dice"))) {
      const program = readFileSync(new URL(file, QUESTIONS), "utf8");
      const question: Question = { program, method: { kind } };
      const best = { native: Infinity, first: Infinity, warm: Infinity };
      let launch = Infinity;
      for (let round = 0; round < ROUNDS; round++) {
        launch = Math.min(launch, inTerminal({ ...question, program: "1" }).milliseconds);
        const runs = { native: inTerminal(question), ...(await inBrowser(browser, question)) };
        for (const way of ["native", "first", "warm"] as const) {
          expect(runs[way].json === runs.native.json, `${file} has one answer`).toBe(true);
          best[way] = Math.min(best[way], runs[way].milliseconds);
        }
      }
      // Starting a process from Node takes longer than some answers do, and would flatter the page.
      best.native = Math.max(best.native - launch, 1);
      logRatios.first.push(Math.log(best.first / best.native));
      logRatios.warm.push(Math.log(best.warm / best.native));
      table[file] = {
        "command line, ms": tidy(best.native),
        "first run, ms": tidy(best.first),
        "warm run, ms": tidy(best.warm),
      };
    }

    console.table(table);
    for (const [way, logs] of Object.entries(logRatios)) {
      const mean = Math.exp(logs.reduce((sum, log) => sum + log) / logs.length);
      console.log(
        `${kind}, ${way} run: ${mean.toFixed(2)} times the command line (geometric mean)`,
      );
    }
  });
}

function inTerminal({ program, method }: Question): Timed {
  const flags = method.kind === "exact" ? ["--exact"] : [];
  const start = performance.now();
  const json = terminal(
    ["odds", "--threads=1", "--format=json", ...flags, "-"],
    [program],
    "release",
  );
  return { milliseconds: performance.now() - start, json };
}

/** The first run on a newly compiled module, and a run once the browser has optimised it. */
async function inBrowser(browser: Browser, question: Question) {
  const page = await browser.newPage();
  await page.goto("licenses.txt");
  const [script, module] = [/^worker.*\.js$/, /\.wasm$/].map((pattern) => {
    return `assets/${ASSETS.find((name) => pattern.test(name)) ?? ""}`;
  }) as [string, string];

  const runs = await page.evaluate(
    async ({ question, ...files }) => {
      const module = await WebAssembly.compile(await (await fetch(files.module)).arrayBuffer());
      const worker = new Worker(files.script, { type: "module" });
      const ask = (program: string) =>
        new Promise<Timed>((resolve, reject) => {
          const inputs = [{ ...question, program }, { view: "normal", transpose: false }, "json"];
          const start = performance.now();
          worker.onmessage = ({ data }: MessageEvent<Report>) => {
            const milliseconds = performance.now() - start;
            if (data.kind === "done") resolve({ milliseconds, json: data.result as string });
            else if (data.kind !== "progress") reject(new Error(data.reason));
          };
          worker.postMessage({ module, operation: "saveOdds", inputs } satisfies Request);
        });

      // Starts the worker, as the page's opening program does.
      await ask("d6");
      const first = await ask(question.program);
      // The worker remembers its last answer, so each text differs by a space.
      await ask(`${question.program} `);
      return { first, warm: await ask(`${question.program}  `) };
    },
    { question, script, module },
  );
  await page.close();
  return runs;
}

function tidy(milliseconds: number): number {
  return Number(milliseconds.toPrecision(3));
}
