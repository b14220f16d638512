//! Takes the easier robot through the sets of stops, those of one size at a time.
//!
//! The pass from the start is kept narrow by the legs that are left, each flown on its own. It finds
//! how soon each set can be complete, which keeps the pass from the goal much narrower still.

use engine::{Halt, Run};
use itertools::Itertools;
use parking_lot::Mutex;

use super::allowance::{Allowance, Loan};
use super::field::Field;
use super::flood::{Crossing, Flood, Reached, Seed};
use super::jumps::Jumps;
use crate::bounds::lanes::{HEIGHT, Lanes, Time};
use crate::bounds::strip::Strip;
use crate::bounds::{Approaches, Exit, Legs, StepBound, Tours};
use crate::model::{Touched, UNREACHABLE};
use crate::world::{Cave, Robot, SQUARE_PIXELS, Square};

/// Sets are dealt to the threads in about so many shares.
const SHARES: usize = 256;

/// The states that come to a set of stops by the touch of one.
struct Gate<'a> {
    touched: Touched,
    stop: usize,
    /// By rising steps, and never empty.
    seeds: Box<[Seed]>,
    _memory: Loan<'a>,
}

/// The least steps in which each set can be complete, by its last stop. The sets are in order.
pub struct Arrivals<'a> {
    entries: Vec<(Touched, Exit)>,
    memory: Loan<'a>,
}

/// The bound for each set that a flight can pass through.
pub struct Fields<'a, F>(pub Vec<(Touched, F, Loan<'a>)>);

/// The count for flights of up to `most_steps`.
pub struct Passes<'a> {
    cave: &'a Cave,
    by_squares: &'a StepBound,
    jumps: Jumps,
    most_steps: u16,
    allowance: &'a Allowance,
    idle: Mutex<Vec<Flood<'a>>>,
    run: &'a Run,
}

