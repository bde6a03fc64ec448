//! Whatever the names, the numbers and the style, no text is clipped or lies on other text.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use reprise_experiment::{CommandTechnique, Config, Plan, Results};
use reprise_frame::{Cell, Column, Frame};
use serde_json::{Value, json};

use super::*;

fn plan() -> Plan {
    let config = Config::load("overhead".as_ref(), &[]).unwrap();
    Plan::new(
        &config,
        &[reprise_trial::erase(CommandTechnique::default())],
    )
    .unwrap()
}

fn name(random: &mut ChaCha8Rng) -> String {
    let words = [
        "a",
        "WWWWWWWWWWWW",
        "org.example.collect.ArrayListMultimap#put(K,V)",
        "search",
        "7",
    ];
    let count = *[1, 1, 2, 6].choose(random).unwrap();
    Vec::from_iter((0..count).map(|_| *words.choose(random).unwrap())).join(" ")
}

fn trials(random: &mut ChaCha8Rng) -> Frame {
    let mut labels = |counts: &[usize]| {
        let count = *counts.choose(random).unwrap();
        Vec::from_iter((0..count).map(|i| Cell::from(format!("{}{i}", name(random)).as_str())))
    };
    let (groups, series, facets) = (
        labels(&[1, 3, 12, 25]),
        labels(&[2, 3, 20]),
        labels(&[1, 2, 5]),
    );
    let scale = *[1e-7, 1.0, 300_000.0, 1e12].choose(random).unwrap();
    let count = groups.len() * series.len() * facets.len();
    let mut frame = Frame::default();
    let mut add = |name, cell: &mut dyn FnMut(usize) -> Cell| {
        frame.insert(name, Column::new((0..count).map(cell).collect()))
    };
    add("status", &mut |_| "ok".into());
    add("group", &mut |i| groups[i % groups.len()].clone());
    add("rival", &mut |i| {
        series[i / groups.len() % series.len()].clone()
    });
    add("part", &mut |i| {
        facets[i / groups.len() / series.len()].clone()
    });
    add("u", &mut |_| {
        (scale * random.random_range(-1.0..9.0)).into()
    });
    add("v", &mut |_| (scale * random.random_range(0.0..1.0)).into());
    frame
}

fn figure(kind: usize, random: &mut ChaCha8Rng) -> Value {
    let kinds = [
        json!({"kind": "bar", "x": "group", "y": "v", "series": "rival", "interval": false}),
        json!({"kind": "box", "x": "group", "y": "u"}),
        json!({"kind": "line", "x": "u", "y": "v", "series": "rival"}),
        json!({"kind": "scatter", "x": "v", "y": "u", "series": "rival", "log_x": true}),
        json!({"kind": "ecdf", "x": "u", "series": "rival"}),
        json!({"kind": "cactus", "y": "v", "series": "rival", "log_y": true}),
        json!({"kind": "heatmap", "x": "group", "y": "rival", "value": "u"}),
        json!({"kind": "critical-difference", "x": "rival", "y": "v", "pair_by": "group", "better": "lower"}),
    ];
    let mut figure = kinds[kind % kinds.len()].clone();
    figure["facet"] = json!([json!([]), json!("part")].choose(random));
    figure["width"] = json!(["single", "double"].choose(random));
    figure["legend"] = json!(["top", "bottom", "right"].choose(random));
    figure["font_size"] = json!([7, 9, 10].choose(random));
    (figure["x_label"], figure["y_label"]) = (name(random).into(), name(random).into());
    figure
}

#[test]
fn no_label_is_clipped_or_overlaps_another() {
    let plan = plan();
    for seed in 0..400 {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let mut frames = Results::empty(&plan).frames();
        frames.trials = trials(random);
        let written = figure(seed as usize, random);
        let spec = FigureSpec::read(written.as_object().unwrap()).unwrap();
        let plot = spec
            .plot(&Data::new(&frames, &plan, true), &Style::default())
            .unwrap();
        let canvas = compose::figure(&plot, &Palette::new([&plot].into_iter()));
        let boxes = canvas.text_boxes();
        assert!(boxes.len() > 2, "{written}");
        for (i, (text, low, high)) in boxes.iter().enumerate() {
            let is_inside =
                low.0 >= 0.0 && low.1 >= 0.0 && high.0 <= canvas.width && high.1 <= canvas.height;
            assert!(is_inside, "seed {seed}: `{text}` is clipped in {written}");
            for (other, from, to) in &boxes[..i] {
                let is_apart =
                    high.0 <= from.0 || to.0 <= low.0 || high.1 <= from.1 || to.1 <= low.1;
                assert!(
                    is_apart,
                    "seed {seed}: `{text}` lies on `{other}` in {written}"
                );
            }
        }
    }
}
