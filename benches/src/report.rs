//! Lays out the outcomes of a race as text.

use crate::quality::Measure;
use crate::race::Outcome;
use crate::scenes::{Scene, SceneName};

/// The mean edge strain at which our speed on the chain counts; the peer has the common limit.
const CHAIN_TARGET_STRAIN: f64 = 1e-5;

/// A table with a column for each engine. The last is ours, which is compared with each of the others.
pub fn table(scene: &Scene, outcomes: &[Outcome]) -> String {
    let Some((ours, peers)) = outcomes.split_last() else {
        return String::new();
    };
    let row = |label: &str, limit: &str, cell: &dyn Fn(&Outcome) -> String| {
        let cells: String =
            outcomes.iter().map(|outcome| format!("{:>16}", cell(outcome))).collect();
        format!("  {label:<18}{limit:>12}{cells}\n")
    };

    let mut text =
        format!("{}: {} points, {} frames\n", scene.name, scene.point_count(), scene.frames);
    text += &row("", "limit", &|outcome| outcome.name.into());
    text += &row("ms a frame", "", &|outcome| format!("{:.3}", outcome.ms_per_frame()));
    for &(measure, _) in &ours.quality.figures {
        text += &row(label(measure), &figure(measure, measure.limit()), &|outcome| {
            let missed = outcome.quality.misses().any(|miss| miss == measure);
            let value = outcome.quality.get(measure).map(|value| figure(measure, value));
            format!("{}{}", if missed { "! " } else { "" }, value.unwrap_or_default())
        });
    }
    text += &row("quality", "", &|outcome| {
        if outcome.quality.passes() { "pass" } else { "FAIL" }.into()
    });
    for outcome in outcomes {
        text += &format!("  {}: {}\n", outcome.name, outcome.settings);
    }
    for peer in peers {
        text += &comparison(scene.name, peer, ours);
    }
    text
}

/// How many times faster than the peer we aim to be.
fn target_ratio(scene: SceneName, peer: &str) -> f64 {
    match scene {
        _ if peer == "Box2D" => 1.0,
        SceneName::Swarm => 22.0,
        SceneName::Sheet => 4.0,
        SceneName::Block => 6.0,
        SceneName::Ropes => 13.0,
        SceneName::Pile => 10.0,
        SceneName::Blobs => 11.0,
        SceneName::Chain => 20.0,
        SceneName::PyramidLarge => 1.6,
        SceneName::Crates => 1.5,
        SceneName::Dam => 2.0,
    }
}

fn comparison(scene: SceneName, peer: &Outcome, ours: &Outcome) -> String {
    let ratio = peer.ms_per_frame() / ours.ms_per_frame();
    let mut target = format!("{}×", target_ratio(scene, peer.name));
    let mut met = ratio >= target_ratio(scene, peer.name);
    if scene == SceneName::Chain {
        target += &format!(" with strain ≤ {CHAIN_TARGET_STRAIN:e}");
        met &= ours
            .quality
            .get(Measure::EdgeStrain)
            .is_some_and(|strain| strain <= CHAIN_TARGET_STRAIN);
    }
    let verdict = match (peer.quality.passes() && ours.quality.passes(), met) {
        (false, _) => "not at equal quality",
        (true, true) => "met",
        (true, false) => "missed",
    };
    format!("  {} / {} = {ratio:.2}× (target {target}: {verdict})\n", peer.name, ours.name)
}

fn label(measure: Measure) -> &'static str {
    match measure {
        Measure::EdgeStrain => "mean edge strain",
        Measure::AreaError => "worst area error",
        Measure::LengthError => "worst length error",
        Measure::Penetration => "deepest point",
        Measure::Escapes => "escaped points",
        Measure::EndSpeed => "mean end speed",
        Measure::CollisionRadius => "collision radius",
        Measure::Displacement => "furthest move",
        Measure::EndOverlap => "deepest at the end",
        Measure::LevelError => "error of the level",
    }
}

fn figure(measure: Measure, value: f64) -> String {
    match measure {
        Measure::EdgeStrain | Measure::AreaError | Measure::LengthError | Measure::LevelError => {
            format!("{:.4}%", 100.0 * value)
        }
        Measure::Penetration
        | Measure::CollisionRadius
        | Measure::Displacement
        | Measure::EndOverlap => format!("{:.2} cm", 100.0 * value),
        Measure::Escapes => format!("{value}"),
        Measure::EndSpeed => format!("{value:.3} m/s"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::quality::Quality;

    fn outcome(name: &'static str, timings: &[f64], strain: f64) -> Outcome {
        let quality = Quality { figures: vec![(Measure::EdgeStrain, strain)] };
        Outcome { name, settings: String::new(), timings: timings.into(), quality }
    }

    #[test]
    fn the_ratio_of_medians_meets_its_target_only_at_the_required_quality() {
        let chain = Scene::new(SceneName::Chain);
        for (ms, strain, ratio, verdict) in [
            (0.25, 1e-6, "32.00×", ": met"),
            (4.0, 1e-6, "2.00×", ": missed"),
            (0.25, 1e-3, "32.00×", ": missed"),
            (2.0, 0.02, "4.00×", ": not at equal quality"),
        ] {
            let peer = outcome("peer", &[90.0, 7.0, 8.0], 1e-3);
            let text = table(&chain, &[peer, outcome("ours", &[ms], strain)]);
            assert!(text.contains(&format!("peer / ours = {ratio}")), "{text}");
            assert!(text.contains(verdict), "{text}");
            assert_eq!(text.contains("FAIL"), strain > 0.01, "{text}");
        }
    }
}
