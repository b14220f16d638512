//! The commands in the manual.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use assert_cmd::Command;

use crate::support::{disk_folder, root};

/// A page's `sh` blocks as one script, less those that build the program.
fn script_of(page: &str) -> String {
    let blocks = page.split("```sh\n").skip(1).filter_map(|rest| rest.split("```").next());
    blocks.filter(|block| !block.contains("cargo ")).collect()
}

#[test]
fn the_commands_in_every_sh_block_succeed() {
    let program = Path::new(env!("CARGO_BIN_EXE_lander")).parent().unwrap();
    let path = format!("{}:{}", program.display(), std::env::var("PATH").unwrap());
    let docs = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut commands = 0;
    for page in docs
        .chain([root().join("README.md")])
        .filter(|page| page.extension() == Some("md".as_ref()))
    {
        let (script, folder) = (script_of(&fs::read_to_string(&page).unwrap()), disk_folder());
        for shared in ["maps", "servers"] {
            symlink(root().join(shared), folder.path().join(shared)).unwrap();
        }
        let mut shell = Command::new("sh");
        shell.current_dir(&folder).env("PATH", &path).env("HOME", folder.path());
        shell
            .args(["-ec", &script])
            .assert()
            .append_context("page", page.display().to_string())
            .success();
        commands += script.matches("lander ").count();
    }
    assert!(commands > 20);
}
