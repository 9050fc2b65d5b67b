//! Holds the library's imports to the order in which `lib.rs` lists its modules.

use std::fs;
use std::path::{Path, PathBuf};

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) if path.extension().is_some_and(|extension| extension != "rs") => Vec::new(),
        Err(_) => vec![path.with_extension("rs")],
    }
}

#[test]
fn a_module_imports_only_from_the_groups_above_it_and_never_through_the_root() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut above: Vec<&str> = Vec::new();
    let library = fs::read_to_string(root.join("lib.rs")).unwrap().replace('\r', "");
    for group in library.split("\n\n") {
        let declared = group.lines().filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod "));
        let modules: Vec<&str> = declared.filter_map(|rest| rest.strip_suffix(';')).collect();
        for &module in &modules {
            for file in sources(&root.join(module)) {
                let text = fs::read_to_string(&file).unwrap();
                let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
                for path in code.flat_map(|line| line.split("crate::").skip(1)) {
                    let names = path.strip_prefix('{').unwrap_or(path);
                    let names = names.split([':', ';', '}', '(']).next().unwrap();
                    for name in names.split(", ") {
                        assert!(name == module || above.contains(&name), "{} imports {name}", file.display());
                    }
                }
            }
        }
        above.extend(modules);
    }
    assert!(above.contains(&"universe"));
}
