//! The path to a goal, from the digests of the parents.

use std::collections::{BTreeMap, HashSet};

use parking_lot::Mutex;

use super::encoding::Encoding;
use super::record::{Digest, Draft, Record};
use super::worker::Shard;
use crate::{Cost, Halt, Problem, Run, Search};

struct Step {
    state: Vec<u8>,
    cost: Cost,
    parent: Digest,
}

/// The states from one of `search`'s starts to `goal`.
///
/// A digest nearly always names one state. If it names more, any that leads here cheaply enough will
/// do. Free moves could then lead in a circle, so among states of one cost the walk may have to go back.
pub fn states_to<P: Problem, E: Encoding<P::State>>(
    goal: Record,
    search: &Search<P>,
    shards: &[Mutex<Shard>],
    run: &Run,
) -> Result<Vec<P::State>, Halt> {
    let mut draft = Draft::new();
    let mut bytes_of =
        |state: &P::State| E::write(state, draft.state()).map(|len| draft.state()[..len].to_vec());
    // There may be too many starts to keep their bytes.
    let digests = search.starts().map(|start| bytes_of(&start).map(|bytes| Digest::of(&bytes)));
    let mut start_digests = digests.collect::<Result<Vec<_>, _>>()?;
    start_digests.sort_unstable();
    let (mut states, mut tried) = (Vec::new(), HashSet::new());
    let mut level =
        vec![Step { state: goal.state().to_vec(), cost: goal.cost(), parent: goal.parent() }];
    loop {
        run.check()?;
        let here =
            level.last().ok_or(Halt::Contract("the moves have changed during the search"))?;
        if here.cost == 0
            && start_digests.binary_search(&Digest::of(&here.state)).is_ok()
            && search.starts().any(|start| bytes_of(&start).is_ok_and(|start| start == here.state))
        {
            level
                .iter()
                .try_for_each(|step| E::read(&step.state).map(|state| states.push(state)))?;
            states.reverse();
            return Ok(states);
        }
        let mut parents = BTreeMap::new();
        shards[here.parent.shard()].lock().closed.each_with(here.parent, |record| {
            let cheapest =
                parents.entry(record.state().to_vec()).or_insert((record.cost(), record.parent()));
            *cheapest = (record.cost(), record.parent()).min(*cheapest);
        })?;
        let is_sure = parents.len() == 1;
        let mut chosen = None;
        for (state, (cost, parent)) in parents {
            let mut leads_here = is_sure;
            if !is_sure {
                search.problem.successors(&E::read(&state)?, |next, move_cost| {
                    leads_here |= cost.saturating_add(move_cost) <= here.cost
                        && bytes_of(&next).is_ok_and(|next| next == here.state);
                });
            }
            if leads_here
                && (cost < here.cost || state != level[0].state && tried.insert(state.clone()))
            {
                chosen = Some(Step { state, cost, parent });
                break;
            }
        }
        match chosen {
            Some(step) if step.cost < here.cost => {
                level
                    .drain(..)
                    .try_for_each(|step| E::read(&step.state).map(|state| states.push(state)))?;
                tried = HashSet::new();
                level.push(step);
            }
            Some(step) => level.push(step),
            None => drop(level.pop()),
        }
    }
}
