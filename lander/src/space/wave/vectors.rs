//! The instruction sets, and the two operations on planes that need to know them.

use std::fmt;

use super::plane::{Plane, ROWS};

/// A set of vector instructions that this processor has. All give the same results.
#[derive(Clone, Copy, Debug)]
pub struct VectorForm(Form);

#[derive(Clone, Copy, Debug)]
enum Form {
    #[cfg(target_arch = "x86_64")]
    Avx512(pulp::x86::V4),
    #[cfg(target_arch = "x86_64")]
    Avx2(pulp::x86::V3),
    Portable,
}

impl VectorForm {
    /// Every form that this processor can run, the fastest first.
    pub fn available() -> impl Iterator<Item = VectorForm> {
        let forms = [
            #[cfg(target_arch = "x86_64")]
            pulp::x86::V4::try_new().map(Form::Avx512),
            #[cfg(target_arch = "x86_64")]
            pulp::x86::V3::try_new().map(Form::Avx2),
            Some(Form::Portable),
        ];
        forms.into_iter().flatten().map(VectorForm)
    }

    /// Runs `work` as compiled for this form.
    #[inline(always)]
    pub(super) fn run<W: VectorWork>(self, work: W) -> W::Output {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Form::Avx512(form) => form.vectorize(
                #[inline(always)]
                move || work.run(form),
            ),
            #[cfg(target_arch = "x86_64")]
            Form::Avx2(form) => form.vectorize(
                #[inline(always)]
                move || work.run(form),
            ),
            Form::Portable => work.run(Portable),
        }
    }
}

impl Default for VectorForm {
    fn default() -> VectorForm {
        VectorForm::available().next().unwrap_or(VectorForm(Form::Portable))
    }
}

impl fmt::Display for VectorForm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.0 {
            #[cfg(target_arch = "x86_64")]
            Form::Avx512(_) => "avx512",
            #[cfg(target_arch = "x86_64")]
            Form::Avx2(_) => "avx2",
            Form::Portable => "portable",
        })
    }
}

/// Code that is compiled once for each form. Only what is inlined into `run` gets the form's
/// instructions, which is why the wave is full of `#[inline(always)]`.
pub(super) trait VectorWork {
    type Output;

    fn run(self, vectors: impl Vectors) -> Self::Output;
}

pub(super) trait Vectors: Copy {
    /// Whether `plane` has any position.
    fn any(self, plane: Plane) -> bool;

    /// Moves each row down by `rows`, which is below [`ROWS`]. The lowest come back on top.
    fn rotate_down(self, plane: Plane, rows: u32) -> Plane;
}

#[derive(Clone, Copy)]
struct Portable;

impl Vectors for Portable {
    #[inline(always)]
    fn any(self, plane: Plane) -> bool {
        plane.0.iter().fold(0, |all, row| all | row) != 0
    }

    #[inline(always)]
    fn rotate_down(self, plane: Plane, rows: u32) -> Plane {
        let twice = [plane.0, plane.0];
        let start = (ROWS as u32 - rows % ROWS as u32) as usize;
        let mut rotated = Plane::EMPTY;
        rotated.0.copy_from_slice(&twice.as_flattened()[start..][..ROWS as usize]);
        rotated
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{__m256i, __m512i};

    use bytemuck::cast;
    use pulp::x86::{V3, V4};

    use super::{Plane, Vectors};

    const ROW_NUMBERS: Plane = Plane([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);

    impl Vectors for V4 {
        #[inline(always)]
        fn any(self, plane: Plane) -> bool {
            let plane: __m512i = cast(plane);
            self.avx512f._mm512_test_epi32_mask(plane, plane) != 0
        }

        #[inline(always)]
        fn rotate_down(self, plane: Plane, rows: u32) -> Plane {
            let sources = ROW_NUMBERS.map(|row| row.wrapping_sub(rows));
            cast(self.avx512f._mm512_permutexvar_epi32(cast(sources), cast(plane)))
        }
    }

    impl Vectors for V3 {
        #[inline(always)]
        fn any(self, plane: Plane) -> bool {
            let [top, bottom]: [__m256i; 2] = cast(plane);
            let both = self.avx2._mm256_or_si256(top, bottom);
            self.avx._mm256_testz_si256(both, both) == 0
        }

        /// Rotates each half within itself, then swaps the rows that belong in the other half.
        #[inline(always)]
        fn rotate_down(self, plane: Plane, rows: u32) -> Plane {
            let [top, bottom]: [__m256i; 2] = cast(plane);
            let [sources, _]: [__m256i; 2] = cast(ROW_NUMBERS.map(|row| row.wrapping_sub(rows)));
            let top = cast(self.avx2._mm256_permutevar8x32_epi32(top, sources));
            let bottom = cast(self.avx2._mm256_permutevar8x32_epi32(bottom, sources));
            // A source's bit 3 names its half, and a blend looks at the sign bit.
            let swap = cast(self.avx2._mm256_slli_epi32::<28>(sources));
            let blend = |a, b| self.avx._mm256_blendv_ps(a, b, swap);
            cast([blend(top, bottom), blend(bottom, top)])
        }
    }
}
