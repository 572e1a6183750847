use super::Finish::{Ahead, Behind, Level};
use super::*;

fn duel(hypotheses: Hypotheses, mut pair: impl FnMut() -> [Finish; 2]) -> DuelReport {
    let mut test = SequentialTest::new(hypotheses).unwrap();
    let decided = (0..100_000).any(|_| test.add(pair()) != Decision::Undecided);
    assert!(decided);
    test.report()
}

/// Returns the share of `duels` that say "stronger" when NEW truly leads by `lead` Elo.
fn stronger_rate(
    label: &str,
    hypotheses: Hypotheses,
    (lead, duels): (f64, usize),
    mut simulate: impl FnMut(&mut Rng) -> DuelReport,
) -> f64 {
    let mut rng = Rng::new(2);
    let reports: Vec<_> = (0..duels).map(|_| simulate(&mut rng)).collect();
    let mean = |of: &dyn Fn(&DuelReport) -> f64| reports.iter().map(of).sum::<f64>() / duels as f64;
    let truth = expected(lead / ELO);
    let stronger = mean(&|report| f64::from(report.verdict == Decision::Stronger));
    let covered = mean(&|r| f64::from((r.interval[0]..=r.interval[1]).contains(&truth)));
    let pairs = mean(&|report| report.pairs as f64);
    println!(
        "{hypotheses:?}, {label}, lead {lead}: stronger {stronger:.3}, covered {covered:.3}, {pairs:.0} pairs"
    );
    assert!(covered >= reports[0].confidence);
    stronger
}

fn independent_games(hypotheses: Hypotheses, lead: f64, draws: f64, duels: usize) -> f64 {
    stronger_rate(
        &format!("draws {draws}"),
        hypotheses,
        (lead, duels),
        |rng| duel(hypotheses, || [(); 2].map(|()| play(rng, lead, draws))),
    )
}

#[test]
fn error_rates_hold_with_the_defaults() {
    let defaults = Hypotheses::DEFAULT;
    assert!(independent_games(defaults, 0.0, 0.7, 400) <= defaults.alpha);
    assert!(independent_games(defaults, defaults.margin, 0.7, 400) >= 1.0 - defaults.beta);
    assert_eq!(independent_games(defaults, 100.0, 0.7, 400), 1.0);
}

#[test]
fn unequal_error_rates_hold_without_draws() {
    let hypotheses = Hypotheses {
        margin: 60.0,
        alpha: 0.02,
        beta: 0.2,
    };
    assert!(independent_games(hypotheses, 0.0, 0.0, 1000) <= hypotheses.alpha);
    assert!(independent_games(hypotheses, 60.0, 0.0, 1000) >= 1.0 - hypotheses.beta);
}

/// Equal strategies, where the variant alone decides both games of a pair.
#[test]
fn shuffled_blocks_of_variants_do_not_mislead() {
    let hypotheses = Hypotheses {
        margin: 60.0,
        ..Hypotheses::DEFAULT
    };
    let stronger = stronger_rate("decided by variant", hypotheses, (0.0, 400), |rng| {
        let mut block = Vec::new();
        duel(hypotheses, || {
            if block.is_empty() {
                block = [&[Ahead; 24][..], &[Level], &[Behind; 24]].concat();
                rng.shuffle(&mut block);
            }
            [block.pop().unwrap(); 2]
        })
    });
    assert!(stronger <= hypotheses.alpha);
}

#[test]
fn results_that_never_vary_end_a_duel_soon() {
    for (pair, verdict, pairs) in [
        ([Ahead, Ahead], Decision::Stronger, 7),
        ([Behind, Behind], Decision::NotStronger, 7),
        ([Ahead, Behind], Decision::NotStronger, 83),
        ([Level, Level], Decision::NotStronger, 83),
    ] {
        let report = duel(Hypotheses::DEFAULT, || pair);
        assert_eq!((report.verdict, report.pairs), (verdict, pairs));
        assert!(report.interval[0] < report.interval[1]);
    }
}

#[test]
fn pairs_after_the_verdict_change_nothing() {
    let mut test = SequentialTest::new(Hypotheses::DEFAULT).unwrap();
    for pair in [[[Ahead; 2]; 7], [[Behind; 2]; 7]].concat() {
        test.add(pair);
    }
    assert_eq!(
        serde_json::to_string(&test.report()).unwrap(),
        concat!(
            r#"{"verdict":"stronger","pairs":7,"games":14,"ahead":14,"level":0,"behind":0,"#,
            r#""score":1.0,"interval":[0.508,1.0],"confidence":0.9,"statistic":3.096,"#,
            r#""bounds":[-2.996,2.996],"margin":20.0,"alpha":0.05,"beta":0.05}"#
        )
    );
}

#[test]
fn a_duel_that_has_not_begun_claims_nothing() {
    let report = SequentialTest::new(Hypotheses::DEFAULT).unwrap().report();
    assert_eq!(report.verdict, Decision::Undecided);
    assert_eq!((report.statistic, report.interval), (0.0, [0.0, 1.0]));
}

#[test]
fn senseless_hypotheses_are_refused_by_name() {
    for (margin, alpha, beta, name) in [
        (0.0, 0.05, 0.05, "margin"),
        (f64::NAN, 0.05, 0.05, "margin"),
        (f64::INFINITY, 0.05, 0.05, "margin"),
        (20.0, 0.0, 0.05, "alpha"),
        (20.0, 5.0, 0.05, "alpha"),
        (20.0, 0.05, f64::NAN, "beta"),
    ] {
        let error = SequentialTest::new(Hypotheses {
            margin,
            alpha,
            beta,
        })
        .unwrap_err();
        assert!(error.to_string().contains(name), "{error}");
    }
}
