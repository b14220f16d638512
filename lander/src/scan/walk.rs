//! The way back: from the goal to the start, by steps whose price is just their difference in slack.
//!
//! The states on cheapest flights have their true slack whatever the order of the search was, and
//! only they pass that test. So the flight does not depend on the threads or the budget.

use std::cell::RefCell;

use engine::memory::BlockWriter;
use engine::snapshot::Decoder;
use engine::store::HashStore;
use engine::{Cost, Halt, Problem, Run, best_first};
use itertools::{Itertools, iproduct};

use super::Setting;
use super::agenda::{Agenda, Assignment};
use super::lanes::{Speeds, Width};
use super::pages::{Pages, Slot};
use super::post::Post;
use super::rooms::{Block, Cell, Heading, Room, STRIP};
use super::sweep::{Output, Scratch, SweepWork};
use super::tables::Table;
use crate::model::{Stage, State};
use crate::wave::{Motion, ORIGINS};
use crate::world::{Jets, MAX_SPEED, Position, Robot, Score, Terrain, Velocity};

/// Ever larger tries at a room: the rows above and below the flight, and the most sweeps. Most
/// flights cross a strip without a turn, and fairly level.
const TRIES: [(i32, u32); 4] = [(64, 1), (192, 4), (640, 16), (i32::MAX / 2, u32::MAX)];

/// What a review expects a step to cost.
const GREED: Cost = 4;

/// A state of a cheapest flight.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Place {
    state: State,
    slack: Cost,
    /// The step that leaves it, or `None` if that is a touch.
    jets: Option<Jets>,
}

pub fn walk(
    setting: &Setting,
    agenda: &Agenda,
    post: Option<&Post>,
    run: &Run,
) -> Result<Vec<Jets>, Halt> {
    let walker = Walker { setting, agenda, post, width: setting.width()?, run };
    let (mut scratch, mut jets) = (Scratch::new(run.budget()), Vec::new());
    let mut place = walker.goal()?;
    while place.state != (State { robot: setting.course.start, stage: Stage::FIRST }) {
        let places = walker.way_to(place, &mut scratch)?;
        jets.extend(places.iter().filter_map(|place| place.jets));
        place = places[places.len() - 1];
    }
    jets.reverse();
    Ok(jets)
}

struct Walker<'a> {
    setting: &'a Setting<'a>,
    agenda: &'a Agenda,
    post: Option<&'a Post>,
    width: Width,
    run: &'a Run,
}

