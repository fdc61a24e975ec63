//! Undoes the folds that a crush leaves in a solid.
//!
//! Constraints on single edges and triangles can hold each other in a fold: a triangle that is inside out, or
//! triangles that wind more than once round a point. No path out of it runs downhill. So the points near it are put
//! where the rest shape has them, fitted to their surroundings, and that patch is widened until no fold is left in it.
//! They get no velocity from this. If that has put the body into scenery that it rests on, it is moved back out as a whole.
//!
//! A fold that something holds is left alone, as it would come back at once. It is known by the body's own
//! forces, which cancel at every point unless they have a load to bear.
//!
//! Reads `RestMesh` and writes `Points`, in the substep and between the constraints and `KeepSpin`.

use std::cell::RefCell;

use glam::DVec2;
use pbd2d_components::body::{NONE, OwnMoves, Points, PointsMut, RestMesh};
use pbd2d_components::constraints::{Constraints, Elastic, ElasticTriangle, TriangleArea};
use pbd2d_components::geometry::{Fit, double_area, pick};
use pbd2d_core::{Bodies, BodySystem, Id, Role, Step, World, params};

use crate::contacts;

/// A triangle is inside out once its area is below this share of that at rest.
const INVERTED: f64 = -0.01;
/// The quarter turns round a point from which on its triangles overlap. The two sides of a slit may do so a little.
const WOUND: f64 = 4.2;
/// A point bears a load if its constraints move it by this share of what an error of one edge length would.
const LOADED: f64 = 0.1;
/// A patch is squeezed if its points bear this share of such a load on average.
const SQUEEZED: f64 = 0.2;
/// The most folds of one body that a call tries.
const MOST_FOLDS: usize = 8;

type Areas = Constraints<TriangleArea, 3>;
type Solids = Constraints<Elastic, 3, ElasticTriangle>;

params! {
    /// Undoes folds that a solid with `TriangleArea` or `Elastic` holds by itself.
    pub struct Untangle {
        /// The frames from one look to the next. A body that falls asleep sooner keeps its folds.
        every: u32 = 16 => pbd2d_core::check::between(1, 1000),
    }
}

/// Each body that scenery has pushed in the last frame, with the direction of a push. They are sorted.
#[derive(Default)]
struct Walls(Vec<(Id, [f64; 2])>);

#[derive(Default)]
struct Room {
    /// For each point: the quarter turns that its triangles make round it, or infinity if one is inside out.
    windings: Vec<f64>,
    /// The load that it bears, as a share of one that holds a fold. A lock bears any.
    loads: Vec<f64>,
    /// How many triangles lie between it and the fold.
    rings: Vec<u32>,
    /// Where it would go, and its winding then.
    trial: Vec<DVec2>,
    trial_windings: Vec<f64>,
    /// Where it began the substep.
    before: Vec<DVec2>,
}

impl BodySystem for Untangle {
    type Parts = (
        &'static Id,
        &'static mut Points,
        &'static RestMesh,
        Option<&'static Areas>,
        Option<&'static Solids>,
    );

    const ROLE: Role = Role::solver().keeps_finite();

    fn is_idle(&self, world: &World) -> bool {
        !world.frame().is_multiple_of(self.every.into())
            || !(world.has::<&Areas>() || world.has::<&Solids>())
    }

    fn prepare(&self, world: &mut World, step: &Step) {
        if step.substep() > 0 {
            return;
        }
        world.with_resource(|world, Walls(walls)| {
            let is_scenery = |id: Id| world.get::<Points>(id).is_none();
            walls.clear();
            contacts::for_each(
                world,
                |ends| ends.into_iter().any(is_scenery),
                |contact| {
                    let [first, second] = contact.ends.map(contacts::End::entity);
                    let (body, sign) =
                        if is_scenery(first) { (second, -1.0) } else { (first, 1.0) };
                    walls.push((body, (contact.normal * sign).into()));
                },
            );
            walls.sort_unstable_by_key(|(body, normal)| (*body, normal.map(f64::to_bits)));
        });
    }

    fn run(&self, bodies: Bodies<'_, Self::Parts>, step: &Step) {
        thread_local!(static ROOM: RefCell<Room> = RefCell::default());
        if step.substep() > 0 || !step.frame().is_multiple_of(self.every.into()) {
            return;
        }
        let walls = bodies.resource::<Walls>().map_or(&[][..], |walls| &walls.0);
        ROOM.with_borrow_mut(|room| {
            for (id, points, mesh, areas, solids) in bodies {
                let edge = mesh.boundary().mean_length;
                // The softness of an area is compared with w·|∇C|², and that of a solid with w.
                let responses = [
                    areas.map(|areas| (areas.stiffness(), areas.compliance(), edge * edge)),
                    solids.map(|solids| (solids.stiffness(), solids.compliance(), 1.0)),
                ];
                let share = |w: f64| {
                    let each = responses.iter().flatten().map(|(stiffness, compliance, scale)| {
                        stiffness * w * scale / (w * scale + compliance * step.inverse_dt_squared())
                    });
                    each.fold(0.0, f64::max)
                };
                if share(1.0) > 0.0 {
                    let own = || {
                        walls[walls.partition_point(|wall| wall.0 < *id)..]
                            .iter()
                            .take_while(|wall| wall.0 == *id)
                            .map(|wall| wall.1.into())
                    };
                    room.untangle(points, mesh, step.dt(), |w| LOADED * edge * share(w), own);
                }
            }
        });
    }
}

