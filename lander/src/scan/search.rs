//! The threads that work through a scan's agenda.

use std::io::{Read, Write};

use engine::memory::BlockWriter;
use engine::snapshot::{Decoder, Encoder};
use engine::team::Part;
use engine::{Cost, Effort, Halt, Outcome, Resumable, Run};
use parking_lot::{Condvar, Mutex};

use super::Setting;
use super::agenda::{Agenda, inlet_page};
use super::pages::Slot;
use super::post::Post;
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
    /// Why it cannot go on, if a restore or a delivery has failed.
    failure: Option<Halt>,
    post: Option<Post>,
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
        Ok(Scan { setting, agenda: agenda.into(), failure: None, post: None, run })
    }

    /// The same, but only this rank's part, if `run` has a team.
    pub fn dealt(setting: Setting<'a>, run: &'a Run) -> Result<Scan<'a>, Halt> {
        let mut scan = Scan::new(setting, run)?;
        if let Some(team) = run.team() {
            let (post, agenda) = (
                Post::new(team, setting.course.stages.done(), run.budget())?,
                scan.agenda.get_mut(),
            );
            if agenda.tables.keys().any(|&start| post.elsewhere(start).is_some()) {
                agenda.clear();
            }
            // Until the ranks have conferred, any of them may have anything.
            (agenda.shared_lead, scan.post) = (setting.full_slack(), Some(post));
        }
        Ok(scan)
    }

    /// Finds the least cost of the course, or stops with [`Halt::CostLimit`] if that is beyond the
    /// limit. After any stop, a second call goes on from there.
    pub fn search(&mut self, run: &Run) -> Outcome<Cost> {
        if let Some(reason) = self.failure.clone() {
            self.post.as_ref().map(|post| post.team.fail(reason.clone()));
            return Outcome::Stopped { reason, lower_bound: 0 };
        }
        let mut swept = Ok(());
        let result = loop {
            if self.post.is_none() {
                break self.sweep_rooms(run);
            }
            match self.confer(swept) {
                Ok(true) => swept = self.sweep_rooms(run),
                result => break result.map(drop),
            }
        };
        let (agenda, full_slack) = (self.agenda.get_mut(), self.setting.full_slack());
        let cost =
            full_slack.saturating_sub(agenda.lead().max(agenda.shared_lead).max(agenda.best));
        match result {
            Ok(()) if agenda.best > 0 => {
                agenda.finish();
                Outcome::Solved(cost)
            }
            result => Outcome::Stopped {
                reason: result.err().unwrap_or(Halt::CostLimit),
                lower_bound: cost,
            },
        }
    }

    /// Sweeps on all threads until no room is due.
    fn sweep_rooms(&mut self, run: &Run) -> Result<(), Halt> {
        let thread_bytes =
            Scratch::bytes_for(self.agenda.get_mut().rooms.heights().max().unwrap_or(0));
        let (changed, stop) = (Condvar::new(), Mutex::new(None));
        let chain_before = self.agenda.get_mut().longest_chain;
        let thread = |&(): &()| {
            if let Err(halt) = self.work(&changed, &stop, run) {
                let mut stop = stop.lock();
                *stop = Halt::gravest(stop.take().into_iter().chain([halt]));
            }
            changed.notify_all();
        };
        let (_, Effort { work, .. }) =
            Effort::of(|| run.map(&vec![(); run.threads()], thread_bytes, thread));
        let span = self.agenda.get_mut().longest_chain - chain_before;
        run.count(Effort::spread(work, span, run.threads()));
        stop.into_inner().map_or(Ok(()), Err)
    }

    /// Exchanges inlets with the other ranks, and says whether any has work left.
    fn confer(&mut self, swept: Result<(), Halt>) -> Result<bool, Halt> {
        let (Some(post), width) = (&self.post, self.setting.width()?) else { return Ok(false) };

        let delivered = post.deliver(|inflow| {
            let page = inlet_page(&self.agenda, inflow.cell, inflow.slot, self.run.budget())?;
            let gain = inflow.raise(&mut *inflow.slot.pin_mut(&page)?, width, self.setting.vectors);
            self.agenda.lock().enter(inflow.cell, Heading::of(inflow.speed), gain);
            Ok(())
        });
        delivered.inspect_err(|halt| self.failure = Some(halt.clone()))?;
        let agenda = self.agenda.get_mut();
        let news = post.team.agree(swept, [agenda.lead(), agenda.best])?;
        [agenda.shared_lead, agenda.best] =
            [0, 1].map(|item| news.iter().map(|own| own[item]).fold(0, Cost::max));
        Ok(agenda.shared_lead >= agenda.best.max(1))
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
            let chain = agenda.chain_before(&work);
            drop(agenda);
            let output = Output::Agenda(&self.agenda, self.post.as_ref());
            let (swept, effort) = Effort::of(|| {
                SweepWork { setting, work: &mut work, scratch: &mut scratch, output, budget }
                    .sweep()
            });
            run.count(effort);
            agenda = self.agenda.lock();
            agenda.end_chain(&work, chain + effort.work);
            agenda.take_back(work, swept.is_ok());
            run.report(swept?, 0, cost);
        }
        Ok(())
    }

    /// The jets of a cheapest flight, once [`Scan::search`] has found its cost.
    pub fn jets(&self, run: &Run) -> Result<Vec<Jets>, Halt> {
        walk(&self.setting, &self.agenda.lock(), self.post.as_ref(), run)
    }
}

impl Resumable for Scan<'_> {
    fn save(&self, writer: &mut dyn Write) -> Result<(), Halt> {
        self.failure.clone().map_or_else(|| self.agenda.lock().save(&mut Encoder::new(writer)), Err)
    }

    fn restore(&mut self, reader: &mut dyn Read) -> Result<(), Halt> {
        self.agenda.get_mut().clear();
        self.restore_more(reader)
    }
}

impl Part for Scan<'_> {
    fn restore_more(&mut self, reader: &mut dyn Read) -> Result<(), Halt> {
        let is_own = |block| self.post.as_ref().is_none_or(|post| post.elsewhere(block).is_none());
        let restored =
            self.agenda.get_mut().restore(&mut Decoder::new(reader, self.run.budget()), is_own);
        self.failure = restored.clone().err();
        restored
    }

    /// The inlets of one block.
    fn answer(&self, block: [u64; 3], writer: &mut dyn Write) -> Result<(), Halt> {
        self.agenda.lock().inlets_of(block.into()).save(&mut Encoder::new(writer))
    }
}