impl Walker<'_> {
    /// The first of the best states at the end of the course.
    fn goal(&self) -> Result<Place, Halt> {
        let (stage, slack) = (self.setting.course.stages.done(), self.agenda.best);
        let blocks = self.agenda.tables.iter();
        let best =
            blocks.filter(|(block, table)| block.stage == stage && table.best_inlet == slack);
        let block = best.map(|(&block, _)| block).min().ok_or_else(gap)?;
        let (rows, inlets) = (self.width.rows(), &self.agenda.tables[&block].inlets);
        for (x, speed) in
            iproduct!(block.strip * STRIP..(block.strip + 1) * STRIP, -MAX_SPEED..=MAX_SPEED)
        {
            let Some(lines) =
                inlets.pin(Slot::entry(Cell { stage, x, band: block.band }, speed))?
            else {
                continue;
            };
            for ((y, line), lane) in iproduct!((-MAX_SPEED..).zip(lines.iter()), 0..rows) {
                if self.width.get(line, lane as usize) == slack {
                    let (position, velocity) =
                        (Position { x, y: block.band * rows + lane }, Velocity { x: speed, y });
                    return Ok(Place {
                        state: State { robot: Robot { position, velocity }, stage },
                        slack,
                        jets: None,
                    });
                }
            }
        }
        Err(gap())
    }

    fn inlets_of(&self, block: Block) -> Result<Table, Halt> {
        match self.post.and_then(|post| Some((post, post.elsewhere(block)?))) {
            Some((post, rank)) => post.team.ask(rank, block.into(), |saved| {
                Table::restore(
                    &mut Decoder::new(saved, self.run.budget()),
                    &mut BlockWriter::default(),
                )
            }),
            None => Ok(self.agenda.inlets_of(block)),
        }
    }

    /// The places before `end`, which is an inlet's, back to another inlet.
    fn way_to(&self, end: Place, scratch: &mut Scratch) -> Result<Vec<Place>, Halt> {
        let mut origins = Vec::new();
        self.origins(end, |origin| origins.push(origin));
        for (reach, sweeps) in TRIES {
            let rooms = origins.iter().filter_map(|origin| self.room_near(origin.state, reach));
            for room in rooms.dedup() {
                let mut review = Review::new(self, room, end)?;
                for _ in 0..sweeps {
                    if !review.sweep(scratch)? {
                        break;
                    } else if let Some(start) = review.first_true(&origins)? {
                        return review.way_from(start);
                    }
                }
            }
        }
        Err(gap())
    }

    /// The part of `state`'s room that is within `reach` rows of it.
    fn room_near(&self, State { robot, stage }: State, reach: i32) -> Option<Room> {
        let (cell, bands) =
            (Cell::holding(robot.position, stage, self.width).0, reach / self.width.rows());
        let room = self.agenda.rooms.holding(cell.block())?;
        let (first_band, end_band) =
            (room.first_band.max(cell.band - bands), room.end_band.min(cell.band + bands + 1));
        Some(Room { first_band, end_band, ..room })
    }

    /// Calls `visit` with all that `place` can have come from, and the slack that each would need.
    fn origins(
        &self,
        Place { state: State { robot, stage }, slack, .. }: Place,
        mut visit: impl FnMut(Place),
    ) {
        let (course, stages) = (self.setting.course, &self.setting.course.stages);
        let stage_before = if stage == stages.done() { stages.landing() } else { Some(stage) };
        let position = robot.position + robot.velocity.reversed();
        let mut thrusts =
            Vec::from_iter(course.cave.fits(position).then(|| Motion::of(robot.velocity)));
        while let Some((thrust, before)) = thrusts.pop().zip(stage_before) {
            let origins = &ORIGINS[thrust.index()];
            thrusts.extend(
                origins
                    .doubled
                    .iter()
                    .filter(|faster| !course.cave.fits(position + faster.velocity())),
            );
            for &(motion, _) in &origins.before_jets {
                let state =
                    State { robot: Robot { position, velocity: motion.velocity() }, stage: before };
                course.steps_from(state.robot, |jets, step, _| {
                    // Resting may be free, and leads nowhere.
                    let is_rest = (state.robot, before) == (robot, stage);
                    if !is_rest && step.robot == robot && stages.after_walls(before, step) == stage
                    {
                        let score = Score {
                            steps: 1,
                            fuel: jets.fuel().into(),
                            wall_hits: step.hit_wall.into(),
                        };
                        visit(Place {
                            state,
                            slack: slack.saturating_add(self.setting.prices.of(score)),
                            jets: Some(jets),
                        });
                    }
                });
            }
        }
        for (stop, stage) in stages.leading_to(stage) {
            if robot.position.touches(stages.stops()[stop]) {
                visit(Place { state: State { robot, stage }, slack, jets: None });
            }
        }
    }
}

fn gap() -> Halt {
    Halt::Contract("the scan's states have a gap")
}

/// A part of a room that is swept again from its inlets, so that all its states are known.
struct Review<'a> {
    walker: &'a Walker<'a>,
    work: Assignment,
    log: Vec<Pages>,
    start: Place,
    failure: RefCell<Option<Halt>>,
}

