//! The source's arrows point one way: no files use each other in a circle, and each folder uses
//! only those before it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use pathfinding::prelude::bfs_loop;
use syn::visit::{self, Visit};

/// The top-level files and folders of `engine/src`. Each may use only those before it.
const ENGINE_ORDER: &[&str] = &[
    "problem",
    "outcome",
    "hashing",
    "deadline",
    "system",
    "effort",
    "memory",
    "snapshot",
    "team",
    "run",
    "trace",
    "search",
    "two_bit",
    "pattern_database",
    "improve",
    "tour",
    "anytime",
];

/// The same for `lander/src`.
const LANDER_ORDER: &[&str] = &[
    "world", "formats", "generate", "model", "bounds", "wave", "scan", "methods", "plan", "render",
    "cli",
];

#[test]
fn the_arrows_of_engine_point_one_way() {
    assert_no_faults("engine/src", ENGINE_ORDER);
}

#[test]
fn the_arrows_of_lander_point_one_way() {
    assert_no_faults("lander/src", LANDER_ORDER);
}

fn assert_no_faults(source: &str, order: &[&str]) {
    let faults = faults(&Path::new(env!("CARGO_MANIFEST_DIR")).join(source), order);
    assert!(faults.is_empty(), "in {source}:\n\n{}\n", faults.join("\n\n"));
}

/// The faults of a crate with a folder `low` and then a file `high`, once `planted` is written.
fn faults_with(planted: &[(&str, &str)]) -> Vec<String> {
    let sound = [
        ("lib.rs", "mod low; #[path = \"high.rs\"] mod top; pub use top::High as Renamed;"),
        ("low/mod.rs", "mod a; mod b; pub use a::A; pub use b::B;"),
        ("low/a.rs", "pub struct A; #[cfg(test)] mod tests { use crate::low::B; }"),
        ("low/b.rs", "pub struct B(super::A);"),
        ("high.rs", "use crate::low::{self, A}; pub struct High(A, low::B);"),
    ];
    let source = tempfile::tempdir().unwrap();
    fs::create_dir(source.path().join("low")).unwrap();
    for (file, text) in sound.iter().chain(planted) {
        fs::write(source.path().join(file), text).unwrap();
    }
    faults(source.path(), &["low", "high"])
}

#[test]
fn re_exports_and_unit_tests_make_no_circle() {
    assert_eq!(faults_with(&[]), [""; 0]);
}

#[test]
fn a_circle_of_siblings_is_found_through_re_exports_and_macros() {
    assert_eq!(
        faults_with(&[("low/a.rs", "fn a() { dbg!(crate::low::B::new()); }")]),
        ["a circle:\n  low/a.rs uses B of low/b.rs\n  low/b.rs uses A of low/a.rs"]
    );
}

#[test]
fn a_circle_of_parent_and_child_is_found() {
    assert_eq!(
        faults_with(&[("low/mod.rs", "mod b; pub struct A(b::B);")]),
        ["a circle:\n  low/b.rs uses A of low/mod.rs\n  low/mod.rs uses B of low/b.rs"]
    );
}

#[test]
fn an_arrow_to_a_later_folder_is_found() {
    assert_eq!(
        faults_with(&[("high.rs", "pub struct High;"), ("low/a.rs", "use crate::Renamed;")]),
        ["the wrong way: low/a.rs uses High of high.rs"]
    );
}

/// The names that one file uses of another.
type Arrows = BTreeMap<(PathBuf, PathBuf), BTreeSet<String>>;

fn faults(source: &Path, order: &[&str]) -> Vec<String> {
    let mut arrows = Arrows::new();
    for root in ["lib.rs", "main.rs"].into_iter().filter(|root| source.join(root).exists()) {
        let mut modules = Modules::default();
        modules.read(source, root.into(), None);
        arrows.extend(modules.arrows());
    }
    [wrong_ways(&arrows, order), circles(&arrows)].concat()
}

fn wrong_ways(arrows: &Arrows, order: &[&str]) -> Vec<String> {
    let rank = |file: &Path| {
        let top = Path::new(file.iter().next().unwrap()).file_stem().unwrap();
        (order.iter().chain(&["lib", "main"]).position(|name| top == *name))
            .unwrap_or_else(|| panic!("{} has no place in {order:?}", file.display()))
    };
    let wrong = arrows.keys().filter(|(user, used)| rank(user) < rank(used));
    wrong.map(|(user, used)| format!("the wrong way: {}", describe(arrows, user, used))).collect()
}

/// The shortest circle through each file that is on one.
fn circles(arrows: &Arrows) -> Vec<String> {
    let used_by = |file: &&PathBuf| {
        arrows.keys().filter(|(user, _)| user == *file).map(|(_, used)| used).collect_vec()
    };
    let users = arrows.keys().map(|(user, _)| user).dedup();
    (users.filter_map(|file| bfs_loop(&file, used_by)))
        .unique_by(|circle| BTreeSet::from_iter(circle.clone()))
        .map(|circle| {
            let mut steps = circle.array_windows().map(|[user, used]| describe(arrows, user, used));
            format!("a circle:\n  {}", steps.join("\n  "))
        })
        .collect()
}

