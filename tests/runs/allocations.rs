//! Once its buffers have grown, a frame leaves the heap alone.

use crate::common::*;

#[test]
fn a_steady_frame_allocates_nothing() {
    let mut simulation = start(
        r#"settings: (sleep: false),
        entities: {
            "floor": [Ground()],
            "shelf": [Obstacle(shape: Rectangle(size: (2, 0.2)), at: (-3, 0.1))],
            "box": [
                Body(shape: Rectangle(size: (0.5, 0.5), points: (4, 4)), at: (0, 0.26)),
                EdgeLength(), TriangleArea(), ShapeMatching(), Collider(),
                Copies(count: (4, 2), pitch: (0.6, 0.51)),
            ],
            "balloon": [
                Body(shape: Ring(radius: 0.4, points: 16), at: (-3, 0.62)), EdgeLength(), Pressure(), Collider(),
            ],
            "rope": [
                Body(shape: Line(from: (5, 3), to: (6, 3), points: 12)), Lock(points: [0]),
                EdgeLength(), StencilBending(), Tether(), Wind(),
            ],
            "chain": [Body(shape: Line(from: (9, 3), to: (10, 3), points: 12)), Lock(points: [0]), EdgeLength(), Direct()],
        }"#,
    );
    // Only this thread's allocations are counted.
    simulation.set_threads(1).unwrap();
    let settling = allocation_counter::measure(|| run(&mut simulation, 200));
    let steady = allocation_counter::measure(|| run(&mut simulation, 60));
    assert!(settling.count_total > 0);
    assert_eq!(steady.count_total, 0);
}
