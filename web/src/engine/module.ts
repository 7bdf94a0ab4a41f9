import startBrotli, { decompress } from "brotli-dec-wasm/web";
import decoder from "brotli-dec-wasm/web/bg.wasm?url";

import packed from "../../wasm/module.bin?url";

let compiled: Promise<WebAssembly.Module> | undefined;

/** The Rust crates, compiled once for the page and all workers. A failure is tried again. */
export function loadModule(): Promise<WebAssembly.Module> {
  return (compiled ??= Promise.all([
    bytesOf(packed),
    startBrotli({ module_or_path: bytesOf(decoder) }),
  ])
    .then(([bytes]) => WebAssembly.compile(decompress(bytes) as BufferSource))
    .catch((failure: unknown) => {
      compiled = undefined;
      throw failure;
    }));
}

/** Not every host knows WebAssembly's media type. */
async function bytesOf(address: string): Promise<Uint8Array> {
  return new Uint8Array(await (await fetch(address)).arrayBuffer());
}
