//! Runs the `console` blocks of the README and the docs, and compares what they print.
//!
//! The blocks of a page share a folder, which starts with `examples/`. A block that only shows a
//! file with `cat` writes it, if it is not there. In what is printed, `…` stands for anything, and a
//! command that is shown without its output must only succeed. A block after the line
//! `<!-- needs the corpora -->` is not run.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::{Outcome, Sandbox};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn pages() -> impl Iterator<Item = PathBuf> {
    let docs = fs::read_dir(format!("{ROOT}/docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    pages.chain([Path::new(ROOT).join("README.md")])
}

/// Each command of a block, with what it prints.
fn steps(block: &str) -> Vec<(String, String)> {
    let mut steps: Vec<(String, String)> = Vec::new();
    let goes_on = |command: &str| command.ends_with('\\') || shlex::split(command).is_none();
    for line in block.lines() {
        match (steps.last_mut(), line.strip_prefix("$ ")) {
            (Some((command, _)), _) if goes_on(command) => *command += &format!("\n{line}"),
            (_, Some(command)) => steps.push((command.into(), String::new())),
            (Some((_, printed)), None) => *printed += &format!("{line}\n"),
            (None, None) => panic!("a block starts without a command: {line}"),
        }
    }
    steps
}

fn fits(printed: &str, shown: &str) -> bool {
    let mut parts = shown.trim_end().split('…');
    let (first, last) = (parts.next().unwrap(), parts.next_back());
    let rest = parts.fold(printed.trim_end().strip_prefix(first), |rest, part| {
        Some(rest?.split_once(part)?.1)
    });
    rest.is_some_and(|rest| last.map_or(rest.is_empty(), |last| rest.ends_with(last)))
}

fn shell(sandbox: &Sandbox, script: &str) -> Outcome {
    let script = format!("utter() {{ \"$UTTER\" \"$@\"; }}\n{script}");
    let mut shell = Command::new("sh");
    shell
        .args(["-c", &script])
        .env("UTTER", env!("CARGO_BIN_EXE_utter"));
    shell.current_dir(sandbox.path("")).output().unwrap().into()
}

/// Returns how many commands were run.
fn follow(page: &Path) -> usize {
    let sandbox = Sandbox::new();
    for example in fs::read_dir(format!("{ROOT}/examples")).unwrap() {
        let example = example.unwrap();
        let name = format!("examples/{}", example.file_name().display());
        sandbox.write(&name, fs::read(example.path()).unwrap());
    }
    let text = fs::read_to_string(page).unwrap();
    let parts: Vec<_> = text.split("```").collect();
    let wanted = parts
        .windows(2)
        .filter(|pair| !pair[0].trim_end().ends_with("<!-- needs the corpora -->"));
    let blocks = wanted.filter_map(|pair| pair[1].strip_prefix("console\n"));
    let steps: Vec<_> = blocks.flat_map(steps).collect();
    for (command, shown) in &steps {
        if let Some(name) = command
            .strip_prefix("cat ")
            .filter(|name| !sandbox.path(name).exists())
        {
            sandbox.write(name, shown);
        }
        let outcome = shell(&sandbox, command);
        let context = format!(
            "{}: {command}\n{}{}",
            page.display(),
            outcome.stderr,
            outcome.stdout
        );
        if shown.is_empty() {
            assert_eq!(outcome.status, Some(0), "{context}");
        } else {
            // A page may leave out the notes on standard error.
            let with_notes = outcome.stderr + &outcome.stdout;
            assert!(
                fits(&outcome.stdout, shown) || fits(&with_notes, shown),
                "{context}"
            );
        }
    }
    steps.len()
}

#[test]
fn the_manual_s_sessions_print_what_they_show() {
    assert!(pages().map(|page| follow(&page)).sum::<usize>() > 15);
}

#[test]
fn the_manual_s_links_lead_to_files() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let prose = text.split('`').step_by(2).collect::<String>();
        let links = prose
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split([')', '#']).next());
        for link in links.filter(|link| !link.is_empty() && !link.contains("://")) {
            assert!(
                page.with_file_name(link).exists(),
                "{}: {link}",
                page.display()
            );
        }
    }
}

#[test]
fn completions_name_the_commands_and_their_options() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = Sandbox::new().run(&["completions", shell]).success();
        assert!(
            script.contains("generate") && script.contains("n-best"),
            "{shell}"
        );
    }
}
