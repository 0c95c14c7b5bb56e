//! The manual is run and read against the binary, so that it cannot drift.

use std::path::Path;
use std::process::Command;

use crate::support::{BINARY, Ran, Workspace, shipped};

fn page(name: &str) -> String {
    std::fs::read_to_string(shipped(name)).unwrap()
}

/// Runs each `sh` block in an empty folder. Every line of a `text` block must be in the output of
/// the block before it. Gives the number of such lines.
fn follow(name: &str) -> usize {
    let space = Workspace::new();
    let path = format!(
        "{}:{}",
        Path::new(BINARY).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let (mut output, mut shown) = (String::new(), 0);
    for block in page(name).split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("sh", script) => {
                let mut shell = Command::new("sh");
                shell.args(["-c", script]).current_dir(space.root());
                shell.env("PATH", &path).env("REFGRADE_CACHE", space.path(".cache"));
                let ran = Ran::from(shell, "");
                assert!(matches!(ran.code, Some(0 | 1)), "{ran:?}");
                output = ran.stdout;
            }
            ("text", lines) => {
                for line in lines.lines().map(str::trim) {
                    assert!(output.contains(line), "no `{line}` in\n{output}");
                    shown += 1;
                }
            }
            (other, _) => panic!("a `{other}` block is neither run nor checked"),
        }
    }
    shown
}

#[test]
fn the_tutorial_does_what_it_says() {
    assert!(follow("docs/tutorial.md") > 5);
}

#[test]
#[ignore = "second tier: needs pulp 3"]
fn the_page_on_the_audit_leads_to_its_defect() {
    assert!(follow("docs/audit.md") > 3);
}

fn commands(space: &Workspace) -> Vec<String> {
    let help = space.run(&["--help"]).exits(0).stdout;
    let listed = help.split("Commands:\n").nth(1).unwrap().split("\n\n").next().unwrap();
    let names = listed
        .lines()
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next());
    names.filter(|name| *name != "help").map(String::from).collect()
}

#[test]
fn every_command_has_an_example_and_completes_and_every_flag_is_in_the_reference() {
    let space = Workspace::new();
    let reference = page("docs/commands.md");
    let completions = space.run(&["completions", "bash"]).exits(0).stdout;
    let commands = commands(&space);
    assert!(commands.len() > 10, "{commands:?}");
    for command in commands {
        let help = space.run(&[&command, "--help"]).exits(0).stdout;
        let (flags, example) =
            help.split_once("Example").unwrap_or_else(|| panic!("{command} has no example"));
        assert!(example.contains(&format!("refgrade {command}")), "{command}");
        assert!(
            completions.contains(&command) && reference.contains(&format!("`{command}")),
            "{command}"
        );
        let declared = flags
            .lines()
            .filter_map(|line| line.split_whitespace().take(2).find(|word| word.starts_with("--")));
        for flag in declared.filter(|flag| *flag != "--help") {
            assert!(reference.contains(flag.trim_end_matches([',', '.', ';'])), "{command} {flag}");
        }
    }
}

#[test]
fn links_between_pages_lead_somewhere() {
    let pages = std::fs::read_dir(shipped("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    let readme = page("README.md");
    for path in pages.chain([shipped("README.md").into()]) {
        let name = path.file_name().unwrap().to_str().unwrap();
        assert!(
            name == "README.md" || readme.contains(&format!("docs/{name}")),
            "the README leaves out {name}"
        );
        let text = std::fs::read_to_string(&path).unwrap();
        let targets = text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| {
            !target.contains("://") && target.contains('.') && !target.contains(' ')
        }) {
            assert!(path.with_file_name(target).exists(), "{name} links to {target}");
        }
    }
}
