//! Runs of edges without a branch.

use std::collections::HashMap;

use crate::geometry::{chains, edge_key};

/// Fewer edges are solved as well one by one.
const LEAST_EDGES: usize = 3;

/// Edges in a row, with two different ends.
#[derive(Clone, Debug)]
pub struct Rope {
    /// The point that it starts from.
    pub start: u32,
    /// The index of each edge, and the point that it leads to.
    pub links: Vec<(u32, u32)>,
}

/// Those among constraints on `count` points, if each is on two.
pub(super) fn ropes<const N: usize>(constraints: &[[u32; N]], count: usize) -> Vec<Rope> {
    let mut degrees = vec![0_u32; count];
    constraints.iter().flatten().for_each(|end| degrees[*end as usize] += 1);
    let edges = (0..)
        .zip(constraints)
        .filter_map(|(index, ends)| Some((index, <[u32; 2]>::try_from(&ends[..]).ok()?)));
    let (indices, edges): (Vec<u32>, Vec<[u32; 2]>) =
        edges.filter(|(_, ends)| ends.iter().any(|end| degrees[*end as usize] == 2)).unzip();
    let indices = HashMap::<_, _>::from_iter(edges.iter().map(|ends| edge_key(*ends)).zip(indices));
    let runs = chains::undirected(&edges, count);
    let branchless = runs.iter().flat_map(|run| {
        let branches =
            (1..run.len()).filter(|at| at + 1 == run.len() || degrees[run[*at] as usize] != 2);
        branches.scan(0, |first, last| Some(&run[std::mem::replace(first, last)..=last]))
    });
    branchless
        .filter(|run| run.len() > LEAST_EDGES && run.first() != run.last())
        .map(|run| Rope {
            start: run[0],
            links: run.array_windows().map(|ends| (indices[&edge_key(*ends)], ends[1])).collect(),
        })
        .collect()
}
