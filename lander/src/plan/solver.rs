//! Hands each phase to its method, and what that finds to the record.

use std::time::Duration;

use engine::anytime::{
    self, Anytime, Checkpoint, CheckpointError, Checkpoints, Context, Header, Incumbent,
};
use engine::{DEAD_END, Halt, Run};

use super::countdown::Countdown;
use super::saved::{Fingerprint, HeaderV1, Memo, ProgressV1};
use super::{Best, Plan, Record, team};
use crate::methods::rough::{self, Rough};
use crate::methods::tour::Orders;
use crate::methods::{Method, Phase, Store, Task, corridor, exact, improve, survey};
use crate::world::{Flight, Mission};

type Admit<'a> = &'a (dyn Fn() -> Result<(), Halt> + Sync);

/// Searches as `plan` says. All that it finds is in `record`, also if it stops early.
///
/// ```
/// use lander::plan::{Options, Plan, Record, solve};
/// use lander::world::{Mission, Weights};
///
/// let mission: Mission = "4 1\nO  +".parse()?;
/// let plan = Plan::new(&mission, Weights::STEPS, Options::default())?;
/// let record = Record::new(&mission, Weights::STEPS);
/// solve(&mission, &plan, &record, &engine::Run::default())?;
/// assert!(record.is_optimal());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn solve(mission: &Mission, plan: &Plan, record: &Record, run: &Run) -> Result<(), Halt> {
    solve_and_save(mission, plan, record, run, Checkpoints::default(), &|| Ok(()))
}

/// Like [`solve`], with checkpoints. `admit_proof` is asked before a proof that must fit the budget,
/// when the flight that will prune it is in the record.
pub fn solve_and_save(
    mission: &Mission,
    plan: &Plan,
    record: &Record,
    run: &Run,
    checkpoints: Checkpoints,
    admit_proof: Admit,
) -> Result<(), Halt> {
    let is_same_mission = std::ptr::eq(record.mission, mission) || record.mission == mission;
    if !is_same_mission || record.weights != plan.weights || !plan.schedule.suits(mission) {
        return Err(Halt::Contract(
            "the plan and the record are not for one mission and its weights",
        ));
    }
    let solver = Solver { admit_proof, ..Solver::new(plan, record) };
    solver.begin(run)?;
    anytime::solve(&solver, &record.incumbent, checkpoints, run)
}

pub(super) struct Solver<'a> {
    plan: &'a Plan,
    record: &'a Record<'a>,
    orders: Orders,
    admit_proof: Admit<'a>,
}

impl Anytime for Solver<'_> {
    type Solution = Best;
    type Phase = Phase;
    type Memo = Memo;
    type Fingerprint = Fingerprint;

    const MAGIC: [u8; 8] = *b"LANDERCK";
    /// A saved search also depends on the bounds that order the packed queue, and on what the
    /// kernels' pages mean. A change to those needs a new version too.
    const VERSION: u32 = 2;

    fn fingerprint(&self) -> Fingerprint {
        Fingerprint::of(self.record.mission, self.plan)
    }

    fn phases(&self, round: u32) -> Vec<Phase> {
        self.plan.schedule.round(round)
    }

    fn run(&self, &phase: &Phase, memo: &mut Memo, context: &Context<Best>) -> Result<(), Halt> {
        let schedule = &self.plan.schedule;
        *self.record.method.lock() = phase.method().or(memo.method);
        let must_fit = context.round <= schedule.last_sure_round();
        if must_fit && phase.is_proof() {
            (self.admit_proof)()?;
        }
        match self.run_phase(phase, memo, context) {
            Err(Halt::Memory) if !must_fit => schedule
                .narrowed(phase)
                .map_or(Ok(()), |phase| self.run_phase(phase, memo, context)),
            ended => ended,
        }?;
        (memo.method, memo.no_flight) = (self.record.method(), self.record.no_flight());
        memo.are_ties_settled = *self.record.are_ties_settled.lock();
        Ok(())
    }

    fn is_done(&self, _: &Incumbent<Best>) -> bool {
        self.record.is_optimal() || self.record.no_flight().is_some()
    }

    fn read_header(&self, checkpoint: &Checkpoint) -> Result<Header<Self>, CheckpointError> {
        let header = match checkpoint.version {
            1 => self.upgrade(checkpoint.header()?),
            Self::VERSION => Some(checkpoint.header()?),
            later => return Err(CheckpointError::Version(later)),
        };
        Fingerprint::read(checkpoint)?.check(&self.fingerprint())?;
        let header =
            header.filter(|header| self.is_sound(header)).ok_or(CheckpointError::Damaged)?;
        *self.record.method.lock() = header.memo.method;
        *self.record.no_flight.lock() = header.memo.no_flight;
        *self.record.are_ties_settled.lock() = header.memo.are_ties_settled;
        Ok(header)
    }
}

