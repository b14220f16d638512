//! What is wrong with an input, and where.

use std::path::PathBuf;
use std::{fmt, io};

use super::glyph::describe;
use super::limits::{MAX_BLANK_BYTES, MAX_FLIGHT_STEPS, MAX_YAML_BYTES};
use super::remark::Remark;
use crate::world::{Cave, MissionError};

/// A refused input. The caller knows the file's name, and adds it.
#[derive(Debug, thiserror::Error)]
#[error("{}{cause}", place.map_or(String::new(), |place| format!("{place}: ")))]
pub struct InputError {
    /// Where the fault is, unless it concerns the whole input.
    pub place: Option<Place>,
    /// What the fault is.
    pub cause: Cause,
}

/// A character of a file, counted from 1 as editors do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// Its line.
    pub line: usize,
    /// Its column, in characters.
    pub column: usize,
}

/// The reason for an [`InputError`].
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message documents its variant")]
#[non_exhaustive]
pub enum Cause {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Mission(#[from] MissionError),
    #[error("this is not UTF-8 text: save the file as UTF-8")]
    NotUtf8,
    #[error("this is not UTF-8 text: save a text map as UTF-8, and a picture as a PNG")]
    NeitherUtf8NorPng,
    #[error("the blank space here goes beyond the limit of {MAX_BLANK_BYTES} bytes")]
    TooMuchBlank,
    #[error("the line is too long: a map has at most {} squares a side", Cave::MAX_SIDE)]
    LineTooLong,
    #[error("the file is empty: a map has its width, its height and then its rows")]
    Empty,
    #[error(
        "the size is missing: add the two lines `{width}` and `{height}`, the width and the \
         height, above this one"
    )]
    MissingSize { width: usize, height: usize },
    #[error(
        "the size has only one number: the rows from here on need the two lines `{width}` and \
         `{height}`, the width and the height, above them"
    )]
    HalfSize { width: usize, height: usize },
    #[error("the file ends after the width: the height and the rows are missing")]
    MissingHeight,
    #[error("expected the map's width and height as two whole numbers, but found `{0}`")]
    BadSize(String),
    #[error(
        "a third number follows the width and the height: if the first is a title, remove it or \
         add a word to it"
    )]
    ThirdNumber,
    #[error("the width and the height must each be from 1 to {}, not {}", Cave::MAX_SIDE, .0)]
    SideOutOfRange(String),
    #[error("the row has {length} squares, but the width is {width}")]
    RowLength { length: usize, width: usize },
    #[error("too few rows: the height is {height}, but the file ends after {found}")]
    TooFewRows { found: usize, height: usize },
    #[error(
        "too few rows: the height is {height}, but only empty lines follow row {found}; if they \
         are open rows, fill them with spaces"
    )]
    EmptyLinesForRows { found: usize, height: usize },
    #[error("too many rows: the height is {height}, and each line below the size is a row")]
    TooManyRows { height: usize },
    #[error(
        "the file is cut off in its last row, after {length} of {width} squares; if the rest of \
         the row is open, end it with a line break"
    )]
    CutOff { length: usize, width: usize },
    #[error("{} is invisible: use a space for an open square, and a visible character for stone", describe(*.0))]
    Invisible(char),
    #[error("the map has dots and no spaces, but a dot is stone: draw open squares as spaces")]
    DottedFloor,
    #[error(
        "`{0}` is probably meant as floor, but would be stone: draw open squares as spaces, and \
         stone as `#`"
    )]
    FloorLookalike(char),
    #[error(
        "`{found}` (U+{:04X}) looks like `{mark}`, but would be stone: write `{mark}` for the \
         mark, or `#` for stone",
        u32::from(*found)
    )]
    MarkLookalike { found: char, mark: char },
    #[error("a second base: the first `O` is at {first}")]
    SecondBase { first: Place },
    #[error(
        "a MovingAI map begins with the lines `type`, `height N`, `width N` and `map`, but this \
         one has `{0}`"
    )]
    BadHeader(String),
    #[error("the file ends in its header, before the line `map`")]
    HeaderCutOff,
    #[error("{} is no MovingAI terrain: `.`, `G` and `S` are open, and `@`, `O`, `T` and `W` are stone", describe(*.0))]
    NotTerrain(char),
    #[error("the PNG picture is cut off")]
    PictureCutOff,
    #[error("the PNG picture is damaged: {0}")]
    DamagedPicture(String),
    #[error("the PNG picture has too much data beside its pixels: save it without metadata")]
    PictureMetadata,
    #[error("the PGM picture is cut off")]
    PgmCutOff,
    #[error("the PGM picture is damaged: {0}")]
    DamagedPgm(String),
    #[error("this picture is neither a PGM nor a PNG: save it as one of those")]
    NeitherPgmNorPng,
    #[error("{0}")]
    AmbiguousPicture(Remark),
    #[error("this ROS map is not sound YAML: {0}")]
    NotYaml(String),
    #[error("a ROS map's YAML file has at most {MAX_YAML_BYTES} bytes")]
    YamlTooLong,
    #[error("a ROS map needs a line that begins `{key}: `, with {expected}")]
    MissingKey { key: &'static str, expected: &'static str },
    #[error("`{0}` is given a second time")]
    RepeatedKey(&'static str),
    #[error("`{key}` must be {expected}, not `{found}`")]
    BadValue { key: &'static str, expected: &'static str, found: String },
    #[error("`free_thresh` is above `occupied_thresh`: they are probably swapped")]
    CrossedThresholds,
    #[error("its image {}: {fault}", path.display())]
    Image { path: PathBuf, fault: Box<InputError> },
    #[error("this is a ROS map, whose image is another file: read it with `MapReader::open`")]
    NoFolder,
    #[error(
        "this is a MovingAI scenario, a list of problems on a map: give that map instead, with a \
         problem's places, as in `{0}`"
    )]
    Scenario(String),
    #[error(
        "this is a MovingAI {0} in three dimensions, and a cave has two: give a `.map` file, or \
         use the `voxels` example of `engine`"
    )]
    Voxels(&'static str),
    #[error(
        "this is a racetrack, whose car follows other rules: to fly it, write it as a contest \
         map, with its width and height on two lines, spaces for the track, one `O` for the start \
         and a `+` for the finish"
    )]
    Racetrack,
    #[error(
        "this is a line round a racetrack, in metres, and has no walls: give the track's ROS \
         map, a YAML file beside an image"
    )]
    RaceLine,
    #[error(
        "a map of {width} by {height} squares takes {} before any search, which is more than the \
         memory cap has room for",
        bytesize::ByteSize(*bytes)
    )]
    MapBeyondMemory { width: u32, height: u32, bytes: u64 },
    #[error("{} is no jet setting: a flight is made of the digits 0 to 7", describe(*.0))]
    NotJets(char),
    #[error(
        "the digits in this line could be steps or part of a title: begin a title with `#`, and \
         put steps on lines of their own"
    )]
    StepsOrTitle,
    #[error("the flight is longer than the limit of {MAX_FLIGHT_STEPS} steps")]
    FlightTooLong,
    #[error("the flight is longer than the {0} steps that the memory cap has room for")]
    FlightBeyondMemory(usize),
}

impl Cause {
    pub(super) fn at(self, place: Place) -> InputError {
        InputError { place: Some(place), cause: self }
    }
}

impl<C: Into<Cause>> From<C> for InputError {
    fn from(cause: C) -> InputError {
        InputError { place: None, cause: cause.into() }
    }
}

impl Place {
    pub(super) fn start_of(line: usize) -> Place {
        Place { line, column: 1 }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}", self.line, self.column)
    }
}
