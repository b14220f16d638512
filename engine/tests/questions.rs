//! What a `Search` can ask of the searches that keep their states in RAM.

use std::sync::atomic::Ordering::Relaxed;

use engine::memory::Budget;
use engine::{
    Cost, Count, DEAD_END, Halt, Outcome, Path, Problem, Reversible, Run, Search, from_fn, solve,
};
use proptest::prelude::*;

use crate::graph::{Graph, seeded};

#[derive(Clone, Debug)]
struct Question {
    graph: Graph,
    starts: Vec<usize>,
    limit: Cost,
}

impl Question {
    /// With free and huge moves, no bound or an inconsistent one, and up to three starts.
    fn any() -> impl Strategy<Value = Question> {
        let graph = prop::sample::select(&[1, 2, 9, 1 << 16, 1 << 56][..]);
        let percents = prop_oneof![Just(vec![0; 60]), prop::collection::vec(0..=100_u64, 60)];
        let starts = prop_oneof![Just(vec![0]), prop::collection::vec(0..60_usize, 0..4)];
        let slack = prop::option::weighted(0.3, 0..3_u64);
        (graph.prop_flat_map(Graph::random), percents, starts, slack).prop_map(
            |(graph, percents, starts, slack)| {
                let starts = starts.iter().map(|start| start % graph.edges.len()).collect();
                let graph = graph.with_bounds(&percents);
                let question = Question { graph, starts, limit: DEAD_END };
                let near = |slack: Cost| (question.least().unwrap_or(5) + slack).saturating_sub(1);
                Question { limit: slack.map_or(DEAD_END, near), ..question }
            },
        )
    }

    fn least(&self) -> Option<Cost> {
        self.starts.iter().filter_map(|&start| self.graph.cost_from(start)).min()
    }

    fn search(&self) -> Search<'_, Graph> {
        Search::new(&self.graph).starting_at(self.starts.clone()).cheaper_than(self.limit)
    }

    fn assert_is_cheapest(&self, Path { states, cost }: &Path<usize>) {
        assert!(self.starts.contains(&states[0]) && self.graph.is_goal(states.last().unwrap()));
        assert_eq!((Some(*cost), self.graph.cost_of(states)), (self.least(), *cost));
        assert!(*cost < self.limit);
    }

    /// The cheapest paths that repeat no state, and whether a free cycle touches any of them.
    fn by_brute_force(&self) -> (Vec<Vec<usize>>, bool) {
        let graph = &self.graph;
        let to_go: Vec<_> = (0..graph.edges.len()).map(|node| graph.cost_from(node)).collect();
        let starts = self.starts.iter().filter(|&&start| to_go[start] == self.least());
        let mut open: Vec<_> = starts.map(|&start| vec![start]).collect();
        let (mut paths, mut has_cycle) = (Vec::new(), false);
        while let Some(path) = open.pop() {
            let last = path[path.len() - 1];
            if graph.is_goal(&last) {
                paths.push(path);
                continue;
            }
            for &(next, cost) in &graph.edges[last] {
                if to_go[next].map(|rest| rest + cost) == to_go[last] {
                    has_cycle |= path.contains(&next);
                    open.extend((!path.contains(&next)).then(|| [&path[..], &[next]].concat()));
                }
            }
        }
        paths.sort();
        paths.dedup();
        (paths, has_cycle)
    }

    /// The answer, if there is one. Any other end must be true.
    fn checked<T>(&self, outcome: Outcome<T>) -> Option<T> {
        let least = self.least().unwrap_or(DEAD_END);
        match outcome {
            Outcome::Solved(answer) => return Some(answer),
            Outcome::Impossible => assert_eq!(least, DEAD_END),
            Outcome::Stopped { reason, lower_bound } => {
                assert_eq!(reason, Halt::CostLimit);
                assert!(self.limit != DEAD_END && (self.limit..=least).contains(&lower_bound));
            }
        }
        None
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn best_first_agrees_with_dijkstra(question in Question::any()) {
        if let Some(path) = question.checked(question.search().best_first(&Run::default())) {
            question.assert_is_cheapest(&path);
        }
    }

    #[test]
    fn bidirectional_agrees_with_dijkstra(question in Question::any()) {
        if let Some(path) = question.checked(question.search().bidirectional(&Run::default())) {
            question.assert_is_cheapest(&path);
        }
    }

    #[test]
    fn all_cheapest_agrees_with_brute_force(question in Question::any()) {
        if let Some(all) = question.checked(question.search().all_cheapest(&Run::default())) {
            all.paths().for_each(|path| question.assert_is_cheapest(&path));
            let mut paths: Vec<_> = all.paths().map(|path| path.states).collect();
            paths.sort();
            let (expected, has_cycle) = question.by_brute_force();
            let count = if has_cycle { Count::Infinite } else { Count::Exactly(paths.len() as u128) };
            prop_assert_eq!((paths, all.count()), (expected, count));
        }
    }
}

