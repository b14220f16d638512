//! States as bytes.

use bincode_next::config::standard;
use bincode_next::enc::write::SizeWriter;
use bincode_next::error::EncodeError;
use bincode_next::serde::{
    decode_from_slice, encode_into_slice, encode_into_std_write, encode_into_writer, encode_to_vec,
};
use bytemuck::Pod;
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::Xxh3;

use crate::Halt;

const TOO_LARGE: Halt = Halt::Contract("a state takes more than 32,752 bytes");
pub const NOT_READ_BACK: Halt = Halt::Contract("a state is not read back as it was serialized");

pub trait Encoding<S> {
    /// Puts `state` at the start of `bytes`, and returns its length.
    fn write(state: &S, bytes: &mut [u8]) -> Result<usize, Halt>;

    fn read(bytes: &[u8]) -> Result<S, Halt>;

    /// Whether nothing of `state` was lost in `bytes`.
    fn is_faithful(_state: &S, _bytes: &[u8]) -> bool {
        true
    }
}

/// By serde.
pub struct Serialized;

impl Serialized {
    pub fn size(value: &impl Serialize) -> usize {
        let mut counter = SizeWriter::default();
        encode_into_writer(value, &mut counter, standard()).map_or(0, |()| counter.bytes_written)
    }

    /// Of any length. [`Encoding::read`] takes them.
    pub fn bytes(value: &impl Serialize) -> Result<Vec<u8>, Halt> {
        encode_to_vec(value, standard()).map_err(|_| NOT_READ_BACK)
    }

    pub fn hash(value: &impl Serialize) -> Result<u128, Halt> {
        let mut hasher = Xxh3::new();
        let written = encode_into_std_write(value, &mut hasher, standard());
        written.map(|_| hasher.digest128()).map_err(|error| Halt::Io(error.to_string()))
    }
}

impl<S: Serialize + DeserializeOwned + Eq> Encoding<S> for Serialized {
    #[inline(always)]
    fn write(state: &S, bytes: &mut [u8]) -> Result<usize, Halt> {
        encode_into_slice(state, bytes, standard()).map_err(|error| match error {
            EncodeError::UnexpectedEnd => TOO_LARGE,
            _ => NOT_READ_BACK,
        })
    }

    #[inline(always)]
    fn read(bytes: &[u8]) -> Result<S, Halt> {
        decode_from_slice(bytes, standard()).map(|(state, _)| state).map_err(|_| NOT_READ_BACK)
    }

    fn is_faithful(state: &S, bytes: &[u8]) -> bool {
        Self::read(bytes).is_ok_and(|read: S| read == *state)
    }
}

/// As they are in memory.
pub struct Plain;

impl<S: Pod> Encoding<S> for Plain {
    #[inline(always)]
    fn write(state: &S, bytes: &mut [u8]) -> Result<usize, Halt> {
        bytes
            .get_mut(..size_of::<S>())
            .ok_or(TOO_LARGE)?
            .copy_from_slice(bytemuck::bytes_of(state));
        Ok(size_of::<S>())
    }

    #[inline(always)]
    fn read(bytes: &[u8]) -> Result<S, Halt> {
        bytemuck::try_pod_read_unaligned(bytes).map_err(|_| NOT_READ_BACK)
    }
}
