//! The rules. All that they remember is in the world, so a snapshot rewinds the score too.

use std::collections::VecDeque;

use pbd2d::{Result, Snapshot, prelude::*};
use serde::{Deserialize, Serialize};

/// From the middle of the field to either side, in metres.
pub const HALF_WIDTH: f64 = 4.0;
/// The height from which jellies fall, in metres.
pub const SKY: f64 = 6.5;
/// The height of the net's handles, in metres.
const HANDLES: f64 = 1.8;
/// From the middle of the net to a handle, in metres.
const HALF_NET: f64 = 0.9;
const NET_POINTS: u32 = 24;
/// In m/s.
const NET_SPEED: f64 = 5.0;
const FRAMES_BETWEEN_JELLIES: u64 = 100;
const FRAMES_TO_RIPEN: f32 = 150.0;
const FRAMES_OF_HISTORY: usize = 300;

/// What the player does in one frame.
pub struct Input {
    /// From −1 for left to 1 for right.
    pub steer: f64,
    pub toss: bool,
}

/// The game's own component, on each falling body.
#[derive(Clone, Serialize, Deserialize)]
pub struct Jelly {
    /// From 0 to 1.
    pub ripeness: f32,
}

impl State for Jelly {
    const NAME: &'static str = "Jelly";
}

/// The game's own resource.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Player {
    pub caught: u32,
    pub dropped: u32,
    /// The middle of the net, in metres.
    x: f64,
    /// In m/s.
    speed: f64,
}

impl State for Player {
    const NAME: &'static str = "Player";
}

pub struct Game {
    simulation: Simulation,
    history: VecDeque<Snapshot>,
}

impl Game {
    pub fn new() -> Result<Self> {
        let mut registry = pbd2d::registry();
        registry.add_state::<Jelly>().add_state::<Player>();

        // The net is longer than its handles are apart, so it sags.
        let line = Line::default().from((-1.25, HANDLES)).to((1.25, HANDLES)).points(NET_POINTS);
        let net = Blueprint::new()
            .with(Body::new(line).damping(3.0))
            .with(EdgeLength::default())
            .with(Collider::default().radius(0.04))
            .with(Lock::default().points([0, NET_POINTS - 1]));
        let mut simulation = Simulation::new(&Scene::new().with_entity("net", net), &registry)?;
        simulation.set_substeps(16)?;
        Ok(Self { simulation, history: VecDeque::new() })
    }

    pub fn world(&self) -> &World {
        self.simulation.world()
    }

    pub fn advance(&mut self, input: Input) -> Result<()> {
        self.history.push_front(self.simulation.snapshot());
        self.history.truncate(FRAMES_OF_HISTORY);

        let world = self.simulation.world_mut();
        steer_net(world, input.steer)?;
        if world.frame().is_multiple_of(FRAMES_BETWEEN_JELLIES) {
            drop_jelly(world)?;
        }
        tend_jellies(world, input.toss);
        self.simulation.step()
    }

    pub fn rewind(&mut self) -> Result<()> {
        self.history.pop_front().map_or(Ok(()), |earlier| self.simulation.restore(&earlier))
    }
}

fn steer_net(world: &mut World, steer: f64) -> Result<()> {
    let (net, rate) = (world.find("net")?, world.timing().rate);
    let player = world.resource_or_default::<Player>();
    player.speed += (steer * NET_SPEED - player.speed) * 0.1;
    let reach = HALF_WIDTH - HALF_NET;
    player.x = (player.x + player.speed / rate).clamp(-reach, reach);
    let middle = player.x;
    world.move_lock(net, 0, DVec2::new(middle - HALF_NET, HANDLES))?;
    world.move_lock(net, NET_POINTS - 1, DVec2::new(middle + HALF_NET, HANDLES))
}

fn drop_jelly(world: &mut World) -> Result<()> {
    let number = world.frame() / FRAMES_BETWEEN_JELLIES;
    // Steps of the golden ratio scatter the jellies with no random state to save.
    let scatter = (0.5 + number as f64 * 0.618_034).fract() * 2.0 - 1.0;
    let body = if number.is_multiple_of(2) {
        Body::new(Circle::default().radius(0.3).spacing(0.15))
    } else {
        Body::new(Rectangle::default().size((0.5, 0.5)).points([4, 4]))
    };
    let jelly = Blueprint::new()
        .with(body.at((scatter * (HALF_WIDTH - 1.5), SKY)).spin(200.0 * scatter).damping(2.5))
        .with(EdgeLength::default().compliance(0.02))
        .with(TriangleArea::default())
        .with(Collider::default());
    let id = world.spawn(&format!("jelly {number}"), &jelly)?;
    world.insert(id, (Jelly { ripeness: 0.0 },));
    Ok(())
}

fn tend_jellies(world: &mut World, toss: bool) {
    let (mut ripe, mut lost) = (Vec::new(), Vec::new());
    for (id, jelly, points) in world.ecs_mut().query_mut::<(&Id, &mut Jelly, &mut Points)>() {
        let height = points.center().y;
        if height < HANDLES + 0.5 {
            jelly.ripeness += 1.0 / FRAMES_TO_RIPEN;
            if toss {
                points.apply_impulse(DVec2::Y * 6.0 * points.mass());
            }
        }
        if height < -0.5 {
            lost.push(*id);
        } else if jelly.ripeness >= 1.0 {
            ripe.push(*id);
        }
    }

    let player = world.resource_or_default::<Player>();
    player.caught += ripe.len() as u32;
    player.dropped += lost.len() as u32;
    for id in ripe.into_iter().chain(lost) {
        world.remove(id);
    }
}