/// An endless square grid, from the origin to a corner this many streets away on each axis.
struct Town(i32);

impl Problem for Town {
    type State = (i32, i32);

    fn start(&self) -> (i32, i32) {
        (0, 0)
    }

    fn successors(&self, &(x, y): &(i32, i32), mut visit: impl FnMut((i32, i32), Cost)) {
        [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)]
            .into_iter()
            .for_each(|next| visit(next, 1));
    }

    fn is_goal(&self, &corner: &(i32, i32)) -> bool {
        corner == (self.0, self.0)
    }
}

impl Reversible for Town {
    fn goals(&self) -> impl IntoIterator<Item = (i32, i32)> {
        [(self.0, self.0)]
    }

    fn predecessors(&self, corner: &(i32, i32), visit: impl FnMut((i32, i32), Cost)) {
        self.successors(corner, visit);
    }
}

/// The cost that each search finds, or why it stopped and its bound.
fn by_each_search(town: &Town, run: &Run) -> [Result<Cost, (Halt, Cost)>; 3] {
    fn cost<T>(outcome: Outcome<T>, of: fn(T) -> Cost) -> Result<Cost, (Halt, Cost)> {
        match outcome {
            Outcome::Solved(answer) => Ok(of(answer)),
            Outcome::Impossible => panic!("there is a path"),
            Outcome::Stopped { reason, lower_bound } => Err((reason, lower_bound)),
        }
    }
    let search = Search::new(town);
    [
        cost(search.best_first(run), |path| path.cost),
        cost(search.bidirectional(run), |path| path.cost),
        cost(search.all_cheapest(run), |all| all.cost()),
    ]
}

#[test]
fn any_budget_gives_the_answer_or_a_true_bound() {
    let mut results = Vec::new();
    for kibibytes in (0..3000).step_by(64) {
        let run = Run::new(Budget::new(kibibytes << 10, None));
        results.extend(by_each_search(&Town(50), &run));
        assert_eq!(run.budget().used(), 0);
    }
    assert!(results.iter().all(|result| matches!(result, Ok(100) | Err((Halt::Memory, ..=100)))));
    assert!(results.iter().any(|result| matches!(result, Err((_, 50..100)))));
    assert!(results.ends_with(&[Ok(100), Ok(100), Ok(100)]));
}

#[test]
fn every_search_can_be_cancelled() {
    let run = Run::default();
    run.cancel_flag().store(true, Relaxed);
    assert_eq!(by_each_search(&Town(50), &run), [const { Err((Halt::Cancelled, 0)) }; 3]);
}

#[test]
fn a_count_does_not_wrap() {
    let count = |side| {
        let outcome = Search::new(&Town(side)).all_cheapest(&Run::default());
        outcome.into_result().unwrap().unwrap().count()
    };
    // 130 choose 65 is the last central binomial coefficient that fits.
    assert_eq!(count(65), Count::Exactly(95_067_625_827_960_698_145_584_333_020_095_113_100));
    assert_eq!(count(66), Count::TooMany);
}

#[test]
fn halves_whose_sum_would_wrap_are_an_error() {
    let half = Cost::MAX / 2 + 1;
    let graph = Graph::new(vec![vec![(1, half)], vec![(2, 1)], vec![(3, half)], vec![]]);
    // From other starts, the graph's own sums are not asked for.
    let search = Search::new(&graph).starting_at([0, 0]);
    assert_eq!(search.bidirectional(&Run::default()).into_result(), Err(Halt::CostOverflow));
}

#[test]
fn closures_make_a_problem_that_threads_can_share() {
    let line = from_fn(0_i32, |&n| [(n - 1, 2), (n + 1, 3)], |&n| n == -4)
        .guided_by(|n| n.abs_diff(-4).into());
    let outcome = std::thread::scope(|scope| scope.spawn(|| solve(&line, &Run::default())).join());
    assert_eq!(
        outcome.unwrap(),
        Outcome::Solved(Path { states: vec![0, -1, -2, -3, -4], cost: 8 })
    );
}

#[test]
fn a_step_is_named_by_the_first_of_its_cheapest_moves() {
    let moves = |&n: &u8| [("walk", n + 1, 5), ("ride", n + 1, 2), ("sail", n + 1, 2)];
    let problem = from_fn(0, moves, |&n| n == 2);
    let names = |states| Path { states, cost: 0 }.moves(&problem);
    assert_eq!(names(vec![0, 1, 2]), Ok(vec!["ride", "ride"]));
    assert_eq!(names(vec![2]), Ok(vec![]));
    assert!(matches!(names(vec![0, 2]), Err(Halt::Contract(_))));
}
