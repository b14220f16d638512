//! PNG pictures, decoded one row at a time.

use std::io::{self, BufReader, ErrorKind, Read, Seek, SeekFrom};

use png::{ColorType, Decoder, DecodingError, Limits, Transformations};

use super::error::{Cause, InputError};
use super::map::solid_within;
use super::pixels::{Judge, PixelRow};
use crate::world::Cave;

/// How a PNG begins, if perhaps a damaged one.
pub(super) const SIGNATURE: &[u8] = b"\x89PNG";

/// What the decoder may hold of a row and of the chunks beside the pixels.
const DECODER_BYTES: usize = 1 << 20;

/// The first column and row of a pass over the picture, and the distances between its pixels.
struct Pass {
    left: i32,
    top: i32,
    across: usize,
    down: usize,
}

const WHOLE: [Pass; 1] = [Pass { left: 0, top: 0, across: 1, down: 1 }];
/// The decoder would put these together only in a buffer for the whole picture.
const ADAM7: [Pass; 7] = [
    Pass { left: 0, top: 0, across: 8, down: 8 },
    Pass { left: 4, top: 0, across: 8, down: 8 },
    Pass { left: 0, top: 4, across: 4, down: 8 },
    Pass { left: 2, top: 0, across: 4, down: 4 },
    Pass { left: 0, top: 2, across: 2, down: 4 },
    Pass { left: 1, top: 0, across: 2, down: 2 },
    Pass { left: 0, top: 1, across: 1, down: 2 },
];

pub(super) fn read(reader: impl Read, memory: u64, judge: Judge) -> Result<Cave, InputError> {
    let reader = BufReader::new(Unseekable(reader));
    let mut decoder = Decoder::new_with_limits(reader, Limits { bytes: DECODER_BYTES });
    decoder.set_transformations(Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info().map_err(explain)?;
    let passes: &[Pass] = if header.interlaced { &ADAM7 } else { &WHOLE };
    let mut cave = solid_within(header.width, header.height, memory)?;

    let mut rows = decoder.read_info().map_err(explain)?;
    // The decoder would panic on it.
    if rows.info().color_type == ColorType::Indexed
        && rows.info().palette.as_ref().is_some_and(|palette| palette.len() % 3 != 0)
    {
        return Err(Cause::DamagedPicture("its palette ends within a colour".into()).into());
    }
    let channels = rows.output_color_type().0.samples();
    let (width, height) = (cave.width(), cave.height());
    for pass in passes.iter().filter(|pass| pass.left < width) {
        let mut open = vec![false; width as usize];
        for y in (pass.top..height).step_by(pass.down) {
            let row = rows.next_row().map_err(explain)?.ok_or(Cause::PictureCutOff)?;
            let (samples, skipped_rows) = (row.data(), pass.down - 1);
            let judged =
                judge(PixelRow { samples, channels, skipped_rows, begins_pass: y == pass.top });
            let squares = open[pass.left as usize..].iter_mut().step_by(pass.across);
            squares.zip(judged).for_each(|(square, is_open)| *square = is_open);
            cave.dig_row(y, &open);
        }
    }
    // Asking for one row more checks the last pixels' checksum.
    rows.next_row().map_err(explain)?;
    match rows.finish().map_err(explain) {
        // The decoder forgives optional chunks, but not the end mark, which changes no pixel either.
        Ok(()) | Err(Cause::DamagedPicture(_)) => Ok(cave),
        Err(cause) => Err(cause.into()),
    }
}

fn explain(error: DecodingError) -> Cause {
    match error {
        DecodingError::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => {
            Cause::PictureCutOff
        }
        DecodingError::IoError(error) => Cause::Io(error),
        DecodingError::LimitsExceeded => Cause::PictureMetadata,
        error => Cause::DamagedPicture(error.to_string()),
    }
}

/// The decoder asks for [`Seek`] and never uses it, so a pipe will do.
struct Unseekable<R>(R);

impl<R: Read> Read for Unseekable<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl<R> Seek for Unseekable<R> {
    fn seek(&mut self, _: SeekFrom) -> io::Result<u64> {
        Err(ErrorKind::NotSeekable.into())
    }
}
