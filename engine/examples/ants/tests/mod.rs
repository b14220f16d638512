mod game;
mod gradient;
mod page;
mod phec;

use crate::brain::Brain;
use crate::world::World;

/// A file that the repository does not carry.
fn shared(name: &str) -> String {
    std::fs::read_to_string(format!(
        "{}/../../shared/outside/ants/{name}",
        env!("CARGO_MANIFEST_DIR")
    ))
    .unwrap()
}

/// The orchard, the strategy and the wanderer.
fn own() -> (World, [Brain; 2]) {
    let programs = [include_str!("../strategy.phec"), include_str!("../wanderer.phec")];
    (
        World::parse(include_str!("../orchard.world")).unwrap(),
        programs.map(|text| crate::phec::compile(text).unwrap()),
    )
}

#[track_caller]
fn assert_refused<T>(result: anyhow::Result<T>, complaint: &str) {
    let error = format!("{:#}", result.err().expect(complaint));
    assert!(error.contains(complaint), "{error}");
}
