//! The smallest brain that acts as some instructions do.

use std::collections::HashMap;
use std::mem::swap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::brain::{Brain, Instruction};

/// Its states are the classes that the first instruction leads to, in the order that they are met.
pub fn merge(states: &[Instruction]) -> Brain {
    let class = classes(states);
    let (mut met, mut numbers, mut brain) = (vec![0], HashMap::from([(class[0], 0)]), Vec::new());
    while let Some(&state) = met.get(brain.len()) {
        let next = states[state].next.map(|next| {
            *numbers.entry(class[next]).or_insert_with(|| {
                met.push(next);
                met.len() - 1
            })
        });
        brain.push(Instruction { next, ..states[state] });
    }
    Brain(brain)
}

/// A number for each state, the same for two that no ant could tell apart. This is Hopcroft's algorithm.
fn classes(states: &[Instruction]) -> Vec<usize> {
    let (mut by_action, mut class) = (FxHashMap::default(), Vec::new());
    let (mut members, mut sources) = (Vec::new(), vec![[const { Vec::new() }; 2]; states.len()]);
    for (state, Instruction { action, next }) in states.iter().enumerate() {
        class.push(*by_action.entry(action).or_insert(members.len()));
        members.resize_with(by_action.len(), FxHashSet::default);
        members[class[state]].insert(state);
        (0..2).for_each(|result| sources[next[result]][result].push(state));
    }
    let mut splitters = Vec::from_iter((0..members.len()).flat_map(|own| [(own, 0), (own, 1)]));
    while let Some((splitter, result)) = splitters.pop() {
        let mut parts = FxHashMap::<usize, FxHashSet<usize>>::default();
        for &source in members[splitter].iter().flat_map(|&state| &sources[state][result]) {
            parts.entry(class[source]).or_default().insert(source);
        }
        for (old, mut part) in parts {
            if part.len() < members[old].len() {
                part.iter().for_each(|state| _ = members[old].remove(state));
                // Only the smaller half is renumbered and looked at again.
                if part.len() > members[old].len() {
                    swap(&mut part, &mut members[old]);
                }
                part.iter().for_each(|&state| class[state] = members.len());
                splitters.extend([(members.len(), 0), (members.len(), 1)]);
                members.push(part);
            }
        }
    }
    class
}
