//! The order in which a mission wants its targets, and where it ends.

/// The default is the contest's: the targets in any order, and then the base.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Itinerary {
    /// A target counts only once all those before it have been touched.
    pub in_order: bool,
    /// The last target ends the mission, with no return to the base.
    pub one_way: bool,
}
