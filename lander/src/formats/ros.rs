//! ROS occupancy maps: a YAML file that names an image, and says which of its pixels are free.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use super::error::{Cause, InputError};
use super::moving_ai;
use super::opened::Opened;
use super::size::count_sides;
use super::title::OpeningLine;
use super::yaml::Keys;
use crate::world::Cave;

const TELLING_KEYS: [&str; 3] = ["image", "free_thresh", "occupied_thresh"];

/// Whether `text`, which is left unread, has one of the format's keys, and not as the title of
/// another kind of map.
pub(super) fn is_description(text: &mut impl BufRead, opening: &[OpeningLine]) -> io::Result<bool> {
    let start = String::from_utf8_lossy(text.fill_buf()?);
    let mut keys = start.split(['\n', '{', ',']).filter_map(|entry| entry.split_once(':'));
    Ok(opening.iter().map(count_sides).sum::<usize>() < 2
        && moving_ai::title_lines(opening).is_none()
        && keys.any(|(key, _)| TELLING_KEYS.contains(&key.trim().trim_matches(['"', '\'']))))
}

/// What the YAML file says. Its resolution and origin mean nothing to a map in squares.
pub(super) struct Description {
    pub image: PathBuf,
    mode: Mode,
    is_negated: bool,
    free_up_to: f32,
    occupied_from: f32,
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Trinary,
    Scale,
    Raw,
}

impl Description {
    /// A relative path to the image starts from `folder`.
    pub fn read(text: impl Read, folder: &Path) -> Result<Description, InputError> {
        let keys = Keys::read(text)?;
        let threshold = |key| {
            let share = |text: &str| text.parse().ok().filter(|share| (0.0..=1.0).contains(share));
            keys.required(key, "a number from 0 to 1", share)
        };
        let path = |name: &str| (!name.is_empty() && name != "~").then(|| folder.join(name));
        let description = Description {
            image: keys.required("image", "the name of a PGM or PNG file", path)?,
            mode: keys.optional("mode", "trinary, scale or raw", mode)?.unwrap_or(Mode::Trinary),
            is_negated: keys.required("negate", "0 or 1, or false or true", switch)?,
            free_up_to: threshold("free_thresh")?,
            occupied_from: threshold("occupied_thresh")?,
        };
        // ROS's own loaders disagree on what lies between such thresholds.
        if description.mode != Mode::Raw && description.free_up_to > description.occupied_from {
            return Err(Cause::CrossedThresholds.into());
        }
        Ok(description)
    }

    /// The free cells are open. The occupied, the partly occupied and the unknown are stone.
    pub fn read_image(&self, memory: u64) -> Result<Cave, InputError> {
        let is_free: [bool; 256] = std::array::from_fn(|grey| self.is_free(grey as u8));
        let ignores_alpha = self.mode == Mode::Raw;
        let read = || match Opened::new(BufReader::new(File::open(&self.image)?))? {
            Opened::Picture(picture) => picture.read(memory, &mut |row| {
                row.map(|it| is_free[usize::from(it.grey())] & (it.is_opaque() | ignores_alpha))
            }),
            Opened::Text(_) => Err(Cause::NeitherPgmNorPng.into()),
        };
        read()
            .map_err(|fault| Cause::Image { path: self.image.clone(), fault: fault.into() }.into())
    }

    /// Whether ROS gives the cell an occupancy of 0. It reckons in 32 bits, which decides ties.
    fn is_free(&self, grey: u8) -> bool {
        let lightness = f32::from(grey) / 255.0;
        let occupancy = if self.is_negated { lightness } else { 1.0 - lightness };
        let excess = occupancy - self.free_up_to;
        match self.mode {
            Mode::Raw => grey == 0,
            _ if excess <= 0.0 => true,
            Mode::Trinary => false,
            Mode::Scale => (100.0 * excess / (self.occupied_from - self.free_up_to)).round() == 0.0,
        }
    }
}

fn mode(text: &str) -> Option<Mode> {
    match &*text.to_ascii_lowercase() {
        "trinary" => Some(Mode::Trinary),
        "scale" => Some(Mode::Scale),
        "raw" => Some(Mode::Raw),
        _ => None,
    }
}

/// ROS reads YAML 1.1, which has more words for a boolean.
fn switch(text: &str) -> Option<bool> {
    match &*text.to_ascii_lowercase() {
        "true" | "yes" | "y" | "on" => Some(true),
        "false" | "no" | "n" | "off" => Some(false),
        number => number.parse().ok().map(|number: i64| number != 0),
    }
}
