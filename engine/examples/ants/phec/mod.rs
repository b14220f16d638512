//! A compiler for brains, after team Formicoideas's Phec. The example's `README.md` has the language.

mod expand;
mod merge;
mod syntax;

use anyhow::{Result, ensure};

use crate::brain::{Brain, MAX_STATES};

pub fn compile(text: &str) -> Result<Brain> {
    let brain = merge::merge(&expand::expand(&syntax::parse(text)?, text)?);
    let states = brain.0.len();
    ensure!(states <= MAX_STATES, "the brain needs {states} states, and may have {MAX_STATES}");
    Ok(brain)
}
