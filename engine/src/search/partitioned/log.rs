//! The states that one partition has expanded, in pages that can spill.

use std::marker::PhantomData;

use bytemuck::Pod;

use super::node::Node;
use crate::memory::{Budget, PAGE_BYTES, Page};
use crate::{Halt, Run};

/// Unlike a stream, it finds a node by its position, which is how the path is read back.
pub(super) struct Log<S> {
    pages: Vec<Page>,
    len: usize,
    nodes: PhantomData<S>,
}

impl<S: Pod> Log<S> {
    const NODES_IN_PAGE: usize = PAGE_BYTES / Node::<S>::BYTES;

    pub fn new() -> Log<S> {
        Log { pages: Vec::new(), len: 0, nodes: PhantomData }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn append(&mut self, mut nodes: &[Node<S>], budget: &Budget) -> Result<(), Halt> {
        while !nodes.is_empty() {
            let (page, used) = (self.len / Self::NODES_IN_PAGE, self.len % Self::NODES_IN_PAGE);
            if used == 0 {
                self.pages.push(Page::zeroed(budget)?);
            }
            let (now, later) = nodes.split_at(nodes.len().min(Self::NODES_IN_PAGE - used));
            let mut bytes = self.pages[page].pin_mut()?;
            let places = bytes.chunks_exact_mut(Node::<S>::BYTES).skip(used);
            places.zip(now).for_each(|(place, node)| node.write(place));
            self.len += now.len();
            nodes = later;
        }
        Ok(())
    }

    pub fn get(&self, position: usize) -> Result<Node<S>, Halt> {
        let bytes = self.pages[position / Self::NODES_IN_PAGE].pin()?;
        Ok(Node::read(&bytes[position % Self::NODES_IN_PAGE * Node::<S>::BYTES..]))
    }

    /// Shows `read` the first `count` nodes.
    pub fn scan(&self, count: usize, run: &Run, mut read: impl FnMut(Node<S>)) -> Result<(), Halt> {
        for (page, first) in self.pages.iter().zip((0..count).step_by(Self::NODES_IN_PAGE)) {
            run.check()?;
            Node::read_all(&page.pin()?[..]).take(count - first).for_each(&mut read);
        }
        Ok(())
    }
}
