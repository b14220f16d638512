//! The least fuel with which an easier robot gets anywhere, found a unit at a time.
//!
//! That robot keeps the true vertical physics, to the pixel, and moves sideways as a [`Gearbox`]
//! says. It may take a hit wherever its move could end in stone, and may move wherever it could fit.
//! So it can shadow any real flight, step for step, at no more than the real fuel.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use engine::memory::{Reservation, map_bytes};
use engine::{Halt, Run};
use rustc_hash::FxHashMap;

use super::gears::{Gearbox, MAX_PRICE};
use crate::bounds::lanes::{HEIGHT, Lanes, Time};
use crate::bounds::strip::{Stone, Strip};
use crate::world::{Cave, Mission};

/// Work waits in a ring, for the present fuel and for all that one step's jets can add.
const TURNS: usize = MAX_PRICE as usize + 2;
/// What the allocator adds to a block, and what a list of it can take while that grows.
const OVERHEAD_BYTES: usize = 64;
/// More than a visit adds.
const VISIT_BYTES: usize = 64 << 10;

/// Robots between two steps, in one strip and gear, and the fuel that brought them there.
#[derive(Clone, Copy)]
pub struct Robots {
    pub strip: Strip,
    pub gear: usize,
    pub lanes: Lanes,
    pub fuel: u32,
}

impl Robots {
    pub fn at_start(mission: &Mission, gearbox: &Gearbox) -> Robots {
        let position = mission.start().position;
        let lanes = Lanes::by_speed(|speed| u64::from(speed == 0) << (position.y % HEIGHT));
        let strip = Strip::holding(position, gearbox.cell_width);
        Robots { strip, gear: gearbox.neutral(), lanes, fuel: 0 }
    }
}

/// What a flood is for.
pub trait Watcher {
    /// Is shown the robots that arrive, some of them again at more fuel, and may drop any.
    fn meet(&mut self, robots: &mut Robots);
}

struct Site {
    strip: Strip,
    open: u64,
    /// Empty if the strip is solid stone.
    by_gear: Box<[Place]>,
}

/// One gear in one strip. A *move* is a robot whose jets have fired.
struct Place {
    blocking: u128,
    arrivals: Option<Box<Lanes>>,
    moves: [Option<Box<Lanes>>; TURNS],
    /// The moves that have been made.
    seen: Lanes,
}

/// A place with work to do. Tickets sort as free moves lead: onward, down and to slower gears. That
/// saves visits, and changes no result.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Ticket(u64);

impl Ticket {
    const SITE_BITS: u32 = 24;
    const GEAR_BITS: u32 = 5;

    #[inline(always)]
    fn new(site: usize, strip: Strip, gear: usize, heading: i32) -> Ticket {
        let sweep = u64::from(heading >= 0);
        let onward = ((heading | 1) * strip.cell + (1 << 18)) as u64;
        let rank = (sweep << 19 | onward) << 14 | strip.band as u64;
        Ticket((rank << Self::GEAR_BITS | gear as u64) << Self::SITE_BITS | site as u64)
    }

    #[inline(always)]
    fn site(self) -> usize {
        (self.0 % (1 << Self::SITE_BITS)) as usize
    }

    #[inline(always)]
    fn gear(self) -> usize {
        (self.0 >> Self::SITE_BITS) as usize % (1 << Self::GEAR_BITS)
    }
}

pub struct Flood<'a> {
    /// All the robots that take less have been met.
    pub fuel: u32,
    cave: &'a Cave,
    gearbox: &'a Gearbox,
    /// By falling fuel.
    seeds: Vec<Robots>,
    sites: Vec<Site>,
    numbers: FxHashMap<Strip, u32>,
    now: BinaryHeap<Reverse<Ticket>>,
    later: [Vec<Ticket>; TURNS],
    spares: Spares,
    /// Those of the seeds and the sites.
    lasting_bytes: usize,
    memory: Reservation,
}

