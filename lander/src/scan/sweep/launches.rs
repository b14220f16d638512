//! The second half: the side jets and the walls, which decide the move.

use engine::Halt;

use super::arrivals::Lifted;
use super::state::{CellScratch, SPAN, Scratch, Sweep, TOP, place, vertical};
use crate::model::Walls;
use crate::scan::lanes::{Lanes, Line, UNREACHED};
use crate::wave::Vectors;
use crate::world::MAX_SPEED;

impl<L: Lanes> Sweep<'_, '_, L> {
    /// Starts the moves of a cell's lifted states.
    #[inline(always)]
    pub fn launch(&mut self, band: usize, lifted: Lifted) -> Result<(), Halt> {
        let (lanes, bits, prices) = (self.lanes, self.lanes.bits(), self.setting.prices);
        let (step, fuel, wall) =
            (lanes.splat(prices.step), lanes.splat(prices.fuel), lanes.splat(prices.wall));
        // A bit for each speed that the side jets can give: the same, two more or less, and the limit
        // from one below it.
        let same = lifted >> place(0);
        let mut thrusts = same | lifted << (2 - place(0)) | same >> 2 | (same << 1 & 1 << TOP);
        let mut braked_speeds = 0_u16;
        self.lines += u64::from(lifted.count_ones()) * SPAN as u64;
        for speed in (1..=TOP).rev() {
            if thrusts >> speed & 1 == 0 {
                continue;
            }
            let Scratch { ring, clearance, bands, cell, .. } = &mut *self.scratch;
            let CellScratch { lifted: by_speed, braked, .. } = &mut **cell;
            let source = |speed| {
                if lifted >> place(speed) & 1 != 0 { &by_speed[place(speed)] } else { &UNREACHED }
            };
            let (same, slower) = (source(speed as i32), source(speed as i32 - 2));
            let faster = source(if speed == TOP { MAX_SPEED - 1 } else { speed as i32 + 2 });
            let (slot, arriving) = (
                Self::slot(speed, self.turn + speed),
                &mut bands[band].arriving[(self.turn + speed) % 16],
            );
            let is_first = *arriving >> speed & 1 == 0;
            *arriving |= 1 << speed;
            let target = clearance.column_at(self.x + speed as i32 * self.work.heading.sign());
            let (was_braked, is_near_stone) = (
                braked_speeds >> speed & 1 != 0,
                clearance.is_near_stone(bits, L::WIDTH, target, band),
            );

            if is_first && !was_braked && !is_near_stone {
                for index in 0..SPAN {
                    let sideways = lanes.sub(lanes.max(slower[index], faster[index]), fuel);
                    *ring.line_mut(slot + index, band) =
                        lanes.pay(lanes.max(same[index], sideways), step);
                }
                continue;
            }

            let (halves, wholes) = braked.split_at_mut(speed.min(TOP / 2 + 1));
            let (half, mut any_hit) = (&mut halves[speed / 2], Line::EMPTY);
            if braked_speeds >> (speed / 2) & 1 == 0 {
                *half = [Line::EMPTY; _];
            }
            let earlier = wholes.first().filter(|_| was_braked);
            for index in 0..SPAN {
                let sideways = lanes.sub(lanes.max(slower[index], faster[index]), fuel);
                let mut moving = lanes.pay(lanes.max(same[index], sideways), step);
                // A step pays for one hit, however often its speed is halved.
                let mut hitting = lanes.sub(moving, wall);
                if let Some(&paid) =
                    earlier.and_then(|lines| lines.get(index.wrapping_sub(TOP / 2)))
                {
                    (moving, hitting) = (lanes.max(moving, paid), lanes.max(hitting, paid));
                }
                let clear = clearance.masks.shifted(L::WIDTH, target, band, vertical(index));
                let halved = &mut half[(vertical(index) / 2 + TOP as i32 / 2) as usize];
                *halved = lanes.max(*halved, bits.minus(hitting, clear));
                any_hit = bits.or(any_hit, *halved);
                let launched = ring.line_mut(slot + index, band);
                moving = bits.and(moving, clear);
                *launched = if is_first { moving } else { lanes.max(moving, *launched) };
            }
            match self.setting.course.walls {
                Walls::Brake if bits.any(any_hit) => {
                    (braked_speeds, thrusts) =
                        (braked_speeds | 1 << (speed / 2), thrusts | 1 << (speed / 2))
                }
                Walls::Land if speed == 1 => {
                    let mut blocked = Line::EMPTY;
                    for index in TOP..=TOP + 2 {
                        let sideways = lanes.sub(lanes.max(slower[index], faster[index]), fuel);
                        let moving = lanes.pay(lanes.max(same[index], sideways), step);
                        let clear =
                            clearance.masks.shifted(L::WIDTH, target, band, vertical(index));
                        blocked = lanes.max(blocked, bits.minus(moving, clear));
                    }
                    if bits.any(blocked) {
                        self.land(band, lanes.pay(blocked, wall))?;
                    }
                }
                _ => {}
            }
        }

        match (lifted >> place(2) & 1 != 0, braked_speeds & 1 != 0) {
            (false, false) => Ok(()),
            (by_jet, by_wall) => self.stop_sideways(band, by_jet, by_wall),
        }
    }
}
