//! What `engine::system` promises on every system.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::time::Duration;

use engine::system::files::{NULL_DEVICE, is_same_file, is_stream};
use engine::system::{Claim, Draft, machine, process};

fn draft<'a>(path: &'a Path, text: &str) -> Draft<'a> {
    let draft = Draft::of(path, "draft").unwrap();
    draft.file().write_all(text.as_bytes()).unwrap();
    draft
}

#[test]
fn a_draft_replaces_its_file_only_when_published_and_leaves_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    fs::write(folder.path().join(".file.draft"), "left by a kill").unwrap();
    draft(&path, "first").publish().unwrap();
    drop(draft(&path, "dropped"));
    draft(&path, "unwanted").publish_if(|| false).unwrap();
    Draft::check(&path, "draft").unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), "first");

    draft(&path, "second").publish().unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), "second");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn drafts_of_one_file_take_turns() {
    let folder = tempfile::tempdir().unwrap();
    let path = &folder.path().join("file");
    std::thread::scope(|scope| {
        for text in ["one", "two", "six"] {
            scope.spawn(move || (0..20).for_each(|_| draft(path, text).publish().unwrap()));
        }
    });
    assert_eq!((fs::read(path).unwrap().len(), fs::read_dir(&folder).unwrap().count()), (3, 1));
}

#[test]
fn a_claim_is_held_by_one_at_a_time() {
    let folder = tempfile::tempdir().unwrap();
    let claim = || Claim::try_lock(&folder.path().join("file"), "lock").unwrap();
    let first = claim();
    assert!(first.is_some() && claim().is_none());
    drop(first);
    assert!(claim().is_some());
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn a_file_is_known_by_any_name_and_a_device_is_a_stream() {
    let folder = tempfile::tempdir().unwrap();
    let [file, link, other, new] = ["file", "link", "other", "new"].map(|n| folder.path().join(n));
    fs::write(&file, "").unwrap();
    fs::write(&other, "").unwrap();
    fs::hard_link(&file, &link).unwrap();
    assert!(is_same_file(&file, &link) && !is_same_file(&file, &other));
    assert!(is_same_file(&new, &folder.path().join("./new")) && !is_same_file(&new, &file));
    assert_eq!(is_same_file(&new, &folder.path().join("NEW")), cfg!(not(target_os = "linux")));
    assert!(is_stream(NULL_DEVICE.as_ref()));
    assert!(!is_stream(&file) && !is_stream(&new) && !is_stream(folder.path()));
}

#[test]
fn the_system_tells_of_memory_and_time() {
    let (resident, total) = (process::resident_bytes(), machine::total_memory().unwrap());
    assert!((1 << 20..total).contains(&resident) && process::peak_bytes() > resident / 2);
    assert!((1..=total).contains(&machine::allowed_memory()));
    let enough = process::cpu_time() + Duration::from_millis(20);
    assert!((0..10_000_000).any(|_| process::cpu_time() > enough));
}
