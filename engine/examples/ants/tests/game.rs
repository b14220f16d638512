use super::{assert_refused, own, shared};
use crate::brain::Brain;
use crate::dice::{Dice, Throw};
use crate::game::{Game, Tally};
use crate::tournament::{play_all, points};
use crate::world::World;

/// With every instruction, every cell to look at and every condition.
const BUSYBODY: &str = include_str!("busybody.ant");
const STILL: &str = "Drop 0";

fn figures(world: &str, brains: [&str; 2], seed: u32, rounds: u64) -> [u64; 7] {
    let (world, brains) =
        (World::parse(world).unwrap(), brains.map(|text| Brain::parse(text).unwrap()));
    let Tally { red_food, black_food, red_alive, black_alive, state_sum, position_sum, draws } =
        Game::new(&world, brains.each_ref(), seed).play(rounds).tally();
    let [a, b, c, d] = [red_alive, black_alive, state_sum, position_sum].map(|count| count as u64);
    [red_food.into(), black_food.into(), a, b, c, d, draws]
}

#[test]
fn the_dice_give_the_published_numbers_and_win_on_multiples() {
    let (mut dice, mut numbers) = (Dice::new(12_345), Vec::new());
    for odds in [1, 2, 3, 7, 100, 16_383, 16_384, 70_000, u32::MAX].repeat(20_000) {
        assert!(!dice.wins(Throw::NONE));
        let number = dice.number();
        assert_eq!(dice.wins(Throw::one_in(odds)), number % odds == 0);
        numbers.push(number);
    }
    assert_eq!((&numbers[..6], numbers[99]), (&[7193, 2932, 10386, 5575, 100, 15976][..], 7397));
}

#[test]
fn an_ant_rests_for_fourteen_rounds_and_the_edge_is_rock() {
    let column = |rounds| figures("3\n1\n+ . .", ["Move 0 0", STILL], 0, rounds)[5];
    assert_eq!([0, 1, 15, 16, 100].map(column), [0, 1, 1, 2, 2]);
}

#[test]
fn an_ant_that_five_surround_dies_before_its_turn_and_leaves_three_food() {
    // Only the first red ant finds the cell ahead free.
    let world = "5\n3\n+ . + # #\n # - + # #\n# + + # #";
    assert_eq!(figures(world, ["Move 0 0", "Flip 1 0 0"], 0, 1), [0, 3, 5, 0, 0, 33, 0]);
}

/// Two squads of ants fight here, and 14 die. An independent simulator ends with the same food.
#[test]
fn a_crowded_game_has_its_known_figures() {
    let row =
        |y: usize| (0..16).map(move |x| char::from(b"+-.+-3.+-.#"[(x * x + 7 * y + x * y) % 11]));
    let rows = (0..14).map(|y| format!("#{}#\n", String::from_iter(row(y))));
    let world = format!("18\n16\n{0}\n{1}{0}", "#".repeat(18), String::from_iter(rows));
    assert_eq!(figures(&world, [BUSYBODY; 2], 7, 3_000), [55, 52, 53, 43, 1403, 18281, 5285]);
}

#[test]
fn a_bad_brain_is_told_its_line_and_cause() {
    for (text, complaint) in [
        ("; nothing", "there is no instruction"),
        ("Drop 1\n\nDrop 0", "line 2: an empty line"),
        ("Drop 0\nMove 0 2", "line 2: \"2\" is not a state, from 0 to 1"),
        ("Jump 0", "line 1: \"Jump\" is not one of [Sense,"),
        ("Sense Here 0 0 Marker 6", "\"6\" is not a marker"),
        ("Flip 0 0 0", "\"0\" is not a number from 1 up"),
        ("Turn Left", "Turn takes a side and a state"),
        (&"Drop 0\n".repeat(10_001), "line 10001: a brain has at most 10000 states"),
    ] {
        assert_refused(Brain::parse(text), complaint);
    }
    let brain = Brain::parse(&format!("{}\n\n; the end", BUSYBODY.to_lowercase())).unwrap();
    assert_eq!(Brain::parse(&brain.to_string()).unwrap(), brain);
}

#[test]
fn the_strategy_clears_the_orchard_and_wins_every_game_in_either_colour() {
    let ((world, [strategy, wanderer]), still) = (own(), Brain::parse(STILL).unwrap());
    let worlds = &[(String::new(), world)];
    let alone = play_all(worlds, [&strategy, &still], &[1, 2], 30_000);
    assert!(alone.iter().all(|bout| bout.food[0] >= 180 * 9 / 10), "{alone:?}");
    assert_eq!(points(&play_all(worlds, [&wanderer, &strategy], &[1, 2], 30_000)), [0, 8]);
    assert_eq!(points(&play_all(worlds, [&still, &still], &[1], 10)), [2, 2]);
}

#[test]
#[ignore = "reads ../shared"]
fn the_contests_games_have_their_reference_values() {
    let (rules, mut games) = (shared("RULES.md"), 0);
    let brain = |name: &str| match name {
        "probe" => rules.split("```").nth(1).unwrap().trim().into(),
        _ => shared(&format!("{name}.ant")),
    };
    for line in rules.lines() {
        let row = Vec::from_iter(line.split('|').map(str::trim));
        let numbers = Vec::from_iter(row.iter().filter_map(|cell| cell.parse::<u64>().ok()));
        if let [seed, rounds, ref expected @ ..] = numbers[..]
            && expected.len() == 7
        {
            let world = shared(&format!("{}.world", row[1]));
            assert_eq!(
                figures(&world, [&brain(row[2]), &brain(row[3])], seed as u32, rounds),
                expected,
                "{line}"
            );
            games += 1;
        }
    }
    assert_eq!(games, 18);
}
