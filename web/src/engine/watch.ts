// What Rust calls in the middle of long work.
//
// A busy worker hears no messages, and shared memory needs headers that static hosts don't send.
// So each request comes with a permit: a blob's address, which the page revokes to say Stop.

import type { Report } from "./protocol";

/** The time between two looks at the permit, in milliseconds. */
const INTERVAL = 100;

let permit = "";
let nextLook = Infinity;
let isRevoked = false;
/** Where a browser won't let a worker read a permit, the page ends the worker instead. */
let canLook = false;

export function startWatch(newPermit: string): void {
  [permit, isRevoked] = [newPermit, false];
  canLook ||= isValid();
  nextLook = canLook ? performance.now() + INTERVAL : Infinity;
}

export function isStopped(): boolean {
  if (!isRevoked && performance.now() >= nextLook) {
    isRevoked = !isValid();
    nextLook = performance.now() + INTERVAL;
    if (isRevoked) postMessage({ kind: "stopping" } satisfies Report);
  }
  return isRevoked;
}

export function reportProgress(share: number): void {
  postMessage({ kind: "progress", share } satisfies Report);
}

export function reportGap(gap: string): void {
  postMessage({ kind: "progress", gap } satisfies Report);
}

function isValid(): boolean {
  try {
    const request = new XMLHttpRequest();
    request.open("GET", permit, false);
    request.send();
    return request.status === 200;
  } catch {
    return false;
  }
}
