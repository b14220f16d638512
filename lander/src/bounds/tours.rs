//! The shortest ways through every set of stops, by a table of legs: Held and Karp's recurrence.

use engine::memory::Reservation;
use engine::{Halt, Run};

use crate::model::{Stops, Touched};

/// From each place to the stops that may come [after](Stops::after) it, the least steps between their touches.
pub struct Legs(pub Vec<Vec<u32>>);

impl Legs {
    /// So many `steps`, and those of one leg.
    #[inline]
    fn sum(&self, stops: &Stops, [from, to]: [usize; 2], steps: u32) -> u32 {
        self.0[from][to - stops.after(from).start].saturating_add(steps)
    }
}

/// A stop by which a flight may leave a stage, and the least steps that it takes beyond that.
#[derive(Clone, Copy, Debug)]
pub struct Exit {
    /// The stop's index.
    pub stop: usize,
    /// The steps, or [`UNREACHABLE`](crate::model::UNREACHABLE).
    pub beyond: u32,
}

/// A number of steps for each touch that a flight can make.
struct ByTouch {
    steps: Vec<u32>,
    _memory: Reservation,
}

impl ByTouch {
    fn new(stops: &Stops, run: &Run) -> Result<ByTouch, Halt> {
        let _memory = run.budget().reserve(Tours::bytes_for(stops))?;
        Ok(ByTouch { steps: vec![0; stops.touches()], _memory })
    }
}

/// The steps to the end, from every touch on the way.
pub struct Tours {
    stops: Stops,
    legs: Legs,
    beyond: ByTouch,
}

impl Tours {
    /// For flights through `stops` that take at least `legs`.
    pub fn new(stops: &Stops, legs: Legs, run: &Run) -> Result<Tours, Halt> {
        let mut tours = Tours { stops: stops.clone(), legs, beyond: ByTouch::new(stops, run)? };
        let mut exits = Vec::new();
        // A touch always leads to a higher number.
        for touched in (1..stops.all().0).rev().map(Touched) {
            run.check()?;
            exits.clear();
            exits.extend(tours.exits(touched));
            for (stop, earlier) in stops.leading_to(touched) {
                tours.beyond.steps[stops.touch(earlier, stop)] =
                    tours.by_best(stop, exits.iter().copied());
            }
        }
        Ok(tours)
    }

    /// What it takes of the budget, as do its [`Approaches`].
    pub fn bytes_for(stops: &Stops) -> usize {
        stops.touches() * size_of::<u32>()
    }

    /// The stops that it is for.
    pub fn stops(&self) -> &Stops {
        &self.stops
    }

    /// The ways on from `touched` to the end.
    #[inline]
    pub fn exits(&self, touched: Touched) -> impl Iterator<Item = Exit> {
        let exit = move |(stop, _)| Exit {
            stop,
            beyond: self.beyond.steps[self.stops.touch(touched, stop)],
        };
        self.stops.awaited(touched).map(exit)
    }

    /// The steps of the shortest way from the start through all the stops.
    pub fn shortest(&self) -> u32 {
        self.after(Touched::NONE, self.stops.start())
    }

    /// The steps to the end from a touch of `place`, with which `touched` have been touched.
    pub fn after(&self, touched: Touched, place: usize) -> u32 {
        self.by_best(place, self.exits(touched))
    }

    #[inline]
    fn by_best(&self, from: usize, exits: impl Iterator<Item = Exit>) -> u32 {
        exits
            .map(|exit| self.legs.sum(&self.stops, [from, exit.stop], exit.beyond))
            .min()
            .unwrap_or(0)
    }
}

/// The steps from the start, to every touch on the way.
pub struct Approaches<'a> {
    stops: &'a Stops,
    before: ByTouch,
}

impl<'a> Approaches<'a> {
    /// By the legs of `tours`.
    pub fn new(Tours { stops, legs, .. }: &'a Tours, run: &Run) -> Result<Approaches<'a>, Halt> {
        let mut approaches = Approaches { stops, before: ByTouch::new(stops, run)? };
        let mut entries = Vec::new();
        for touched in (0..stops.all().0).map(Touched) {
            run.check()?;
            entries.clear();
            entries.extend(approaches.entries(touched));
            for (stop, _) in stops.awaited(touched) {
                let by = |entry: &Exit| legs.sum(stops, [entry.stop, stop], entry.beyond);
                approaches.before.steps[stops.touch(touched, stop)] =
                    entries.iter().map(by).min().unwrap_or(0);
            }
        }
        Ok(approaches)
    }

    /// The ways back from `touched` to the start.
    pub fn entries(&self, touched: Touched) -> impl Iterator<Item = Exit> {
        let start = Exit { stop: self.stops.start(), beyond: 0 };
        let entry = |(stop, earlier)| Exit {
            stop,
            beyond: self.before.steps[self.stops.touch(earlier, stop)],
        };
        self.stops.leading_to(touched).map(entry).chain((touched == Touched::NONE).then_some(start))
    }
}
