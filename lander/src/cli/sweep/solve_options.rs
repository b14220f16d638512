//! The options that `sweep` hands to `solve`. They are taken from the definition of `solve`, so
//! that both accept the same values.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, ValueEnum};
use itertools::{Itertools, iproduct};
use lander::plan::Quantity;

use crate::cli::measure::{Job, Settings, Variant};
use crate::cli::mission::MissionArgs;
use crate::cli::solve::Solve;
use crate::cli::source::Source;

const LISTED: [&str; 5] = ["memory", "store", "threads", "window", "beam"];
/// Several values of these make a list, and a single one is an option that all runs share.
const VARIED: [&str; 2] = ["method", "seed"];
const FIXED: [&str; 7] =
    ["from", "keep_going", "vectors", "time_limit", "spill_dir", "spill_limit", "spill_uncached"];
const LISTS: &str = "Lists, separated by commas";

#[derive(Debug)]
pub struct SolveOptions {
    /// Empty only when a trace is drawn.
    pub maps: Vec<Source>,
    /// The options that define the mission, as they were typed.
    pub mission: Vec<OsString>,
    pub config: Option<PathBuf>,
    /// The flight to start from.
    pub from: Option<Source>,
    /// The other options that are the same in every run.
    pub fixed: Vec<OsString>,
    variants: Vec<Variant>,
    settings: Vec<Settings>,
}

impl SolveOptions {
    /// Every choice of one value from each list.
    pub fn jobs_on(&self, map: &Source) -> impl Iterator<Item = Job> {
        iproduct!(&self.variants, &self.settings).map(|(variant, &settings)| Job {
            map: map.to_string(),
            variant: variant.clone(),
            settings,
        })
    }
}

impl Args for SolveOptions {
    fn augment_args(command: Command) -> Command {
        let listed = options_of_solve(&[&VARIED[..], &LISTED].concat());
        let objectives = Arg::new("objectives").long("objectives").value_name("WHAT");
        let objectives = (objectives.value_parser(objective).conflicts_with("minimize"))
            .help("A --minimize for each run, with + for its commas, as in steps,fuel+steps");
        let listed = (listed.into_iter().chain([objectives])).map(|option| {
            option.action(ArgAction::Append).value_delimiter(',').help_heading(LISTS)
        });
        let fixed = options_of_solve(&FIXED).into_iter().map(|option| option.help_heading("Sweep"));
        let mission =
            MissionArgs::augment_args(command).mut_args(|arg| match arg.get_id().as_str() {
                "map" => arg.action(ArgAction::Append).num_args(1..),
                // Said on both sides, so that either overrides the other in a config file.
                "minimize" => arg.conflicts_with("objectives"),
                _ => arg,
            });
        mission.args(listed).args(fixed)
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
        let single = VARIED.into_iter().filter(|id| is_single(matches, id));
        let fixed = options_of_solve(&single.chain(FIXED).collect_vec());
        let maps = matches.get_many::<Source>("map").into_iter().flatten();
        Ok(SolveOptions {
            maps: maps.unique_by(|map| map.path()).cloned().collect(),
            mission: words(mission, matches),
            config: matches.get_one("config").cloned(),
            from: matches.get_one("from").cloned(),
            fixed: words(fixed.iter().filter(|option| option.get_id() != "from"), matches),
            variants: variants(matches),
            settings: settings(matches),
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

/// Checks the names in a ranking such as `fuel+steps`.
fn objective(text: &str) -> Result<String, &'static str> {
    let ranks: Result<Vec<_>, _> =
        text.split('+').map(|name| Quantity::from_str(name, false)).collect();
    let is_sound = ranks.is_ok_and(|ranks| ranks.iter().all_unique());
    is_sound.then(|| text.into()).ok_or("give steps, fuel or walls, or a ranking as in fuel+steps")
}

fn variants(matches: &ArgMatches) -> Vec<Variant> {
    let (method, seed) = (list_of_several(matches, "method"), list_of_several(matches, "seed"));
    let all = iproduct!(list(matches, "objectives"), method, seed);
    all.map(|(objective, method, seed)| Variant { objective, method, seed }).collect()
}

fn settings(matches: &ArgMatches) -> Vec<Settings> {
    let (store, threads) = (list(matches, "store"), list(matches, "threads"));
    let (window, beam) = (list(matches, "window"), list(matches, "beam"));
    let all = iproduct!(store, threads, window, beam, list(matches, "memory"));
    let settings =
        |(store, threads, window, beam, memory)| Settings { memory, store, threads, window, beam };
    all.map(settings).collect()
}

/// The distinct values, or one `None` that leaves the choice to `solve`.
fn list<T: Clone + PartialEq + Send + Sync + 'static>(
    matches: &ArgMatches,
    id: &str,
) -> Vec<Option<T>> {
    let Some(values) = matches.get_many::<T>(id).filter(|_| is_given(matches, id)) else {
        return vec![None];
    };
    let values = values.collect_vec();
    let firsts = values.iter().enumerate().filter(|&(at, value)| !values[..at].contains(value));
    firsts.map(|(_, &value)| Some(value.clone())).collect()
}

fn list_of_several<T: Clone + PartialEq + Send + Sync + 'static>(
    matches: &ArgMatches,
    id: &str,
) -> Vec<Option<T>> {
    if is_single(matches, id) { vec![None] } else { list(matches, id) }
}

fn is_single(matches: &ArgMatches, id: &str) -> bool {
    matches.get_raw(id).is_some_and(|values| values.len() == 1)
}
