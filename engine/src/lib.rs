//! Optimal state-space search inside a memory budget.
