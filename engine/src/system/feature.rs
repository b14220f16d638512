//! What not every system can do.

/// Something that not every system can do. Without it a search still runs, with the same result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Feature {
    /// [`Spill::uncached`](crate::memory::Spill::uncached) has its effect.
    UncachedSpill,
    /// A spill file's blocks are reserved before they are used. Without that, a full disk shows only
    /// in a write, in the middle of a step.
    ReservedSpill,
    /// [`Spill::to`](crate::memory::Spill::to) refuses a directory that is in RAM.
    RamDiskCheck,
    /// A process can catch the request to end that another sends, or that a closing terminal does.
    TerminationSignals,
}

impl Feature {
    /// Whether this system has it.
    pub const fn is_available(self) -> bool {
        match self {
            Feature::UncachedSpill | Feature::RamDiskCheck => cfg!(target_os = "linux"),
            Feature::ReservedSpill => cfg!(any(target_os = "linux", windows)),
            Feature::TerminationSignals => cfg!(unix),
        }
    }
}
