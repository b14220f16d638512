//! The options that `sweep` hands to `solve`. They are taken from the definition of `solve`, so
//! that both accept the same values.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use itertools::{Itertools, iproduct};

use super::settings::Settings;
use crate::cli::mission::MissionArgs;
use crate::cli::solve::Solve;
use crate::cli::source::Source;

const LISTED: [&str; 5] = ["memory", "store", "threads", "window", "beam"];
const FIXED: [&str; 9] = [
    "method",
    "from",
    "keep_going",
    "seed",
    "vectors",
    "time_limit",
    "spill_dir",
    "spill_limit",
    "spill_uncached",
];

#[derive(Debug)]
pub struct SolveOptions {
    /// Absent only when a trace is drawn.
    pub map: Option<Source>,
    /// The options that define the mission, as they were typed.
    pub mission: Vec<OsString>,
    pub config: Option<PathBuf>,
    /// The flight to start from.
    pub from: Option<Source>,
    /// The other options that are the same in every run.
    pub fixed: Vec<OsString>,
    /// Every choice of one value from each list.
    pub combinations: Vec<Settings>,
}

impl Args for SolveOptions {
    fn augment_args(command: Command) -> Command {
        let listed = options_of_solve(&LISTED).into_iter().map(|option| {
            let heading = "Lists, separated by commas";
            option.action(ArgAction::Append).value_delimiter(',').help_heading(heading)
        });
        let fixed = options_of_solve(&FIXED).into_iter().map(|option| option.help_heading("Sweep"));
        MissionArgs::augment_args(command).args(listed).args(fixed)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for SolveOptions {
    fn from_arg_matches(matches: &ArgMatches) -> Result<SolveOptions, clap::Error> {
        let mission = MissionArgs::augment_args(Command::new("mission"));
        // A config file's options are on this command line by now. The file itself stays behind,
        // since a checkpoint in it would make each run resume from the one before.
        let mission = mission.get_arguments().filter(|option| option.get_id() != "config");
        let fixed = options_of_solve(&FIXED);
        Ok(SolveOptions {
            map: matches.get_one("map").cloned(),
            mission: words(mission, matches),
            config: matches.get_one("config").cloned(),
            from: matches.get_one("from").cloned(),
            fixed: words(fixed.iter().filter(|option| option.get_id() != "from"), matches),
            combinations: combinations(matches),
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|updated| *self = updated)
    }
}

fn options_of_solve(ids: &[&str]) -> Vec<Arg> {
    let solve = Solve::augment_args(Command::new("solve"));
    solve.get_arguments().filter(|arg| ids.contains(&arg.get_id().as_str())).cloned().collect()
}

/// Defaults are left to `solve`.
fn is_given(matches: &ArgMatches, id: &str) -> bool {
    matches.value_source(id) == Some(ValueSource::CommandLine)
}

fn words<'a>(options: impl IntoIterator<Item = &'a Arg>, matches: &ArgMatches) -> Vec<OsString> {
    let mut words = Vec::new();
    for option in options {
        let id = option.get_id().as_str();
        let Some(name) = option.get_long().filter(|_| is_given(matches, id)) else { continue };
        let flag = OsString::from(format!("--{name}"));
        if option.get_action().takes_values() {
            let values = matches.get_raw(id).into_iter().flatten();
            let values: Vec<OsString> = match option.get_value_delimiter() {
                Some(_) => vec![Vec::from_iter(values).join(OsStr::new(","))],
                None => values.map(OsStr::to_owned).collect(),
            };
            words.extend(values.iter().map(|value| [&*flag, value].join(OsStr::new("="))));
        } else {
            words.push(flag);
        }
    }
    words
}

fn combinations(matches: &ArgMatches) -> Vec<Settings> {
    let (store, threads) = (list(matches, "store"), list(matches, "threads"));
    let (window, beam) = (list(matches, "window"), list(matches, "beam"));
    let all = iproduct!(store, threads, window, beam, list(matches, "memory"));
    let settings =
        |(store, threads, window, beam, memory)| Settings { memory, store, threads, window, beam };
    all.map(settings).collect()
}

/// The distinct values, or one `None` that leaves the choice to `solve`.
fn list<T: Copy + PartialEq + Send + Sync + 'static>(
    matches: &ArgMatches,
    id: &str,
) -> Vec<Option<T>> {
    let Some(values) = matches.get_many::<T>(id).filter(|_| is_given(matches, id)) else {
        return vec![None];
    };
    let values = values.copied().collect_vec();
    let firsts = values.iter().enumerate().filter(|&(at, value)| !values[..at].contains(value));
    firsts.map(|(_, &value)| Some(value)).collect()
}
