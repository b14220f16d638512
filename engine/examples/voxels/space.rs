//! Whole-numbered vectors, and cuboids of them.

/// A place or a move, along x, y and z.
pub type Vector = [i16; 3];

#[inline]
pub fn add(a: Vector, b: Vector) -> Vector {
    std::array::from_fn(|axis| a[axis] + b[axis])
}

/// The vectors from `low` to `high`, both included.
#[derive(Clone, Copy)]
pub struct Cuboid {
    pub low: Vector,
    pub high: Vector,
}

impl Cuboid {
    /// Those that are within `reach` of zero on each axis.
    pub fn within(reach: Vector) -> Cuboid {
        Cuboid { low: reach.map(|by| -by), high: reach }
    }

    /// In the order of their numbers.
    pub fn all(self) -> impl DoubleEndedIterator<Item = Vector> {
        let along = move |axis: usize| self.low[axis]..=self.high[axis];
        along(0).flat_map(move |x| along(1).flat_map(move |y| along(2).map(move |z| [x, y, z])))
    }

    #[inline]
    pub fn volume(self) -> usize {
        self.number(self.high) + 1
    }

    #[inline]
    pub fn contains(self, vector: Vector) -> bool {
        (0..3).all(|axis| (self.low[axis]..=self.high[axis]).contains(&vector[axis]))
    }

    #[inline]
    pub fn number(self, vector: Vector) -> usize {
        let offset = |of: Vector, axis: usize| (of[axis] - self.low[axis]) as usize;
        (0..3).fold(0, |sum, axis| sum * (offset(self.high, axis) + 1) + offset(vector, axis))
    }
}
