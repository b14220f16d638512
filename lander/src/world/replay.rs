//! The verdict on a whole flight.

use super::{Flight, Mission, Playback, Robot, Score, Square, Standing};

/// What a flight achieves on a mission.
///
/// ```
/// use lander::world::{Mission, Replay};
///
/// let mission: Mission = "2 1\nO+".parse()?;
/// let replay = Replay::of(&mission, &"100".parse()?);
/// assert!(replay.complete);
/// assert_eq!((replay.score.steps, replay.surplus), (1, 2));
/// # Ok::<(), lander::formats::InputError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Replay {
    /// What it used, up to the step that completes the mission.
    pub score: Score,
    /// Whether it completes the mission.
    pub complete: bool,
    /// How far it got.
    pub standing: Standing,
    /// The targets in the order first touched, as indices into [`Mission::targets`].
    pub touched: Vec<usize>,
    /// The other targets, as rising indices.
    pub missed: Vec<usize>,
    /// The robot after the last scored step.
    pub end: Robot,
    /// How many digits follow the step that completes the mission, or that crashes.
    pub surplus: usize,
}

impl Replay {
    /// Flies `flight` by the plain physics.
    pub fn of(mission: &Mission, flight: &Flight) -> Replay {
        let mut playback = Playback::new(mission, flight.jets());
        let mut score = Score::default();
        let mut touched = Vec::new();
        for moment in &mut playback {
            score.count(moment.jets, moment.step.hit_wall);
            touched.extend(moment.touched);
        }
        Replay {
            score,
            complete: playback.standing == Standing::Complete,
            standing: playback.standing,
            touched,
            missed: playback.untouched.into_sorted(),
            end: playback.robot,
            surplus: playback.unflown.len(),
        }
    }

    /// The squares of the targets of `mission` that it touches, in that order.
    pub fn order(&self, mission: &Mission) -> impl Iterator<Item = Square> {
        self.touched.iter().map(|&target| mission.targets()[target])
    }
}
