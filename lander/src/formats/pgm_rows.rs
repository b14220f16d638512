//! PGM pictures, plain (`P2`) or binary (`P5`), decoded one row at a time.
//!
//! The crates that read both forms hold the whole picture, at 8 or 16 times the size of its cave.

use std::io::{BufRead, BufReader, ErrorKind, Read};

use super::error::{Cause, InputError};
use super::limits::MAX_BLANK_BYTES;
use super::map::solid_within;
use super::pixels::{Judge, PixelRow};
use crate::world::Cave;

pub(super) const PLAIN: &[u8; 2] = b"P2";
pub(super) const BINARY: &[u8; 2] = b"P5";

/// Whether a file begins with this Netpbm `mark`, and not with a title such as "P2 cave".
pub(super) fn begins_with(mark: &[u8; 2], start: &[u8]) -> bool {
    let Some(rest @ [b'#' | b' ' | b'\t' | b'\r' | b'\n', ..]) = start.strip_prefix(mark) else {
        return false;
    };
    let next = rest.iter().find(|byte| !b" \t".contains(byte));
    matches!(next, Some(b'#' | b'\r' | b'\n' | b'0'..=b'9'))
}

pub(super) fn read(reader: impl Read, memory: u64, judge: Judge) -> Result<Cave, InputError> {
    let mut file = Scanner(BufReader::new(reader));
    let mut mark = [0; 2];
    file.fill(&mut mark)?;
    let (width, height) = (file.number()?, file.number()?);
    let mut cave = solid_within(width, height, memory)?;
    let white = file.number()?;
    if !(1..=u32::from(u16::MAX)).contains(&white) {
        return Err(damaged(format!("its white must be from 1 to 65535, not {white}")).into());
    }
    file.end_header()?;

    let greys: Vec<u8> = (0..=white).map(|at| ((255 * at + white / 2) / white) as u8).collect();
    let grey = |sample: u32| {
        let beyond =
            || damaged(format!("a pixel is {sample}, but its header has {white} for white"));
        greys.get(sample as usize).copied().ok_or_else(beyond)
    };
    let mut row = vec![0; width as usize];
    let mut packed = vec![0; row.len() * if white > 255 { 2 } else { 1 }];
    for y in 0..cave.height() {
        if mark == *PLAIN {
            for pixel in &mut row {
                *pixel = grey(file.number()?)?;
            }
        } else if white == 255 {
            file.fill(&mut row)?;
        } else {
            file.fill(&mut packed)?;
            let samples = packed.chunks_exact(packed.len() / row.len());
            for (pixel, bytes) in row.iter_mut().zip(samples) {
                *pixel = grey(bytes.iter().fold(0, |high, &low| high << 8 | u32::from(low)))?;
            }
        }
        let row = PixelRow { samples: &row, channels: 1, skipped_rows: 0, begins_pass: y == 0 };
        cave.dig_row(y, &judge(row));
    }
    // With no checksum, only its length shows a wrong size, or line ends that were converted.
    match file.skip_blanks()? {
        None => Ok(cave),
        Some(_) => Err(damaged(format!("it has more than {width} by {height} pixels")).into()),
    }
}

fn damaged(fault: String) -> Cause {
    Cause::DamagedPgm(fault)
}

struct Scanner<R>(R);

impl<R: BufRead> Scanner<R> {
    fn fill(&mut self, bytes: &mut [u8]) -> Result<(), Cause> {
        self.0.read_exact(bytes).map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof => Cause::PgmCutOff,
            _ => error.into(),
        })
    }

    /// Skips the bytes that `is_skipped` takes, and gives the next one, which stays unread.
    fn skip(&mut self, mut is_skipped: impl FnMut(u8) -> bool) -> Result<Option<u8>, Cause> {
        let mut skipped = 0;
        while skipped <= MAX_BLANK_BYTES {
            let bytes = self.0.fill_buf()?;
            let count = bytes.iter().take_while(|&&byte| is_skipped(byte)).count();
            let next = bytes.get(count).copied();
            self.0.consume(count);
            if next.is_some() || count == 0 {
                return Ok(next);
            }
            skipped += count;
        }
        Err(Cause::TooMuchBlank)
    }

    /// Comments count as blank.
    fn skip_blanks(&mut self) -> Result<Option<u8>, Cause> {
        let mut is_comment = false;
        self.skip(|byte| {
            is_comment = byte == b'#' || is_comment && !b"\r\n".contains(&byte);
            is_comment || byte.is_ascii_whitespace()
        })
    }

    fn number(&mut self) -> Result<u32, Cause> {
        self.skip_blanks()?.ok_or(Cause::PgmCutOff)?;
        let mut number = 0u32;
        let next = self.skip(|byte| {
            if byte.is_ascii_digit() {
                number = number.saturating_mul(10).saturating_add(u32::from(byte - b'0'));
            }
            byte.is_ascii_digit()
        })?;
        match next.filter(|&byte| byte != b'#' && !byte.is_ascii_whitespace()) {
            Some(byte) => Err(damaged(format!("`{}` is no digit", byte.escape_ascii()))),
            None => Ok(number),
        }
    }

    /// Takes only one blank, or a CRLF, since the first pixels may have the values of blanks.
    fn end_header(&mut self) -> Result<(), Cause> {
        if self.skip(|_| false)? == Some(b'#') {
            self.skip(|byte| !b"\r\n".contains(&byte))?;
        }
        let mut blank = [0];
        self.fill(&mut blank)?;
        if blank == *b"\r" && self.skip(|_| false)? == Some(b'\n') {
            self.0.consume(1);
        }
        Ok(())
    }
}
