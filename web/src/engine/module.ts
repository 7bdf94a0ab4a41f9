import address from "../../wasm/oddsmith_web_bg.wasm?url";

let compiled: Promise<WebAssembly.Module> | undefined;

/** The Rust crates, compiled once for the page and all workers. A failure is tried again. */
export function loadModule(): Promise<WebAssembly.Module> {
  // From bytes, as not every host knows WebAssembly's media type.
  return (compiled ??= fetch(address)
    .then((response) => response.arrayBuffer())
    .then((bytes) => WebAssembly.compile(bytes))
    .catch((failure: unknown) => {
      compiled = undefined;
      throw failure;
    }));
}
