//! The shape of the source: modules in order, no circle of imports, one type for each name, and an engine with no input or output.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use syn::{Item, UseTree, Visibility};

use crate::support::root;

/// The path of a module from the crate's root.
type Module = Vec<String>;

/// The top modules, each with the number of its row in the table of `docs/design.md`.
fn rows() -> BTreeMap<String, usize> {
    let design = fs::read_to_string(root().join("docs/design.md")).unwrap();
    let table = design.lines().skip_while(|line| !line.starts_with("| module")).take_while(|line| !line.is_empty());
    let names = |(row, line): (usize, &str)| {
        let quoted = line.split('|').nth(1).unwrap().split('`').skip(1).step_by(2);
        quoted.map(|name| (name.to_owned(), row)).collect::<Vec<_>>()
    };
    table.enumerate().flat_map(names).collect()
}

/// A file's text, up to its tests.
fn code(text: &str) -> &str {
    text.split("#[cfg(test)]\nmod tests {").next().unwrap()
}

/// The text of each file, but for those that hold only tests.
fn sources(folder: &Path, module: &[String], found: &mut BTreeMap<Module, String>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let stem = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let inner = if matches!(&*stem, "mod" | "lib") { module.to_vec() } else { [module, &[stem]].concat() };
        if path.is_dir() {
            sources(&path, &inner, found);
        } else if path.extension().unwrap() == "rs" && !["tests.rs", "main.rs"].iter().any(|it| path.ends_with(it)) {
            found.insert(inner, fs::read_to_string(path).unwrap());
        }
    }
}

fn all_sources() -> BTreeMap<Module, String> {
    let mut found = BTreeMap::new();
    sources(&root().join("src"), &[], &mut found);
    found
}

/// Every path that a `use` names, from the crate's root if it starts in the crate.
fn paths(tree: &UseTree, mut path: Module) -> Vec<Module> {
    let mut step = |name: String| match &*name {
        "crate" => path.clear(),
        "super" => drop(path.pop()),
        "self" => {}
        _ => path.push(name),
    };
    match tree {
        UseTree::Path(inner) => {
            step(inner.ident.to_string());
            return paths(&inner.tree, path);
        }
        UseTree::Group(group) => return group.items.iter().flat_map(|tree| paths(tree, path.clone())).collect(),
        UseTree::Name(syn::UseName { ident }) | UseTree::Rename(syn::UseRename { ident, .. }) => {
            step(ident.to_string())
        }
        UseTree::Glob(_) => {}
    }
    vec![path]
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let sources = all_sources();
    let mut imports = BTreeMap::<&Module, BTreeSet<Module>>::new();
    for (module, text) in &sources {
        for item in syn::parse_file(text).unwrap().items {
            let Item::Use(import) = item else { continue };
            for mut path in paths(&import.tree, module.clone()) {
                while !sources.contains_key(&path) {
                    path.pop();
                }
                imports.entry(module).or_default().extend((path != *module).then_some(path));
            }
        }
    }
    assert!(imports.len() > 100);
    // What is left once every file that imports none of the rest has gone, and every one that none imports.
    loop {
        let (before, left): (_, BTreeSet<_>) = (imports.len(), imports.keys().copied().collect());
        let used: BTreeSet<_> = imports.values().flatten().cloned().collect();
        imports.retain(|module, imported| used.contains(*module) && imported.iter().any(|it| left.contains(it)));
        if imports.len() == before {
            break;
        }
    }
    assert!(imports.is_empty(), "{:?}", imports.keys().map(|module| module.join("::")).collect::<Vec<_>>());
}

#[test]
fn a_module_uses_only_those_above_it_in_the_docs() {
    let (rows, mut upwards) = (rows(), BTreeSet::new());
    for (module, text) in all_sources().iter().filter(|(module, _)| !module.is_empty()) {
        let lines = code(text).lines().filter(|line| !line.trim_start().starts_with("//"));
        for path in lines.flat_map(|line| line.split("crate::").skip(1)) {
            let used = path.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
            if rows.get(used).is_some_and(|row| *row > rows[&module[0]]) {
                upwards.insert(format!("{} uses {used}", module.join("::")));
            }
        }
    }
    assert!(rows.len() > 20 && upwards.is_empty(), "{upwards:?}");
}

#[test]
fn a_shared_type_has_a_name_of_its_own() {
    let mut homes = BTreeMap::<String, Vec<String>>::new();
    // A file that stands in for another repeats its names.
    for (module, text) in all_sources().iter().filter(|(module, _)| !module.ends_with(&["absent".into()])) {
        for item in syn::parse_file(text).unwrap().items {
            if let Item::Struct(syn::ItemStruct { vis, ident, .. }) | Item::Enum(syn::ItemEnum { vis, ident, .. }) =
                item
                && !matches!(vis, Visibility::Inherited)
            {
                homes.entry(ident.to_string()).or_default().push(module.join("::"));
            }
        }
    }
    assert!(homes.contains_key("Frame"));
    homes.retain(|_, homes| homes.len() > 1);
    assert!(homes.is_empty(), "{homes:?}");
}

#[test]
fn the_engine_opens_no_file_and_reads_no_clock() {
    let rows = rows();
    let is_engine = |module: &Module| module.first().is_some_and(|top| rows[top] <= rows["render"]);
    for (module, text) in all_sources().iter().filter(|(module, _)| is_engine(module)) {
        for word in ["std::fs", "std::process", "std::env", "Instant", "SystemTime", "crate::system"] {
            assert!(!code(text).contains(word), "{} has {word}", module.join("::"));
        }
    }
}