impl<'a> Solver<'a> {
    pub fn new(plan: &'a Plan, record: &'a Record<'a>) -> Solver<'a> {
        *record.ties.lock() = plan.schedule.options.ties.clone();
        *record.are_ties_settled.lock() = false;
        Solver { plan, record, orders: Orders::default(), admit_proof: &|| Ok(()) }
    }

    /// Runs just these `phases`, and saves nothing.
    pub fn fly_through(&self, phases: &[Phase], run: &Run) -> Result<(), Halt> {
        self.begin(run)?;
        let (incumbent, mut memo) = (&self.record.incumbent, Memo::default());
        phases.iter().take_while(|_| !self.is_done(incumbent)).try_for_each(|phase| {
            run.install(|| self.run(phase, &mut memo, &Context::new(incumbent, run)))
        })
    }

    fn task(&self, run: &'a Run) -> Task<'a> {
        let (schedule, mission) = (&self.plan.schedule, self.record.mission);
        Task { mission, weights: schedule.weights, options: &schedule.options, run }
    }

    /// Records what is known without any search.
    fn begin(&self, run: &'a Run) -> Result<(), Halt> {
        let task = self.task(run);
        self.record.incumbent.raise_bound(survey::least_cost(&task, 1))?;
        task.options.from.clone().map_or(Ok(()), |flight| self.record.offer(flight))
    }

    fn run_phase(
        &self,
        phase: Phase,
        memo: &mut Memo,
        context: &Context<Best>,
    ) -> Result<(), Halt> {
        let (task, record) = (&self.task(context.run), self.record);
        let offer = |jets: Option<_>| jets.map_or(Ok(()), |jets: Vec<_>| record.offer(jets));
        let on_gain = |jets| offer(Some(jets)).and_then(|()| context.save_if_due());
        let known = context.seed.as_ref().map(|best| best.score);
        match (phase, context.seed.as_ref().map(|best| &best.flight)) {
            (Phase::Survey, _) => {
                memo.order =
                    task.options.from.iter().flat_map(|from| task.order_of(from)).collect();
                let bound = |bound| record.incumbent.raise_bound(bound);
                survey::survey(task)?.map_or_else(|proof| record.prove_no_flight(proof), bound)?
            }
            (Phase::BoundTour, _) => record.incumbent.raise_bound(survey::bound_tour(task)?)?,
            (Phase::EstimateOrder, _) => memo.order = self.orders.estimate(task)?,
            (Phase::MeasureLegs, _) if !memo.legs.is_empty() => {}
            (Phase::MeasureLegs, _) => memo.legs = self.orders.measure_legs(task)?,
            (Phase::ChooseOrder { round }, _) => {
                memo.order = self.orders.choose(task, &memo.legs, round)?
            }
            (Phase::Rough, _) => self.fly_rough(task, &memo.order)?,
            (Phase::Beam { width }, seed) => drop(self.fly_beam(task, &memo.order, width, seed)?),
            (Phase::FlyOrder { width, effort }, seed) => {
                let flown = self.fly_beam(task, &memo.order, width, seed)?;
                if let Some(own) = flown.and_then(|flight| record.replayed(&flight)) {
                    corridor::repair(task, &own.flight, effort, on_gain)?
                }
            }
            (Phase::ProveWithin { store, seconds }, _) => {
                match self.prove_within(task, store, Duration::from_secs(seconds), context) {
                    // More than a proof can number is no failure of a run that did not ask for one.
                    Err(Halt::StateLimit) => *record.method.lock() = memo.method,
                    Err(Halt::Memory) if task.options.keep_going => {
                        *record.method.lock() = memo.method
                    }
                    ended => ended?,
                }
            }
            (Phase::Prove { store }, _) => {
                // It only times the proof, so a failure is left for the proof to meet.
                let count = || exact::Size::of(task, store, known).ok();
                // The other ranks would idle through the count.
                let is_timed = self.plan.schedule.may_be_long() && task.run.team().is_none();
                self.prove(task, store, is_timed.then(count).flatten(), context)?
            }
            (_, None) => {}
            (Phase::Tube { width }, Some(seed)) => offer(corridor::tube(task, seed, width)?)?,
            (Phase::PackedTube { .. } | Phase::ScanTube { .. }, Some(seed))
                if corridor::is_wave_enough(task, seed) =>
            {
                *record.method.lock() = Some((Method::Corridor, Store::Bits))
            }
            (Phase::PackedTube { width }, Some(seed)) => {
                offer(corridor::narrow_tube(task, seed, width, Store::Packed)?)?
            }
            (Phase::ScanTube { width }, Some(seed)) => {
                offer(corridor::narrow_tube(task, seed, width, Store::Scan)?)?
            }
            (Phase::Repair(effort), Some(seed)) => corridor::repair(task, seed, effort, on_gain)?,
            (Phase::Improve { window, is_hurried }, Some(seed)) => {
                improve::by_windows(task, seed, window, is_hurried, on_gain)?
            }
        }
        Ok(())
    }

    /// Returns the beam's own flight. Where the beam dies out, a tube is searched instead.
    fn fly_beam(
        &self,
        task: &Task,
        order: &[usize],
        width: u32,
        seed: Option<&Flight>,
    ) -> Result<Option<Flight>, Halt> {
        let mut jets = corridor::beam(task, order, width)?;
        if jets.is_none() {
            seed.is_none().then(|| self.fly_rough(task, order)).transpose()?;
            if let Some(known) = seed.cloned().or(self.record.best().map(|best| best.flight)) {
                jets = corridor::tube(task, &known, width)?;
            }
        }
        let flight = jets.map(Flight::from);
        flight.clone().map_or(Ok(()), |flight| self.record.offer(flight)).map(|()| flight)
    }

    fn fly_rough(&self, task: &Task, order: &[usize]) -> Result<(), Halt> {
        match rough::fly(task, order)? {
            Rough::Flight(jets) => self.record.offer(jets),
            Rough::NoFlight(proof) => self.record.prove_no_flight(proof),
            // It saves nothing, or a checkpoint would take this search for the phase's own.
            Rough::NotInThisOrder => {
                let store = self.plan.schedule.store;
                *self.record.method.lock() = Some((Method::Exact, store));
                self.prove(task, store, None, &Context::new(&self.record.incumbent, task.run))
            }
        }
    }

    fn prove_within(
        &self,
        task: &Task,
        store: Store,
        patience: Duration,
        context: &Context<Best>,
    ) -> Result<(), Halt> {
        let size = exact::Size::of(task, store, context.seed.as_ref().map(|best| best.score))?;
        if size.time > patience {
            return Ok(());
        }
        *self.record.method.lock() = Some((Method::Exact, store));
        self.prove(task, store, Some(size), context)
    }

    fn prove(
        &self,
        task: &Task,
        store: Store,
        size: Option<exact::Size>,
        context: &Context<Best>,
    ) -> Result<(), Halt> {
        let seed = context.seed.as_ref();
        // The stores that go a state at a time report estimates, which start at the bound.
        let is_by_estimate =
            matches!(store, Store::Packed | Store::Hash) && task.weights.step() > 0;
        let first = if is_by_estimate { context.incumbent.lower_bound() } else { 0 };
        let costs = [first, seed.map_or(DEAD_END, |best| best.cost)];
        *self.record.countdown.lock() =
            size.map(|size| Countdown::new(task.run.progress(), size.states, costs));
        let found = team::prove((task, self.plan), store, context);
        *self.record.countdown.lock() = None;
        found?.map_or_else(
            |proof| self.record.prove_no_flight(proof),
            |jets| self.record.offer(jets),
        )?;
        *self.record.are_ties_settled.lock() = true;
        Ok(())
    }

    fn is_sound(&self, Header { memo, seed, best, lower_bound, .. }: &Header<Self>) -> bool {
        let is_true = |best: &Best| self.record.replayed(&best.flight).as_ref() == Some(best);
        best.iter().chain(seed).all(|best| is_true(best) && best.cost >= *lower_bound)
            && memo.suits(self.record.mission.targets().len())
            && memo.no_flight.is_some() == (*lower_bound == DEAD_END)
    }

    fn upgrade(&self, old: HeaderV1) -> Option<Header<Self>> {
        let HeaderV1 { fingerprint, progress, best, lower_bound, no_flight, method, has_search } =
            old;
        let ProgressV1 { is_finished, order, legs, flight } = progress;
        let replayed = |flight: Option<_>| {
            flight.map_or(Some(None), |flight| self.record.replayed(&flight).map(Some))
        };
        // Only a proof has a search. Any other work starts again from the best flight and the table.
        let phase = match method {
            Some((_, store)) if has_search => Phase::Prove { store },
            _ => Phase::Survey,
        };
        Some(Header {
            fingerprint,
            phase: (!is_finished).then_some((0, phase)),
            memo: Memo { order, legs, no_flight, method, are_ties_settled: false },
            seed: replayed(flight)?,
            best: replayed(best)?,
            lower_bound: no_flight.map_or(lower_bound, |_| DEAD_END),
            has_search,
        })
    }
}
