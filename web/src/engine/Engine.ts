import moduleAddress from "../../wasm/oddsmith_web_bg.wasm?url";
import type { Operations, Report, Request } from "./protocol";

/** Work that is over sooner than this, in milliseconds, never shows as under way. */
const QUIET = 250;

const UNAVAILABLE =
  "oddsmith couldn't be loaded. Check your connection and reload, or try a newer browser.";

// Compiled once for all workers, and from bytes, as not every host knows WebAssembly's media type.
const compiled = fetch(moduleAddress)
  .then((response) => response.arrayBuffer())
  .then((bytes) => WebAssembly.compile(bytes));

/** Work that is under way, and how much of its current task is done, if that is known. */
export interface Activity {
  share?: number;
}

/** How a request ends. It is stopped if its worker was ended first. */
export type Ending<Result> =
  { kind: "done"; result: Result } | { kind: "failed"; reason: string } | { kind: "stopped" };

/** The Rust crates in a Web Worker, which is replaced whenever it is stopped or crashes. */
export class Engine {
  #worker: Worker | undefined;
  #waiting: ((ending: Ending<unknown>) => void)[] = [];
  #quietTimer: number | undefined;
  #activity: Activity | undefined;
  readonly #onActivity: (activity?: Activity) => void;

  constructor(onActivity: (activity?: Activity) => void) {
    this.#onActivity = onActivity;
  }

  request<Name extends keyof Operations>(operation: Name, ...inputs: Parameters<Operations[Name]>) {
    const worker = (this.#worker ??= this.#hire());
    compiled.then(
      (module) => {
        if (worker !== this.#worker) return;
        this.#quietTimer ??= window.setTimeout(() => this.#show({}), QUIET);
        worker.postMessage({ module, operation, inputs } satisfies Request);
      },
      () => this.#dismiss({ kind: "failed", reason: UNAVAILABLE }),
    );
    const ending = new Promise<Ending<unknown>>((resolve) => this.#waiting.push(resolve));
    return ending as Promise<Ending<ReturnType<Operations[Name]>>>;
  }

  /** Abandons whatever is under way. */
  stop(): void {
    if (this.#waiting.length > 0) this.#dismiss({ kind: "stopped" });
  }

  #hire(): Worker {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<Report>) => {
      if (worker === this.#worker) this.#hear(data);
    };
    worker.onerror = () => {
      if (worker === this.#worker) this.#dismiss({ kind: "failed", reason: UNAVAILABLE });
    };
    return worker;
  }

  #hear(report: Report): void {
    if (report.kind === "progress") {
      if (this.#activity) this.#show({ share: report.share });
    } else if (report.kind === "crashed") {
      this.#dismiss({ kind: "failed", reason: report.reason });
    } else {
      this.#waiting.shift()?.(report.kind === "done" ? report : { ...report, kind: "failed" });
      if (this.#waiting.length === 0) this.#rest();
    }
  }

  #dismiss(ending: Ending<never>): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const resolve of this.#waiting.splice(0)) resolve(ending);
    this.#rest();
  }

  #rest(): void {
    clearTimeout(this.#quietTimer);
    this.#quietTimer = undefined;
    this.#show(undefined);
  }

  #show(activity?: Activity): void {
    this.#activity = activity;
    this.#onActivity(activity);
  }
}
