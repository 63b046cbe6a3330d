//! Data flows one way through `src/`, in the order that docs/architecture.md gives.

use crate::support::{Gate, ROOT};

#[test]
fn each_folder_uses_only_those_above_it() {
    let gate = Gate::new();
    let page = gate.read(&format!("{ROOT}/docs/architecture.md"));
    let rows = page
        .split("## ")
        .find(|part| part.starts_with("The folders"))
        .unwrap()
        .lines();
    let first_cells = rows.filter_map(|row| row.strip_prefix("| ")?.split(" | ").next());
    let order: Vec<_> = first_cells
        .flat_map(|cell| cell.split('`').skip(1).step_by(2))
        .collect();
    let rank = |name: &str| {
        order
            .iter()
            .position(|own| *own == name)
            .unwrap_or_else(|| panic!("{name} is not on the page"))
    };

    for (path, text) in gate.files(&format!("{ROOT}/src")) {
        let within = path
            .strip_prefix(format!("{ROOT}/src"))
            .unwrap()
            .to_str()
            .unwrap();
        let own = within.split(['/', '.']).next().unwrap();
        for path in text.split("crate::").skip(1) {
            let names = match path.strip_prefix('{') {
                Some(list) => list.split('}').next().unwrap(),
                None => path.split(|c: char| !c.is_alphabetic()).next().unwrap(),
            };
            for used in names.split(", ").filter(|used| *used != own) {
                let allowed = rank(used) < rank(own)
                    && (own != "reference" || used == "net")
                    && (used != "reference" || own == "targets");
                assert!(allowed, "{within} uses {used}");
            }
        }
    }
}

#[test]
fn the_files_of_the_reference_runner_import_in_no_circle() {
    let mut files = Vec::new();
    for (path, text) in Gate::new().files(&format!("{ROOT}/src/reference/runner")) {
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let mut used = Vec::new();
        for line in text.lines().filter_map(|it| it.strip_prefix("use super::")) {
            let names = line.split("::").next().unwrap();
            for name in names.trim_matches(['{', '}', ';']).split(", ") {
                // An item, not a file, comes from mod.rs, which uses every file.
                let is_file = name.starts_with(char::is_lowercase);
                used.push(if is_file { name } else { "mod" }.to_owned());
            }
        }
        if name != "mod" && name != "tests" {
            files.push((name, used));
        }
    }
    let mut placed = Vec::new();
    while !files.is_empty() {
        let is_ready = |used: &Vec<String>| used.iter().all(|name| placed.contains(name));
        let next = files.iter().position(|(_, used)| is_ready(used));
        let next = next.unwrap_or_else(|| panic!("a circle among {files:?}"));
        placed.push(files.remove(next).0);
    }
    assert!(placed.contains(&"turn".to_owned()));
}