impl<'a> Flood<'a> {
    pub fn new(
        mut seeds: Vec<Robots>,
        cave: &'a Cave,
        gearbox: &'a Gearbox,
        run: &Run,
    ) -> Result<Self, Halt> {
        seeds.sort_unstable_by_key(|seed| Reverse(seed.fuel));
        let bytes = seeds.capacity() * size_of::<Robots>();
        Ok(Flood {
            fuel: seeds.last().map_or(0, |seed| seed.fuel),
            cave,
            gearbox,
            seeds,
            sites: Vec::new(),
            numbers: FxHashMap::default(),
            now: BinaryHeap::new(),
            later: Default::default(),
            spares: Spares::default(),
            lasting_bytes: bytes,
            memory: run.budget().reserve(bytes)?,
        })
    }

    /// About what a flood of so many open `squares` takes.
    pub fn bytes_for(squares: usize, gearbox: &Gearbox) -> usize {
        2 * squares / gearbox.cell_width as usize * gearbox.gears.len() * size_of::<Place>()
    }

    /// Whether all the robots that there can be have been met.
    pub fn is_over(&self) -> bool {
        self.seeds.is_empty() && self.later.iter().all(Vec::is_empty)
    }

    /// Shows `watcher` the robots that take just [`Flood::fuel`], and raises that by one.
    pub fn rise(&mut self, watcher: &mut impl Watcher, run: &Run) -> Result<(), Halt> {
        while let Some(seed) = self.seeds.pop_if(|seed| seed.fuel == self.fuel) {
            self.make_room()?;
            self.add_arrivals(seed.strip, seed.gear, &seed.lanes);
        }
        pulp::Arch::new().dispatch(Layer { flood: self, watcher, run })?;
        self.fuel += 1;
        Ok(())
    }

    #[inline(always)]
    fn visit_all(&mut self, watcher: &mut impl Watcher, run: &Run) -> Result<(), Halt> {
        // Sorting what is known beforehand keeps the heap small.
        let mut due = std::mem::take(&mut self.later[self.turn(0)]);
        due.sort_unstable_by_key(|&ticket| Reverse(ticket));
        loop {
            let is_first = |due: &mut Ticket| self.now.peek().is_none_or(|now| *due < now.0);
            let Some(ticket) = due.pop_if(is_first).or_else(|| Some(self.now.pop()?.0)) else {
                return Ok(());
            };
            run.check()?;
            self.make_room()?;
            self.visit(ticket.site(), ticket.gear(), watcher);
        }
    }

    #[inline(always)]
    fn visit(&mut self, site: usize, number: usize, watcher: &mut impl Watcher) {
        let (turn, gearbox) = (self.turn(0), self.gearbox);
        let gear = &gearbox.gears[number];
        let Site { strip, open, ref mut by_gear } = self.sites[site];
        let place = &mut by_gear[number];
        let lanes = self.spares.take(&mut place.arrivals).within(open);
        let mut arrived = Robots { strip, gear: number, lanes, fuel: self.fuel };
        watcher.meet(&mut arrived);

        let mut moves = self.spares.take(&mut place.moves[turn]);
        moves.add(&arrived.lanes.coasting());
        let mut moves = moves.without(&place.seen);
        if !moves.is_empty() {
            let may_stay = gear.cells.contains(&0);
            if may_stay {
                moves.coast_within(open, &place.seen);
            }
            place.seen.add(&moves);
            if place.blocking != 0 {
                let halved = moves.and(&gearbox.may_hit).halved(place.blocking);
                if !halved.is_empty() {
                    for hit in &gear.hits {
                        self.add_moves(site, hit.gear, &halved, hit.price);
                    }
                }
            }
            let moved = moves.moved(Time::Forward);
            for (down, lanes) in (-1..2).zip(&moved) {
                if lanes.is_empty() {
                    continue;
                }
                for right in *gear.cells.start()..gear.cells.end() + 1 {
                    if (right, down) != (0, 0) {
                        let next = Strip { cell: strip.cell + right, band: strip.band + down };
                        self.add_arrivals(next, number, lanes);
                    }
                }
            }
            if may_stay {
                let mut stayed = Robots { lanes: moved[1].within(open), ..arrived };
                watcher.meet(&mut stayed);
                arrived.lanes.add(&stayed.lanes);
            }
        }
        if !arrived.lanes.is_empty() {
            let (coasting, lifted) = (arrived.lanes.coasting(), arrived.lanes.lifted());
            self.add_moves(site, number, &lifted, 1);
            for shift in &gear.shifts {
                self.add_moves(site, shift.gear, &coasting, shift.price);
                self.add_moves(site, shift.gear, &lifted, shift.price + 1);
            }
        }
    }

