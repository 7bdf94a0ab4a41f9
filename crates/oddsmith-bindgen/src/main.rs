//! Writes the JavaScript and the types for the compiled module: `oddsmith-bindgen MODULE FOLDER`.
//!
//! The generator must be the very version of `wasm-bindgen` in the module. With one lock file, it is.

mod order;

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let [module, folder] = &arguments[..] else {
        return Err("usage: oddsmith-bindgen MODULE FOLDER".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).web(true)?.typescript(true).generate(folder)?;
    let written = Path::new(folder).join(format!("{}_bg.wasm", bindgen.stem()?));
    Ok(fs::write(&written, order::by_name(&fs::read(&written)?)?)?)
}
