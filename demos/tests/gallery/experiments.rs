//! The demos of substeps, passes and order.

use crate::{
    cli_support::Folder,
    demo::{Demo, assert_figure},
};

#[test]
fn substeps_keep_the_chain_firm_where_as_many_passes_do_not() {
    let mut demo = Demo::start("substeps-or-passes");
    let [passes, substeps] = [4.9, demo.end()].map(|time| {
        demo.run_until(time);
        -demo.body("chain").at(20).y / 1.6 - 1.0
    });
    assert_figure("the strain with passes", passes, 0.3..0.8);
    // The error goes with h²/passes.
    assert_figure("that over the strain with substeps", passes / substeps, 35.0..45.0);
}

#[test]
fn the_later_of_two_systems_has_its_way() {
    let mut demo = Demo::start("last-word");
    let [hooks_last, links_last] = [4.9, demo.end()].map(|time| {
        demo.run_until(time);
        let (link, next) = (demo.body("2"), demo.body("3"));
        [link.at(0).distance(link.at(1)) - 0.25, link.at(1).distance(next.at(0))]
    });
    assert!(hooks_last[0] > 0.1 && hooks_last[1] < 1e-9, "{hooks_last:?}");
    assert!(links_last[0].abs() < 1e-9 && links_last[1] > 0.1, "{links_last:?}");
}

#[test]
fn a_label_is_drawn_only_while_it_is_shown() {
    let folder = Folder::new();
    let picture = |set: &str| {
        folder.run(&format!(
            "run last-word --frames 0 --size 320x180 --png a.png --set entities.first.Label.{set}"
        ));
        folder.read("a.png")
    };
    assert!(picture("from=1") == picture(r#"text="""#) && picture("from=1") != picture("from=0"));
}
