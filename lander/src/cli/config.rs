//! `--config FILE`: turns a TOML file into options, so that clap alone defines and checks them.

use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Command};
use lander::formats::PlainText;
use toml::{Table, Value};

use super::Failure;

/// Room for the most targets. Parsing takes many times a file's size, and comes before any memory cap is known.
const MAX_BYTES: u64 = 256 << 10;
const CONFIG: &str = "config";
const WEIGHTS: [&str; 3] = ["step-cost", "fuel-cost", "wall-cost"];

/// The command line `words`, with the options of its config file that it does not override.
pub fn expand(program: &Command, mut words: Vec<OsString>) -> Result<Vec<OsString>, Failure> {
    // What is missing may be in the file. Other faults are reported by the real parse.
    let matches = program.clone().ignore_errors(true).try_get_matches_from(&words).ok();
    if let Some((name, given)) = matches.as_ref().and_then(ArgMatches::subcommand)
        && let Some(subcommand) = program.find_subcommand(name)
        && let Ok(Some(path)) = given.try_get_one::<PathBuf>(CONFIG)
    {
        let options = read(path)
            .and_then(|table| options(program, subcommand, given, &table))
            .with_context(|| path.display().to_string())
            .map_err(Failure::bad_input)?;
        // Just after the subcommand's name, where no `--` can come before them.
        words.splice(2..2, options.into_iter().map(OsString::from));
    }
    Ok(words)
}

fn read(path: &Path) -> Result<Table> {
    let mut bytes = Vec::new();
    PlainText::new(File::open(path)?).take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MAX_BYTES, "a config file has at most {MAX_BYTES} bytes");
    let text = str::from_utf8(&bytes).ok().context("this is not UTF-8 text: save it as UTF-8")?;
    text.parse().map_err(|error: toml::de::Error| {
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        let line = before.split('\n').count();
        // Web pages bring them, and the parser's message would be about something else.
        let has_odd_space = text.lines().nth(line - 1).is_some_and(|text| text.contains('\u{a0}'));
        let hint = if has_odd_space { "; the line has a non-breaking space" } else { "" };
        anyhow!("line {line}: this is not TOML: {}{hint}", error.message())
    })
}

fn options(
    program: &Command,
    subcommand: &Command,
    given: &ArgMatches,
    table: &Table,
) -> Result<Vec<String>> {
    let is_given = |long: &str| {
        find(subcommand, long).is_some_and(|option| {
            given.value_source(option.get_id().as_str()) == Some(ValueSource::CommandLine)
        })
    };
    let excluded: Vec<&str> = (subcommand.get_arguments())
        .filter(|option| option.get_long().is_some_and(is_given))
        .flat_map(|option| subcommand.get_arg_conflicts_with(option))
        .filter_map(Arg::get_long)
        .collect();
    let mut words = Vec::new();
    for (key, value) in table {
        let long = &*key.replace('_', "-");
        ensure!(
            is_key(program, long),
            "unknown key `{}`: the keys are the long options of solve, verify, render and sweep, \
             as in `time-limit = \"5m\"`",
            key.escape_debug()
        );
        let is_overridden = is_given(long)
            || excluded.contains(&long)
            || WEIGHTS.contains(&long) && (is_given("minimize") || is_given("objectives"));
        // In a file that serves them all, no other subcommand may overwrite the flight.
        let is_foreign = long == "output" && subcommand.get_name() != "solve";
        if let Some(option) = find(subcommand, long).filter(|_| !is_overridden && !is_foreign) {
            let is_list = value.as_array().is_some_and(|items| items.len() > 1);
            ensure!(
                !is_list || !is_list_only_elsewhere(program, option),
                "key `{key}`: a list is for sweep, and {} takes one value: give it with --{long}",
                subcommand.get_name()
            );
            words.extend(spell(option, long, value).with_context(|| format!("key `{key}`"))?);
        }
    }
    check(subcommand, &words)?;
    Ok(words)
}

/// Whether some subcommand that takes a config file has this option.
fn is_key(program: &Command, long: &str) -> bool {
    let has_both = |subcommand| find(subcommand, CONFIG).and(find(subcommand, long)).is_some();
    long != CONFIG && program.get_subcommands().any(has_both)
}

fn is_list_only_elsewhere(program: &Command, option: &Arg) -> bool {
    let takes_list = |option: &Arg| option.get_value_delimiter().is_some();
    let mut all = program.get_subcommands().flat_map(Command::get_arguments);
    !takes_list(option)
        && all.any(|other| other.get_long() == option.get_long() && takes_list(other))
}

fn find<'a>(subcommand: &'a Command, long: &str) -> Option<&'a Arg> {
    subcommand.get_arguments().find(|option| option.get_long() == Some(long))
}

/// The words that give `option` this value on a command line.
fn spell(option: &Arg, long: &str, value: &Value) -> Result<Vec<String>> {
    if !option.get_action().takes_values() {
        let is_on = value.as_bool().context("expected true or false, without quotes")?;
        return Ok(is_on.then(|| format!("--{long}")).into_iter().collect());
    }
    let repeats = match value {
        list if option.get_value_delimiter().is_some() => std::slice::from_ref(list),
        Value::Array(items) if !items.first().is_some_and(Value::is_integer) => &items[..],
        single => std::slice::from_ref(single),
    };
    repeats.iter().map(|value| Ok(format!("--{long}={}", text(value)?))).collect()
}

/// A list is joined by commas, so that `[3, 4]` is a square.
fn text(value: &Value) -> Result<String> {
    Ok(match value {
        Value::String(text) => text.clone(),
        Value::Integer(number) => number.to_string(),
        Value::Float(number) => number.to_string(),
        Value::Array(items) => items.iter().map(text).collect::<Result<Vec<_>>>()?.join(","),
        other => bail!("expected a string or a number, but found a {}", other.type_str()),
    })
}

/// Parses the file's options alone, so that a bad value is blamed on the file.
fn check(subcommand: &Command, words: &[String]) -> Result<()> {
    match subcommand.clone().no_binary_name(true).try_get_matches_from(words) {
        Err(error) if error.kind() != ErrorKind::MissingRequiredArgument => {
            let message = error.to_string();
            let fault = message.split("\n\n").next().unwrap_or_default();
            bail!("{}", fault.trim_start_matches("error: "))
        }
        _ => Ok(()),
    }
}
