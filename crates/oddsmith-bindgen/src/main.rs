//! Writes the JavaScript and the types for the compiled module: `oddsmith-bindgen MODULE FOLDER`.
//!
//! The generator must be the very version of `wasm-bindgen` in the module. With one lock file, it is.

use std::env;
use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let [module, folder] = &arguments[..] else {
        return Err("usage: oddsmith-bindgen MODULE FOLDER".into());
    };
    let mut bindgen = Bindgen::new();
    // The page brings the module itself, and its names would be a tenth of the download.
    bindgen.input_path(module).web(true)?.omit_default_module_path(true).remove_name_section(true);
    Ok(bindgen.typescript(true).generate(folder)?)
}
