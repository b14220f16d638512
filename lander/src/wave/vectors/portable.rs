//! Plain loops, which the compiler turns into what every processor of the target has.

use super::operations::Vectors;
use crate::wave::plane::{Plane, ROWS};

#[derive(Clone, Copy)]
pub struct Portable;

#[inline(always)]
fn by_rows(mut a: Plane, b: Plane, combine: impl Fn(u32, u32) -> u32) -> Plane {
    for (a, b) in a.0.iter_mut().zip(b.0) {
        *a = combine(*a, b);
    }
    a
}

impl Vectors for Portable {
    #[inline(always)]
    fn simd(self) -> impl pulp::Simd {
        pulp::Scalar128b
    }

    #[inline(always)]
    fn or(self, a: Plane, b: Plane) -> Plane {
        by_rows(a, b, |a, b| a | b)
    }

    #[inline(always)]
    fn and(self, a: Plane, b: Plane) -> Plane {
        by_rows(a, b, |a, b| a & b)
    }

    #[inline(always)]
    fn minus(self, a: Plane, b: Plane) -> Plane {
        by_rows(a, b, |a, b| a & !b)
    }

    #[inline(always)]
    fn any(self, plane: Plane) -> bool {
        plane.0.iter().fold(0, |all, row| all | row) != 0
    }

    #[inline(always)]
    fn rotate(self, plane: Plane, right: u32, down: u32) -> Plane {
        let twice = [plane.0, plane.0];
        let rows = &twice.as_flattened()[(ROWS as u32 - down % ROWS as u32) as usize..];
        Plane(std::array::from_fn(|row| rows[row].rotate_left(right)))
    }
}
