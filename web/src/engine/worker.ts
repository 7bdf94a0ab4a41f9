import { initSync } from "../../wasm/oddsmith_web";
import * as operations from "./operations";
import type { Report, Request } from "./protocol";
import { startWatch } from "./watch";

onmessage = ({ data }: MessageEvent<Request>) => postMessage(perform(data));

function perform({ module, permit, operation, inputs }: Request): Report {
  try {
    initSync({ module });
    startWatch(permit);
    return { kind: "done", result: Reflect.apply(operations[operation], undefined, inputs) };
  } catch (thrown) {
    // Rust refuses with a plain Error. Any other kind comes from the browser.
    return thrown instanceof Error && thrown.name === "Error"
      ? { kind: "refused", reason: thrown.message }
      : { kind: "crashed", reason: explainCrash(String(thrown)) };
  }
}

function explainCrash(complaint: string): string {
  return /call stack|recursion/i.test(complaint)
    ? 'This nests deeper than a browser allows. Lower any "maximum function depth", or use the command line.'
    : `The work broke off, most likely for lack of memory (${complaint}).`;
}
