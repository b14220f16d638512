//! `lander render`: draws a map and a flight on it, or lists the flight's steps.

use std::path::{Path, PathBuf};

use anyhow::anyhow;
use lander::formats::Map;
use lander::render::{Caption, PictureFormat, Scene, write_csv};
use lander::world::{Mission, Replay, Standing, Weights};

use super::destination::{Destination, refuse_overwriting};
use super::mission::MissionArgs;
use super::source::Source;
use super::system::machine::allowed_memory;
use super::wording::{self, counted};
use super::{Failure, Status, output};

const EXAMPLES: &str = "\
Examples:
  lander render cave.txt flight.txt -o flight.html
  lander render cave.txt flight.txt -o flight.csv
  lander solve cave.txt | lander render cave.txt - -o flight.png";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Render {
    #[command(flatten)]
    mission: MissionArgs,

    /// The file with the jet digits, or - for standard input
    flight: Option<Source>,

    /// The file to write: .png, .svg, .html for a page that plays the flight, or .csv for its steps
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// The first line of the legend [default: the names of the files]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
}

/// What the output's name asks for.
enum Product<'a> {
    Picture(PictureFormat),
    Table { flight: &'a Source },
}

impl Render {
    pub fn run(self) -> Result<Status, Failure> {
        let product = self.product().map_err(Failure::bad_input)?;
        self.mission.map.refuse_sharing_with(self.flight.as_ref())?;
        let (map, config) = (Some(self.mission.map.file()), self.mission.config.as_deref());
        let flight = self.flight.as_ref().map(Source::file);
        refuse_overwriting(Some(&self.output), [map, config, flight])?;
        let destination = Destination::new(&self.output)?;
        let weights = self.mission.weights()?;
        let map = self.mission.read_map_within(allowed_memory(), &[Some(&self.output)])?;

        let replay = match product {
            Product::Picture(format) => self.draw(map, format, weights, &destination)?,
            Product::Table { flight } => Some(self.tabulate(map, flight, &destination)?),
        };
        if let Some(shortfall) = replay.as_ref().and_then(shortfall) {
            output::message(format_args!("the flight is {shortfall}"));
        }
        Ok(Status::Success)
    }

    fn product(&self) -> anyhow::Result<Product<'_>> {
        let name = self.output.display();
        if self.output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv")) {
            let refusal =
                || anyhow!("{name} would list a flight's steps: name a flight after the map");
            return Ok(Product::Table { flight: self.flight.as_ref().ok_or_else(refusal)? });
        }
        PictureFormat::of(&self.output).map(Product::Picture).ok_or_else(|| {
            anyhow!("cannot tell the format of {name}: end its name with .png, .svg, .html or .csv")
        })
    }

    fn tabulate(
        &self,
        map: Map,
        flight: &Source,
        destination: &Destination,
    ) -> Result<Replay, Failure> {
        let (mission, flight) = (self.mission.mission_on(map)?, flight.read_flight()?);
        destination.replace(|file| write_csv(&mission, &flight, file))?;
        Ok(Replay::of(&mission, &flight))
    }

    fn draw(
        &self,
        map: Map,
        format: PictureFormat,
        weights: Weights,
        destination: &Destination,
    ) -> Result<Option<Replay>, Failure> {
        let mission;
        let scene = if self.flight.is_none() && (map.base.is_none() || map.targets.is_empty()) {
            Mission::check_places(&map.cave, map.base.iter().chain(&map.targets))
                .map_err(|error| self.mission.refusal(error))?;
            Scene::of_map(&map)
        } else {
            mission = self.mission.mission_on(map)?;
            let flight = self.flight.as_ref().map(Source::read_flight).transpose()?;
            Scene::new(&mission, flight.as_ref())
        };
        let caption = Caption { title: self.title(), details: details(&scene, weights) };
        let picture = format.draw(&scene, &caption).map_err(Failure::system)?;
        destination.replace(|file| file.write_all(&picture))?;
        Ok(scene.replay().cloned())
    }

    /// Leaves the folders out, since pictures get passed around.
    fn title(&self) -> String {
        let sources = [Some(&self.mission.map), self.flight.as_ref()].into_iter().flatten();
        let names = sources.filter_map(Source::path).filter_map(Path::file_name);
        let names: Vec<_> = names.map(|name| name.to_string_lossy()).collect();
        self.title.clone().unwrap_or_else(|| names.join(", "))
    }
}

fn details(scene: &Scene, weights: Weights) -> Vec<String> {
    let Some(replay) = scene.replay() else {
        let (cave, targets) = (scene.cave, counted(scene.targets.len() as u64, "target"));
        return vec![format!("{} × {} squares, {targets}", cave.width(), cave.height())];
    };
    [wording::score(replay.score, weights)].into_iter().chain(shortfall(replay)).collect()
}

fn shortfall(replay: &Replay) -> Option<String> {
    let reason = match (replay.standing, replay.missed.len()) {
        (Standing::Complete, _) => return None,
        (Standing::Crashed, _) => format!("crashed in step {}", replay.score.steps),
        (Standing::Returned, _) => "did not land".into(),
        (Standing::Flying, 0) => "did not return to the base".into(),
        (Standing::Flying, missed) => format!("missed {}", counted(missed as u64, "target")),
    };
    Some(format!("incomplete: {reason}"))
}
