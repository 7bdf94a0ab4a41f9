// The messages between the page and its worker. Requests are answered in order.

import type * as operations from "./operations";

export type Operations = typeof operations;

export interface Request {
  module: WebAssembly.Module;
  operation: keyof Operations;
  inputs: unknown[];
}

export type Report =
  | { kind: "progress"; share: number }
  | { kind: "done"; result: unknown }
  /** The request made no sense, and changed nothing. */
  | { kind: "refused"; reason: string }
  /** The module was left in mid-step, and can't be trusted again. */
  | { kind: "crashed"; reason: string };
