//! The limits that put an end to an endless input.

/// The most blank space in one stretch, in bytes.
pub(super) const MAX_BLANK_BYTES: usize = 1 << 20;

/// The most that a ROS map's YAML file has.
pub(super) const MAX_YAML_BYTES: usize = 32 << 10;

/// The most digits that [`read_flight`](super::read_flight) takes.
pub const MAX_FLIGHT_STEPS: usize = 100_000_000;
