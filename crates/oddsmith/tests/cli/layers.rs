//! No two modules of any crate import each other in a circle, though a module and its children may.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

const CRATES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

type Module = Vec<String>;
/// For each module, the siblings that it or its children import.
type Imports = BTreeMap<Module, BTreeSet<Module>>;

/// The code of each module of a crate, less its comments and its tests.
fn read(file: &Path, folder: &Path, module: Module, all: &mut BTreeMap<Module, String>) {
    let text = fs::read_to_string(file).unwrap();
    let lines = text.split("#[cfg(test)]\nmod tests").next().unwrap().lines();
    let code = Vec::from_iter(lines.filter(|line| !line.trim_start().starts_with("//"))).join("\n");
    for line in code.lines() {
        if let Some((_, child)) = line.strip_suffix(';').and_then(|it| it.split_once("mod ")) {
            let (path, module) = (folder.join(child), [&module[..], &[child.into()]].concat());
            read(&path.with_extension("rs"), &path, module, all);
        }
    }
    all.insert(module, code);
}

fn modules_of(name: impl AsRef<Path>) -> BTreeMap<Module, String> {
    let source = Path::new(CRATES).join(name).join("src");
    let root = ["lib.rs", "main.rs"].map(|it| source.join(it)).into_iter().find(|it| it.exists());
    let mut all = BTreeMap::new();
    read(&root.unwrap(), &source, Vec::new(), &mut all);
    all
}

/// The paths in `text`, which is what follows a `::`: one, or several in braces.
fn paths(text: &str) -> Vec<Module> {
    let Some(list) = text.strip_prefix('{') else {
        let end = text.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(text.len());
        let rest = text[end..].strip_prefix("::").map_or(vec![vec![]], paths);
        return rest.into_iter().map(|rest| [vec![text[..end].into()], rest].concat()).collect();
    };
    let (mut depth, mut all) = (0, paths(list.trim_start()));
    for (at, sign) in list.char_indices() {
        match sign {
            '{' => depth += 1,
            '}' if depth == 0 => break,
            '}' => depth -= 1,
            ',' if depth == 0 => all.extend(paths(list[at + 1..].trim_start())),
            _ => {}
        }
    }
    all
}

/// The module that a `path` leads to `from` another, through whatever its parents import.
fn resolve(all: &BTreeMap<Module, String>, mut from: Module, path: &[String]) -> Module {
    for name in path {
        let child = [&from[..], std::slice::from_ref(name)].concat();
        match name.as_str() {
            "crate" => from.clear(),
            "super" => _ = from.pop(),
            "self" => {}
            _ if all.contains_key(&child) => from = child,
            _ => {
                let mut imports = all[&from].split("use ").skip(1).flat_map(paths);
                let import = imports.find(|it| it.len() > 1 && it.last() == Some(name));
                return import.map_or(from.clone(), |it| resolve(all, from, &it));
            }
        }
    }
    from
}

fn imports(all: &BTreeMap<Module, String>) -> Imports {
    let mut imports = Imports::new();
    for (module, code) in all {
        let starts = ["crate::", "super::"].into_iter().flat_map(|it| code.match_indices(it));
        let starts = starts.filter(|(at, _)| !code[..*at].ends_with("::"));
        for path in starts.flat_map(|(at, _)| paths(&code[at..])) {
            let other = resolve(all, module.clone(), &path);
            if let Some(depth) = module.iter().zip(&other).position(|(own, its)| own != its) {
                imports.entry(module[..=depth].into()).or_default().insert(other[..=depth].into());
            }
        }
    }
    imports
}

/// What is left once those that import none of the rest, or that none imports, have been taken away.
fn circles(mut imports: Imports) -> Imports {
    loop {
        let before = imports.clone();
        imports.values_mut().for_each(|others| others.retain(|it| before.contains_key(it)));
        imports
            .retain(|it, others| !others.is_empty() && before.values().any(|all| all.contains(it)));
        if imports == before {
            return imports;
        }
    }
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    for name in fs::read_dir(CRATES).unwrap().map(|entry| entry.unwrap().file_name()) {
        assert_eq!(circles(imports(&modules_of(&name))), Imports::new(), "in {name:?}");
    }
}

#[test]
fn the_language_and_the_solver_list_each_module_after_those_that_it_uses() {
    for all in ["oddsmith-lang", "oddsmith-solve"].map(modules_of) {
        let place = |module: &Module| all[&vec![]].find(&format!("mod {};", module[0])).unwrap();
        for (module, others) in imports(&all).iter().filter(|(module, _)| module.len() == 1) {
            assert!(others.iter().all(|it| place(it) < place(module)), "{module:?}: {others:?}");
        }
    }
}

#[test]
fn a_circle_is_found_at_any_depth_and_through_a_parent() {
    let modules = [
        ("", ""),
        ("a", "use self::c::{Thing, Other};"),
        ("a b", ""),
        ("a b deep", "use crate::a::{Thing};"),
        ("a c", "use super::b::Item; use super::Parent;"),
    ];
    let module = |path: &str| Vec::from_iter(path.split_whitespace().map(String::from));
    let all = modules.map(|(path, code)| (module(path), code.to_owned())).into();
    assert!(circles(imports(&all)).into_keys().eq(["a b", "a c"].map(module)));
}
