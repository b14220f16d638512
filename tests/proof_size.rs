//! The count of a proof's work, against the proof.

use engine::Run;
use engine::anytime::{Context, Incumbent};
use lander::generate::{Recipe, Style};
use lander::methods::{Options, Store, Task, corridor, exact, tour};
use lander::world::{Replay, Weights};

#[test]
fn the_states_of_a_proof_are_within_a_factor_of_three_of_those_expected() {
    let mixed = Weights::new(3, 2, 1).unwrap();
    for (style, width, targets, weights, store) in [
        (Style::Caves, 130, 6, Weights::STEPS, Store::Bits),
        (Style::Maze, 70, 2, Weights::STEPS, Store::Bits),
        (Style::Rooms, 50, 2, Weights::FUEL, Store::Bits),
        (Style::Maze, 40, 2, mixed, Store::Scan),
    ] {
        let recipe = Recipe { width, height: width / 2, targets, seed: 11, style };
        let (mission, options) = (&recipe.generate().unwrap(), &Options::default());
        let run = &Run::default();
        let task = Task { mission, weights, options, run };
        let score = |known| {
            let incumbent = Incumbent::<engine::Path<()>>::default();
            let jets = exact::prove(&task, store, known, &Context::new(&incumbent, run));
            Replay::of(mission, &jets.unwrap().unwrap().into()).score
        };
        let order = tour::Orders::default().estimate(&task).unwrap();
        let first = corridor::beam(&task, &order, 8).unwrap().unwrap();
        let known = Some(score(Some(Replay::of(mission, &first.into()).score)));

        let before = run.progress().states;
        score(known);
        let states = run.progress().states - before;
        let expected = exact::Size::of(&task, store, known).unwrap().states;
        assert!((states / 3..states * 3).contains(&expected), "{recipe:?}: {states} {expected}");
    }
}
