//! What a `Search` can ask of the searches that keep their states in RAM.

use engine::{Cost, DEAD_END, Halt, Outcome, Path, Problem, Run, Search, from_fn, solve};
use proptest::prelude::*;

use crate::graph::{Graph, seeded};

#[derive(Clone, Debug)]
struct Question {
    graph: Graph,
    starts: Vec<usize>,
    limit: Cost,
}

impl Question {
    /// With free and huge moves, an inconsistent bound, and up to three starts.
    fn any() -> impl Strategy<Value = Question> {
        let graph = prop::sample::select(&[1, 2, 9, 1 << 16, 1 << 56][..]);
        let percents = prop::collection::vec(0..=100_u64, 60);
        let starts = prop::collection::vec(0..60_usize, 0..4);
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
