//! The checkpoint file, whose format is in `docs/checkpoints.md`.

use std::io::{self, BufReader, Read, Seek, Write};

use byteorder::{LE, ReadBytesExt, WriteBytesExt};
use engine::{Cost, Halt, Resumable};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::job::Progress;
use super::{Method, NoFlight, Plan, Store};
use crate::world::{Flight, Mission, Replay, Rules};

const MAGIC: [u8; 8] = *b"LANDERCK";
/// A saved search also depends on the phases, on the bounds that order the packed queue, and on what
/// the wave's pages mean. A change to any of those needs a new version too.
const VERSION: u32 = 2;
const CHECKSUM_BYTES: u64 = 8;

/// Why a file cannot be resumed from.
#[derive(Debug, thiserror::Error)]
pub enum CheckpointError {
    /// It is some other kind of file.
    #[error("this is not a checkpoint")]
    NotACheckpoint,
    /// It is from a later release.
    #[error(
        "this checkpoint has format version {0}, and this program reads up to version {VERSION}"
    )]
    Version(u32),
    /// It has been cut short or changed.
    #[error("this checkpoint is damaged")]
    Damaged,
    /// Its flights and tables would not fit in memory.
    #[error("this checkpoint is too large for the memory cap")]
    BeyondMemory,
    /// It belongs to another job.
    #[error("this checkpoint was made with {0}")]
    Mismatch(&'static str),
    /// It cannot be read.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Everything that decides the answer, and nothing that decides only the speed.
#[derive(Serialize, Deserialize)]
pub(super) struct Fingerprint {
    mission: String,
    safe: bool,
    weights: [u32; 3],
    method: Method,
    store: Store,
    window: Option<u32>,
    beam: Option<u32>,
    from: Option<Flight>,
    keep_going: bool,
    seed: u64,
}

impl Fingerprint {
    pub fn of(mission: &Mission, plan: &Plan) -> Fingerprint {
        let (cave, weights, options) = (mission.cave(), plan.given_weights, &plan.options);
        let mut hasher = Xxh3::new();
        let places = [mission.base()].into_iter().chain(mission.targets().iter().copied());
        let numbers = [cave.width(), cave.height()]
            .into_iter()
            .chain(places.flat_map(|place| [place.x, place.y]));
        numbers.for_each(|number| hasher.update(&number.to_le_bytes()));
        cave.words().iter().for_each(|word| hasher.update(&word.to_le_bytes()));
        Fingerprint {
            mission: format!("{:016x}", hasher.digest()),
            safe: mission.rules() == Rules::Safe,
            weights: [weights.step(), weights.fuel(), weights.wall()],
            method: options.method,
            store: options.store,
            window: options.window,
            beam: options.beam,
            from: options.from.clone(),
            keep_going: options.keep_going,
            seed: options.seed,
        }
    }

    fn difference(&self, other: &Fingerprint) -> Option<&'static str> {
        let differences = [
            (self.mission != other.mission, "another map, base or targets"),
            (self.safe != other.safe, "another choice of --safe"),
            (self.weights != other.weights, "other weights"),
            (self.method != other.method, "another --method"),
            (self.store != other.store, "another --store"),
            (self.window != other.window, "another --window"),
            (self.beam != other.beam, "another --beam"),
            (self.from != other.from, "another --from flight"),
            (self.keep_going != other.keep_going, "another choice of --keep-going"),
            (self.seed != other.seed, "another --seed"),
        ];
        differences.into_iter().find_map(|(differs, what)| differs.then_some(what))
    }
}

/// All of a checkpoint but the search.
#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    pub fingerprint: Fingerprint,
    pub progress: Progress,
    pub best: Option<Flight>,
    /// By the weights in lowest terms.
    pub lower_bound: Cost,
    pub no_flight: Option<NoFlight>,
    pub method: Option<(Method, Store)>,
    pub has_search: bool,
}

