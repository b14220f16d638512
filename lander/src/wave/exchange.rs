//! Moving planes across tiles, and sending them.

use bytemuck::Zeroable;
use engine::layered::Visit;
use engine::{Cost, Halt};

use super::motion::Motion;
use super::plane::{COLUMNS, Plane, ROWS};
use super::routes::{Heading, Routes};
use super::sets::{PlaneList, PlaneSet, Planes};
use super::table::Table;
use super::tile::Tile;
use super::vectors::Vectors;
use crate::model::Stage;
use crate::world::{MAX_SPEED, Velocity};

/// How far into a step a batch's planes are.
#[derive(Clone, Copy)]
pub enum Part {
    /// Between steps.
    State,
    /// The jets have fired, and the walls have not had their say.
    Thrust,
    /// The walls have had their say, and the move is still to be made.
    Move,
}

/// What one visit receives and sends.
pub struct Exchange<'a, 'b> {
    pub visit: &'a mut Visit<'b>,
    pub tile: Tile,
    heading: Heading,
    routes: Routes,
}

impl<'a, 'b> Exchange<'a, 'b> {
    #[inline(always)]
    pub fn new(visit: &'a mut Visit<'b>, routes: Routes) -> Exchange<'a, 'b> {
        let (tile, heading) = routes.locate(visit.address());
        Exchange { visit, tile, heading, routes }
    }

    /// Merges the inbox into `sets`, which are in the order of [`Part`].
    #[inline(always)]
    pub fn receive<const N: usize>(
        &self,
        vectors: impl Vectors,
        table: &Table,
        sets: [&mut PlaneSet; N],
    ) -> Result<(), Halt> {
        table.clearance.prefetch();
        // Batches are short and far apart, so their cache misses are all started before any is read.
        for (_, batch) in self.visit.inbox() {
            Planes::from_batch(&batch.pin()?).planes.iter().for_each(engine::system::prefetch);
        }
        for (part, batch) in self.visit.inbox() {
            for (motion, plane) in Planes::from_batch(&batch.pin()?).iter() {
                table.prefetch(motion);
                sets[usize::from(part)].add(vectors, motion, plane);
            }
        }
        Ok(())
    }

    /// Hands planes to the same tile at another stage.
    pub fn send_to_stage(
        &mut self,
        stage: Stage,
        (delay, part): (Cost, Part),
        planes: Planes,
    ) -> Result<(), Halt> {
        self.send(Tile { stage, ..self.tile }, self.heading, delay, part, planes)
    }

    #[inline]
    fn send(
        &mut self,
        tile: Tile,
        heading: Heading,
        delay: Cost,
        part: Part,
        planes: Planes,
    ) -> Result<(), Halt> {
        let address = self.routes.address(tile, heading);
        planes.batches().try_for_each(|parts| self.visit.send(delay, address, part as u8, &parts))
    }
}

/// For each speed, the rows and the columns that a move at that speed can reach from within a tile.
static REACHED: [[Plane; 2]; Velocity::SPAN.next_power_of_two()] = {
    let mut masks = [[Plane::EMPTY; 2]; _];
    let mut speed = -MAX_SPEED;
    while speed <= MAX_SPEED {
        masks[(speed + MAX_SPEED) as usize] = [
            Plane::rectangle([0, COLUMNS - 1], [speed, ROWS - 1 + speed]),
            Plane::rectangle([speed, COLUMNS - 1 + speed], [0, ROWS - 1]),
        ];
        speed += 1;
    }
    masks
};

/// Outgoing planes for a tile and its eight neighbours, in reading order.
#[derive(Clone, Copy, Zeroable)]
pub struct Outgoing([PlaneList; 9]);

impl Outgoing {
    /// Moves `plane` by `by`. Files the pieces that leave the tile, and returns the one that stays.
    #[inline(always)]
    pub fn shift(
        &mut self,
        vectors: impl Vectors,
        motion: Motion,
        plane: Plane,
        by: Velocity,
    ) -> Plane {
        let (right, down) = (by.x.rem_euclid(COLUMNS) as u32, by.y.rem_euclid(ROWS) as u32);
        let moved = vectors.rotate(plane, right, down);
        // What lies out of reach has wrapped round, and belongs to a neighbour.
        let reached = |speed: i32| &REACHED[(speed + MAX_SPEED) as usize % REACHED.len()];
        let ([rows, _], [_, columns]) = (reached(by.y), reached(by.x));
        let (level, crossed) = vectors.split(moved, *rows);
        let (stayed, beside) = vectors.split(level, *columns);
        let (straight, diagonal) = vectors.split(crossed, *columns);
        let (column, row) = (if by.x < 0 { 0 } else { 2 }, if by.y < 0 { 0 } else { 2 });
        self.list(1, column).push(vectors, motion, beside);
        self.list(row, 1).push(vectors, motion, straight);
        self.list(row, column).push(vectors, motion, diagonal);
        stayed
    }

    /// Files `plane` under the tile itself.
    #[inline(always)]
    pub fn stay(&mut self, vectors: impl Vectors, motion: Motion, plane: Plane) {
        self.list(1, 1).push(vectors, motion, plane);
    }

    #[inline(always)]
    fn list(&mut self, row: usize, column: usize) -> &mut PlaneList {
        &mut self.0[3 * row + column]
    }

    #[inline(always)]
    pub fn is_crowded(&self) -> bool {
        self.0.iter().any(PlaneList::is_crowded)
    }

    /// Sends the shifted pieces, but for those beyond the top or the left of the map.
    #[inline]
    pub fn send(&mut self, exchange: &mut Exchange, delay: Cost, part: Part) -> Result<(), Halt> {
        for (index, list) in self.0.iter_mut().enumerate().filter(|(_, list)| !list.is_empty()) {
            let (right, down, planes) = (index as i16 % 3 - 1, index as i16 / 3 - 1, list.take());
            let Tile { stage, row, column } = exchange.tile;
            let place = row.checked_add_signed(down).zip(column.checked_add_signed(right));
            if let Some((row, column)) = place {
                let heading = exchange.heading.crossing(right, down);
                exchange.send(Tile { stage, row, column }, heading, delay, part, planes)?;
            }
        }
        Ok(())
    }

    /// Files `plane` for a later layer of the same tile, in which it will move `toward` that way.
    #[inline(always)]
    pub fn hold(
        &mut self,
        vectors: impl Vectors,
        exchange: &Exchange,
        motion: Motion,
        plane: Plane,
        toward: Velocity,
    ) {
        let heading =
            if exchange.routes == Routes::Swept { Heading::of(toward) } else { Heading::default() };
        self.0[heading.index()].push(vectors, motion, plane);
    }

    /// Sends what [`Outgoing::hold`] has filed.
    #[inline]
    pub fn send_held(
        &mut self,
        exchange: &mut Exchange,
        delay: Cost,
        part: Part,
    ) -> Result<(), Halt> {
        let lists = self.0[..Heading::COUNT].iter_mut().enumerate();
        for (index, list) in lists.filter(|(_, list)| !list.is_empty()) {
            exchange.send(exchange.tile, Heading::from_index(index), delay, part, list.take())?;
        }
        Ok(())
    }
}
