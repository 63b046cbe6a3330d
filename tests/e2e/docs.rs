//! The manual's examples run, its links lead somewhere, and it names every option.
//!
//! On each page, in order: a block whose first line is `# <path>.yaml` is written to that file,
//! and in a `console` block each `$ ` line is run and must print the lines that follow it.
//! `…` in such a line stands for anything. A command exits 0, unless it ends in `# exits N`.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{Gate, ROOT};

fn pages() -> Vec<(PathBuf, String)> {
    let docs = fs::read_dir(format!("{ROOT}/docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let pages = docs
        .chain([Path::new(ROOT).join("README.md")])
        .filter(|path| path.extension().is_some_and(|it| it == "md"));
    pages
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
        .collect()
}

#[test]
fn the_examples_do_what_the_pages_say() {
    let mut commands = 0;
    for (_, page) in pages() {
        let gate = Gate::new();
        for fenced in page.split("```").skip(1).step_by(2) {
            let (language, block) = fenced.split_once('\n').unwrap();
            let first_line = block.lines().next().unwrap_or_default();
            if let Some(path) = first_line.strip_prefix("# ")
                && path.ends_with(".yaml")
            {
                gate.write(path, block);
            }
            if language == "console" {
                for example in format!("\n{block}").split("\n$ ").skip(1) {
                    try_example(&gate, example);
                    commands += 1;
                }
            }
        }
    }
    assert!(commands >= 10, "only {commands} examples were found");
}

fn try_example(gate: &Gate, example: &str) {
    let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
    let code = command.split_once("# exits ").map_or("0", |(_, code)| code);
    let ran = gate.finish(gate.shell(command).spawn().unwrap());
    assert_eq!(ran.code, code.parse().ok(), "{command}\n{}", ran.text);
    for part in shown.lines().flat_map(|line| line.split('…')) {
        ran.says(part);
    }
}

#[test]
fn every_link_leads_to_a_file_and_its_heading() {
    let changelog = Path::new(ROOT).join("CHANGELOG.md");
    let text = fs::read_to_string(&changelog).unwrap();
    for (path, page) in pages().into_iter().chain([(changelog, text)]) {
        let links = page.split("](").skip(1);
        let links = links.filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = match file {
                "" => path.clone(),
                _ => path.with_file_name(file),
            };
            let leads = target.exists() && (anchor.is_empty() || has_heading(&target, anchor));
            assert!(leads, "{link} in {}", path.display());
        }
    }
}

fn has_heading(page: &Path, anchor: &str) -> bool {
    let text = fs::read_to_string(page).unwrap();
    let mut headings = text.lines().filter(|line| line.starts_with("##"));
    headings.any(|heading| {
        let words = heading.replace(|c: char| !c.is_alphanumeric() && !" -".contains(c), "");
        words.trim().to_lowercase().replace(' ', "-") == anchor
    })
}

#[test]
fn the_manual_names_every_command_flag_and_variable() {
    let (gate, manual) = (
        Gate::new(),
        pages()
            .into_iter()
            .map(|(_, page)| page)
            .collect::<String>(),
    );
    let overview = gate.run("--help").stdout;
    let listed = overview
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .map_while(|it| it.split_whitespace().next());
    let mut missing = Vec::new();
    for command in listed.filter(|command| *command != "help") {
        let help = gate.run(&format!("{command} -h")).exits(0).stdout.clone();
        let words = help.split(|c: char| !c.is_ascii_alphanumeric() && !"-_".contains(c));
        let names = words.filter(|word| {
            ["--", "GATE_", "AGENTA_"]
                .iter()
                .any(|start| word.starts_with(start))
        });
        missing.extend(
            names
                .map(String::from)
                // The manual gives the rule by which a flag's variable is named.
                .map(|name| match name.strip_prefix("GATE_") {
                    Some(flag) => format!("--{}", flag.to_lowercase().replace('_', "-")),
                    None => name,
                })
                .chain([format!("`{command}")])
                .filter(|name| !manual.contains(name)),
        );
    }
    assert_eq!(missing, [""; 0]);
}
