// The messages between the page and its worker. Requests are answered in order.

import type * as operations from "./operations";

export type Operations = typeof operations;

export interface Request {
  module: WebAssembly.Module;
  permit: string;
  operation: keyof Operations;
  inputs: unknown[];
}

export type Report =
  /** How much is done, or else how far a search is from an equilibrium. */
  | { kind: "progress"; share?: number; gap?: string }
  /** Stop was noticed, and what was finished is on its way. */
  | { kind: "stopping" }
  | { kind: "done"; result: unknown }
  /** The request made no sense, and changed nothing. */
  | { kind: "refused"; reason: string }
  /** The module was left in mid-step, and can't be trusted again. */
  | { kind: "crashed"; reason: string };
