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
