//! The shortest ways through every set of stops, by a table of legs: Held and Karp's recurrence.

use engine::memory::Reservation;
use engine::{Halt, Run};

use crate::model::{Stops, Touched};

/// From each stop to each, the least steps between their touches.
#[derive(Clone)]
pub struct Legs(pub Vec<Vec<u32>>);

impl Legs {
    /// The legs of the same flights, with time running backward.
    pub fn reversed(&self) -> Legs {
        Legs((0..self.0.len()).map(|to| self.0.iter().map(|from| from[to]).collect()).collect())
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

/// The steps to the end, from every touch on the way.
pub struct Tours {
    stops: Stops,
    legs: Legs,
    /// By what has been touched, and the next stop.
    beyond: Vec<u32>,
    _memory: Reservation,
}

impl Tours {
    /// For flights through `stops` that take at least `legs`.
    pub fn new(stops: &Stops, legs: Legs, run: &Run) -> Result<Tours, Halt> {
        let _memory = run.budget().reserve(Tours::bytes_for(stops))?;
        let beyond = vec![0; _memory.bytes() / size_of::<u32>()];
        let mut tours = Tours { stops: stops.clone(), legs, beyond, _memory };
        let mut exits = Vec::new();
        // A touch always leads to a higher number.
        for touched in (1..stops.all().0).rev().map(Touched) {
            run.check()?;
            exits.clear();
            exits.extend(tours.exits(touched));
            for (stop, Touched(earlier)) in stops.leading_to(touched) {
                tours.beyond[earlier as usize * stops.squares().len() + stop] =
                    tours.by_best(stop, exits.iter().copied());
            }
        }
        Ok(tours)
    }

    /// What it takes of the budget.
    pub fn bytes_for(stops: &Stops) -> usize {
        stops.all().0 as usize * stops.squares().len() * size_of::<u32>()
    }

    /// The stops that it is for.
    pub fn stops(&self) -> &Stops {
        &self.stops
    }

    /// The ways on from `touched` to the end.
    #[inline]
    pub fn exits(&self, touched: Touched) -> impl Iterator<Item = Exit> {
        let row = touched.0 as usize * self.stops.squares().len();
        let exit = move |(stop, _)| Exit { stop, beyond: self.beyond[row + stop] };
        self.stops.awaited(touched).map(exit)
    }

    /// The steps of the shortest tour from the last stop, through all the others and back.
    pub fn shortest(&self) -> u32 {
        self.after(Touched::NONE, self.stops.squares().len() - 1)
    }

    /// The steps to the end from a touch of `stop`, with which `touched` have been touched.
    pub fn after(&self, touched: Touched, stop: usize) -> u32 {
        self.by_best(stop, self.exits(touched))
    }

    #[inline]
    fn by_best(&self, from: usize, exits: impl Iterator<Item = Exit>) -> u32 {
        let legs = &self.legs.0[from];
        exits.map(|exit| legs[exit.stop].saturating_add(exit.beyond)).min().unwrap_or(0)
    }

    /// For stops in any order, the ways from `touched` home by the stops in it. If the legs are
    /// [reversed](Legs::reversed), those are the ways by which a flight can have come.
    pub fn entries(&self, touched: Touched) -> impl Iterator<Item = Exit> {
        self.exits(self.stops.mirror(touched))
    }
}
