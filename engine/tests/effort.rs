//! Work and span. The pieces claim hours, beside which the clocks' own readings vanish.

use std::time::Duration;

use engine::layered::{Address, KeepAll, Kernel, Layers, Visit};
use engine::{Effort, Halt, Run};

fn run_on(threads: usize) -> Run {
    Run::default().with_threads(threads.try_into().unwrap()).unwrap()
}

fn spend(hours: u64, run: &Run) {
    let time = Duration::from_hours(hours);
    run.count(Effort { work: time, span: time, makespan: time });
}

/// The work, the span and the waiting.
fn hours(run: &Run) -> [u64; 3] {
    let effort = run.effort();
    [effort.work, effort.span, effort.waiting(run.threads())]
        .map(|time| (time.as_secs() + 1800) / 3600)
}

#[test]
fn the_span_has_the_serial_parts_and_the_longest_of_the_items_on_any_threads() {
    let efforts = [1, 2, 8].map(|threads| {
        let run = &run_on(threads);
        run.install(|| {
            spend(5, run);
            run.map(&[[1, 1], [2, 4], [3, 1]], 0, |inner| {
                run.map(inner, 0, |&hours| spend(hours, run))
            });
        });
        hours(run)
    });
    assert_eq!(efforts, [[17, 9, 0], [17, 9, 5], [17, 9, 55]]);
}

/// Each visit takes an hour, and reads more than the least that a thread is given.
struct Row<'a> {
    run: &'a Run,
    is_chain: bool,
}

const REGIONS: u64 = 8;
static PAYLOAD: [u8; 30_000] = [0; _];

impl Kernel for Row<'_> {
    type Scratch = ();
    const SCRATCH_BYTES: usize = 0;

    fn scratch(&self) {}

    fn visit(&self, (): &mut (), visit: &mut Visit) -> Result<(), Halt> {
        spend(1, self.run);
        let next = Address { pass: 0, rank: visit.address().rank + 1 };
        if self.is_chain && next.rank < REGIONS {
            (0..2).try_for_each(|_| visit.send(0, next, 0, &[&PAYLOAD]))?;
        }
        Ok(())
    }
}

#[test]
fn the_span_of_a_layer_is_its_longest_chain_of_visits() {
    let effort = |threads, is_chain| {
        let run = &run_on(threads);
        let mut layers = Layers::new(run);
        for rank in (0..if is_chain { 1 } else { REGIONS }).flat_map(|rank| [rank; 2]) {
            layers.seed(Address { pass: 0, rank }, 0, &[&PAYLOAD]).unwrap();
        }
        assert_eq!(
            layers.search(&Row { run, is_chain }, &mut KeepAll, run).into_result(),
            Ok(None)
        );
        hours(run)
    };
    let efforts = [effort(1, false), effort(2, false), effort(16, false), effort(2, true)];
    assert_eq!(efforts, [[8, 1, 0], [8, 1, 0], [8, 1, 8], [8, 8, 8]]);
}
