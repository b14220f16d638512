//! Bare pictures, where the tone of a pixel tells stone from open space.

use super::error::{Cause, InputError};
use super::opened::Picture;
use super::pixels::{Pixel, PixelRow};
use super::remark::Remark;
use super::tones::{Area, Census, HALF, LARGE_PIXELS, Share};
use crate::world::Cave;

/// How the pixels of a bare picture become squares. Where one of these is `None`, a picture that
/// leaves it in doubt gets a [`Remark`], or is refused.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Shading {
    /// In a picture, a grey below this is stone; 0 to 255 [default: 128]
    #[arg(long, value_name = "GREY", help_heading = "Mission")]
    pub threshold: Option<u8>,

    /// What a picture's transparent pixels are: open, the default, or stone
    #[arg(long, value_name = "WHAT", hide_possible_values = true, help_heading = "Mission")]
    pub transparent: Option<Transparent>,
}

/// What shows through a transparent pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Transparent {
    /// The picture is laid on white
    Open,
    /// The picture is laid on black
    Stone,
}

impl Shading {
    pub(super) fn read(
        self,
        picture: Picture,
        memory: u64,
    ) -> Result<(Cave, Vec<Remark>), InputError> {
        let threshold = self.threshold.unwrap_or(HALF);
        let ground = if self.transparent == Some(Transparent::Stone) { 0 } else { u8::MAX };
        let (mut census, mut floors) = (Census::new(), Floors::default());
        let cave = picture.read(memory, &mut |row| {
            let tones = row.map(|pixel| pixel.tone_on(ground));
            let open: Vec<bool> = tones.iter().map(|&tone| tone >= threshold).collect();
            if self.transparent.is_none() && row.has_alpha() {
                floors.count(row, &open);
            }
            // The early passes of an interlaced picture are too sparse to show a slope.
            if self.threshold.is_none() && row.skipped_rows <= 1 {
                census.push(tones, row.begins_pass);
            }
            open
        })?;

        census.finish();
        let areas = census.areas();
        let shade = || census.shade().map(|Area { tone, share }| Remark::Shade { tone, share });
        let mut remarks = [floors.doubt(), pale_area(&areas).or_else(shade), dim_area(&areas)]
            .map(Vec::from_iter)
            .concat();
        if let Some(&grave) = remarks.iter().find(|remark| remark.is_grave()) {
            return Err(Cause::AmbiguousPicture(grave).into());
        }
        let is_all_open = cave.open_squares() == (cave.width() * cave.height()) as usize;
        if is_all_open && remarks.is_empty() && self.threshold.is_none() {
            remarks.push(Remark::NoStone);
        }
        Ok((cave, remarks))
    }
}

/// An open tone other than the lightest. The palest of the large ones goes first, since the
/// threshold that makes it stone does so for the others.
fn pale_area(areas: &[Area]) -> Option<Remark> {
    let (floor, others) = areas.split_last()?;
    let pale = others.iter().filter(|area| area.tone >= HALF);
    let &Area { tone, share } = pale.max_by_key(|area| area.share.is_large())?;
    Some(Remark::PaleArea { tone, share, floor: floor.tone })
}

/// The palest of several large areas of stone.
fn dim_area(areas: &[Area]) -> Option<Remark> {
    let mut stone = areas.iter().filter(|area| area.tone < HALF && area.share.is_large());
    Some(Remark::DimArea { darkest: stone.next()?.tone, tone: stone.next_back()?.tone })
}

/// The two kinds of open pixel. Either alone is the floor.
#[derive(Default)]
struct Floors {
    clear: u64,
    opaque: u64,
    all: u64,
}

impl Floors {
    fn count(&mut self, row: PixelRow<'_>, open: &[bool]) {
        for (alpha, &is_open) in row.map(|Pixel { alpha, .. }| alpha).into_iter().zip(open) {
            self.clear += u64::from(is_open & (alpha < HALF));
            self.opaque += u64::from(is_open & (alpha == u8::MAX));
        }
        self.all += open.len() as u64;
    }

    fn doubt(&self) -> Option<Remark> {
        let clear = Share { pixels: self.clear, all: self.all };
        // A few opaque specks on a transparent floor raise no doubt.
        let has_opaque_floor = self.opaque >= LARGE_PIXELS.min(self.clear);
        (self.clear > 0 && has_opaque_floor).then_some(Remark::ClearArea(clear))
    }
}
