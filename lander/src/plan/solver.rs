//! Hands each phase to its method, and what that finds to the record.

use engine::anytime::{
    self, Anytime, Checkpoint, CheckpointError, Checkpoints, Context, Header, Incumbent,
};
use engine::{DEAD_END, Halt, Run};

use super::saved::{Fingerprint, HeaderV1, Memo, ProgressV1};
use super::{Best, Plan, Record};
use crate::methods::auto::Phase;
use crate::methods::rough::{self, Rough};
use crate::methods::tour::Orders;
use crate::methods::{Method, Store, Task, corridor, exact, improve, survey};
use crate::world::Mission;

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

    /// Runs the phases up to the first flight that is worth pruning by.
    pub fn first_flight(&self, run: &Run) -> Result<(), Halt> {
        self.begin(run)?;
        let (incumbent, mut memo) = (&self.record.incumbent, Memo::default());
        let is_wanted = |phase: &Phase| !phase.is_proof() && !self.is_done(incumbent);
        (self.phases(0).into_iter().take_while(is_wanted)).try_for_each(|phase| {
            run.install(|| self.run(&phase, &mut memo, &Context::new(incumbent, run)))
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
            (Phase::Beam { width }, seed) => {
                match (corridor::beam(task, &memo.order, width)?, seed) {
                    (Some(jets), _) => record.offer(jets)?,
                    (None, Some(seed)) => offer(corridor::tube(task, seed, width)?)?,
                    (None, None) => {
                        self.fly_rough(task, &memo.order)?;
                        self.run_phase(
                            Phase::Tube { width },
                            memo,
                            &Context::new(&record.incumbent, task.run),
                        )?
                    }
                }
            }
            (Phase::Prove { store }, _) => self.prove(task, store, context)?,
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
            (Phase::Improve { window, is_hurried }, Some(seed)) => {
                let on_gain = |jets| offer(Some(jets)).and_then(|()| context.save_if_due());
                improve::by_windows(task, seed, window, is_hurried, on_gain)?
            }
        }
        Ok(())
    }

    fn fly_rough(&self, task: &Task, order: &[usize]) -> Result<(), Halt> {
        match rough::fly(task, order)? {
            Rough::Flight(jets) => self.record.offer(jets),
            Rough::NoFlight(proof) => self.record.prove_no_flight(proof),
            // It saves nothing, or a checkpoint would take this search for the phase's own.
            Rough::NotInThisOrder => {
                let store = self.plan.schedule.store;
                *self.record.method.lock() = Some((Method::Exact, store));
                self.prove(task, store, &Context::new(&self.record.incumbent, task.run))
            }
        }
    }

    fn prove(&self, task: &Task, store: Store, context: &Context<Best>) -> Result<(), Halt> {
        let found =
            exact::prove(task, store, context.seed.as_ref().map(|best| best.score), context)?;
        found.map_or_else(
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
        let ProgressV1 { phases_done, is_finished, order, legs, flight } = progress;
        let replayed = |flight: Option<_>| {
            flight.map_or(Some(None), |flight| self.record.replayed(&flight).map(Some))
        };
        Some(Header {
            fingerprint,
            // The last phase can have been saved as done, and the job not yet as finished.
            phase: self.plan.schedule.phase_in_v1(phases_done).filter(|_| !is_finished),
            memo: Memo { order, legs, no_flight, method, are_ties_settled: false },
            seed: replayed(flight)?,
            best: replayed(best)?,
            lower_bound: no_flight.map_or(lower_bound, |_| DEAD_END),
            has_search,
        })
    }
}
