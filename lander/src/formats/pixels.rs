//! What the decoders of pictures give: rows of pixels with a byte a sample.

/// A colour and its opacity.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pixel {
    /// By the weights of Rec. 601, in thousandths of a tone.
    luminance: u32,
    pub alpha: u8,
}

impl Pixel {
    fn new([red, green, blue]: [u8; 3], alpha: u8) -> Pixel {
        let [red, green, blue] = [red, green, blue].map(u32::from);
        Pixel { luminance: 299 * red + 587 * green + 114 * blue, alpha }
    }

    /// The nearest grey, whatever the opacity.
    pub fn grey(self) -> u8 {
        ((self.luminance + 500) / 1000) as u8
    }

    /// The luminance when laid on a grey `ground`, rounded down.
    pub fn tone_on(self, ground: u8) -> u8 {
        let (alpha, ground) = (u32::from(self.alpha), 1000 * u32::from(ground));
        ((self.luminance * alpha + ground * (255 - alpha)) / 255_000) as u8
    }

    pub fn is_opaque(self) -> bool {
        self.alpha == u8::MAX
    }
}

/// A row of a picture, or of one pass over an interlaced picture.
#[derive(Clone, Copy, Debug)]
pub(super) struct PixelRow<'a> {
    pub samples: &'a [u8],
    /// Grey; grey and alpha; red, green and blue; or those and alpha.
    pub channels: usize,
    /// How many rows of the picture lie between the rows of this pass.
    pub skipped_rows: usize,
    pub begins_pass: bool,
}

impl PixelRow<'_> {
    /// What `judge` makes of each pixel. A loop for each layout lets it work on many at once.
    pub fn map<T>(self, judge: impl Fn(Pixel) -> T) -> Vec<T> {
        let (samples, judge) = (self.samples, |colour, alpha| judge(Pixel::new(colour, alpha)));
        match self.channels {
            1 => samples.iter().map(|&grey| judge([grey; 3], u8::MAX)).collect(),
            2 => samples.as_chunks().0.iter().map(|&[grey, a]| judge([grey; 3], a)).collect(),
            3 => samples.as_chunks().0.iter().map(|&colour| judge(colour, u8::MAX)).collect(),
            _ => samples.as_chunks().0.iter().map(|&[r, g, b, a]| judge([r, g, b], a)).collect(),
        }
    }

    pub fn has_alpha(self) -> bool {
        self.channels.is_multiple_of(2)
    }
}

/// Tells for each pixel of a row whether its square is open.
pub(super) type Judge<'a> = &'a mut dyn FnMut(PixelRow<'_>) -> Vec<bool>;
