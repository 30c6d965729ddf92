//! The commands that the help and the manual show are ones that the program takes.

use std::fs;
use std::path::Path;

use clap::{Command, CommandFactory};

use crate::Cli;

/// The words after `utter` in a line of shell, up to any pipe or redirection.
fn arguments(line: &str) -> Vec<Vec<String>> {
    let words = shlex::split(line).unwrap_or_else(|| panic!("a quote is left open in {line}"));
    let commands = words.split(|word| ["|", "&&", ">", ">>", "&"].contains(&word.as_str()));
    let ours = commands.filter(|words| words.first().is_some_and(|word| word == "utter"));
    ours.map(<[_]>::to_vec).collect()
}

/// Returns how many commands there were.
fn assert_all_parse(script: &str) -> usize {
    let script = script.replace("\\\n", " ");
    let lines = script.lines().map(str::trim);
    let lines = lines.filter(|line| line.starts_with("utter ") || line.contains("| utter "));
    let commands: Vec<_> = lines.flat_map(arguments).collect();
    for words in &commands {
        let parsed = Cli::command().try_get_matches_from(words);
        assert!(
            parsed.is_ok(),
            "{}: {}",
            words.join(" "),
            parsed.unwrap_err()
        );
    }
    commands.len()
}

/// The same for the help of a command, and of all below it.
fn assert_examples_parse(command: &Command) -> usize {
    let help = command.get_after_help().map(ToString::to_string);
    let below = command.get_subcommands().map(assert_examples_parse);
    assert_all_parse(&help.unwrap_or_default()) + below.sum::<usize>()
}

#[test]
fn the_help_s_examples_use_commands_and_options_that_exist() {
    assert!(assert_examples_parse(&Cli::command()) > 40);
}

#[test]
fn the_manual_s_scripts_use_commands_and_options_that_exist() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = fs::read_dir(root.join("docs"))
        .unwrap()
        .map(|e| e.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    let mut count = 0;
    for page in pages.chain([root.join("README.md")]) {
        let page = fs::read_to_string(page).unwrap();
        let scripts = page
            .split("```")
            .filter_map(|block| block.strip_prefix("sh\n"));
        count += scripts.map(assert_all_parse).sum::<usize>();
    }
    assert!(count > 20, "{count}");
}
