//! The library's modules depend on one another in one direction only.

use std::collections::{BTreeMap, BTreeSet};

/// The module that each name in a `use` of the crate's root comes from.
fn exports(root: &str) -> BTreeMap<&str, &str> {
    let uses = root
        .split("\npub use ")
        .skip(1)
        .filter_map(|rest| rest.split_once(';')?.0.split_once("::"));
    uses.flat_map(|(module, names)| words(names).map(move |name| (name, module)))
        .collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|one: char| !one.is_alphanumeric() && one != '_')
        .filter(|word| !word.is_empty())
}

/// The first name of each path that follows `crate::` in the code.
fn named_from_root(text: &str) -> Vec<String> {
    let code = String::from_iter(
        text.lines()
            .filter(|line| !line.trim_start().starts_with("//")),
    );
    let mut names = Vec::new();
    for rest in code.split("crate::").skip(1) {
        let paths = rest.strip_prefix('{').map_or(vec![rest], |list| {
            list.split_once('}').unwrap().0.split(',').collect()
        });
        names.extend(
            paths
                .into_iter()
                .filter_map(|path| words(path).next())
                .map(String::from),
        );
    }
    names
}

#[test]
fn no_module_depends_on_itself_through_others() {
    let source = xtask::project::root().join("pdp11-cpp/src");
    let root = std::fs::read_to_string(source.join("lib.rs")).unwrap();
    let exports = exports(&root);
    let mut imports: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for entry in walkdir::WalkDir::new(&source)
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file())
    {
        let top = entry
            .path()
            .strip_prefix(&source)
            .unwrap()
            .iter()
            .next()
            .unwrap();
        let module = top.to_str().unwrap().trim_end_matches(".rs");
        let named = named_from_root(&std::fs::read_to_string(entry.path()).unwrap());
        let modules = named
            .iter()
            .map(|name| *exports.get(&**name).unwrap_or(&&**name));
        imports
            .entry(module.into())
            .or_default()
            .extend(modules.filter(|other| *other != module).map(String::from));
    }
    assert!(imports["engine"].contains("lexer") && imports["session"].contains("options"));
    // Modules that import none of the remaining ones are peeled off, until only cycles are left.
    while let Some(leaf) = imports
        .iter()
        .find(|(_, others)| !others.iter().any(|other| imports.contains_key(other)))
    {
        imports.remove(&leaf.0.clone());
    }
    assert!(imports.is_empty(), "{imports:#?}");
}
