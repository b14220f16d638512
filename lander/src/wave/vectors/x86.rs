//! AVX-512, with a plane in one register, and AVX2, with its top and bottom halves in two.

use std::arch::x86_64::{__m256i, __m512i};

use bytemuck::cast;
use pulp::x86::{V3, V4};

use super::operations::Vectors;
use crate::wave::plane::Plane;

const ROW_NUMBERS: Plane = Plane([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);

impl Vectors for V4 {
    #[inline(always)]
    fn simd(self) -> impl pulp::Simd {
        self
    }

    #[inline(always)]
    fn or(self, a: Plane, b: Plane) -> Plane {
        cast(self.avx512f._mm512_or_si512(cast(a), cast(b)))
    }

    #[inline(always)]
    fn and(self, a: Plane, b: Plane) -> Plane {
        cast(self.avx512f._mm512_and_si512(cast(a), cast(b)))
    }

    #[inline(always)]
    fn minus(self, a: Plane, b: Plane) -> Plane {
        cast(self.avx512f._mm512_andnot_si512(cast(b), cast(a)))
    }

    #[inline(always)]
    fn any(self, plane: Plane) -> bool {
        let plane: __m512i = cast(plane);
        self.avx512f._mm512_test_epi32_mask(plane, plane) != 0
    }

    #[inline(always)]
    fn rotate(self, plane: Plane, right: u32, down: u32) -> Plane {
        let f = self.avx512f;
        let sources = f._mm512_sub_epi32(cast(ROW_NUMBERS), f._mm512_set1_epi32(down as i32));
        let lowered = f._mm512_permutexvar_epi32(sources, cast(plane));
        cast(f._mm512_rolv_epi32(lowered, f._mm512_set1_epi32(right as i32)))
    }
}

#[inline(always)]
fn halves(plane: Plane) -> [__m256i; 2] {
    cast(plane)
}

impl Vectors for V3 {
    #[inline(always)]
    fn simd(self) -> impl pulp::Simd {
        self
    }

    #[inline(always)]
    fn or(self, a: Plane, b: Plane) -> Plane {
        let (a, b) = (halves(a), halves(b));
        cast([self.avx2._mm256_or_si256(a[0], b[0]), self.avx2._mm256_or_si256(a[1], b[1])])
    }

    #[inline(always)]
    fn and(self, a: Plane, b: Plane) -> Plane {
        let (a, b) = (halves(a), halves(b));
        cast([self.avx2._mm256_and_si256(a[0], b[0]), self.avx2._mm256_and_si256(a[1], b[1])])
    }

    #[inline(always)]
    fn minus(self, a: Plane, b: Plane) -> Plane {
        let (a, b) = (halves(a), halves(b));
        cast([self.avx2._mm256_andnot_si256(b[0], a[0]), self.avx2._mm256_andnot_si256(b[1], a[1])])
    }

    #[inline(always)]
    fn any(self, plane: Plane) -> bool {
        let [top, bottom] = halves(plane);
        let both = self.avx2._mm256_or_si256(top, bottom);
        self.avx._mm256_testz_si256(both, both) == 0
    }

    /// Rotates each half within itself, then swaps the rows that belong in the other half.
    #[inline(always)]
    fn rotate(self, plane: Plane, right: u32, down: u32) -> Plane {
        let (avx, avx2) = (self.avx, self.avx2);
        let (right, down) =
            (avx._mm256_set1_epi32(right as i32), avx._mm256_set1_epi32(down as i32));
        let left = avx2._mm256_sub_epi32(avx._mm256_set1_epi32(32), right);
        let sources = avx2._mm256_sub_epi32(halves(ROW_NUMBERS)[0], down);
        let mut rotated = halves(plane);
        for half in &mut rotated {
            let rows = avx2._mm256_permutevar8x32_epi32(*half, sources);
            let (moved, wrapped) =
                (avx2._mm256_sllv_epi32(rows, right), avx2._mm256_srlv_epi32(rows, left));
            *half = avx2._mm256_or_si256(moved, wrapped);
        }
        // Bit 3 of a source names its half, and a blend looks at the sign bit.
        let swap = cast(avx2._mm256_slli_epi32::<28>(sources));
        let (top, bottom) = (cast(rotated[0]), cast(rotated[1]));
        cast([avx._mm256_blendv_ps(top, bottom, swap), avx._mm256_blendv_ps(bottom, top, swap)])
    }
}
