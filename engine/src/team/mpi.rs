//! A team's network over MPI.

use std::time::{Duration, Instant};

use mpi::Count;
use mpi::Threading;
use mpi::datatype::{Partition, PartitionMut};
use mpi::environment::Universe;
use mpi::request::{Request, Scope, scope};
use mpi::traits::{Communicator, CommunicatorCollectives};

use super::{Network, Team};
use crate::Halt;

/// A wait that has lasted longer than this sleeps between looks, for a share of its length.
const PATIENCE: Duration = Duration::from_millis(20);
const LONGEST_NAP: Duration = Duration::from_millis(10);

struct World(Universe);

impl Team {
    /// The ranks that were started together, or just this process if it was started alone.
    /// A process can join only once.
    pub fn join() -> Result<Team, Halt> {
        match mpi::initialize_with_threading(Threading::Serialized) {
            Some((universe, threading)) if threading >= Threading::Serialized => {
                Ok(Team::new(World(universe)))
            }
            Some(_) => Err(Halt::Io("this MPI library cannot be called from threads".into())),
            None => Err(Halt::Contract("MPI has been started already")),
        }
    }
}

impl Network for World {
    fn rank(&self) -> usize {
        self.0.world().rank() as usize
    }

    fn ranks(&self) -> usize {
        self.0.world().size() as usize
    }

    fn ranks_here(&self) -> usize {
        self.0.world().split_shared(0).size() as usize
    }

    fn exchange(&mut self, messages: &[Vec<u8>]) -> Vec<Vec<u8>> {
        let world = self.0.world();
        let sent_sizes: Vec<Count> =
            messages.iter().map(|message| message.len() as Count).collect();
        let mut sizes: Vec<Count> = vec![0; messages.len()];
        scope(|scope| {
            wait(world.immediate_all_to_all_into(scope, &sent_sizes[..], &mut sizes[..]))
        });
        let (sent, mut received) =
            (messages.concat(), vec![0_u8; sizes.iter().sum::<Count>() as usize]);
        let places = starts(&sizes);
        let from = Partition::new(&sent[..], &sent_sizes[..], starts(&sent_sizes));
        let mut to = PartitionMut::new(&mut received[..], &sizes[..], &places[..]);
        scope(|scope| wait(world.immediate_all_to_all_varcount_into(scope, &from, &mut to)));
        let message = |(&start, &size): (&Count, &Count)| {
            received[start as usize..][..size as usize].to_vec()
        };
        places.iter().zip(&sizes).map(message).collect()
    }
}

impl Drop for World {
    /// Finalizing would wait for ranks that are waiting for this one.
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.world().abort(1);
        }
    }
}

/// MPI's own wait would keep a core busy for as long as the leader works alone.
fn wait<'a, D: ?Sized, S: Scope<'a>>(mut request: Request<'a, D, S>) {
    let began = Instant::now();
    while let Err(unfinished) = request.test() {
        request = unfinished;
        match began.elapsed() {
            waited if waited < PATIENCE => std::thread::yield_now(),
            waited => std::thread::sleep(LONGEST_NAP.min(waited / 32)),
        }
    }
}

fn starts(sizes: &[Count]) -> Vec<Count> {
    sizes.iter().scan(0, |end, size| Some(std::mem::replace(end, *end + size))).collect()
}
