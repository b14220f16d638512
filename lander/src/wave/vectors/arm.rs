//! NEON, with a plane in four registers of four rows each.

use std::arch::aarch64::{uint8x16_t, uint8x16x4_t, uint32x4_t};
use std::array;

use bytemuck::cast;
use pulp::aarch64::Neon;

use super::operations::Vectors;
use crate::wave::plane::{COLUMNS, Plane};

const BYTES: u8 = size_of::<Plane>() as u8;
const ROW_BYTES: u8 = size_of::<u32>() as u8;

#[inline(always)]
fn quarters(plane: Plane) -> [uint32x4_t; 4] {
    cast(plane)
}

#[inline(always)]
fn by_quarters(
    a: Plane,
    b: Plane,
    combine: impl Fn(uint32x4_t, uint32x4_t) -> uint32x4_t,
) -> Plane {
    let (a, b) = (quarters(a), quarters(b));
    cast([combine(a[0], b[0]), combine(a[1], b[1]), combine(a[2], b[2]), combine(a[3], b[3])])
}

impl Vectors for Neon {
    #[inline(always)]
    fn simd(self) -> impl pulp::Simd {
        self
    }

    #[inline(always)]
    fn or(self, a: Plane, b: Plane) -> Plane {
        by_quarters(a, b, |a, b| self.neon.vorrq_u32(a, b))
    }

    #[inline(always)]
    fn and(self, a: Plane, b: Plane) -> Plane {
        by_quarters(a, b, |a, b| self.neon.vandq_u32(a, b))
    }

    #[inline(always)]
    fn minus(self, a: Plane, b: Plane) -> Plane {
        by_quarters(a, b, |a, b| self.neon.vbicq_u32(a, b))
    }

    #[inline(always)]
    fn any(self, plane: Plane) -> bool {
        let (neon, [a, b, c, d]) = (self.neon, quarters(plane));
        neon.vmaxvq_u32(neon.vorrq_u32(neon.vorrq_u32(a, b), neon.vorrq_u32(c, d))) != 0
    }

    /// Looks each byte up in the whole plane, some rows higher, and then rotates the rows.
    #[inline(always)]
    fn rotate(self, plane: Plane, right: u32, down: u32) -> Plane {
        let neon = self.neon;
        let table: uint8x16x4_t = cast(plane);
        let (drop, last) = (neon.vdupq_n_u8(down as u8 * ROW_BYTES), neon.vdupq_n_u8(BYTES - 1));
        // A shift by less than 0 goes the other way.
        let (right, left) =
            (neon.vdupq_n_s32(right as i32), neon.vdupq_n_s32(right as i32 - COLUMNS));
        let byte_numbers: [u8; BYTES as usize] = array::from_fn(|byte| byte as u8);
        let mut rotated: [uint8x16_t; 4] = cast(byte_numbers);
        for quarter in &mut rotated {
            let sources = neon.vandq_u8(neon.vsubq_u8(*quarter, drop), last);
            let rows = cast(neon.vqtbl4q_u8(table, sources));
            *quarter =
                cast(neon.vorrq_u32(neon.vshlq_u32(rows, right), neon.vshlq_u32(rows, left)));
        }
        cast(rotated)
    }
}