impl Room {
    /// `unloaded` is the most that its own forces move a point of some inverse mass which bears no load.
    fn untangle<Normals: Iterator<Item = DVec2>>(
        &mut self,
        points: &mut Points,
        mesh: &RestMesh,
        h: f64,
        unloaded: impl Fn(f64) -> f64,
        walls: impl Fn() -> Normals,
    ) {
        wind(mesh, points.positions(), &mut self.windings);
        let is_folded = self.windings.iter().any(|winding| *winding >= WOUND);
        let Some(moves) = OwnMoves::of(points).filter(|_| is_folded) else { return };
        let (PointsMut { positions, previous, inverse_masses, .. }, (given, scale)) =
            (&moves.points, moves.given(h));
        self.loads.clear();
        self.loads.extend(inverse_masses.iter().enumerate().map(|(point, w)| {
            let own_move = positions[point] - previous[point] - given[point] * scale;
            if *w > 0.0 { own_move.length() / unloaded(*w) } else { f64::INFINITY }
        }));
        let mut tried = 0;
        for point in 0..self.windings.len() {
            if self.windings[point] >= WOUND && self.loads[point] < 1.0 && tried < MOST_FOLDS {
                tried += 1;
                self.count_rings(mesh, point);
                if self.find_patch(points, mesh) {
                    self.before.clear();
                    self.before.extend_from_slice(points.previous());
                    points.rearrange(|point, _| self.trial[point]);
                    walls().for_each(|normal| back_off(points, &self.before, normal));
                    std::mem::swap(&mut self.windings, &mut self.trial_windings);
                }
            }
        }
    }

    fn count_rings(&mut self, mesh: &RestMesh, fold: usize) {
        self.rings.clear();
        self.rings.resize(self.windings.len(), NONE);
        self.rings[fold] = 0;
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for corners in mesh.triangles().iter().chain(mesh.triangles().iter().rev()) {
                let next =
                    pick(&self.rings, *corners).into_iter().fold(NONE, u32::min).saturating_add(1);
                for ring in corners.map(|corner| corner as usize) {
                    has_changed |= self.rings[ring] > next;
                    self.rings[ring] = self.rings[ring].min(next);
                }
            }
        }
    }

    /// Leaves in `trial` the places after the smallest patch that undoes the fold, if there is one that nothing holds.
    fn find_patch(&mut self, points: &Points, mesh: &RestMesh) -> bool {
        let Self { loads, rings, trial, trial_windings, .. } = self;
        let among = |first: u32, last: u32| {
            (0..rings.len()).filter({
                let rings = &*rings;
                move |point| (first..=last).contains(&rings[*point])
            })
        };
        for radius in std::iter::successors(Some(1), |radius| Some(radius + 1 + radius / 4)) {
            let excess = |point: usize| points.masses()[point] * (loads[point] - SQUEEZED);
            if among(0, radius).map(excess).sum::<f64>() > 0.0 {
                break;
            }
            let is_surrounded = among(radius + 1, radius + 2).nth(2).is_some();
            let guides = among(if is_surrounded { radius + 1 } else { 0 }, radius + 2);
            let pose = Fit::from_iter(guides.map(|point| {
                (points.masses()[point], mesh.positions()[point], points.positions()[point])
            }))
            .pose();
            trial.clear();
            trial.extend_from_slice(points.positions());
            among(0, radius).for_each(|point| trial[point] = pose.apply(mesh.positions()[point]));
            wind(mesh, trial, trial_windings);
            if among(0, radius + 1).all(|point| trial_windings[point] < WOUND) {
                return true;
            }
            if among(radius + 1, radius + 1).next().is_none() {
                break;
            }
        }
        false
    }
}

/// Moves a free body along `normal` until it reaches no further against that than it did `before`.
fn back_off(points: &mut Points, before: &[DVec2], normal: DVec2) {
    let lowest = |places: &[DVec2]| {
        places.iter().map(|place| place.dot(normal)).fold(f64::INFINITY, f64::min)
    };
    let sunk = lowest(before) - lowest(points.previous());
    if sunk > 0.0 && points.pinned().is_empty() {
        points.translate(normal * sunk);
    }
}

fn wind(mesh: &RestMesh, positions: &[DVec2], windings: &mut Vec<f64>) {
    windings.clear();
    windings.resize(positions.len(), 0.0);
    for corners in mesh.triangles() {
        let places = pick(positions, *corners);
        let area = double_area(places);
        let headings = [0, 1, 2].map(|side| quarter_turns(places[(side + 1) % 3] - places[side]));
        let is_inverted =
            area < 0.0 && area < INVERTED * double_area(pick(mesh.positions(), *corners));
        for corner in 0..3 {
            // From the side that leaves the corner to the reverse of the one that arrives, between −1 and 3.
            let angle = (headings[(corner + 2) % 3] - headings[corner] + 7.0) % 4.0 - 1.0;
            windings[corners[corner] as usize] += if is_inverted {
                f64::INFINITY
            } else if area > 0.0 {
                angle
            } else {
                0.0
            };
        }
    }
}

/// Grows from 0 to 4 as a direction goes round, and by 2 for its reverse. It is far quicker than the angle.
fn quarter_turns(DVec2 { x, y }: DVec2) -> f64 {
    let slope = x / (x.abs() + y.abs()).max(f64::MIN_POSITIVE);
    if y < 0.0 { 3.0 + slope } else { 1.0 - slope }
}
