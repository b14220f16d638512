//! A `Kernel` of your own: the shortest way through a maze, 64 squares to an instruction.
//!
//!     cargo run --release -p engine --example flood

use engine::layered::{Address, KeepAll, Kernel, Layers, Visit};
use engine::{Cost, Halt, Run};

/// For each row, a bit for each open square. A row is a region, and a set of its squares a batch.
struct Maze(Vec<u64>);

fn row(rank: u64) -> Address {
    Address { pass: 0, rank }
}

impl Kernel for Maze {
    type Scratch = ();
    const SCRATCH_BYTES: usize = 0;

    fn scratch(&self) {}

    fn visit(&self, (): &mut (), visit: &mut Visit) -> Result<(), Halt> {
        let (y, last) = (visit.region().0, self.0.len() as u64 - 1);
        let mut arrived = 0;
        for (_, batch) in visit.inbox() {
            arrived |= bytemuck::from_bytes::<u64>(&batch.pin()?);
        }

        let table = visit.table()?;
        let mut table = table.pin_mut()?;
        let seen: &mut u64 = bytemuck::from_bytes_mut(&mut table[..8]);
        let fresh = arrived & self.0[y as usize] & !*seen;
        *seen |= fresh;
        visit.count_states(fresh.count_ones().into());

        if y == last && fresh & 1 != 0 {
            visit.found_goal();
        }
        let successors = [(y, fresh << 1 | fresh >> 1), (y + 1, fresh), (y.wrapping_sub(1), fresh)];
        for (y, squares) in successors.into_iter().filter(|&(y, squares)| y <= last && squares != 0)
        {
            visit.send(1, row(y), 0, &[bytemuck::bytes_of(&squares)])?;
        }
        Ok(())
    }
}

/// The moves from the first square of the top row to that of the bottom row.
fn shortest_way(maze: &Maze) -> Result<Option<Cost>, Halt> {
    let run = Run::default();
    let mut layers = Layers::new(&run);
    layers.seed(row(0), 0, &[bytemuck::bytes_of(&1_u64)])?;
    Ok(layers.search(maze, &mut KeepAll, &run).into_result()?.map(|goal| goal.cost))
}

fn main() -> Result<(), Halt> {
    let zigzag = Maze([!0, 1 << 63, !0, 1].repeat(250));
    println!("{:?} moves", shortest_way(&zigzag)?);
    Ok(())
}

#[test]
fn goes_round_a_wall_and_proves_a_closed_one() {
    assert_eq!(shortest_way(&Maze(vec![0b111, 0b100, 0b111])), Ok(Some(6)));
    assert_eq!(shortest_way(&Maze(vec![0b011, 0b100, 0b111])), Ok(None));
}
