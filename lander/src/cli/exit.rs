//! The ways in which the program ends.

/// The exit statuses, on which users' scripts rely.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// A flight was found, or it completes the mission.
    Success = 0,
    /// The system failed, as with a full disk.
    SystemFailed = 1,
    /// Bad options or bad input. clap exits with the same number.
    BadInput = 2,
    /// No flight exists, or this one does not complete the mission.
    NoFlight = 3,
    /// A limit stopped the search before it had a flight.
    Stopped = 4,
    /// A signal stopped the search.
    Signalled = 5,
}

/// An error that ends the program, and the status to end it with.
#[derive(Debug, thiserror::Error)]
#[error("{error:#}")]
pub struct Failure {
    pub status: Status,
    error: anyhow::Error,
}

impl Failure {
    pub fn new(status: Status, error: impl Into<anyhow::Error>) -> Failure {
        Failure { status, error: error.into() }
    }

    pub fn bad_input(error: impl Into<anyhow::Error>) -> Failure {
        Failure::new(Status::BadInput, error)
    }

    pub fn system(error: impl Into<anyhow::Error>) -> Failure {
        Failure::new(Status::SystemFailed, error)
    }
}
