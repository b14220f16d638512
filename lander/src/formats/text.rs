//! Text as editors and shells save it, turned into one form for every reader.

use std::io::{self, BufRead, Cursor, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

const BLOCK_BYTES: usize = 64 << 10;
/// Held back from each block, as the meaning of a CR or a Ctrl-Z depends on what follows it.
const LOOKAHEAD_BYTES: usize = 256;
const CTRL_Z: u8 = 0x1a;

/// Reads UTF-8, or UTF-16 with a byte-order mark, as UTF-8 with LF line ends, and without the mark
/// or a final Ctrl-Z. Bytes that are not UTF-8 pass through, for the caller to name their place.
///
/// ```
/// let text = lander::formats::PlainText::new(&b"\xff\xfea\0\r\0b\0\x1a\0"[..]);
/// assert_eq!(std::io::read_to_string(text)?, "a\nb");
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct PlainText<R> {
    source: DecodeReaderBytes<R, Vec<u8>>,
    has_ended: bool,
    decoded: Vec<u8>,
    /// It holds whole characters.
    block: Cursor<Vec<u8>>,
}

impl<R: Read> PlainText<R> {
    /// The text of `file`.
    pub fn new(file: R) -> PlainText<R> {
        let source =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file);
        PlainText { source, has_ended: false, decoded: Vec::new(), block: Cursor::default() }
    }

    fn next_block(&mut self) -> io::Result<()> {
        let decoded = &mut self.decoded;
        let mut source = self.source.by_ref().take(BLOCK_BYTES as u64);
        self.has_ended = source.read_to_end(decoded)? < BLOCK_BYTES;
        let end = if self.has_ended { end_of_text(decoded) } else { end_of_block(decoded) };

        self.block.set_position(0);
        let block = self.block.get_mut();
        block.clear();
        let mut rest = &decoded[..end];
        while rest.read_until(b'\r', block)? > 0 {
            // CR CR LF is a CRLF that was converted twice.
            let precedes_lf =
                matches!(decoded[end - rest.len()..], [b'\n', ..] | [b'\r', b'\n', ..]);
            if block.pop_if(|last| *last == b'\r').is_some() && !precedes_lf {
                block.push(b'\n');
            }
        }
        decoded.drain(..end);
        Ok(())
    }
}

/// A final Ctrl-Z may be repeated as padding, and an editor may have added a line break to it.
fn end_of_text(bytes: &[u8]) -> usize {
    let tail = (0..bytes.len()).rev().take_while(|&at| matches!(bytes[at], b'\r' | b'\n' | CTRL_Z));
    tail.filter(|&at| bytes[at] == CTRL_Z).last().unwrap_or(bytes.len())
}

fn end_of_block(bytes: &[u8]) -> usize {
    let end = bytes.len() - LOOKAHEAD_BYTES;
    let continues_character = |byte: &&u8| (0x80..0xc0).contains(*byte);
    end + bytes[end..].iter().take(char::MAX_LEN_UTF8).take_while(continues_character).count()
}

impl<R: Read> BufRead for PlainText<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.block.fill_buf()?.is_empty() && !self.has_ended {
            self.next_block()?;
        }
        self.block.fill_buf()
    }

    fn consume(&mut self, bytes: usize) {
        self.block.consume(bytes);
    }
}

impl<R: Read> Read for PlainText<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?;
        self.block.read(buffer)
    }
}
