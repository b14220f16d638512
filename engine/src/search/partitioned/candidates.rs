//! As much of a partition's inbox as a thread holds at once, without duplicates.

use bytemuck::Pod;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use super::node::Node;

pub(super) struct Candidates<S> {
    table: HashTable<Node<S>>,
    sorted: Vec<Node<S>>,
    pub capacity: usize,
}

impl<S: Pod> Candidates<S> {
    /// A set that never takes more than `bytes`, or than a few nodes need.
    pub fn within(bytes: usize) -> Candidates<S> {
        // A bucket has a node and a tag. It is there one and a half times while the table grows,
        // and once more when sorted.
        let buckets = (bytes / (5 * (size_of::<Node<S>>() + 1) / 2)).max(8);
        let capacity = (1 << buckets.ilog2()) / 8 * 7;
        Candidates { table: HashTable::new(), sorted: Vec::new(), capacity }
    }

    pub fn clear(&mut self) {
        self.table.clear();
    }

    /// Keeps the best way to the node's state. Says whether there was room.
    #[inline]
    pub fn offer(&mut self, node: Node<S>) -> bool {
        if self.table.len() == self.capacity {
            return false;
        }
        let is_same = |held: &Node<S>| held.state_bytes() == node.state_bytes();
        match self.table.entry(node.hash(), is_same, |held| held.hash()) {
            Entry::Vacant(place) => drop(place.insert(node)),
            // The parent breaks ties, since nodes come in no set order.
            Entry::Occupied(mut held) => {
                if (node.cost, node.parent) < (held.get().cost, held.get().parent) {
                    *held.get_mut() = node;
                }
            }
        }
        true
    }

    /// Drops the state of `expanded`, unless the set has a cheaper way to it.
    #[inline]
    pub fn strike(&mut self, expanded: Node<S>) {
        let is_beaten = |held: &Node<S>| {
            held.state_bytes() == expanded.state_bytes() && held.cost >= expanded.cost
        };
        if let Ok(held) = self.table.find_entry(expanded.hash(), is_beaten) {
            held.remove();
        }
    }

    /// What is left, by slice, so that a log's order does not depend on how its inbox was cut up.
    pub fn survivors(&mut self) -> &[Node<S>] {
        self.sorted.clear();
        self.sorted.reserve_exact(self.table.len());
        self.sorted.extend(self.table.drain());
        self.sorted.sort_unstable_by(|a, b| {
            (a.slice(), a.state_bytes()).cmp(&(b.slice(), b.state_bytes()))
        });
        &self.sorted
    }
}
