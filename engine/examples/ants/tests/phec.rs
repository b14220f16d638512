use proptest::prelude::*;

use super::assert_refused;
use crate::phec::compile;

fn compiled(program: &str) -> String {
    compile(program).unwrap().to_string().trim().replace('\n', " / ")
}

#[test]
fn labels_are_local_and_a_macro_sees_those_around_its_definition() {
    let program =
        "a { x Move x b }  b { x Drop y  y &m ()  c Drop c }  m () { x Mark 1 c }  c Turn left a";
    assert_eq!(compiled(program), "Move 0 1 / Drop 2 / Mark 1 3 / Turn Left 0");
}

#[test]
fn an_argument_is_a_side_a_condition_or_a_label() {
    let program = "
        left &look (Marker 2, Left, food)   ; A label may be spelled like a keyword.
        food &look (Food, Right, left)
        look (p, side, then) {
            _ Sense Ahead _ then p
            If p = food Then { _ PickUp then then } Else { _ Turn side then }
        }";
    assert_eq!(
        compiled(program),
        "Sense Ahead 1 2 Marker 2 / Turn Left 2 / Sense Ahead 3 0 Food / PickUp 0 0"
    );
}

#[test]
fn a_block_runs_on_into_the_next_statement_and_labels_are_equal_only_to_themselves() {
    let program = "a &m (a)  A &m (A)  _ &m (3)  _ Move a A
        m (p) { If p = A Then { _ Mark 0 _ } Else If p = a Then { _ Mark 1 _ } }";
    assert_eq!(compiled(program), "Mark 1 1 / Mark 0 2 / Move 0 1");
}

#[test]
fn no_output_replaces_an_input_or_a_file_of_another_kind() {
    let folder = tempfile::tempdir().unwrap();
    let [brain, program] = ["a.ant", "a.phec"].map(|name| folder.path().join(name));
    crate::write(&brain, "ant", "Drop 0", &[]).unwrap();
    assert_refused(crate::write(&brain, "ant", "", &[&brain]), "it is an input");
    assert_refused(crate::write(&brain, "html", "", &[]), "end its name with .html");
    assert_refused(crate::write(&program, "ant", "", &[]), "end its name with .ant");
    assert_eq!(std::fs::read_to_string(brain).unwrap(), "Drop 0");
}

#[test]
fn a_choice_is_even_and_what_is_equal_or_out_of_reach_goes() {
    let program =
        "s Choose (a, b, c)  a Drop s  b Mark 0 d  c Mark 0 e  d Move e s  e Move d s  f Drop f";
    assert_eq!(compiled(program), "Flip 3 1 2 / Drop 0 / Flip 2 3 3 / Mark 0 4 / Move 4 0");
}

#[test]
fn a_bad_program_is_told_its_line_and_cause() {
    let doubling = |levels: u32, last: &str| {
        let level = |n| format!("m{n} (k) {{ _ &m{0} (_)  _ &m{0} (k) }}\n", n + 1);
        format!(
            "a &m0 (b)  b Move a a\n{}m{levels} (k) {{ _ {last} k }}",
            String::from_iter((0..levels).map(level))
        )
    };
    for (text, complaint) in [
        ("a Drop a\nb Move a", "line 2: expected a word, but found the end"),
        ("a { x Drop a }\nb Drop x", "line 2: there is no label \"x\" here"),
        ("a Drop a\na Drop a", "line 2: \"a\" is defined twice"),
        ("a Drop _", "no statement follows"),
        ("a &m (Lfet)\nm (p) { _ Turn p a }", "line 2, called from line 1: \"Lfet\""),
        ("a &m (a)  m (k) { k Drop k }", "\"k\" is defined twice"),
        ("a &m (a)  m (p) { If P = Food Then { _ Drop a } }", "neither side"),
        ("a &m (a)  m () { x Drop x }", "has 0 parameters, and is given 1"),
        ("a Choose (b)  b Choose (a)", "come to no instruction"),
        ("a &m ()\nm () { x &m () }", "called from line 2: this expands without end"),
        (&"a {".repeat(100_000), "at most 100 blocks"),
        (&doubling(40, "Drop"), "expands without end, or to over"),
        (&doubling(14, "Drop"), "needs 16385 states, and may have 10000"),
    ] {
        assert_refused(compile(text), complaint);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(2004), failure_persistence: None, ..ProptestConfig::default() })]

    /// Two of 7 states that differ at all do so within 7 turns, which is what a `future` holds.
    #[test]
    fn a_brain_has_one_state_for_each_future_in_reach(states in prop::collection::vec((0..2_usize, [0..7_usize, 0..7]), 7)) {
        fn future(states: &[(usize, [usize; 2])], state: usize, turns: u32) -> Vec<usize> {
            let later = states[state].1.into_iter().filter(|_| turns > 0);
            later.flat_map(|next| future(states, next, turns - 1)).chain([states[state].0]).collect()
        }
        let line = |(state, (kind, [a, b])): (usize, &(usize, [usize; 2]))| format!("s{state} Flip {} s{a} s{b}\n", kind + 1);
        let brain = compile(&String::from_iter(states.iter().enumerate().map(line))).unwrap();
        let merged = Vec::from_iter(brain.0.iter().map(|own| (usize::from(own.action == crate::brain::Action::Flip(2)), own.next)));
        prop_assert_eq!(future(&merged, 0, 7), future(&states, 0, 7));
        let futures = std::collections::HashSet::<_>::from_iter((0..merged.len()).map(|state| future(&merged, state, 7)));
        prop_assert_eq!(futures.len(), merged.len());
    }
}
