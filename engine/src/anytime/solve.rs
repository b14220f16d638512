//! The loop over the phases.

use std::fs::File;
use std::io::ErrorKind;
use std::path::Path;
use std::time::{Duration, Instant};

use super::context::LastSave;
use super::{Anytime, Checkpoint, CheckpointError, Context, Header, Incumbent, Sink};
use crate::{Halt, Resumable, Run};

/// A search gets at least this long between checkpoints, so that it always gets somewhere.
const SHORTEST_INTERVAL: Duration = Duration::from_millis(10);

/// A job's checkpoints. The default is to have none.
#[derive(Default)]
pub struct Checkpoints<'a> {
    /// Where one goes on a stop and at the end, and the time between those on the way.
    pub sink: Option<(&'a dyn Sink, Duration)>,
    /// The one to go on from.
    pub resumed: Option<Checkpoint>,
}

/// [`solve`], with a checkpoint at `path` every `interval`. If there is one, it goes on from that.
pub fn solve_with_file<A: Anytime>(
    problem: &A,
    incumbent: &Incumbent<A::Solution>,
    (path, interval): (&Path, Duration),
    run: &Run,
) -> Result<(), Halt> {
    let checkpoints = checkpoints_in(&path, interval, A::MAGIC, run.budget().limit())?;
    solve(problem, incumbent, checkpoints, run)
}

/// Those kept at `path`. The one that is there is opened as by [`Checkpoint::open`].
pub(super) fn checkpoints_in<'a>(
    path: &'a &Path,
    interval: Duration,
    magic: [u8; 8],
    memory: u64,
) -> Result<Checkpoints<'a>, Halt> {
    let resumed = match File::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        file => Some(Checkpoint::open(file?, magic, memory)?),
    };
    Ok(Checkpoints { sink: Some((path, interval)), resumed })
}

/// Runs `problem`'s phases. All that they find is in `incumbent`, also if they stop early.
pub fn solve<A: Anytime>(
    problem: &A,
    incumbent: &Incumbent<A::Solution>,
    Checkpoints { sink, resumed }: Checkpoints,
    run: &Run,
) -> Result<(), Halt> {
    let (mut next, mut memo) = (following(problem, 0, None), A::Memo::default());
    let mut context = Context::new(incumbent, run);
    context.interval = sink.map_or(Duration::MAX, |(_, interval)| interval.max(SHORTEST_INTERVAL));
    if let Some(checkpoint) = resumed {
        let header = problem.read_header(&checkpoint)?;
        if header.fingerprint != problem.fingerprint() {
            return Err(CheckpointError::Mismatch("another problem").into());
        }
        header.best.map_or(Ok(()), |best| incumbent.offer(best))?;
        incumbent.raise_bound(header.lower_bound)?;
        let (has_search, search) = (header.has_search, Some(checkpoint.search));
        *context.last_save.get_mut() =
            LastSave { at: Instant::now(), has_search, search: search.filter(|_| has_search) };
        (next, memo, context.seed) = (header.phase, header.memo, header.seed);
        if next.is_none() {
            return Ok(());
        }
    }

    let Context { mut seed, mut last_save, interval, .. } = context;
    loop {
        let save = |search: Option<&dyn Resumable>| {
            let Some((sink, _)) = sink else { return Ok(()) };
            let header = Header::<A> {
                fingerprint: problem.fingerprint(),
                phase: next.clone(),
                memo: memo.clone(),
                seed: seed.clone(),
                lower_bound: incumbent.lower_bound(),
                best: incumbent.best(),
                has_search: search.is_some(),
            };
            sink.replace(&|out| Checkpoint::write(out, (A::MAGIC, A::VERSION), &header, search))
        };
        let Some((round, phase)) = &next else { return save(None) };
        let (round, mut new_memo) = (*round, memo.clone());
        let context =
            Context { incumbent, seed: seed.clone(), round, run, save: &save, interval, last_save };
        let work = || {
            context.save_if_due().and_then(|()| run.check())?;
            problem.run(phase, &mut new_memo, &context)
        };
        if let Err(halt) = run.install(work) {
            return context.save_at_stop(&halt, None).and(Err(halt));
        }
        let at = context.last_save.into_inner().at;
        last_save = LastSave { at, has_search: false, search: None }.into();
        next = following(problem, round, Some(phase)).filter(|_| !problem.is_done(incumbent));
        (memo, seed) = (new_memo, incumbent.best());
    }
}

/// After a phase that `round` no longer has, as in an old checkpoint, the round starts again.
fn following<A: Anytime>(
    problem: &A,
    round: u32,
    done: Option<&A::Phase>,
) -> Option<(u32, A::Phase)> {
    let phases = problem.phases(round);
    let place = phases.iter().position(|phase| Some(phase) == done).map_or(0, |place| place + 1);
    match phases.get(place) {
        None if place > 0 => following(problem, round.checked_add(1)?, None),
        phase => Some((round, phase?.clone())),
    }
}
