//! Keys that a scene binds, pressed in the real window.

use crate::window_support::Desktop;

/// A cart that drives itself to the left. The viewer's own job for Q would be to quit.
const CART: &str = r#"Scene(
    camera: (center: (0, 0), size: (8, 4)),
    entities: {"cart": [Body(shape: Rectangle(points: (2, 2))), ShapeMatching(), Velocity(linear: (0, 0))]},
    actions: [
        Bind(
            keys: {
                "A": [(goal: "cart/velocity", linear: (-1, 0))],
                "D": [(goal: "cart/velocity", linear: (1, 0))],
                "Q": [(goal: "cart/velocity", linear: (0, 1))],
            },
            released: [(goal: "cart/velocity", linear: (0, 0))],
        ),
        Press(key: "A", duration: 1000),
    ],
)"#;

#[test]
fn bound_keys_take_over_from_the_scene_and_act_while_they_are_down() {
    let Some(desktop) = Desktop::start() else { return };
    let window = desktop.view(CART, "");
    window.wait_for("the cart to drive itself", |frame| frame.center().x < -0.2);

    desktop.xdotool("keydown d");
    window.wait_for("the cart to drive right", |frame| frame.center().x > 0.2);
    desktop.xdotool("keyup d");
    let parked = window.wait_for("the cart to stop", |frame| frame.is_at_rest());

    desktop.xdotool("key q");
    let tapped =
        window.wait_for("a tap to lift it", |frame| frame.center().y > 0.01 && frame.is_at_rest());
    assert!((tapped.center().x - parked.center().x).abs() < 1e-6);
    desktop.xdotool("key Escape");
    window.wait_for_exit();
}
