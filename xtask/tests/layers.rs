//! No module imports, directly or through others, from a module that imports from it.
//!
//! It reads the paths in the sources, so it does not see a method that is called without one.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use regex_lite::{Captures, Regex};
use walkdir::WalkDir;

const CRATES: &[&str] = &["fft-core", "fft-cpu", "fft-cpu/kernels", "fft-mpi", "fft-wgpu"];

/// The segments of a path, such as `["crate", "lowering", "plan"]`.
type Name = Vec<String>;

#[derive(Default)]
struct Module {
    /// Every path that it spells, in a `use` or elsewhere.
    paths: Vec<Name>,
    /// The path behind each name that it imports.
    imports: BTreeMap<String, Name>,
}

type Modules = BTreeMap<Name, Module>;

fn split(path: &str) -> Name {
    path.split("::").map(String::from).collect()
}

/// The code without comments and unit tests, and with each `a::{b, c}` spelled `a::b, a::c`.
fn plain_code(source: &str) -> String {
    let source = source.split("#[cfg(test)]\nmod tests {").next().unwrap_or_default();
    let mut code = Regex::new("//.*").unwrap().replace_all(source, "").into_owned();
    let list = Regex::new(r"([\w:]+::)\{([^{}]*)\}").unwrap();
    let spell = |found: &Captures<'_>| {
        let items = found[2].split(',').map(str::trim).filter(|item| !item.is_empty());
        Vec::from_iter(items.map(|item| format!("{}{item}", &found[1]))).join(", ")
    };
    while list.is_match(&code) {
        code = list.replace_all(&code, spell).into_owned();
    }
    code
}

/// From each file's path below `src`, and its text.
fn read_modules(files: impl IntoIterator<Item = (String, String)>) -> Modules {
    let [path, import, exported_macro] =
        [r"\w+(::\w+)+", r"\buse [^;]+;", r"#\[macro_export\]\s*macro_rules! (\w+)"]
            .map(|pattern| Regex::new(pattern).unwrap());
    let paths = |code: &str| Vec::from_iter(path.find_iter(code).map(|it| split(it.as_str())));
    let mut modules = Modules::new();
    for (file, source) in files {
        let name = format!("crate::{}", file.trim_end_matches(".rs").replace(['/', '\\'], "::"));
        let name = name.trim_end_matches("::mod").trim_end_matches("::lib");
        let code = plain_code(&source);
        // An exported macro is named as if the crate's root had imported it.
        for found in exported_macro.captures_iter(&code) {
            let root = modules.entry(split("crate")).or_default();
            root.imports.insert(found[1].into(), split(&format!("{name}::{}", &found[1])));
        }
        let module = modules.entry(split(name)).or_default();
        module.paths = paths(&code);
        let imports = import.find_iter(&code).flat_map(|it| paths(it.as_str()));
        module.imports.extend(imports.map(|path| (path[path.len() - 1].clone(), path)));
    }
    modules
}

/// The module that defines what `path` means in the module `from`, unless that is another crate's.
fn definer(modules: &Modules, from: &Name, path: &[String]) -> Option<Name> {
    let mut module = from.clone();
    for (index, segment) in path.iter().enumerate() {
        let child = [&module[..], std::slice::from_ref(segment)].concat();
        match segment.as_str() {
            "crate" => module.truncate(1),
            "super" => module.truncate(module.len().max(2) - 1),
            "self" => {}
            _ if modules.contains_key(&child) => module = child,
            _ if index == 0 => return None,
            _ => match modules[&module].imports.get(segment) {
                Some(import) if import != path || module != *from => {
                    return definer(modules, &module, import);
                }
                _ => break,
            },
        }
    }
    Some(module)
}

/// The imports that lie on a circle. Outside a folder, its modules count as one.
fn circular_imports(modules: &Modules) -> Vec<String> {
    let mut imports = BTreeSet::new();
    for (from, module) in modules {
        for to in module.paths.iter().filter_map(|path| definer(modules, from, path)) {
            let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
            imports.insert([from, &to].map(|name| name[..name.len().min(shared + 1)].join("::")));
        }
    }
    imports.retain(|[from, to]| from != to);
    let leads = |start: &String, goal: &String| {
        let (mut reached, mut open) = (BTreeSet::new(), vec![start]);
        while let Some(module) = open.pop() {
            let next = imports.iter().filter(|[from, _]| from == module).map(|[_, to]| to);
            open.extend(next.filter(|&to| reached.insert(to)));
        }
        reached.contains(goal)
    };
    imports.iter().filter(|[from, to]| leads(to, from)).map(|it| it.join(" -> ")).collect()
}

#[test]
fn no_crate_has_an_import_circle() {
    let mut found = Vec::new();
    for name in CRATES {
        let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(name).join("src");
        let files = WalkDir::new(&src).into_iter().map(|entry| entry.unwrap().into_path());
        let files =
            files.filter(|file| file.extension().is_some_and(|it| it == "rs")).map(|file| {
                let below_src = file.strip_prefix(&src).unwrap().display().to_string();
                (below_src, std::fs::read_to_string(&file).unwrap())
            });
        found.extend(
            circular_imports(&read_modules(files)).iter().map(|it| it.replace("crate", name)),
        );
    }
    assert!(found.is_empty(), "these imports go round in circles:\n{}", found.join("\n"));
}

#[test]
fn a_planted_circle_is_found() {
    let with_leaf = |leaf| {
        let files = [
            ("lib.rs", "mod a; mod b; pub use {a::A, b::B};"),
            ("a.rs", "use crate::{b::{Leaf}, B}; pub struct A;"),
            ("b/mod.rs", "mod leaf; pub use leaf::Leaf; pub struct B;"),
            ("b/leaf.rs", leaf),
        ];
        circular_imports(&read_modules(files.map(|(file, text)| (file.into(), text.into()))))
    };
    assert!(with_leaf("// Unlike crate::A\npub struct Leaf;").is_empty());
    assert_eq!(
        with_leaf("pub struct Leaf(crate::A);"),
        ["crate::a -> crate::b", "crate::b -> crate::a"]
    );
    assert_eq!(
        with_leaf("use super::B; pub struct Leaf(B);"),
        ["crate::b -> crate::b::leaf", "crate::b::leaf -> crate::b"]
    );
}
