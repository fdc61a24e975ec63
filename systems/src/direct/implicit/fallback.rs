//! What is done when Newton's method fails: the bars, triangles and rows are relaxed one by one, as an ordinary
//! body's are. That cannot diverge, and the island comes out of it with no more kinetic energy than it
//! would have had by itself.

use glam::DVec2;

use super::{Bar, Elements, Law, Node, NodeKind, Row, conjugate};

const SWEEPS: u32 = 16;

pub(super) fn relax(
    nodes: &mut [Node],
    Elements { bars, triangles, .. }: &mut Elements,
    rows: &mut [Row],
    h: f64,
) {
    nodes.iter_mut().for_each(|node| node.position = node.free);
    bars.iter_mut().for_each(|bar| bar.load = 0.0);
    rows.iter_mut().for_each(|row| row.load = Default::default());
    // Without multipliers, each sweep must take its share of the compliance's softness.
    let softness = f64::from(SWEEPS) / (h * h);
    for _ in 0..SWEEPS {
        bars.iter().for_each(|bar| relax_bar(nodes, bar, softness));
        triangles.iter_mut().for_each(|triangle| triangle.relax(nodes, softness));
        rows.iter_mut().for_each(|row| relax_row(nodes, row, softness, h));
    }

    let (mut before, mut after) = (0.0, 0.0);
    for node in nodes.iter().filter(|node| node.kind == NodeKind::Own) {
        before += node.mass * node.free.distance_squared(node.start);
        after += node.mass * node.position.distance_squared(node.start);
    }
    let kept = if after > before { (before / after).sqrt() } else { 1.0 };
    nodes.iter_mut().for_each(|node| node.velocity = (node.position - node.start) * (kept / h));
}

fn relax_bar(nodes: &mut [Node], bar: &Bar, softness: f64) {
    let [first, second] = bar.ends.map(|end| end as usize);
    let (direction, length) =
        (nodes[first].position - nodes[second].position).normalize_and_length();
    let stiffness = bar.stiffness[usize::from(length > bar.rest)];
    let w = [first, second].map(|end| nodes[end].inverse_mass());
    if stiffness > 0.0 && w != [0.0; 2] {
        let impulse = direction * ((length - bar.rest) / (w[0] + w[1] + softness / stiffness));
        nodes[first].position -= impulse * w[0];
        nodes[second].position += impulse * w[1];
    }
}

fn relax_row(nodes: &mut [Node], row: &mut Row, softness: f64, h: f64) {
    let error = row.sum(|node| nodes[node].position) - row.aim;
    let w = row.mobility(|node| nodes[node].inverse_mass());
    if w == 0.0 {
        return;
    }
    let impulse: DVec2 = match row.law {
        Law::Spring { compliance } => error / (w + compliance * softness),
        Law::Pull { most } => (error / w).clamp_length_max(most / softness),
        Law::Line { compliance, forces: [least, most] } => {
            DVec2::X
                * (error.x / (w + compliance * softness))
                    .max(-most / softness)
                    .min(-least / softness)
        }
        Law::Contact { normal, .. } if row.load.push == 0.0 && error.dot(normal) >= 0.0 => return,
        Law::Contact { normal, friction, .. } => {
            let (old, force) = (DVec2::new(row.load.push, row.load.drag), error / (w * h * h));
            row.load.push = (old.x - force.dot(normal)).max(0.0);
            let limit = friction * row.load.push;
            row.load.drag = (old.y - normal.perp_dot(force)).max(-limit).min(limit);
            normal.rotate(old - DVec2::new(row.load.push, row.load.drag)) * (h * h)
        }
    };
    for &(node, weight) in row.terms() {
        let node = &mut nodes[node as usize];
        node.position -= conjugate(weight).rotate(impulse) * node.inverse_mass();
    }
}
