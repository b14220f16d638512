//! The ranks of a team, and how they keep in step.
//!
//! All talk is in exchanges, in which every rank takes part. A rank that fails, or is done with a
//! job, says so in its next one. That fails the exchange for the others, so none waits for ever.

use std::io;

use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Network;
use crate::Halt;

/// A message's last byte says whether its rank is still at work.
const AT_WORK: u8 = 0;
const LEFT: u8 = 1;

/// The ranks that share a search.
pub struct Team {
    rank: usize,
    ranks: usize,
    ranks_here: usize,
    line: Mutex<Line>,
}

struct Line {
    network: Box<dyn Network>,
    /// Why the present job cannot go on.
    failure: Option<Halt>,
    sent_bytes: u64,
    others_sent_bytes: u64,
}

impl Team {
    /// The ranks of `network`.
    pub fn new(network: impl Network + 'static) -> Team {
        let (rank, ranks, ranks_here) = (network.rank(), network.ranks(), network.ranks_here());
        let network = Box::new(network);
        Team {
            rank,
            ranks,
            ranks_here,
            line: Line { network, failure: None, sent_bytes: 0, others_sent_bytes: 0 }.into(),
        }
    }

    /// This process's number. The leader's is 0.
    pub fn rank(&self) -> usize {
        self.rank
    }

    /// How many there are.
    pub fn ranks(&self) -> usize {
        self.ranks
    }

    /// How many of them are on this machine.
    pub fn ranks_here(&self) -> usize {
        self.ranks_here
    }

    /// The bytes that have gone from any rank to another, in the jobs that have ended.
    pub fn crossed_bytes(&self) -> u64 {
        let line = self.line.lock();
        line.sent_bytes + line.others_sent_bytes
    }

    /// On the leader: calls the others to `job`, and does its own share of `work`.
    pub fn lead<T>(
        &self,
        job: &impl Serialize,
        work: impl FnOnce() -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        let result = self.announce(Some(job)).and_then(|()| work());
        self.leave(result.as_ref().err());
        result
    }

    /// On the other ranks: does `work` for each job, until the leader drops its team.
    /// A failure is the leader's to report.
    pub fn follow<J: DeserializeOwned>(&self, mut work: impl FnMut(J) -> Result<(), Halt>) {
        while let Some(job) = self.listen::<Option<J>>().transpose() {
            self.leave(job.and_then(&mut work).err().as_ref());
        }
    }

    /// Tells every rank `news`, and returns each one's.
    pub(crate) fn share<T: Serialize + DeserializeOwned>(&self, news: &T) -> Result<Vec<T>, Halt> {
        let messages = self.exchange(vec![encode(news); self.ranks])?;
        messages.iter().map(|message| self.or_fail(decode(message))).collect()
    }

    /// Returns every rank's `news`, or fails on all if any has a bad `result`. The job can go on after that.
    pub fn agree<T: Serialize + DeserializeOwned>(
        &self,
        result: Result<(), Halt>,
        news: T,
    ) -> Result<Vec<T>, Halt> {
        let own = result.err().map(|halt| self.as_told(&halt));
        let (halts, news): (Vec<_>, _) = self.share(&(own, news))?.into_iter().unzip();
        Halt::gravest(halts.into_iter().flatten()).map_or(Ok(news), Err)
    }

    /// A fault names its rank.
    fn as_told(&self, halt: &Halt) -> Halt {
        if halt.is_resumable() || halt.is_shortage() {
            halt.clone()
        } else {
            Halt::Io(format!("rank {}: {halt}", self.rank))
        }
    }

    pub(crate) fn announce(&self, word: impl Serialize) -> Result<(), Halt> {
        self.exchange(vec![encode(&word); self.ranks]).map(drop)
    }

    /// Waits for the leader's next word, through any talk between it and another rank.
    pub(super) fn listen<T: DeserializeOwned>(&self) -> Result<T, Halt> {
        loop {
            if let word @ [_, ..] = &self.exchange(Vec::new())?[0][..] {
                return self.or_fail(decode(word));
            }
        }
    }

    /// Ranks beyond the end of `messages` are sent an empty one.
    pub(super) fn exchange(&self, mut messages: Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>, Halt> {
        let line = &mut *self.line.lock();
        line.failure.clone().map_or(Ok(()), Err)?;
        messages.resize(self.ranks, Vec::new());
        messages.iter_mut().for_each(|message| message.push(AT_WORK));
        line.sent_bytes +=
            (messages.iter().map(Vec::len).sum::<usize>() - messages[self.rank].len()) as u64;
        let mut messages = line.network.exchange(&messages);
        for message in &mut messages {
            if message.pop() == Some(LEFT) {
                let reason =
                    decode::<(Halt, u64)>(message).map_or_else(|halt| halt, |(halt, _)| halt);
                return Err(line.failure.insert(reason).clone());
            }
        }
        Ok(messages)
    }

    /// Takes this rank out of the job, where it cannot do what the others expect. Returns the first cause.
    pub fn fail(&self, halt: Halt) -> Halt {
        self.line.lock().failure.get_or_insert(halt).clone()
    }

    pub(super) fn or_fail<T>(&self, result: Result<T, Halt>) -> Result<T, Halt> {
        result.map_err(|halt| self.fail(halt))
    }

    /// Waits until every rank has left the job.
    fn leave(&self, reason: Option<&Halt>) {
        let line = &mut *self.line.lock();
        let reason = self.as_told(reason.unwrap_or(&Halt::Contract("a rank has left too early")));
        let farewell = vec![[encode(&(reason, line.sent_bytes)), vec![LEFT]].concat(); self.ranks];
        let farewells = std::iter::repeat_with(|| line.network.exchange(&farewell));
        let all_left =
            |messages: &Vec<Vec<u8>>| messages.iter().all(|message| message.last() == Some(&LEFT));
        let last = farewells.filter(all_left).flatten().take(self.ranks);
        let sent: u64 = last
            .filter_map(|message| Some(decode::<(Halt, u64)>(message.split_last()?.1).ok()?.1))
            .sum();
        (line.others_sent_bytes, line.failure) = (sent - line.sent_bytes, None);
    }
}

impl Drop for Team {
    fn drop(&mut self) {
        if self.rank == 0 && !std::thread::panicking() {
            let _ = self.announce(None::<()>);
        }
    }
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).unwrap_or_default()
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Halt> {
    Ok(serde_json::from_slice(bytes).map_err(io::Error::from)?)
}
