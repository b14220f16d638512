//! Window re-optimization. A knight crosses a huge board by a clumsy route, and `improve`
//! straightens it without ever searching the whole board.
//!
//!     cargo run --release -p engine --example shortcuts

use engine::{Cost, Estimate, Halt, Improvable, Path, Problem, Run, Windows, improve};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Square(i32, i32);

struct Knight {
    goal: Square,
}

impl Problem for Knight {
    type State = Square;

    fn start(&self) -> Square {
        Square(0, 0)
    }

    fn successors(&self, &Square(x, y): &Square, mut visit: impl FnMut(Square, Cost)) {
        for (dx, dy) in [(1, 2), (2, 1), (2, -1), (1, -2)] {
            visit(Square(x + dx, y + dy), 1);
            visit(Square(x - dx, y - dy), 1);
        }
    }

    fn is_goal(&self, square: &Square) -> bool {
        *square == self.goal
    }
}

impl Improvable for Knight {
    /// A move covers at most two squares along either axis.
    fn remaining_cost_in(
        &self,
        window: &[Square],
        _: &Run,
    ) -> Result<impl Fn(&Square) -> Estimate, Halt> {
        let end = window[window.len() - 1];
        Ok(move |&Square(x, y): &Square| {
            Estimate::at_least(x.abs_diff(end.0).max(y.abs_diff(end.1)).div_ceil(2).into())
        })
    }
}

/// The moves to go `distance` squares to the right, before and after.
fn straighten(distance: i32) -> Result<(Cost, Cost), Halt> {
    let one_square = |x| [Square(x + 1, 2), Square(x + 3, 1), Square(x + 1, 0)];
    let states = [Square(0, 0)].into_iter().chain((0..distance).flat_map(one_square)).collect();
    let before = 3 * distance as Cost;
    let mut path = Path { states, cost: before };
    let (knight, windows) =
        (Knight { goal: Square(distance, 0) }, Windows { moves: 24, states: 10_000 });
    improve(&knight, &mut path, windows, &Run::default(), |_| Ok(()))?;
    Ok((before, path.cost))
}

fn main() -> Result<(), Halt> {
    let (before, after) = straighten(10_000)?;
    println!("{before} moves became {after}; no route has fewer than 5000");
    Ok(())
}

#[test]
fn comes_within_a_tenth_of_the_optimum() {
    let (before, after) = straighten(1000).unwrap();
    assert!(before == 3000 && (500..550).contains(&after), "{after}");
}
