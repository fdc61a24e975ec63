//! What stands on the table, still in three dimensions. Each thing becomes one body.

use std::collections::{HashMap, HashSet};

use pbd2d::{Color, Result, glam::DAffine3};

use super::{
    Losses,
    document::{Element, Place},
    mechanisms::{self, Joint},
    solids::{self, COMMON, Solid},
};

/// The name of the ground.
pub const TABLE: &str = "table";
pub const MOST_THINGS: usize = 2000;
/// In one thing.
const MOST_SOLIDS: usize = 500;
const MOST_LEVELS: u32 = 1_000_000;

pub struct Thing {
    pub name: String,
    pub place: Place,
    pub pose: DAffine3,
    /// In kg. With none, it is fixed.
    pub mass: f64,
    pub solids: Vec<Solid>,
    pub points: Vec<Point>,
    pub joints: Vec<Joint>,
    /// Whether it is a link of a chain.
    pub is_link: bool,
}

/// A bond point. It faces along its own z.
pub struct Point {
    pub id: String,
    /// The id before it was made unique.
    pub written_id: String,
    pub kind: String,
    pub place: Place,
    /// In the frame of its thing.
    pub pose: DAffine3,
    pub role: Role,
}

pub enum Role {
    Host { levels: Vec<DAffine3> },
    Guest { start: Option<Start> },
}

/// The bond that a guest starts with.
pub struct Start {
    /// The host's id, and once it has been found its thing and its id as a scene writes them.
    pub host: String,
    pub level: u32,
    pub place: Place,
}

pub fn read(elements: &[Element], losses: &mut Losses) -> Result<Vec<Thing>> {
    let mut things = Vec::new();
    for element in elements {
        match &*element.name {
            "chain" => mechanisms::chain(element, &mut things, losses)?,
            "sliderJoint" => mechanisms::slider(element, &mut things, losses)?,
            _ => things.extend(Thing::read(element, losses)?),
        }
        if things.len() > MOST_THINGS {
            return Err(element
                .place
                .error(format!("this passes the limit of {MOST_THINGS} bodies")));
        }
    }
    make_unique(things.iter_mut().map(|thing| &mut thing.name).collect(), Some(TABLE));
    let points = things.iter_mut().flat_map(|thing| &mut thing.points);
    make_unique(points.map(|point| &mut point.id).collect(), None);
    Ok(things)
}

/// Its id, or else its tag. In a scene a slash would part a name from its group.
fn id(element: &Element) -> String {
    element.given("id").map_or(&*element.name, |id| id.value.trim()).replace('/', "_")
}

/// Numbers the names that are repeated, from "#1" on.
fn make_unique(names: Vec<&mut String>, reserved: Option<&str>) {
    let mut counts: HashMap<String, u32> = reserved.iter().map(|&name| (name.into(), 1)).collect();
    names.iter().for_each(|name| *counts.entry(String::clone(name)).or_default() += 1);
    let taken: HashSet<String> = counts.keys().cloned().collect();
    let mut last = HashMap::<String, u32>::new();
    for name in names.into_iter().filter(|name| counts[&**name] > 1) {
        let (stem, number) = (name.clone(), last.entry(name.clone()).or_default());
        while taken.contains(name) {
            *number += 1;
            *name = format!("{stem}#{number}");
        }
    }
}

impl Thing {
    /// With nothing in it yet.
    pub fn new(element: &Element, pose: DAffine3, mass: f64) -> Self {
        let (solids, points, joints) = Default::default();
        Self {
            name: id(element),
            place: element.place.clone(),
            pose,
            mass,
            solids,
            points,
            joints,
            is_link: false,
        }
    }

    /// A shape or a composite. Anything else is skipped.
    pub fn read(element: &Element, losses: &mut Losses) -> Result<Option<Self>> {
        if element.name != "composite" && !solids::is_shape(&element.name) {
            element.skip(losses);
            return Ok(None);
        }
        let mut thing = Self::new(element, element.pose()?, element.amount("mass", 1.0)?);
        thing.add(element, DAffine3::IDENTITY, None, losses)?;
        Ok(Some(thing))
    }

    /// Takes in an element that stands at `pose` in the thing's frame.
    fn add(
        &mut self,
        element: &Element,
        pose: DAffine3,
        color: Option<Color>,
        losses: &mut Losses,
    ) -> Result<()> {
        let color = element.color(losses).or(color);
        match &*element.name {
            "composite" => {
                element.expect_attributes(&[COMMON], losses);
                for child in &element.children {
                    if let Some(mass) = child.given("mass") {
                        let loss = format_args!("a part of {:?} loses its own mass", self.name);
                        losses.warn(&mass.place, loss);
                    }
                    self.add(child, pose * child.pose()?, color, losses)?;
                }
            }
            "hostBondPoint" | "guestBondPoint" => self.points.push(point(element, pose, losses)?),
            name if !solids::is_shape(name) => element.skip(losses),
            _ if self.solids.len() == MOST_SOLIDS => {
                let cause = format!("{:?} passes the limit of {MOST_SOLIDS} shapes", self.name);
                return Err(element.place.error(cause));
            }
            _ => self.solids.push(Solid::read(element, pose, color, losses)?),
        }
        Ok(())
    }
}

fn point(element: &Element, pose: DAffine3, losses: &mut Losses) -> Result<Point> {
    const ANY: &[&str] = &["id", "type", "location", "rotation"];
    let (id, is_host) = (id(element), element.name == "hostBondPoint");
    let mut levels = Vec::new();
    for child in &element.children {
        if is_host && child.name == "tightness" {
            child.expect_attributes(&[&["location", "rotation"]], losses);
            levels.push(child.pose()?);
        } else {
            child.skip(losses);
        }
    }
    let role = if is_host {
        element.expect_attributes(&[ANY], losses);
        if levels.is_empty() {
            return Err(element.place.error(format!("the host {id:?} needs a <tightness>")));
        }
        Role::Host { levels }
    } else {
        element.expect_attributes(&[ANY, &["initBondHostId", "initBondTightness"]], losses);
        let level = element.count("initBondTightness", 0, [0, MOST_LEVELS])?;
        let start = element.given("initBondHostId").map(|host| Start {
            host: host.value.trim().replace('/', "_"),
            level,
            place: host.place.clone(),
        });
        if start.is_some() != (level > 0) {
            let needs = "a bond needs both `initBondHostId` and an `initBondTightness` above 0";
            losses.warn(&element.place, format_args!("the guest {id:?} starts free: {needs}"));
        }
        Role::Guest { start: start.filter(|_| level > 0) }
    };
    let (kind, place) = (element.required("type")?.value.trim().to_owned(), element.place.clone());
    Ok(Point { written_id: id.clone(), id, kind, place, pose, role })
}
