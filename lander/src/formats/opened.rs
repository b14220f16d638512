//! A file that is opened far enough to tell a picture from a text.

use std::io::{self, BufRead, Cursor, Read};

use super::error::InputError;
use super::pixels::Judge;
use super::text::PlainText;
use super::{pgm_rows, png_rows};
use crate::world::Cave;

const START_BYTES: u64 = 64;

type Bytes<'a> = Box<dyn BufRead + 'a>;

pub(super) enum Opened<'a> {
    Picture(Picture<'a>),
    /// As [`PlainText`] gives it.
    Text(Bytes<'a>),
}

pub(super) enum Picture<'a> {
    Png(Bytes<'a>),
    Pgm(Bytes<'a>),
}

impl<'a> Opened<'a> {
    pub fn new(mut reader: impl BufRead + 'a) -> io::Result<Opened<'a>> {
        let mut start = Vec::new();
        reader.by_ref().take(START_BYTES).read_to_end(&mut start)?;
        let whole: Bytes = Box::new(Cursor::new(start.clone()).chain(reader));
        if start.starts_with(png_rows::SIGNATURE) {
            return Ok(Opened::Picture(Picture::Png(whole)));
        }
        if pgm_rows::begins_with(pgm_rows::BINARY, &start) {
            return Ok(Opened::Picture(Picture::Pgm(whole)));
        }
        let mut text = Box::new(PlainText::new(whole));
        Ok(match pgm_rows::begins_with(pgm_rows::PLAIN, text.fill_buf()?) {
            true => Opened::Picture(Picture::Pgm(text)),
            false => Opened::Text(text),
        })
    }
}

impl Picture<'_> {
    /// A square for each pixel.
    pub fn read(self, memory: u64, judge: Judge) -> Result<Cave, InputError> {
        match self {
            Picture::Png(file) => png_rows::read(file, memory, judge),
            Picture::Pgm(file) => pgm_rows::read(file, memory, judge),
        }
    }
}
