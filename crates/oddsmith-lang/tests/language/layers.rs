//! The crate's modules form no circle, as each uses only those that `lib.rs` lists before it.

use std::fs;
use std::path::{Path, PathBuf};

/// The files of the module at `path`, which has no extension.
fn files(path: &Path) -> Vec<PathBuf> {
    let children = fs::read_dir(path).into_iter().flatten().map(|entry| entry.unwrap().path());
    let children = children.filter(|child| child.is_file());
    let mut all = vec![path.with_extension("rs")];
    all.extend(children.flat_map(|child| files(&child.with_extension(""))));
    all
}

#[test]
fn a_module_uses_only_those_before_it() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let root = fs::read_to_string(source.join("lib.rs")).unwrap();
    let modules = root.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';'));
    let modules: Vec<_> = modules.filter(|module| *module != "tests").collect();
    assert!(modules.len() > 5, "{modules:?}");
    for (place, module) in modules.iter().enumerate() {
        for file in files(&source.join(module)) {
            let text = fs::read_to_string(&file).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            let depth = file.strip_prefix(&source).unwrap().components().count();
            for root in ["crate::", &"super::".repeat(depth)] {
                for path in code.split(root).skip(1) {
                    let used = path.split(|it: char| !it.is_alphanumeric() && it != '_').next();
                    let used = used.unwrap();
                    assert!(modules[..=place].contains(&used), "{file:?} uses `{root}{used}`");
                }
            }
        }
    }
}