/// A checkpoint that is whole.
pub struct Checkpoint {
    pub(super) header: Header,
    pub(super) search: Box<dyn Read + Send>,
}

impl Checkpoint {
    /// Checks all of `file`, in little memory.
    pub fn open(file: impl Read + Seek + Send + 'static) -> Result<Checkpoint, CheckpointError> {
        Checkpoint::open_within(file, u64::MAX)
    }

    /// The same, but it refuses one whose header cannot be held in `memory` bytes.
    pub fn open_within(
        file: impl Read + Seek + Send + 'static,
        memory: u64,
    ) -> Result<Checkpoint, CheckpointError> {
        let mut file = BufReader::with_capacity(64 << 10, file);
        let mut magic = Vec::new();
        file.by_ref().take(MAGIC.len() as u64).read_to_end(&mut magic)?;
        if magic != MAGIC {
            return Err(CheckpointError::NotACheckpoint);
        }
        let size = file.seek(io::SeekFrom::End(0))?;
        file.rewind()?;
        let mut sum = Summing { inner: io::sink(), hasher: Xxh3::new() };
        io::copy(&mut file.by_ref().take(size - CHECKSUM_BYTES), &mut sum)?;
        if file.read_u64::<LE>()? != sum.hasher.digest() {
            return Err(CheckpointError::Damaged);
        }

        file.seek(io::SeekFrom::Start(MAGIC.len() as u64))?;
        let version = file.read_u32::<LE>()?;
        if !(1..=VERSION).contains(&version) {
            return Err(CheckpointError::Version(version));
        }
        let header_bytes = file.read_u64::<LE>()?;
        // A digit and a comma can become 8 bytes, in a list that doubles as it grows.
        if header_bytes.min(size) > (memory / 16).max(1 << 16) {
            return Err(CheckpointError::BeyondMemory);
        }
        let header: Header = serde_json::from_reader(file.by_ref().take(header_bytes))
            .map_err(|_| CheckpointError::Damaged)?;
        Ok(Checkpoint { header, search: Box::new(file) })
    }

    /// The flight that its run started from.
    pub fn started_from(&self) -> Option<&Flight> {
        self.header.fingerprint.from.as_ref()
    }

    /// Makes sure that it belongs to this job.
    pub fn check(&self, mission: &Mission, plan: &Plan) -> Result<(), CheckpointError> {
        let difference = self.header.fingerprint.difference(&Fingerprint::of(mission, plan));
        difference.map_or(Ok(()), |difference| Err(CheckpointError::Mismatch(difference)))?;
        let Header { progress, best, lower_bound, no_flight, .. } = &self.header;
        let is_solution = |flight: &Flight| {
            let Replay { complete, score, surplus, .. } = Replay::of(mission, flight);
            complete
                && surplus == 0
                && plan.weights.of(score) >= *lower_bound
                && no_flight.is_none()
        };
        let is_sound = best.iter().chain(&progress.flight).all(is_solution)
            && progress.suits(mission.targets().len());
        is_sound.then_some(()).ok_or(CheckpointError::Damaged)
    }
}

pub(super) fn write(
    writer: &mut dyn Write,
    header: &Header,
    search: Option<&dyn Resumable>,
) -> Result<(), Halt> {
    let mut out = Summing { inner: writer, hasher: Xxh3::new() };
    let header = serde_json::to_vec(header).map_err(io::Error::from)?;
    out.write_all(&MAGIC)?;
    out.write_u32::<LE>(VERSION)?;
    out.write_u64::<LE>(header.len() as u64)?;
    out.write_all(&header)?;
    search.map_or(Ok(()), |search| search.save(&mut out))?;
    Ok(out.inner.write_u64::<LE>(out.hasher.digest())?)
}

/// Keeps the checksum of what passes through.
struct Summing<W> {
    inner: W,
    hasher: Xxh3,
}

impl<W: Write> Write for Summing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.inner.write(bytes).inspect(|&written| self.hasher.update(&bytes[..written]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}
