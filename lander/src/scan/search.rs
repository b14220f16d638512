//! The threads that work through a scan's agenda.

use std::io::{Read, Write};

use engine::memory::BlockWriter;
use engine::snapshot::{Decoder, Encoder};
use engine::{Cost, Halt, Outcome, Resumable, Run};
use parking_lot::{Condvar, Mutex};

use super::Setting;
use super::agenda::Agenda;
use super::pages::Slot;
use super::rooms::{Cell, Heading, Rooms};
use super::sweep::{Output, Scratch, SweepWork};
use super::walk::walk;
use crate::model::Stage;
use crate::world::{Jets, MAX_SPEED, Robot, Score};

/// The span of slack that a pass takes, in steps with one jet on.
const SPAN_STEPS: u64 = 64;
/// Threads compress retired blocks when they have no room to sweep, or when so many are waiting.
const MOST_RETIRED: usize = 64;

/// A scan of one course.
pub struct Scan<'a> {
    setting: Setting<'a>,
    agenda: Mutex<Agenda>,
    /// Why it cannot go on, if a restore has failed.
    failure: Option<Halt>,
    run: &'a Run,
}

impl<'a> Scan<'a> {
    /// A scan at the course's start.
    pub fn new(setting: Setting<'a>, run: &'a Run) -> Result<Scan<'a>, Halt> {
        let (Setting { course, prices, .. }, width) = (setting, setting.width()?);
        let span = prices.of(Score { steps: SPAN_STEPS, fuel: SPAN_STEPS, wall_hits: 0 });
        if span == 0 {
            return Err(Halt::Contract("the scan cannot take these prices"));
        }
        let mut agenda = Agenda::new(
            Rooms::new(course.cave, setting.rows, width),
            course.stages.done(),
            span,
            run.budget(),
        );
        let Robot { position, velocity } = course.start;
        let ((cell, lane), slack) =
            (Cell::holding(position, Stage::FIRST, width), setting.full_slack());
        let slot = Slot::entry(cell, velocity.x);
        agenda.table(cell.block())?.inlets.pin_mut(slot, run.budget())?
            [(velocity.y + MAX_SPEED) as usize] =
            width.line(|own| if own as usize == lane { slack as i64 } else { 0 });
        agenda.enter(cell, Heading::of(velocity.x), slack);
        Ok(Scan { setting, agenda: agenda.into(), failure: None, run })
    }

    /// Finds the least cost of the course, or stops with [`Halt::CostLimit`] if that is beyond the
    /// limit. After any stop, a second call goes on from there.
    pub fn search(&mut self, run: &Run) -> Outcome<Cost> {
        if let Some(reason) = self.failure.clone() {
            return Outcome::Stopped { reason, lower_bound: 0 };
        }
        let thread_bytes =
            Scratch::bytes_for(self.agenda.get_mut().rooms.heights().max().unwrap_or(0));
        let (changed, stop) = (Condvar::new(), Mutex::new(None));
        run.map(&vec![(); run.threads()], thread_bytes, |()| {
            if let Err(halt) = self.work(&changed, &stop, run) {
                // A failure must not hide behind a stop by the clock.
                let mut stop = stop.lock();
                *stop = stop.take().into_iter().chain([halt]).min_by_key(Halt::is_resumable);
            }
            changed.notify_all();
        });
        let (agenda, full_slack) = (self.agenda.get_mut(), self.setting.full_slack());
        let cost = full_slack.saturating_sub(agenda.lead().max(agenda.best));
        match stop.into_inner() {
            None if agenda.best > 0 => {
                agenda.finish();
                Outcome::Solved(cost)
            }
            stop => Outcome::Stopped { reason: stop.unwrap_or(Halt::CostLimit), lower_bound: cost },
        }
    }

    fn work(&self, changed: &Condvar, stop: &Mutex<Option<Halt>>, run: &Run) -> Result<(), Halt> {
        let (setting, budget) = (&self.setting, run.budget());
        let (mut scratch, mut agenda) = (Scratch::new(budget), self.agenda.lock());
        let mut writer = BlockWriter::default();
        while stop.lock().is_none() {
            run.check()?;
            let is_behind = agenda.retired.len() > MOST_RETIRED;
            let Some(mut work) = (if is_behind { None } else { agenda.assign()? }) else {
                if !is_behind && !agenda.is_running() {
                    break;
                } else if agenda.retired.is_empty() {
                    changed.wait(&mut agenda);
                } else {
                    Agenda::compress_next(&mut agenda, &mut writer, budget)?;
                }
                continue;
            };
            changed.notify_all();
            let cost = setting.full_slack().saturating_sub(agenda.lead());
            drop(agenda);
            let output = Output::Agenda(&self.agenda);
            let swept =
                SweepWork { setting, work: &mut work, scratch: &mut scratch, output, budget }
                    .sweep();
            agenda = self.agenda.lock();
            agenda.take_back(work, swept.is_ok());
            run.report(swept?, 0, cost);
        }
        Ok(())
    }

    /// The jets of a cheapest flight, once [`Scan::search`] has found its cost.
    pub fn jets(&self, run: &Run) -> Result<Vec<Jets>, Halt> {
        walk(&self.setting, &self.agenda.lock(), run)
    }
}

impl Resumable for Scan<'_> {
    fn save(&self, writer: &mut dyn Write) -> Result<(), Halt> {
        self.failure.clone().map_or_else(|| self.agenda.lock().save(&mut Encoder::new(writer)), Err)
    }

    fn restore(&mut self, reader: &mut dyn Read) -> Result<(), Halt> {
        let restored = self.agenda.get_mut().restore(&mut Decoder::new(reader, self.run.budget()));
        self.failure = restored.clone().err();
        restored
    }
}