impl<'a> Passes<'a> {
    pub fn new(
        cave: &'a Cave,
        by_squares: &'a StepBound,
        jumps: Jumps,
        most_steps: u16,
        allowance: &'a Allowance,
        run: &'a Run,
    ) -> Passes<'a> {
        Passes { cave, by_squares, jumps, most_steps, allowance, idle: Mutex::default(), run }
    }

    /// The legs of a robot that may leave each stop at any speed.
    pub fn legs(&self) -> Result<Legs, Halt> {
        let (stops, squares) = (self.by_squares.stops(), self.by_squares.stops().places());
        let legs = self.run.try_map(&(0..squares.len()).collect_vec(), 0, |&from| {
            let exits = &stops.after(from).map(|stop| Exit { stop, beyond: 0 }).collect_vec();
            let seeds = touches_of(squares[from]);
            let (seeds, most_steps) = (&seeds.iter().collect_vec(), self.most_steps);
            let crossing = Crossing { time: Time::Forward, seeds, exits, most_steps };
            let mut legs = vec![UNREACHABLE; exits.len()];
            self.with_flood(|flood| {
                flood.cross(&crossing, self.run, |reached| {
                    for (exit, seed) in reached.touches(exits, squares) {
                        legs[exit] = legs[exit].min(seed.steps.into());
                    }
                    Ok(())
                })
            })?;
            Ok(legs)
        });
        legs.map(Legs)
    }

    /// The pass from the start, where `tours` bound the rest.
    pub fn forward(
        &self,
        Robot { position, velocity }: Robot,
        tours: &Tours,
    ) -> Result<Arrivals<'a>, Halt> {
        let (strip, mut lanes) = (Strip::holding(position, SQUARE_PIXELS), Lanes::EMPTY);
        *lanes.at_mut(velocity.y) = u64::MAX;
        let seed = Seed::new(0, strip, &lanes, strip.row(position));
        let mut gates =
            vec![self.gate(Touched::NONE, self.by_squares.stops().start(), vec![seed])?];
        let mut arrivals = Arrivals { entries: Vec::new(), memory: self.allowance.lend(0)? };
        while !gates.is_empty() {
            let len = arrivals.entries.len() + gates.len();
            arrivals.memory.cover(len * size_of::<(Touched, Exit)>())?;
            arrivals.entries.reserve_exact(gates.len());
            arrivals.entries.extend(gates.iter().map(
                |&Gate { touched, stop, ref seeds, .. }| {
                    (touched, Exit { stop, beyond: seeds[0].steps.into() })
                },
            ));
            gates = self.cross_all(&gates, |flood, gates| {
                let exits = tours.exits(gates[0].touched).collect_vec();
                self.cross(flood, Time::Forward, gates, &exits, |_| Ok(()))
            })?;
        }
        arrivals.entries.sort_unstable_by_key(|&(touched, _)| touched);
        Ok(arrivals)
    }

    /// The pass from the goal. Without `arrivals`, it goes by the squares that are behind.
    pub fn backward<const COLUMNS: i32, const ROWS: i32>(
        &self,
        arrivals: Option<&Arrivals>,
    ) -> Result<Fields<'a, Field<COLUMNS, ROWS>>, Halt> {
        let stops = self.by_squares.stops();
        let mut gates = Vec::new();
        for (stop, touched) in stops.leading_to(stops.all()) {
            gates.push(self.gate(touched, stop, touches_of(stops.squares()[stop]))?);
        }
        let approaches = || Approaches::new(self.by_squares.tours(), self.run);
        let approaches = arrivals.is_none().then(approaches).transpose()?;
        let (fields, bytes_for) = (Mutex::new(Vec::new()), Field::<COLUMNS, ROWS>::bytes_for);
        while !gates.is_empty() {
            gates = self.cross_all(&gates, |flood, gates| {
                let touched = gates[0].touched;
                let exits = match arrivals {
                    Some(arrivals) => arrivals.at(touched).collect_vec(),
                    None => approaches.iter().flat_map(|ways| ways.entries(touched)).collect(),
                };
                let (mut field, mut memory) = (Field::default(), self.allowance.lend(0)?);
                let gates = self.cross(flood, Time::Backward, gates, &exits, |reached| {
                    field.record(reached);
                    // The map may grow in the next call, and then has its old table too.
                    memory.cover(bytes_for(field.patches() + HEIGHT as usize) * 3 / 2)
                })?;
                drop(memory);
                let memory = self.allowance.lend(bytes_for(field.patches()) + 256)?;
                fields.lock().push((touched, field, memory));
                Ok(gates)
            })?;
        }
        Ok(Fields(fields.into_inner()))
    }

    /// Calls `cross` with the gates of each set, and sorts the gates that it finds by their sets.
    fn cross_all(
        &self,
        gates: &[Gate],
        cross: impl Fn(&mut Flood, &[Gate]) -> Result<Vec<Gate<'a>>, Halt> + Sync,
    ) -> Result<Vec<Gate<'a>>, Halt> {
        let sets = gates.chunk_by(|a, b| a.touched == b.touched).collect_vec();
        let shares = sets.chunks(sets.len().div_ceil(SHARES)).collect_vec();
        let found = self.run.try_map(&shares, 0, |sets| {
            self.with_flood(|flood| {
                sets.iter()
                    .map(|gates| cross(flood, gates))
                    .flatten_ok()
                    .try_collect::<_, Vec<_>, _>()
            })
        })?;
        Ok(found.into_iter().flatten().sorted_unstable_by_key(|gate| gate.touched).collect())
    }

    /// Floods one set from its `gates`, and finds those of the sets that its `exits` lead to.
    fn cross(
        &self,
        flood: &mut Flood,
        time: Time,
        gates: &[Gate],
        exits: &[Exit],
        mut visit: impl FnMut(&Reached) -> Result<(), Halt>,
    ) -> Result<Vec<Gate<'a>>, Halt> {
        let (stops, most_steps) = (self.by_squares.stops(), self.most_steps);
        let seeds = gates.iter().flat_map(|gate| &gate.seeds);
        let seeds = &seeds.sorted_by_key(|seed| seed.steps).collect_vec();
        let mut found = vec![Vec::new(); exits.len()];
        flood.cross(&Crossing { time, seeds, exits, most_steps }, self.run, |reached| {
            for (exit, seed) in reached.touches(exits, stops.places()) {
                if exits[exit].beyond <= (most_steps - seed.steps).into() {
                    found[exit].push(seed);
                }
            }
            visit(&reached)
        })?;
        let touches = match time {
            Time::Forward => stops.awaited(gates[0].touched).collect_vec(),
            Time::Backward => stops.leading_to(gates[0].touched).collect(),
        };
        let gate = |(exit, seeds): (&Exit, Vec<Seed>)| {
            let &(stop, touched) = touches.iter().find(|&&(stop, _)| stop == exit.stop)?;
            (!seeds.is_empty()).then(|| self.gate(touched, stop, seeds))
        };
        exits.iter().zip(found).filter_map(gate).collect()
    }

    fn with_flood<T>(&self, work: impl FnOnce(&mut Flood) -> Result<T, Halt>) -> Result<T, Halt> {
        let idle = self.idle.lock().pop();
        let new = || Flood::new(self.cave, self.by_squares, self.jumps, self.allowance);
        let mut flood = idle.map_or_else(new, Ok)?;
        // One that has been stopped is left with states in its fronts.
        work(&mut flood).inspect(|_| self.idle.lock().push(flood))
    }

    fn gate(&self, touched: Touched, stop: usize, seeds: Vec<Seed>) -> Result<Gate<'a>, Halt> {
        // A gate is in several lists while they are sorted.
        let _memory = self.allowance.lend(size_of_val(&seeds[..]) + 4 * size_of::<Gate>())?;
        Ok(Gate { touched, stop, seeds: seeds[..].into(), _memory })
    }
}

/// Every state that touches `stop`, at no steps.
fn touches_of(stop: Square) -> Vec<Seed> {
    let seed = |(strip, rows)| Seed::new(0, strip, &Lanes::FULL, rows);
    Strip::touching(stop, SQUARE_PIXELS).map(seed).collect()
}

impl Arrivals<'_> {
    /// The ways back from `touched` to the start.
    pub fn at(&self, touched: Touched) -> impl Iterator<Item = Exit> {
        let from = &self.entries[self.entries.partition_point(|&(own, _)| own < touched)..];
        from.iter().take_while(move |&&(own, _)| own == touched).map(|&(_, exit)| exit)
    }
}