impl<'a> Review<'a> {
    fn new(walker: &'a Walker<'a>, room: Room, end: Place) -> Result<Review<'a>, Halt> {
        let heading = Heading::of(end.state.robot.velocity.x).reversed();
        let mut work = Assignment {
            room,
            heading,
            tables: room.blocks().map(|block| walker.inlets_of(block)).collect::<Result<_, _>>()?,
            floor: walker.agenda.best,
            least: end.slack,
            urgent: 0,
        };
        work.tables.iter_mut().try_for_each(|table| table.inlets.expand(walker.run.budget()))?;
        Ok(Review {
            walker,
            work,
            log: vec![Pages::default(); room.bands().len()],
            start: end,
            failure: RefCell::default(),
        })
    }

    /// Sweeps the other way than last time, unless nothing can improve.
    fn sweep(&mut self, scratch: &mut Scratch) -> Result<bool, Halt> {
        let (Walker { setting, run, .. }, work) = (self.walker, &mut self.work);
        if work
            .tables
            .iter()
            .flat_map(|table| table.pending)
            .all(|pending| pending.slack < work.least)
        {
            return Ok(false);
        }
        run.check()?;
        work.heading = work.heading.reversed();
        let (output, budget) = (Output::Log(&mut self.log), run.budget());
        SweepWork { setting, work, scratch, output, budget }
            .sweep()
            .map(|states| run.report(states, 0, 0))?;
        Ok(true)
    }

    fn first_true(&self, places: &[Place]) -> Result<Option<Place>, Halt> {
        let is_true =
            |&place: &Place| self.has(place, false).map(|has| has.then_some(place)).transpose();
        places.iter().find_map(is_true).transpose()
    }

    /// Whether `place` has its slack here; if `as_inlet`, already as it comes into the room.
    fn has(
        &self,
        Place { state: State { robot, stage }, slack, .. }: Place,
        as_inlet: bool,
    ) -> Result<bool, Halt> {
        let (width, room, speed) = (self.walker.width, self.work.room, robot.velocity.x);
        let (cell, lane) = Cell::holding(robot.position, stage, width);
        if !room.bands().contains(&cell.band)
            || (cell.block().strip, stage) != (room.strip, room.stage)
        {
            return Ok(false);
        }
        let band = (cell.band - room.first_band) as usize;
        let (pages, slots) = match (&self.work.tables[band], as_inlet, speed.abs()) {
            (table, true, _) => {
                (&table.inlets, [Slot::crossing(cell, speed), Some(Slot::entry(cell, speed))])
            }
            (table, _, ..=1) => (&table.turning, [Some(Slot::turning(cell, speed)), None]),
            _ => (&self.log[band], [Some(Slot::passing(cell, speed)), None]),
        };
        let has = |lines: &Speeds| {
            width.get(&lines[(robot.velocity.y + MAX_SPEED) as usize], lane) == slack
        };
        (slots.into_iter().flatten()).try_fold(false, |found, slot| {
            Ok(found || pages.pin(slot)?.is_some_and(|lines| has(&lines)))
        })
    }

    fn way_from(mut self, start: Place) -> Result<Vec<Place>, Halt> {
        self.start = start;
        let path = best_first(&self, &mut HashStore::new(self.walker.run), self.walker.run)
            .into_result()?;
        self.failure.into_inner().map_or_else(|| Ok(path.ok_or_else(gap)?.states), Err)
    }

    fn or_false(&self, result: Result<bool, Halt>) -> bool {
        result.map_err(|halt| self.failure.replace(Some(halt))).unwrap_or(false)
    }
}

/// All its paths cost the same, so any will do. It prefers few steps and few jets, and its estimate
/// is too high on purpose: that makes it head for more slack, and not try every path.
impl Problem for Review<'_> {
    type State = Place;

    fn start(&self) -> Place {
        self.start
    }

    fn successors(&self, &place: &Place, mut visit: impl FnMut(Place, Cost)) {
        self.walker.origins(place, |origin| {
            if self.or_false(self.has(origin, false)) {
                visit(origin, origin.jets.map_or(0, |jets| 1 + Cost::from(jets.fuel())));
            }
        });
    }

    fn is_goal(&self, &place: &Place) -> bool {
        self.or_false(self.has(place, true))
    }

    fn remaining_cost(&self, place: &Place) -> Cost {
        let Setting { prices, .. } = self.walker.setting;
        self.walker.setting.full_slack().saturating_sub(place.slack) / prices.step.max(prices.fuel)
            * GREED
    }
}
