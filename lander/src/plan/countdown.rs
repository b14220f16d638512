//! How long a proof that is under way will still take.

use std::time::Duration;

use engine::{Cost, Progress};

/// Before this, a proof's speed is not known.
const WARM_UP: Duration = Duration::from_secs(1);

/// What a proof was expected to take when it began.
#[derive(Clone, Copy, Debug)]
pub(super) struct Countdown {
    began: Progress,
    expected_states: u64,
    /// The costs that its search goes through.
    costs: [Cost; 2],
    /// The most of those that it has had behind it. The way back goes through them again.
    share_done: f64,
}

impl Countdown {
    pub fn new(began: Progress, expected_states: u64, costs: [Cost; 2]) -> Countdown {
        Countdown { began, expected_states, costs, share_done: 0.0 }
    }

    /// It trusts the expected states at first, and the states so far more and more.
    pub fn time_left(&mut self, now: Progress) -> Option<Duration> {
        let spent =
            now.elapsed.checked_sub(self.began.elapsed).filter(|&spent| spent >= WARM_UP)?;
        let done = now.states.checked_sub(self.began.states).filter(|&done| done > 0)? as f64;
        let [first, last] = self.costs;
        if (first..last).contains(&now.cost) {
            let share = (now.cost - first) as f64 / (last - first) as f64;
            self.share_done = share.max(self.share_done);
        }
        let share_left = 1.0 - self.share_done;
        let left = share_left * (done + share_left * self.expected_states as f64);
        Duration::try_from_secs_f64(spent.as_secs_f64() * left / done).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_expectation_fades_as_a_steady_proof_goes_on() {
        let idle = engine::Run::default().progress();
        let at = |seconds| Progress {
            elapsed: Duration::from_secs(seconds),
            states: 1_000 * seconds,
            cost: seconds,
            ..idle
        };
        let left = |expected_states, seconds| {
            let left = Countdown::new(at(0), expected_states, [0, 100]).time_left(at(seconds));
            left.map(|left| left.as_secs_f64().round() as u64)
        };
        assert_eq!(
            [0, 1, 50, 90].map(|at| left(100_000, at)),
            [None, Some(99), Some(50), Some(10)]
        );
        assert_eq!([1, 50, 90].map(|at| left(300_000, at)), [Some(295), Some(100), Some(12)]);
    }
}
