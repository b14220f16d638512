//! Distances modulo 3, and the paths that can be read from them.

use super::depths::Depths;
use super::kernel::search;
use super::place::Place;
use crate::memory::Reservation;
use crate::{Cost, Halt, Numbered, Path, Run};

/// Every state's distance from the nearest start, modulo 3, at two bits a state.
///
/// Where moves can be undone, neighbours' distances differ by at most 1, so the remainders say
/// which neighbour is nearer. The field stays in the run's budget, and can spill. While it is being
/// built, the search takes its own two bits a state besides.
pub struct DistanceField<P> {
    problem: P,
    depths: Depths,
    /// Sorted.
    starts: Vec<Place>,
    layer_sizes: Vec<u64>,
    _memory: Reservation,
}

impl<P: Numbered + Sync> DistanceField<P> {
    /// Searches everything that `starts` lead to. They replace the problem's own start.
    pub fn new(
        problem: P,
        starts: impl IntoIterator<Item = P::State>,
        run: &Run,
    ) -> Result<DistanceField<P>, Halt> {
        let mut memory = Reservation::empty(run.budget());
        let mut places = Vec::new();
        for start in starts {
            memory.cover(2 * size_of_val(&places[..]))?;
            places.push(Place::of(&problem, &start)?);
        }
        places.sort_unstable();
        let mut depths = Depths::new(run.budget());
        let layer_sizes = search(&problem, &places, Some(&mut depths), run)?;
        Ok(DistanceField { problem, depths, starts: places, layer_sizes, _memory: memory })
    }

    /// The problem that was searched.
    pub fn problem(&self) -> &P {
        &self.problem
    }

    /// The number of states at distance 0, 1, 2 and so on.
    pub fn layer_sizes(&self) -> &[u64] {
        &self.layer_sizes
    }

    /// The distance of `state` modulo 3, or `None` if no start leads to it.
    #[inline]
    pub fn distance_mod_3(&self, state: &P::State) -> Result<Option<Cost>, Halt> {
        self.depths.get(Place::of(&self.problem, state)?)
    }

    /// The distance of `state` in one look-up, given that of a state one reversible move away.
    ///
    /// This makes the field a pattern database: take the first distance from
    /// [`DistanceField::path_from`], and let each state of the larger search carry its own.
    #[inline]
    pub fn distance_beside(&self, state: &P::State, neighbour: Cost) -> Result<Cost, Halt> {
        let distance = self.distance_mod_3(state)?.and_then(|remainder| {
            let rise = (remainder + 4 - neighbour % 3) % 3;
            neighbour.checked_add(rise)?.checked_sub(1)
        });
        distance.ok_or(Halt::Contract("a state is not next to one at the distance given"))
    }

    /// A shortest path from `state` to the nearest start, or `None` if no start leads to `state`.
    ///
    /// It takes only moves that can be undone, which proves its cost to be the distance from the
    /// starts. Where there is no such way on, it fails with [`Halt::Contract`].
    pub fn path_from(&self, state: &P::State) -> Result<Option<Path<P::State>>, Halt> {
        let Some(mut remainder) = self.distance_mod_3(state)? else { return Ok(None) };
        let (mut states, mut here) = (Vec::new(), state.clone());
        while self.starts.binary_search(&Place::of(&self.problem, &here)?).is_err() {
            if states.len() >= self.layer_sizes.len() {
                return Err(Halt::Contract("the moves have changed since the field was built"));
            }
            remainder = (remainder + 2) % 3;
            let nearer = self.neighbour_at(&here, remainder)?;
            states.push(std::mem::replace(&mut here, nearer));
        }
        let cost = states.len() as Cost;
        states.push(here);
        Ok(Some(Path { states, cost }))
    }

    fn neighbour_at(&self, state: &P::State, remainder: Cost) -> Result<P::State, Halt> {
        let number = self.problem.number(state);
        for next in self.successors(state) {
            if self.distance_mod_3(&next)? == Some(remainder)
                && self.successors(&next).iter().any(|back| self.problem.number(back) == number)
            {
                return Ok(next);
            }
        }
        Err(Halt::Contract("a move cannot be undone, so the distance field has no way back"))
    }

    fn successors(&self, state: &P::State) -> Vec<P::State> {
        let mut successors = Vec::new();
        self.problem.successors(state, |next, _| successors.push(next));
        successors
    }
}
