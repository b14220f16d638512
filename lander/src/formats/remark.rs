//! What a reader had to guess about a picture.

use std::fmt;

use super::tones::Share;

/// A choice that a map's user should hear of, with the option that settles it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remark {
    /// A tone is too pale for stone, and darker than the floor.
    PaleArea {
        /// Its luminance.
        tone: u8,
        /// How much of the picture has it.
        share: Share,
        /// The luminance of the floor.
        floor: u8,
    },
    /// Open patches are well below the floor's tone, and shade into it.
    Shade {
        /// They are darker than this.
        tone: u8,
        /// How much of the picture they are.
        share: Share,
    },
    /// There are transparent pixels beside an opaque floor.
    ClearArea(Share),
    /// A large area is dark enough for stone, and paler than other stone.
    DimArea {
        /// Its luminance.
        tone: u8,
        /// The luminance of the darkest stone.
        darkest: u8,
    },
    /// No pixel is dark enough for stone.
    NoStone,
    /// A [`Shading`](super::Shading) was given for a ROS map, which has its own rules.
    ShadingUnused,
}

impl Remark {
    /// Whether the guess is towards open squares, and too large to make.
    pub(super) fn is_grave(self) -> bool {
        matches!(self, Remark::PaleArea { share, .. } | Remark::ClearArea(share) if share.is_large())
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdict = if self.is_grave() { "could be open or stone" } else { "is taken as open" };
        match *self {
            Remark::PaleArea { tone, share, floor } => write!(
                f,
                "grey {tone}, {share}, {verdict}: give --threshold {} if it is wall or unknown \
                 space, or --threshold 128 if it is floor; for a ROS map, give its YAML file",
                tone.midpoint(floor),
            ),
            Remark::Shade { tone, share } => write!(
                f,
                "grey from 128 to {tone}, {share}, {verdict}: give --threshold {tone} if it is wall \
                 or unknown space, or --threshold 128 if it is floor"
            ),
            Remark::ClearArea(share) => write!(
                f,
                "what is transparent, {share}, {verdict}: give --transparent stone if it is wall \
                 or unknown space, or --transparent open if it is floor"
            ),
            Remark::DimArea { tone, darkest } => write!(
                f,
                "grey {tone} is taken as stone, as is grey {darkest}: give --threshold {} if it \
                 is floor",
                tone.midpoint(darkest)
            ),
            Remark::NoStone => write!(
                f,
                "no pixel is darker than grey 128, so all is taken as open: give a higher \
                 --threshold for pale walls, or --transparent stone for transparent ones"
            ),
            Remark::ShadingUnused => write!(
                f,
                "--threshold and --transparent are not used, since the YAML file says what is free"
            ),
        }
    }
}
