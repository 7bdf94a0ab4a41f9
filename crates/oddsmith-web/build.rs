//! Sizes the WebAssembly module's memory.

/// Deep calls use this stack and the browser's own. This one must not be the first to run out,
/// as only the browser's says what went wrong.
const STACK_BYTES: u32 = 64 << 20;
/// The budget stops work at half of this. The rest is for what it can't see coming.
const MEMORY_BYTES: u32 = 2 << 30;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|arch| arch == "wasm32") {
        println!("cargo::rustc-link-arg-cdylib=-zstack-size={STACK_BYTES}");
        println!("cargo::rustc-link-arg-cdylib=--max-memory={MEMORY_BYTES}");
    }
}
