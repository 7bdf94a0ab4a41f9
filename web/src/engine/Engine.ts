import { loadModule } from "./module";
import type { Operations, Report, Request } from "./protocol";

// Times are in milliseconds.
/** Work that is over sooner than this never shows as under way. */
const QUIET = 250;
/** How long a worker gets to notice Stop. */
const PATIENCE = 2000;
/** How long work that is no longer wanted may go on, as ending it costs a new worker. */
const GRACE = 100;

const UNAVAILABLE =
  "oddsmith couldn’t be loaded. Check your connection and run again, or try a newer browser.";

/** Work that is under way, and how much of its current task is done, if that is known. */
export interface Activity {
  share?: number;
  /** How far the play so far is from an equilibrium, while one is looked for. */
  gap?: string;
}

/** How a request ends. It is stopped or abandoned if its worker was ended first. */
export type Ending<Result> =
  | { kind: "done"; result: Result }
  | { kind: "failed"; reason: string }
  | { kind: "stopped" | "abandoned" };

/** The Rust crates in a Web Worker, which is replaced whenever it is ended or crashes. */
export class Engine {
  #worker: Worker | undefined;
  #waiting: ((ending: Ending<unknown>) => void)[] = [];
  #lastEnding: Promise<unknown> = Promise.resolve();
  /** See `watch.ts`. */
  #permit = newPermit();
  #quietTimer: number | undefined;
  #dismissalTimer: number | undefined;
  #activity: Activity | undefined;
  readonly #onActivity: (activity?: Activity) => void;

  constructor(onActivity: (activity?: Activity) => void) {
    this.#onActivity = onActivity;
  }

  request<Name extends keyof Operations>(operation: Name, ...inputs: Parameters<Operations[Name]>) {
    const worker = (this.#worker ??= this.#hire());
    loadModule().then(
      (module) => {
        if (worker !== this.#worker) return;
        this.#quietTimer ??= window.setTimeout(() => this.#show({}), QUIET);
        worker.postMessage({ module, permit: this.#permit, operation, inputs } satisfies Request);
      },
      () => this.#dismiss({ kind: "failed", reason: UNAVAILABLE }),
    );
    this.#lastEnding = new Promise((resolve) => this.#waiting.push(resolve));
    return this.#lastEnding as Promise<Ending<ReturnType<Operations[Name]>>>;
  }

  /** Asks the work under way to end early, with what it has finished. */
  stop(): void {
    URL.revokeObjectURL(this.#permit);
    this.#permit = newPermit();
    this.#dismissAfter(PATIENCE, { kind: "stopped" });
  }

  /** Gives up the work under way, and waits until the engine is free. */
  async abandon(): Promise<void> {
    this.#dismissAfter(GRACE, { kind: "abandoned" });
    await this.#lastEnding;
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
      if (this.#activity) this.#show({ share: report.share, gap: report.gap });
    } else if (report.kind === "stopping") {
      clearTimeout(this.#dismissalTimer);
    } else if (report.kind === "crashed") {
      this.#dismiss({ kind: "failed", reason: report.reason });
    } else {
      this.#waiting.shift()?.(report.kind === "done" ? report : { ...report, kind: "failed" });
      if (this.#waiting.length === 0) this.#rest();
    }
  }

  #dismissAfter(delay: number, ending: Ending<never>): void {
    if (this.#waiting.length === 0) return;
    clearTimeout(this.#dismissalTimer);
    this.#dismissalTimer = window.setTimeout(() => this.#dismiss(ending), delay);
  }

  #dismiss(ending: Ending<never>): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const resolve of this.#waiting.splice(0)) resolve(ending);
    this.#rest();
  }

  #rest(): void {
    clearTimeout(this.#dismissalTimer);
    clearTimeout(this.#quietTimer);
    this.#quietTimer = undefined;
    this.#show(undefined);
  }

  #show(activity?: Activity): void {
    this.#activity = activity;
    this.#onActivity(activity);
  }
}

function newPermit(): string {
  return URL.createObjectURL(new Blob(["go on"]));
}
