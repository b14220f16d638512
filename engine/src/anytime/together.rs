//! A phase's search, on all the ranks of a team.

use std::sync::atomic::Ordering::Relaxed;

use super::{Context, Solution};
use crate::team::{Order, Part, Whole};
use crate::{Cost, Halt, Outcome, Run};

impl<S: Solution> Context<'_, S> {
    /// [`Context::search`] for a search that may have parts on other ranks, which all make this call.
    /// `advance` must end alike on all of them.
    ///
    /// Only the leader learns of a goal. The others answer its questions until it ends the job.
    pub fn search_together<P: Part, T>(
        &self,
        whole: &mut Whole<P>,
        mut advance: impl FnMut(&mut P, &Run) -> Outcome<T>,
    ) -> Result<Outcome<T>, Halt> {
        let Some(team) = whole.team else {
            return self.search(whole, |whole, run| advance(&mut whole.part, run));
        };
        let mut turn = |part: &mut P, run: &Run| {
            let before = run.progress().states;
            let mut outcome = advance(part, run);
            let mut unused = 0;
            let bound = match &mut outcome {
                Outcome::Stopped { lower_bound, .. } => lower_bound,
                _ => &mut unused,
            };
            let news = team.share(&(run.progress().states - before, *bound))?;
            // A rank's bound may hold only for the paths through its own regions.
            *bound = news.iter().map(|&(_, bound)| bound).fold(*bound, Cost::min);
            if team.rank() == 0 {
                let progress = run.progress();
                run.report(
                    news[1..].iter().map(|(states, _)| states).sum(),
                    progress.frontier_bytes,
                    progress.cost,
                );
            }
            Ok(outcome)
        };
        if team.rank() == 0 {
            return self.search(whole, |whole, run| {
                let outcome =
                    team.announce(Order::Advance).and_then(|()| turn(&mut whole.part, run));
                let outcome =
                    outcome.unwrap_or_else(|reason| Outcome::Stopped { reason, lower_bound: 0 });
                // A signal to any rank stops the job.
                if let Outcome::Stopped { reason: Halt::Cancelled, .. } = outcome {
                    run.cancel_flag().store(true, Relaxed);
                }
                outcome
            });
        }
        loop {
            team.serve(whole)?;
            match turn(&mut whole.part, self.run)? {
                Outcome::Solved(_) => {}
                Outcome::Stopped { reason, .. }
                    if reason.is_resumable() || reason.is_shortage() => {}
                outcome => return Ok(outcome),
            }
        }
    }
}
