//! An annealed tour. A cycle courier calls at addresses on a grid of streets, where the wind makes
//! riding east cheap, and where every other street is one-way northward.
//!
//!     cargo run --release -p engine --example courier

use engine::tour::{Annealing, CostTable, Tour, anneal, lower_bound};
use engine::{Cost, Halt, Run};

#[derive(Clone, Copy)]
struct Address {
    east: u64,
    north: u64,
}

struct Town(Vec<Address>);

impl CostTable for Town {
    fn stops(&self) -> usize {
        self.0.len()
    }

    fn cost(&self, from: usize, to: usize) -> Cost {
        let (from, to) = (self.0[from], self.0[to]);
        let effort = if to.east > from.east { 2 } else { 3 };
        let detour = if to.north < from.north && to.east % 2 == 1 { 5 } else { 0 };
        effort * to.east.abs_diff(from.east) + 2 * to.north.abs_diff(from.north) + detour
    }
}

/// The best round found through so many addresses, and a cost that none is below.
fn plan_round(addresses: u64) -> Result<(Tour, Cost), Halt> {
    let town =
        Town((0..addresses).map(|n| Address { east: n * n % 101, north: n * 37 % 89 }).collect());
    let run = Run::default();
    let mut tours = anneal(&town, &Annealing::default(), &run)?;
    Ok((tours.swap_remove(0), lower_bound(&town, &run)?))
}

fn main() -> Result<(), Halt> {
    let (tour, bound) = plan_round(60)?;
    println!("{:?}\ncosts {}, and no round costs less than {bound}", tour.order, tour.cost);
    Ok(())
}

#[test]
fn calls_at_every_address_at_a_cost_near_the_bound() {
    let (mut tour, bound) = plan_round(30).unwrap();
    assert!((bound..bound * 3 / 2).contains(&tour.cost));
    tour.order.sort_unstable();
    assert_eq!(tour.order, Vec::from_iter(0..30));
}