fn describe(arrows: &Arrows, user: &Path, used: &Path) -> String {
    let names = arrows[&(user.into(), used.into())].iter().join(", ");
    format!("{} uses {names} of {}", user.display(), used.display())
}

/// The modules of one crate, by file.
#[derive(Default)]
struct Modules(BTreeMap<PathBuf, Module>);

#[derive(Default)]
struct Module {
    parent: Option<PathBuf>,
    children: BTreeMap<String, PathBuf>,
    names: Names,
}

impl Module {
    /// Whether `path` stays in this crate.
    fn leads_inward(&self, path: &[String]) -> bool {
        ["crate", "super", "self"].contains(&&*path[0]) || self.children.contains_key(&path[0])
    }
}

impl Modules {
    fn read(&mut self, source: &Path, file: PathBuf, parent: Option<PathBuf>) {
        let mut names = Names::default();
        names.visit_file(
            &syn::parse_file(&fs::read_to_string(source.join(&file)).unwrap()).unwrap(),
        );
        let beside = file.parent().unwrap();
        let owns_its_folder = parent.is_none() || file.ends_with("mod.rs");
        let folder = if owns_its_folder { beside.into() } else { file.with_extension("") };
        let mut children = BTreeMap::new();
        for (name, path_attribute) in &names.declared {
            let child = match path_attribute {
                Some(path) => beside.join(path),
                None if source.join(&folder).join(name).join("mod.rs").exists() => {
                    folder.join(name).join("mod.rs")
                }
                None => folder.join(name).with_extension("rs"),
            };
            self.read(source, child.clone(), Some(file.clone()));
            children.insert(name.clone(), child);
        }
        self.0.insert(file, Module { parent, children, names });
    }

    fn arrows(&self) -> Arrows {
        let mut arrows = Arrows::new();
        for (user, module) in &self.0 {
            for (used, name) in module.names.paths.iter().filter_map(|path| self.find(user, path)) {
                if used != *user {
                    arrows.entry((user.clone(), used)).or_default().insert(name);
                }
            }
        }
        arrows
    }

    /// The file that defines the item at `path`, and its name there. A module is no item.
    fn find(&self, file: &Path, path: &[String]) -> Option<(PathBuf, String)> {
        let (module, (first, rest)) = (&self.0[file], path.split_first()?);
        match (first.as_str(), &module.parent) {
            ("crate", Some(parent)) => self.find(parent, path),
            ("super", Some(parent)) => self.find(parent, rest),
            ("crate" | "self", _) => self.find(file, rest),
            // A last name may be a function that is re-exported from a module of the same name.
            _ => match (module.children.get(first), module.names.imports.get(first)) {
                (Some(child), import) if !rest.is_empty() || import.is_none() => {
                    self.find(child, rest)
                }
                (Some(_), Some(import)) => self.find(file, import),
                (_, Some(import)) if module.leads_inward(import) => {
                    self.find(file, &[import, rest].concat())
                }
                _ => Some((file.into(), first.clone())),
            },
        }
    }
}

/// What one file declares, imports and mentions, outside its unit tests.
#[derive(Default)]
struct Names {
    /// Each module that has its own file, with its `#[path]`.
    declared: Vec<(String, Option<String>)>,
    imports: BTreeMap<String, Vec<String>>,
    paths: Vec<Vec<String>>,
}

impl Names {
    fn import(&mut self, tree: &syn::UseTree, prefix: &[String]) {
        let extended = |name: &syn::Ident| [prefix, &[name.to_string()]].concat();
        let (name, path) = match tree {
            syn::UseTree::Path(path) => return self.import(&path.tree, &extended(&path.ident)),
            syn::UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.import(tree, prefix));
            }
            syn::UseTree::Name(name) if name.ident == "self" => {
                (prefix[prefix.len() - 1].clone(), prefix.to_vec())
            }
            syn::UseTree::Name(name) => (name.ident.to_string(), extended(&name.ident)),
            syn::UseTree::Rename(name) => (name.rename.to_string(), extended(&name.ident)),
            syn::UseTree::Glob(_) => ("*".into(), [prefix, &["*".into()]].concat()),
        };
        self.paths.push(path.clone());
        self.imports.insert(name, path);
    }
}

impl Visit<'_> for Names {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.import(&item.tree, &[]);
    }

    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        let path_attribute = item.attrs.iter().find_map(|attribute| match &attribute.meta {
            syn::Meta::NameValue(pair) if pair.path.is_ident("path") => match &pair.value {
                syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(path), .. }) => Some(path.value()),
                _ => None,
            },
            _ => None,
        });
        if item.ident == "tests" {
            return;
        }
        if item.content.is_none() {
            self.declared.push((item.ident.to_string(), path_attribute));
        }
        visit::visit_item_mod(self, item);
    }

    /// The path in `pub(in path)` is no use of it.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        self.paths.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    /// A macro's input need not be Rust, so it is searched as text.
    fn visit_macro(&mut self, call: &syn::Macro) {
        let text = call.tokens.to_string().replace(" :: ", "::");
        let words = text.split(|c: char| !c.is_alphanumeric() && !"_:".contains(c));
        let paths = words.filter(|word| word.contains("::"));
        self.paths.extend(paths.map(|path| path.split("::").map(String::from).collect()));
    }
}
