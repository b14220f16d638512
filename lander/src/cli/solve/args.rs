//! The options of `solve`.

use lander::plan::{Method, Options, Store};
use lander::space::wave::VectorForm;

use super::resources::ResourceArgs;
use crate::cli::mission::MissionArgs;

#[derive(Debug, clap::Args)]
pub struct Solve {
    #[command(flatten)]
    pub(super) mission: MissionArgs,

    #[command(flatten)]
    pub(super) search: SearchArgs,

    #[command(flatten)]
    pub(super) resources: ResourceArgs,

    /// Print the result as one line of JSON
    #[arg(long, help_heading = "Output")]
    pub(super) json: bool,

    /// Print no progress and no summary
    #[arg(long, short, help_heading = "Output")]
    pub(super) quiet: bool,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Search")]
pub struct SearchArgs {
    /// How to search
    #[arg(long, value_enum, default_value_t)]
    method: Method,

    /// Where to keep the states
    #[arg(long, value_enum, default_value_t)]
    store: Store,

    /// The vector instructions: avx512, avx2 or portable [default: the fastest here]
    #[arg(long, value_name = "FORM", value_parser = vector_form)]
    vectors: Option<VectorForm>,
}

impl SearchArgs {
    pub fn options(&self) -> Options {
        Options {
            method: self.method,
            store: self.store,
            vectors: self.vectors.unwrap_or_default(),
        }
    }
}

fn vector_form(name: &str) -> Result<VectorForm, String> {
    VectorForm::available().find(|form| form.to_string() == name).ok_or_else(|| {
        let names: Vec<String> = VectorForm::available().map(|form| form.to_string()).collect();
        format!("this processor has {}", names.join(", "))
    })
}
