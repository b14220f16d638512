//! Missions, and what a replay makes of a flight.

use lander::world::{Flight, Mission, MissionError, Playback, Replay, Score, Square};

fn square(x: i32, y: i32) -> Square {
    Square { x, y }
}

fn placed(base: Square, targets: &[Square]) -> Result<Mission, MissionError> {
    let map: Mission = "3 2\nO+ \n  #\n".parse().unwrap();
    Mission::new(map.cave().clone(), base, targets.to_vec())
}

fn replay(map: &str, digits: &str) -> Replay {
    Replay::of(&map.parse().unwrap(), &digits.parse().unwrap())
}

#[test]
fn targets_are_kept_once_each_in_reading_order() {
    let mission = placed(square(0, 0), &[square(0, 1), square(2, 0), square(0, 1)]).unwrap();
    assert_eq!(mission.targets(), [square(2, 0), square(0, 1)]);
}

#[test]
fn places_must_be_open_on_the_map_and_apart() {
    let (open, stone, outside) = (square(0, 0), square(2, 1), square(-1, 0));
    assert_eq!(placed(open, &[]), Err(MissionError::NoTarget));
    assert_eq!(placed(open, &[open]), Err(MissionError::TargetOnBase(open)));
    assert_eq!(placed(open, &[stone]), Err(MissionError::InStone(stone)));
    assert_eq!(placed(stone, &[open]), Err(MissionError::InStone(stone)));
    assert_eq!(placed(outside, &[open]), Err(MissionError::OffTheMap(outside, square(2, 1))));
    let crowd: Vec<Square> = (1..=10_001).map(|x| square(x, 0)).collect();
    assert_eq!(placed(open, &crowd), Err(MissionError::TooManyTargets));
}

#[test]
fn one_pixel_of_overlap_touches_and_the_same_step_can_complete() {
    let replay = replay("1 2\nO\n+", "0");
    assert!(replay.complete);
    assert_eq!(replay.score, Score { steps: 1, fuel: 0, wall_hits: 0 });
}

#[test]
fn the_base_counts_only_after_the_last_target() {
    // Falling from rest, the robot is 10 pixels down after four steps, and 15 after five.
    let map = "1 4\nO\n \n+\n \n";
    assert_eq!(replay(map, "0000").missed, [0]);
    let fallen = replay(map, "00000");
    assert_eq!((fallen.complete, fallen.touched, fallen.missed), (false, vec![0], vec![]));
}

#[test]
fn targets_are_listed_in_the_order_first_touched() {
    let replay = replay("5 2\n+++O+\n     ", "46464");
    assert_eq!((replay.touched, replay.missed), (vec![2, 1, 0], vec![3]));
}

#[test]
fn a_playback_reports_each_target_once_and_stops_on_completion() {
    let mission: Mission = "3 2\n+O+\n ++".parse().unwrap();
    let flight: Flight = "1646000".parse().unwrap();
    let touches: Vec<Vec<usize>> =
        Playback::new(&mission, flight.jets()).map(|moment| moment.touched.to_vec()).collect();
    assert_eq!(touches, [vec![1, 2, 3], vec![], vec![], vec![0]]);
}

#[test]
fn resting_is_a_wall_hit_in_every_step_and_each_jet_burns_fuel() {
    assert_eq!(replay("3 1\nO#+", "0057").score, Score { steps: 4, fuel: 5, wall_hits: 4 });
}
