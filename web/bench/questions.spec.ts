// Times the benchmark's questions in the built site's worker and on the command line, by turns.
// Both are timed by the processor time of the thread at work, which other programs disturb least.

import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

import { type Browser, expect, test } from "@playwright/test";

import type { Report, Request } from "../src/engine/protocol";
import { BINARY } from "../tests/terminal";
import type { Question } from "../wasm/oddsmith_web";

const QUESTIONS = new URL("../../bench/questions/", import.meta.url);
const ASSETS = readdirSync(new URL("../dist/assets/", import.meta.url));
const ROUNDS = 3;

interface TraceEvent {
  name: string;
  ts: number;
  /** Its thread's processor time, in microseconds. */
  tdur: number;
  args: { data?: { url?: string } };
}

for (const kind of ["rounded", "exact"] as const) {
  test(`${kind} answers are the command line's`, async ({ browser }) => {
    const table: Record<string, { terminal: number; first: number; warm: number }> = {};
    for (const file of readdirSync(QUESTIONS).filter((name) => name.endsWith(".dice"))) {
      const text = readFileSync(new URL(file, QUESTIONS), "utf8");
      const question: Question = {
        script: { text, notation: "oddsmith", parameters: [] },
        method: { kind },
      };
      const best = (table[file] = { terminal: Infinity, first: Infinity, warm: Infinity });
      for (let round = 0; round < ROUNDS; round++) {
        const native = inTerminal(question);
        const { answers, first, warm } = await inBrowser(browser, question);
        expect(new Set([native.answer, ...answers]).size, `answers to ${file}`).toBe(1);
        best.terminal = Math.min(best.terminal, native.milliseconds);
        best.first = Math.min(best.first, first);
        best.warm = Math.min(best.warm, warm);
      }
    }

    console.log(`${kind}, in milliseconds:`);
    console.table(table);
    for (const run of ["first", "warm"] as const) {
      const ratios = Object.values(table).map((best) => best[run] / best.terminal);
      const mean = ratios.reduce((product, ratio) => product * ratio) ** (1 / ratios.length);
      console.log(`${run} run: ${mean.toFixed(2)} times the command line, in the geometric mean`);
    }
  });
}

function inTerminal({ script: { text }, method }: Question) {
  const command = [BINARY, "odds", "--threads=1", "--format=json", "-"];
  if (method.kind === "exact") command.push("--exact");
  const timed = 'TIMEFORMAT="%3U %3S"; time "$@" 2>/dev/null';
  const { stdout, stderr } = spawnSync("bash", ["-c", timed, "bash", ...command], {
    input: text,
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  const seconds = stderr.split(" ").reduce((sum, part) => sum + Number(part), 0);
  return { answer: stdout, milliseconds: Math.round(1000 * seconds) };
}

/** The first run on a newly loaded module, and the quickest of those after it. */
async function inBrowser(browser: Browser, question: Question) {
  const page = await browser.newPage();
  await page.goto("licenses.txt");
  const files = { script: asset(/^worker.*\.js$/), module: "module.wasm" };
  await page.route("**/module.wasm", (route) =>
    route.fulfill({ path: "wasm/oddsmith_web_bg.wasm" }),
  );
  // "d6" starts the worker, as the page's opening program does.
  const programs = ["d6", ...Array<string>(4).fill(question.script.text)];
  // The trace may end before its last call does, so that is one that isn't needed.
  const questions = [...programs, "d6"].map((text) => ({
    ...question,
    script: { ...question.script, text },
  }));

  await browser.startTracing(page, { categories: ["devtools.timeline"] });
  const answers = (await page.evaluate(askWorker, { ...files, questions })).slice(1, -1);
  const trace = JSON.parse(String(await browser.stopTracing())) as { traceEvents: TraceEvent[] };
  await page.close();

  const [first = NaN, ...later] = trace.traceEvents
    .filter(({ name, args }) => name === "FunctionCall" && args.data?.url?.endsWith(files.script))
    .sort((a, b) => a.ts - b.ts)
    .slice(1, programs.length)
    .map(({ tdur }) => Math.round(tdur / 100) / 10);
  expect([first, ...later].filter(Number.isFinite)).toHaveLength(answers.length);
  return { answers, first, warm: Math.min(...later) };
}

/** Runs in the page, and returns the JSON download for each question. */
async function askWorker(job: { script: string; module: string; questions: Question[] }) {
  const module = await WebAssembly.compile(await (await fetch(job.module)).arrayBuffer());
  const worker = new Worker(job.script, { type: "module" });
  const answers = [];
  const permit = URL.createObjectURL(new Blob(["go on"]));
  const layout = {
    view: "normal",
    transpose: false,
    title: "",
    xLabel: "",
    digits: "",
    range: "",
    by: "",
  };
  for (const [number, question] of job.questions.entries()) {
    const inputs = [{ question, number }, layout, "json"];
    worker.postMessage({ module, permit, operation: "saveOdds", inputs } satisfies Request);
    const answer = new Promise((resolve, reject) => {
      worker.onmessage = ({ data }: MessageEvent<Report>) => {
        if (data.kind === "done") resolve(data.result);
        else if ("reason" in data) reject(new Error(data.reason));
      };
    });
    answers.push(await answer);
  }
  return answers;
}

function asset(pattern: RegExp): string {
  return `assets/${String(ASSETS.find((name) => pattern.test(name)))}`;
}
