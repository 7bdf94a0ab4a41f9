// Compiles the Rust crates to WebAssembly, and writes the module and its bindings to wasm/.

import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { brotliCompressSync } from "node:zlib";

const TARGET = "wasm32-unknown-unknown";
// Apart from the command line's builds, which may use another toolchain.
const BUILDS = "../target/web";

// A toolchain here, such as .ci/wasm-toolchain installs, is used in place of the usual one.
process.env.PATH = [resolve("../target/wasm-toolchain/bin"), process.env.PATH].join(delimiter);

const library = spawnSync("rustc", ["--print=target-libdir", `--target=${TARGET}`]);
if (library.error) fail("Rust is not installed. See https://rustup.rs.");
if (!existsSync(library.stdout.toString().trim())) {
  fail(`Rust can't build WebAssembly yet. Run: rustup target add ${TARGET}`);
}

const vectors = `--config=target.${TARGET}.rustflags=["-Ctarget-feature=+simd128"]`;
cargo("build", "--package=oddsmith-web", "--profile=web", `--target=${TARGET}`, vectors);

const compiled = `${BUILDS}/${TARGET}/web/oddsmith_web.wasm`;
// Optimising the generator would take longer than running it.
cargo("run", "--package=oddsmith-bindgen", "--config=profile.dev.opt-level=0", compiled, "wasm");

// Many hosts have only gzip, which leaves it a quarter larger. Some would unpack a file named .br.
writeFileSync("wasm/module.bin", brotliCompressSync(readFileSync("wasm/oddsmith_web_bg.wasm")));

/** @param {string[]} words */
function cargo(...words) {
  const env = { ...process.env, CARGO_TARGET_DIR: BUILDS };
  const { status } = spawnSync("cargo", words, { env, stdio: "inherit" });
  if (status !== 0) process.exit(status ?? 1);
}

/** @param {string} message */
function fail(message) {
  console.error(`error: ${message}`);
  process.exit(1);
}
