//! Moving planes across tiles, and mailing them.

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
use crate::space::Stage;
use crate::world::Velocity;

/// How far into a step a parcel's planes are.
#[derive(Clone, Copy)]
pub enum Phase {
    /// Between steps.
    State,
    /// The jets have fired, and the walls have not had their say.
    Thrust,
    /// The walls have had their say, and the move is still to be made.
    Move,
}

/// The mail of one visit.
pub struct Post<'a, 'b> {
    pub visit: &'a mut Visit<'b>,
    pub tile: Tile,
    heading: Heading,
    routes: Routes,
}

impl<'a, 'b> Post<'a, 'b> {
    #[inline(always)]
    pub fn new(visit: &'a mut Visit<'b>, routes: Routes) -> Post<'a, 'b> {
        let (tile, heading) = routes.locate(visit.address());
        Post { visit, tile, heading, routes }
    }

    /// Merges the inbox into `sets`, which are in the order of [`Phase`].
    #[inline(always)]
    pub fn receive<const N: usize>(
        &self,
        vectors: impl Vectors,
        table: &Table,
        sets: [&mut PlaneSet; N],
    ) -> Result<(), Halt> {
        // Parcels are short and far apart, so their cache misses are all started before any is read.
        for (_, parcel) in self.visit.inbox() {
            for plane in Planes::from_parcel(&parcel.pin()?).planes {
                vectors.prefetch(plane);
            }
        }
        for (phase, parcel) in self.visit.inbox() {
            for (motion, plane) in Planes::from_parcel(&parcel.pin()?).iter() {
                table.prefetch(vectors, motion);
                sets[usize::from(phase)].add(vectors, motion, plane);
            }
        }
        Ok(())
    }

    /// Hands planes to the same tile at another stage.
    pub fn send_to_stage(
        &mut self,
        stage: Stage,
        (delay, phase): (Cost, Phase),
        planes: Planes,
    ) -> Result<(), Halt> {
        self.send(Tile { stage, ..self.tile }, self.heading, delay, phase, planes)
    }

    #[inline]
    fn send(
        &mut self,
        tile: Tile,
        heading: Heading,
        delay: Cost,
        phase: Phase,
        planes: Planes,
    ) -> Result<(), Halt> {
        let address = self.routes.address(tile, heading);
        planes.parcels().try_for_each(|parts| self.visit.send(delay, address, phase as u8, &parts))
    }
}

/// For a rotation by so many rows, those that did not wrap round.
static UNWRAPPED_ROWS: [Plane; ROWS as usize] = {
    let mut masks = [Plane::FULL; _];
    let mut rows = 1;
    while rows < masks.len() {
        masks[rows] = masks[rows - 1];
        masks[rows].0[rows - 1] = 0;
        rows += 1;
    }
    masks
};

/// The same for columns.
static UNWRAPPED_COLUMNS: [Plane; COLUMNS as usize] = {
    let mut masks = [Plane::FULL; _];
    let mut columns = 1;
    while columns < masks.len() {
        masks[columns] = Plane([!0 << columns; _]);
        columns += 1;
    }
    masks
};

/// Outgoing planes for a tile and its eight neighbours, in reading order.
#[derive(Clone, Copy, Zeroable)]
pub struct Outgoing([PlaneList; 9]);

impl Outgoing {
    const HERE: usize = 4;

    /// Moves `plane` by `by`, and files its pieces under the four tiles that it then overlaps.
    #[inline(always)]
    pub fn shift(&mut self, vectors: impl Vectors, motion: Motion, plane: Plane, by: Velocity) {
        let (right, down) = (by.x.rem_euclid(COLUMNS) as u32, by.y.rem_euclid(ROWS) as u32);
        let moved = vectors.rotate(plane, right, down);
        // What has wrapped round belongs to the next tile to the right or below.
        let (top, bottom) = vectors.split(moved, UNWRAPPED_ROWS[down as usize]);
        let top_left = 3 * usize::from(by.y >= 0) + usize::from(by.x >= 0);
        for (list, rows) in [(top_left, top), (top_left + 3, bottom)] {
            let (left, right) = vectors.split(rows, UNWRAPPED_COLUMNS[right as usize]);
            self.0[list].push(vectors, motion, left);
            self.0[list + 1].push(vectors, motion, right);
        }
    }

    /// The pieces that have stayed in the tile, which are then not mailed.
    #[inline(always)]
    pub fn take_own(&mut self) -> Planes<'_> {
        self.0[Self::HERE].take()
    }

    #[inline(always)]
    pub fn is_crowded(&self) -> bool {
        self.0.iter().any(PlaneList::is_crowded)
    }

    /// Mails the shifted pieces, but for those beyond the top or the left of the map.
    #[inline]
    pub fn send(&mut self, post: &mut Post, delay: Cost, phase: Phase) -> Result<(), Halt> {
        for (index, list) in self.0.iter_mut().enumerate().filter(|(_, list)| !list.is_empty()) {
            let (right, down, planes) = (index as i16 % 3 - 1, index as i16 / 3 - 1, list.take());
            let Tile { stage, row, column } = post.tile;
            let place = row.checked_add_signed(down).zip(column.checked_add_signed(right));
            if let Some((row, column)) = place {
                let heading = post.heading.crossing(right, down);
                post.send(Tile { stage, row, column }, heading, delay, phase, planes)?;
            }
        }
        Ok(())
    }

    /// Files `plane` for a later layer of the same tile, in which it will move `toward` that way.
    #[inline(always)]
    pub fn hold(
        &mut self,
        vectors: impl Vectors,
        post: &Post,
        motion: Motion,
        plane: Plane,
        toward: Velocity,
    ) {
        let heading =
            if post.routes == Routes::Swept { Heading::of(toward) } else { Heading::default() };
        self.0[heading.index()].push(vectors, motion, plane);
    }

    /// Mails what [`Outgoing::hold`] has filed.
    #[inline]
    pub fn send_held(&mut self, post: &mut Post, delay: Cost, phase: Phase) -> Result<(), Halt> {
        for (index, list) in
            self.0[..Heading::COUNT].iter_mut().enumerate().filter(|(_, list)| !list.is_empty())
        {
            post.send(post.tile, Heading::from_index(index), delay, phase, list.take())?;
        }
        Ok(())
    }
}
