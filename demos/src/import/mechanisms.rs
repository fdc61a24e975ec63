//! Chains and sliders: several things, and the joints between them.

use std::f64::consts::TAU;

use pbd2d::{
    Result,
    glam::{DAffine3, DMat3, DVec2, DVec3},
};

use super::{
    Losses,
    document::Element,
    solids::Solid,
    things::{MOST_THINGS, Thing},
    values::{flatten, is_in_plane},
};

/// Holds a thing to the earlier one with the index `parent`, or else to the world.
pub struct Joint {
    pub parent: Option<usize>,
    pub kind: JointKind,
}

pub enum JointKind {
    Hinge { at: DVec2 },
    Slider { axis: DVec2, limits: [f64; 2], collides: bool },
}

/// Adds the two things of a `sliderJoint`. The second slides along the joint's −x.
pub fn slider(element: &Element, things: &mut Vec<Thing>, losses: &mut Losses) -> Result<()> {
    element.expect_attributes(
        &[&["id", "location", "rotation", "min", "max", "init", "collision"]],
        losses,
    );
    let (pose, min, max) =
        (element.pose()?, element.number("min", 0.0)?, element.number("max", 1.0)?);
    if min > max {
        return Err(element.place.error("`min` must not be more than `max`"));
    }
    let (start, first) = (element.number("init", 0.0)?.clamp(min, max), things.len());
    for child in &element.children {
        if things.len() == first + 2 {
            child.skip(losses);
        } else if let Some(thing) = Thing::read(child, losses)? {
            let slide = if things.len() == first { 0.0 } else { start };
            things.push(Thing {
                pose: pose * DAffine3::from_translation(DVec3::NEG_X * slide) * thing.pose,
                ..thing
            });
        }
    }
    let Some(second) = things.get_mut(first + 1) else {
        losses.warn(&element.place, "this slider lacks a second body, and holds nothing");
        return Ok(());
    };
    let axis = -pose.matrix3.x_axis;
    let (axis, limits) = if is_in_plane(axis) {
        (flatten(axis).normalize(), [min - start, max - start])
    } else {
        losses.warn(
            &element.place,
            format_args!("{:?} slides out of the plane, and is held fast", second.name),
        );
        (DVec2::X, [0.0; 2])
    };
    second.joints.push(Joint {
        parent: Some(first),
        kind: JointKind::Slider { axis, limits, collides: element.flag("collision")? },
    });
    Ok(())
}

/// Adds the links of a `chain`, which hangs between two fixed ends.
pub fn chain(element: &Element, things: &mut Vec<Thing>, losses: &mut Losses) -> Result<()> {
    let own = [
        "start",
        "end",
        "linkXspan",
        "linkYspan",
        "linkZspan",
        "linkCount",
        "linkPadding",
        "linkMass",
    ];
    element.expect_attributes(&[&["id", "color"], &own], losses);
    element.children.iter().for_each(|child| child.skip(losses));
    let end = |name| element.required(name).and_then(|_| element.triple(name));
    let (start, end) = (end("start")?, end("end")?);
    let (length, overlap) =
        (element.amount("linkYspan", 1.0)?, 2.0 * element.amount("linkPadding", 0.05)?);
    if length <= overlap {
        return Err(element.place.error("`linkYspan` must be more than twice `linkPadding`"));
    }
    if flatten(end - start).length() < 0.02 * start.distance(end) || start == end {
        losses.warn(
            &element.place,
            "this chain has no length when seen from the side, and is skipped",
        );
        return Ok(());
    }
    if start.y != 0.0 || end.y != 0.0 {
        losses.warn(&element.place, "this chain loses its depth");
    }
    let count = match element.count("linkCount", 0, [0, MOST_THINGS as u32])? {
        0 => (start.distance(end) / length).ceil().min(MOST_THINGS as f64 + 1.0) as u32,
        count => count,
    };
    let (mass, width, color) = (
        element.amount("linkMass", 1.0)?,
        element.amount("linkZspan", 0.1)?,
        element.color(losses),
    );
    let pins = sag([start, end].map(flatten), count, length - overlap);
    for (index, &[from, to]) in pins.array_windows().enumerate() {
        let (middle, turn) = (from.midpoint(to), DMat3::from_rotation_y(-(to - from).to_angle()));
        let mut link = Thing::new(
            element,
            DAffine3::from_mat3_translation(turn, DVec3::new(middle.x, 0.0, middle.y)),
            mass,
        );
        link.solids
            .push(Solid::block(DVec3::new(from.distance(to) + overlap, width, width), color));
        link.joints.push(Joint {
            parent: (index > 0).then(|| things.len() - 1),
            kind: JointKind::Hinge { at: from },
        });
        link.joints.extend(
            (index + 2 == pins.len())
                .then_some(Joint { parent: None, kind: JointKind::Hinge { at: to } }),
        );
        things.push(Thing { is_link: true, ..link });
    }
    Ok(())
}

/// The pins of `count` links, a `pitch` apart on an arc that hangs down. Links that do not reach are made longer.
fn sag([start, end]: [DVec2; 2], count: u32, pitch: f64) -> Vec<DVec2> {
    let (span, links) = (end - start, f64::from(count));
    // Chords that each turn by θ from the last span sin(nθ/2)/sin(θ/2) of their own length.
    let reach = |turn: f64| (links * turn / 2.0).sin() / (turn / 2.0).sin();
    let (mut turn, mut too_much) = (1e-12, TAU / links);
    for _ in 0..60 {
        let middle = f64::midpoint(turn, too_much);
        *if count > 1 && reach(middle) * pitch > span.length() {
            &mut turn
        } else {
            &mut too_much
        } = middle;
    }
    let (first, turn) = (span / reach(turn), turn.copysign(span.x));
    let chords = (0..count).map(|link| {
        DVec2::from_angle(turn * (f64::from(link) - (links - 1.0) / 2.0)).rotate(first)
    });
    let later = chords.scan(start, |pin, chord| {
        *pin += chord;
        Some(*pin)
    });
    std::iter::once(start).chain(later).collect()
}
