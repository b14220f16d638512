//! The exact way home: a field of two bits a cell that spreads from an anthill, and the path from
//! each pile of food, read from the field alone.

use anyhow::{Context, Result, ensure};
use engine::two_bit::DistanceField;
use engine::{Cost, Halt, Numbered, Problem, Run};

use crate::world::{Colour, Ground, Place, World};

impl Problem for World {
    type State = Place;

    fn start(&self) -> Place {
        self.anthill(Colour::Red).next().unwrap_or_default()
    }

    fn successors(&self, place: &Place, mut visit: impl FnMut(Place, Cost)) {
        let neighbours = self.steps().map(|step| place.wrapping_add_signed(step));
        neighbours
            .into_iter()
            .filter(|&next| self.ground[next] != Ground::Rock)
            .for_each(|next| visit(next, 1));
    }

    fn is_goal(&self, _: &Place) -> bool {
        false
    }
}

impl Numbered for World {
    fn number(&self, &place: &Place) -> u64 {
        place as u64
    }

    fn state(&self, number: u64) -> Place {
        number as Place
    }
}

pub fn spread(world: &World, colour: Colour) -> Result<DistanceField<World>, Halt> {
    DistanceField::new(world.clone(), world.anthill(colour), &Run::default())
}

/// The field of the red anthill in figures, and the way from each pile of food.
pub fn report(text: &str) -> Result<String> {
    let world = &World::parse(text)?;
    ensure!(world.anthill(Colour::Red).next().is_some(), "there is no red anthill (+)");
    let (field, mut ways) =
        (spread(world, Colour::Red).context("cannot spread the field")?, Vec::new());
    for food in world.places().filter(|&place| matches!(world.ground[place], Ground::Food(1..))) {
        ways.push((food, field.path_from(&food)?));
    }
    let nearest = ways.iter().filter_map(|(_, way)| Some(way.as_ref()?.cost)).min();
    let sizes = field.layer_sizes();
    let mut lines = vec![
        format!(
            "open cells: {}",
            world.ground.iter().filter(|&&cell| cell != Ground::Rock).count()
        ),
        format!("reached: {}", sizes.iter().sum::<u64>()),
        format!("greatest distance: {}", sizes.len() - 1),
        format!("sum of distances: {}", (0..).zip(sizes).map(|(at, size)| at * size).sum::<u64>()),
        format!("nearest food: {}", nearest.map_or("none".into(), |steps| steps.to_string())),
    ];
    let name = |&place: &Place| world.coordinates(place).map(|number| number.to_string()).join(",");
    lines.extend(ways.into_iter().map(|(food, way)| match way {
        Some(way) => {
            let cells: Vec<String> = way.states[1..].iter().map(name).collect();
            format!("food at {}, distance {}: {}", name(&food), way.cost, cells.join(" "))
        }
        None => format!("food at {}: no way home", name(&food)),
    }));
    Ok(lines.join("\n"))
}
