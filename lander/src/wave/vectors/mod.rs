//! The operations on planes, in the instructions that the processor has.

#[cfg(target_arch = "aarch64")]
mod arm;
mod operations;
mod portable;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::fmt;

pub(crate) use self::operations::Vectors;
use self::portable::Portable;

/// A set of vector instructions that this processor has. All give the same results.
#[derive(Clone, Copy, Debug)]
pub struct VectorForm(Form);

#[derive(Clone, Copy, Debug)]
enum Form {
    #[cfg(target_arch = "x86_64")]
    Avx512(pulp::x86::V4),
    #[cfg(target_arch = "x86_64")]
    Avx2(pulp::x86::V3),
    #[cfg(target_arch = "aarch64")]
    Neon(pulp::aarch64::Neon),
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
            #[cfg(target_arch = "aarch64")]
            pulp::aarch64::Neon::try_new().map(Form::Neon),
            Some(Form::Portable),
        ];
        forms.into_iter().flatten().map(VectorForm)
    }

    /// Runs `work` as compiled for this form.
    #[inline(always)]
    pub(crate) fn run<W: VectorWork>(self, work: W) -> W::Output {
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
            // Every build for this processor has the instructions.
            #[cfg(target_arch = "aarch64")]
            Form::Neon(form) => work.run(form),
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
            #[cfg(target_arch = "aarch64")]
            Form::Neon(_) => "neon",
            Form::Portable => "portable",
        })
    }
}

/// Code that is compiled once for each form. Only what is inlined into `run` gets the form's
/// instructions, which is why the wave is full of `#[inline(always)]`.
pub(crate) trait VectorWork {
    type Output;

    fn run(self, vectors: impl Vectors) -> Self::Output;
}
