//! The assignment problem, which gives each stop one leg out and one in, but allows many rings.

use super::CostTable;
use super::one_tree::{MAX_TOLL, SCALE, Scaled, Tolls};
use crate::{Halt, Run};

pub(super) const BYTES_PER_STOP: usize = 96;

/// Tolls under which no leg costs less than 0, and the legs of the cheapest assignment cost just that.
///
/// This is the Hungarian method, by shortest augmenting paths. After so many `lookups` it begins no
/// further path, and only the first promise holds.
pub(super) fn tolls(table: &impl CostTable, lookups: usize, run: &Run) -> Result<Vec<Tolls>, Halt> {
    let stops = table.stops();
    let (mut leaving, mut entering) = (vec![0_i128; stops], vec![0_i128; stops]);
    let mut entered_from: Vec<Option<usize>> = vec![None; stops];
    let mut rows_left = lookups / stops;
    for first in 0..stops {
        if rows_left == 0 {
            break;
        }
        // For each stop to enter: its distance, and the stop whose leg in would be turned to it.
        let mut ways: Vec<(i128, Option<usize>)> = vec![(i128::MAX, None); stops];
        let mut waiting = Vec::from_iter(0..stops);
        let mut settled = Vec::new();
        let (mut from, mut via, mut distance) = (first, None, 0);
        let free = loop {
            run.check()?;
            rows_left = rows_left.saturating_sub(1);
            for &to in waiting.iter().filter(|&&to| to != from) {
                let cost = i128::from(table.cost(from, to)) + leaving[from] + entering[to];
                if distance + cost < ways[to].0 {
                    ways[to] = (distance + cost, via);
                }
            }
            let rank = |&index: &usize| (ways[waiting[index]].0, entered_from[waiting[index]]);
            let to = waiting.swap_remove((0..waiting.len()).min_by_key(rank).unwrap_or(0));
            distance = ways[to].0;
            let Some(rival) = entered_from[to] else { break to };
            settled.push((rival, to));
            (from, via) = (rival, Some(to));
        };
        leaving[first] -= distance;
        for (from, to) in settled {
            leaving[from] -= distance - ways[to].0;
            entering[to] += distance - ways[to].0;
        }
        let mut next = Some(free);
        while let Some(to) = next {
            next = ways[to].1;
            entered_from[to] = next.map_or(Some(first), |via| entered_from[via]);
        }
    }
    let scaled = |toll: i128| {
        (toll * i128::from(SCALE)).clamp((-MAX_TOLL).into(), MAX_TOLL.into()) as Scaled
    };
    let tolls = leaving.into_iter().zip(entering);
    Ok(tolls.map(|(out, into)| Tolls { leaving: scaled(out), entering: scaled(into) }).collect())
}
