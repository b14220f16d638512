//! What a run would use, and this system cannot do.

use engine::system::Feature;

use super::args::Solve;
use super::resources::Allotment;

impl Solve {
    /// What to tell the user before the search.
    pub(super) fn lacks(&self, allotment: &Allotment) -> impl Iterator<Item = &'static str> {
        let may_spill = allotment.spill.is_some() && allotment.ample > allotment.cap;
        let uses = [
            (
                Feature::UncachedSpill,
                allotment.spill.as_ref().is_some_and(|spill| spill.uncached),
                "--spill-uncached has no effect on this system",
            ),
            (
                Feature::RamDiskCheck,
                may_spill && self.resources.spill_dir.is_some(),
                "this system does not tell whether --spill-dir is a disk in RAM, which would save no memory",
            ),
            (
                Feature::ReservedSpill,
                may_spill,
                "this system cannot reserve room for a spill file, so a full disk shows only when it is written",
            ),
            (
                Feature::TerminationSignals,
                self.checkpoint.is_some(),
                "on this system Ctrl-C saves a last checkpoint, but closing the window or ending the task does not",
            ),
        ];
        let lacking =
            uses.into_iter().filter(|(feature, is_used, _)| *is_used && !feature.is_available());
        lacking.map(|(_, _, notice)| notice)
    }
}
