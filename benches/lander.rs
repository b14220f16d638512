//! Benchmarks of the step, the stores, the two vector kernels and whole solves. `pathfinding` is the
//! peer, with the same successors and the same bound.

use std::hint::black_box;
use std::num::NonZeroUsize;
use std::time::Duration;

use criterion::{Criterion, SamplingMode, Throughput};
use engine::layered::KeepAll;
use engine::store::{HashStore, PackedStore};
use engine::{Problem, Run, best_first};
use lander::bounds::StepBound;
use lander::model::{Course, FlightSpace, Stages, State};
use lander::plan::{Method, Options, Plan, Record, solve};
use lander::scan::{Scan, Setting};
use lander::wave::VectorForm;
use lander::wave::Wave;
use lander::world::{Jets, Mission, Weights};

const EXAMPLE: &str = include_str!("../maps/example.txt");
const CAVERN: &str = include_str!("../maps/cavern.txt");
const OBJECTIVES: [(&str, Weights); 2] = [("steps", Weights::STEPS), ("fuel", Weights::FUEL)];

fn whole(mission: &Mission, weights: Weights) -> Course<'_> {
    Course::new(mission, Stages::of(mission).unwrap(), weights)
}

fn step(criterion: &mut Criterion) {
    let mission: Mission = CAVERN.parse().unwrap();
    let jets: Vec<Jets> = (0..1000).map(|step: usize| Jets::USEFUL[step * step / 7 % 6]).collect();
    let fly =
        || jets.iter().fold(mission.start(), |robot, &jets| robot.step(jets, mission.cave()).robot);
    let mut group = criterion.benchmark_group("step");
    group.throughput(Throughput::Elements(jets.len() as u64));
    group.bench_function("plain", |bencher| bencher.iter(|| black_box(fly())));
}

fn stores(criterion: &mut Criterion) {
    let (mission, run): (Mission, _) = (EXAMPLE.parse().unwrap(), Run::default());
    let course = whole(&mission, Weights::STEPS);
    let bound = StepBound::new(&course, &run).unwrap();
    let space = FlightSpace { course: &course, bound: &bound };
    let successors = |state: &State| {
        let mut moves = arrayvec::ArrayVec::<_, 6>::new();
        space.successors(state, |next, cost| moves.push((next, cost)));
        moves
    };
    let (remaining, is_goal) = (|s: &State| space.remaining_cost(s), |s: &State| space.is_goal(s));

    let mut group = criterion.benchmark_group("stores");
    group.sampling_mode(SamplingMode::Flat);
    group.bench_function("pathfinding", |bencher| {
        bencher
            .iter(|| pathfinding::prelude::astar(&space.start(), successors, remaining, is_goal));
    });
    group.bench_function("hash", |bencher| {
        bencher.iter(|| best_first(&space, &mut HashStore::new(&run), &run))
    });
    group.bench_function("packed", |bencher| {
        bencher.iter(|| best_first(&space, &mut PackedStore::new(&space, &run), &run));
    });
}

/// The forward wave alone, unpruned, on one thread.
fn kernel(criterion: &mut Criterion) {
    let mission: Mission = CAVERN.parse().unwrap();
    let run = Run::default().with_threads(NonZeroUsize::MIN).unwrap();
    let mut group = criterion.benchmark_group("kernel");
    group.sampling_mode(SamplingMode::Flat);
    for (objective, weights) in OBJECTIVES {
        let course = whole(&mission, weights);
        for form in VectorForm::available() {
            let search = || Wave::new(&course, form, &run).unwrap().search(&mut KeepAll, &run);
            let before = run.progress().states;
            search().into_result().unwrap();
            group.throughput(Throughput::Elements(run.progress().states - before));
            group.bench_function(format!("{objective}/{form}"), |bencher| bencher.iter(search));
        }
    }
}

/// The scan alone, unpruned, on one thread, in lanes of each width. It counts a state for each lane
/// that it expands.
fn scan(criterion: &mut Criterion) {
    let mission: Mission = CAVERN.parse().unwrap();
    let (course, prices) = (&whole(&mission, Weights::FUEL), Weights::FUEL.into());
    let run = Run::default().with_threads(NonZeroUsize::MIN).unwrap();
    let mut group = criterion.benchmark_group("scan");
    group.sampling_mode(SamplingMode::Flat);
    for (vectors, bits) in itertools::iproduct!(VectorForm::available(), [16, 32, 64]) {
        let (limit, rows) = (1 << (bits - 2), Setting::ALL_ROWS);
        let setting = Setting { course, prices, limit, remaining_cost: &|_, _| 0, rows, vectors };
        let search = || Scan::new(setting, &run).unwrap().search(&run);
        let before = run.progress().states;
        search().into_result().unwrap();
        group.throughput(Throughput::Elements(run.progress().states - before));
        group.bench_function(format!("{bits}/{vectors}"), |bencher| bencher.iter(search));
    }
}

fn solves(criterion: &mut Criterion) {
    let mission: Mission = CAVERN.parse().unwrap();
    let mut group = criterion.benchmark_group("solve");
    group.sampling_mode(SamplingMode::Flat);
    for (objective, weights) in OBJECTIVES {
        let plan =
            Plan::new(&mission, weights, Options { method: Method::Exact, ..Options::default() });
        let plan = plan.unwrap();
        group.bench_function(objective, |bencher| {
            bencher
                .iter(|| solve(&mission, &plan, &Record::new(&mission, weights), &Run::default()));
        });
    }
}

fn main() {
    let criterion = Criterion::default().sample_size(10).warm_up_time(Duration::from_secs(1));
    let mut criterion = criterion.configure_from_args();
    [step, stores, kernel, scan, solves].iter().for_each(|group| group(&mut criterion));
    criterion.final_summary();
}