    #[inline(always)]
    fn add_arrivals(&mut self, strip: Strip, gear: usize, lanes: &Lanes) {
        let site =
            self.numbers.get(&strip).copied().unwrap_or_else(|| self.new_site(strip)) as usize;
        if lanes.rows() & self.sites[site].open != 0 {
            let turn = self.turn(0);
            let place = &mut self.sites[site].by_gear[gear];
            if place.arrivals.is_none() && place.moves[turn].is_none() {
                let heading = self.gearbox.gears[gear].slowest.signum();
                self.now.push(Reverse(Ticket::new(site, strip, gear, heading)));
            }
            self.spares.add(&mut place.arrivals, lanes);
        }
    }

    #[inline(always)]
    fn add_moves(&mut self, site: usize, gear: usize, lanes: &Lanes, price: u32) {
        let turn = self.turn(price);
        let Site { strip, ref mut by_gear, .. } = self.sites[site];
        let place = &mut by_gear[gear];
        let lanes = lanes.without(&place.seen);
        if lanes.is_empty() {
            return;
        }
        if place.moves[turn].is_none() {
            let ticket = Ticket::new(site, strip, gear, self.gearbox.gears[gear].slowest.signum());
            match price {
                0 if place.arrivals.is_some() => {}
                0 => self.now.push(Reverse(ticket)),
                _ => self.later[turn].push(ticket),
            }
        }
        self.spares.add(&mut place.moves[turn], &lanes);
    }

    #[cold]
    fn new_site(&mut self, strip: Strip) -> u32 {
        let stone = Stone::around(strip, self.gearbox.cell_width, self.cave);
        let open = stone.open();
        let gears = if open == 0 { &[] } else { &self.gearbox.gears[..] };
        let places = gears.iter().map(|gear| Place {
            blocking: stone.blocking(&gear.cells),
            arrivals: None,
            moves: Default::default(),
            seen: Lanes::EMPTY,
        });
        let site = self.sites.len() as u32;
        self.numbers.insert(strip, site);
        self.sites.push(Site { strip, open, by_gear: places.collect() });
        self.lasting_bytes +=
            gears.len() * size_of::<Place>() + 3 * size_of::<Site>() + OVERHEAD_BYTES;
        site
    }

    #[inline(always)]
    fn make_room(&mut self) -> Result<(), Halt> {
        let lanes = self.spares.made * (size_of::<Lanes>() + OVERHEAD_BYTES);
        let index = map_bytes::<Strip, u32>(self.sites.len() + 8);
        self.memory.cover(self.lasting_bytes + lanes + index + VISIT_BYTES)
    }

    #[inline(always)]
    fn turn(&self, price: u32) -> usize {
        (self.fuel + price) as usize % TURNS
    }
}

/// One rise of a flood, compiled for the widest vectors that there are.
struct Layer<'a, 'b, W> {
    flood: &'a mut Flood<'b>,
    watcher: &'a mut W,
    run: &'a Run,
}

impl<W: Watcher> pulp::WithSimd for Layer<'_, '_, W> {
    type Output = Result<(), Halt>;

    #[inline(always)]
    fn with_simd<S: pulp::Simd>(self, _: S) -> Self::Output {
        self.flood.visit_all(self.watcher, self.run)
    }
}

/// Only the front has work, so its lanes are handed on and stay in the cache.
#[derive(Default)]
struct Spares {
    #[expect(clippy::vec_box, reason = "the boxes are what is reused")]
    free: Vec<Box<Lanes>>,
    made: usize,
}

impl Spares {
    #[inline(always)]
    fn add(&mut self, slot: &mut Option<Box<Lanes>>, lanes: &Lanes) {
        if let Some(known) = slot {
            known.add(lanes);
        } else if let Some(spare) = self.free.pop() {
            **slot.insert(spare) = *lanes;
        } else {
            (*slot, self.made) = (Some(Box::new(*lanes)), self.made + 1);
        }
    }

    #[inline(always)]
    fn take(&mut self, slot: &mut Option<Box<Lanes>>) -> Lanes {
        let Some(spare) = slot.take() else { return Lanes::EMPTY };
        let lanes = *spare;
        self.free.push(spare);
        lanes
    }
}
