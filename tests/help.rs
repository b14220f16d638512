//! Help, shell completions and manual pages.

use crate::support::{lander, stdout};

fn printed(arguments: &[&str]) -> String {
    stdout(&lander().env_remove("COLUMNS").args(arguments).assert().success()).to_owned()
}

#[test]
fn every_help_fits_two_screens_and_has_examples() {
    let overview = printed(&["--help"]);
    let listed = overview.lines().skip_while(|&line| line != "Commands:").skip(1);
    let names = listed.map_while(|line| line.split_whitespace().next());
    for name in names.filter(|&name| name != "help") {
        let help = printed(&[name, "--help"]);
        assert!(help.lines().count() <= 70 && help.contains("Examples:"), "{help}");
        assert!(help.lines().all(|line| line.chars().count() <= 100), "{help}");
    }
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish"] {
        assert!(printed(&["completions", shell]).contains("spill-dir"));
    }
}

#[test]
fn there_is_a_manual_page_for_the_program_and_for_each_subcommand() {
    assert!(printed(&["man"]).contains(".TH lander 1"));
    assert!(printed(&["man", "solve"]).contains(r"\-\-spill\-dir"));
    lander().args(["man", "fly"]).assert().code(2);

    let folder = tempfile::tempdir().unwrap();
    lander().args(["man", "--dir"]).arg(folder.path()).assert().success();
    assert!(["lander.1", "lander-verify.1"].iter().all(|page| folder.path().join(page).exists()));
}
