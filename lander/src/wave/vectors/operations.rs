//! What each vector form provides.

use crate::wave::plane::Plane;

/// The operations on planes. They are spelled out for each form, because compilers vectorize plain
/// loops well in some places and not at all in others.
pub trait Vectors: Copy {
    /// The same instructions, for arithmetic.
    fn simd(self) -> impl pulp::Simd;

    /// The positions in either.
    fn or(self, a: Plane, b: Plane) -> Plane;

    /// The positions in both.
    fn and(self, a: Plane, b: Plane) -> Plane;

    /// The positions in `a` and not in `b`.
    fn minus(self, a: Plane, b: Plane) -> Plane;

    /// Whether `plane` has any position.
    fn any(self, plane: Plane) -> bool;

    /// Moves every position `right` and `down`, by less than a side. What leaves at one edge comes
    /// back at the other.
    fn rotate(self, plane: Plane, right: u32, down: u32) -> Plane;

    /// `plane` as the positions that are in `mask`, and the rest.
    #[inline(always)]
    fn split(self, plane: Plane, mask: Plane) -> (Plane, Plane) {
        (self.and(plane, mask), self.minus(plane, mask))
    }
}
