//! The shapes, each as what it covers when seen from the side.

use std::f64::consts::TAU;

use pbd2d::{
    Color, Result,
    glam::{DAffine3, DVec2, DVec3},
};

use super::{
    Losses,
    document::Element,
    values::{flatten, is_in_plane},
};

/// What anything may say about itself.
pub const COMMON: &[&str] = &["id", "location", "rotation", "mass", "color"];
/// The corners of something round, unless it says.
const SIDES: u32 = 32;
const MOST_SIDES: u32 = 256;
/// The cosine within which a side of a box faces the viewer.
const FACING: f64 = 0.8;

/// A convex part of a thing.
pub struct Patch {
    /// It is the hull of these.
    pub corners: Vec<DVec2>,
    pub color: Option<Color>,
}

/// A shape in the frame of its thing.
pub struct Solid {
    form: Form,
    pose: DAffine3,
    color: Option<Color>,
}

enum Form {
    Hull(Vec<DVec3>),
    /// An open box: a floor, and four walls that rise along z.
    Tray {
        half: DVec3,
        thickness: f64,
    },
    Sphere {
        radius: f64,
    },
    Ring {
        radii: [f64; 2],
        height: f64,
        sides: u32,
    },
}

pub fn is_shape(name: &str) -> bool {
    ["block", "box", "sphere", "cylinder", "frustum", "prism", "ring"].contains(&name)
}

/// A regular polygon about the origin, with a corner on +x.
fn round(radius: f64, sides: u32) -> impl Iterator<Item = DVec2> + Clone {
    (0..sides).map(move |side| DVec2::from_angle(TAU * f64::from(side) / f64::from(sides)) * radius)
}

/// The corners of a frustum along z.
fn frustum([bottom, top]: [f64; 2], height: f64, sides: u32) -> impl Iterator<Item = DVec3> {
    let end = move |radius, z: f64| round(radius, sides).map(move |corner| corner.extend(z));
    end(bottom, -height / 2.0).chain(end(top, height / 2.0))
}

/// The corners of the block between two opposite ones.
fn block(low: DVec3, high: DVec3) -> impl Iterator<Item = DVec3> {
    (0..8).map(move |corner| DVec3::select([1, 2, 4].map(|bit| corner & bit > 0).into(), high, low))
}

impl Solid {
    pub fn block(size: DVec3, color: Option<Color>) -> Self {
        Self {
            form: Form::Hull(block(-size / 2.0, size / 2.0).collect()),
            pose: DAffine3::IDENTITY,
            color,
        }
    }

    pub fn read(
        element: &Element,
        pose: DAffine3,
        color: Option<Color>,
        losses: &mut Losses,
    ) -> Result<Self> {
        let size = |name| element.amount(name, 1.0);
        let radius = |name| element.amount(name, 0.5);
        let is_angular = ["frustum", "prism"].contains(&&*element.name);
        let sides = element.count("sides", if is_angular { 3 } else { SIDES }, [3, MOST_SIDES])?;
        let half = || {
            Ok::<_, pbd2d::Error>(DVec3::new(size("xspan")?, size("yspan")?, size("zspan")?) / 2.0)
        };
        let (form, own): (_, &[&str]) = match &*element.name {
            "block" => {
                (Form::Hull(block(-half()?, half()?).collect()), &["xspan", "yspan", "zspan"])
            }
            "box" => {
                let tray =
                    Form::Tray { half: half()?, thickness: element.amount("thickness", 0.05)? };
                (tray, &["xspan", "yspan", "zspan", "thickness"])
            }
            "sphere" => (Form::Sphere { radius: radius("radius")? }, &["radius"]),
            "cylinder" => {
                let corners = frustum([radius("radius")?; 2], size("yspan")?, sides);
                let along_y = corners.map(|corner| DVec3::new(corner.x, corner.z, corner.y));
                (Form::Hull(along_y.collect()), &["radius", "yspan", "sides"])
            }
            "ring" => {
                let radii = [radius("radiusInner")?, size("radiusOuter")?];
                if radii[0] >= radii[1] {
                    return Err(element
                        .place
                        .error("`radiusInner` must be less than `radiusOuter`"));
                }
                let ring = Form::Ring { radii, height: size("zspan")?, sides };
                (ring, &["radiusInner", "radiusOuter", "zspan", "sides"])
            }
            _ => {
                let radii = [radius("radiusBottom")?, radius("radiusTop")?];
                let corners = frustum(radii, size("zspan")?, sides).collect();
                (Form::Hull(corners), &["radiusBottom", "radiusTop", "zspan", "sides"])
            }
        };
        element.expect_attributes(&[COMMON, own], losses);
        element.children.iter().for_each(|child| child.skip(losses));
        Ok(Self { form, pose, color })
    }

    /// Adds what it covers when its thing is turned by `turn`. Returns whether that hides a hole.
    pub fn flatten(&self, turn: DAffine3, patches: &mut Vec<Patch>) -> bool {
        let pose = turn * self.pose;
        let (center, axis) = (flatten(pose.translation), pose.matrix3.z_axis);
        let project = |corner| flatten(pose.transform_point3(corner));
        let mut add = |corners| patches.push(Patch { corners, color: self.color });
        match self.form {
            Form::Hull(ref corners) => add(corners.iter().copied().map(project).collect()),
            Form::Tray { half, thickness } => {
                // As in a cross-section, the sides that face the viewer are left out.
                let sides = [DVec3::NEG_Z, DVec3::NEG_X, DVec3::X, DVec3::NEG_Y, DVec3::Y];
                let kept = sides.into_iter().filter(|side| (pose.matrix3 * *side).y.abs() < FACING);
                for side in kept.clone() {
                    let inner = (2.0 * half - thickness).max(DVec3::ZERO) * side;
                    add(block(-half + inner.max(DVec3::ZERO), half + inner.min(DVec3::ZERO))
                        .map(project)
                        .collect());
                }
                return kept.count() == sides.len();
            }
            Form::Sphere { radius } => add(round(radius, SIDES).map(|rim| center + rim).collect()),
            Form::Ring { radii: [inner, outer], height, .. } if is_in_plane(axis) => {
                let up = flatten(axis).normalize();
                for across in [up.perp(), -up.perp()] {
                    let corner = |radius: f64, z: f64| center + across * radius + up * z * height;
                    add([inner, outer].map(|r| [corner(r, -0.5), corner(r, 0.5)]).concat());
                }
            }
            Form::Ring { radii, sides, .. }
                if is_in_plane(pose.matrix3.x_axis) && is_in_plane(pose.matrix3.y_axis) =>
            {
                let rims: Vec<_> = round(1.0, sides).collect();
                for (from, to) in rims.iter().zip(rims.iter().cycle().skip(1)) {
                    let ends = radii.map(|r| [from, to].map(|rim| project((*rim * r).extend(0.0))));
                    add(ends.concat());
                }
            }
            Form::Ring { radii, height, sides } => {
                add(frustum([radii[1]; 2], height, sides).map(project).collect());
                return true;
            }
        }
        false
    }
}
