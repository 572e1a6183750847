//! How often the 95% intervals hold the strengths that the games were simulated with.

use std::ops::Range;

use super::*;

const ABOUT_95: Range<f64> = 0.935..0.97;

/// Leagues of players whose true ratings run evenly from `-best` to `best`.
struct Field {
    players: usize,
    best: f64,
    leagues: usize,
}

impl Field {
    fn check(&self, label: &str, range: Range<f64>, league: impl Fn(&mut Rng, &[f64]) -> Tally) {
        let elo = |player| self.best * (2.0 * player as f64 / (self.players - 1) as f64 - 1.0);
        let elos: Vec<f64> = (0..self.players).map(elo).collect();
        let names: Vec<String> = (0..self.players).map(|p| p.to_string()).collect();
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        let mut rng = Rng::new(1);
        let mut covered = 0;
        for _ in 0..self.leagues {
            for standing in league(&mut rng, &elos).standings(&names).standings {
                let [low, high] = standing.interval;
                let truth = elos[standing.name.parse::<usize>().unwrap()];
                covered += usize::from((low..=high).contains(&truth));
            }
        }
        let coverage = covered as f64 / (self.leagues * self.players) as f64;
        let Field { players, best, .. } = self;
        println!("{players} players within {best} Elo of 0, {label}: {coverage:.3}");
        assert!(range.contains(&coverage), "{label}: {coverage}");
    }

    fn check_pairs(&self, games: usize, draws: f64, range: Range<f64>) {
        let outcomes = [
            outcome(&[&[1], &[0]]),
            outcome(&[&[0, 1]]),
            outcome(&[&[0], &[1]]),
        ];
        let label = format!("{games} games a pair, draws {draws}");
        self.check(&label, range, |rng, elos| {
            let mut tally = Tally::new(elos.len());
            for (a, b) in (0..elos.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
                let mut counts = [0; 3];
                for _ in 0..games {
                    counts[usize::from(play(rng, elos[a] - elos[b], draws).half_points())] += 1;
                }
                for (outcome, count) in outcomes.iter().zip(counts) {
                    tally.add_many(&[a, b], outcome, count);
                }
            }
            tally
        });
    }

    fn check_five_seats(&self, rounds: usize, range: Range<f64>) {
        self.check(
            &format!("five seats, {rounds} rounds"),
            range,
            |rng, elos| {
                let mut tally = Tally::new(elos.len());
                let mut circle: Vec<usize> = (0..elos.len()).collect();
                for _ in 0..rounds {
                    rng.shuffle(&mut circle);
                    for table in [&circle[..], &circle[..4]].concat().windows(5) {
                        tally.add(table, &race(rng, table.iter().map(|&player| elos[player])));
                    }
                }
                tally
            },
        );
    }
}

fn field(players: usize, best: f64, leagues: usize) -> Field {
    Field {
        players,
        best,
        leagues,
    }
}

#[test]
fn two_player_games() {
    field(2, 30.0, 2000).check_pairs(98, 0.0, ABOUT_95);
    field(2, 30.0, 2000).check_pairs(98, 0.7, ABOUT_95);
    field(6, 200.0, 400).check_pairs(98, 0.7, ABOUT_95);
}

#[test]
fn five_seat_tables() {
    field(5, 150.0, 300).check_five_seats(20, ABOUT_95);
    field(12, 150.0, 100).check_five_seats(20, ABOUT_95);
}

#[test]
fn a_field_too_large_for_the_exact_method() {
    field(400, 150.0, 3).check_five_seats(20, ABOUT_95);
}

#[test]
fn thin_evidence_errs_on_the_wide_side() {
    field(2, 5.0, 2000).check_pairs(98, 0.97, 0.95..1.001);
    field(2, 300.0, 2000).check_pairs(98, 0.0, 0.935..1.001);
    field(2, 100.0, 2000).check_pairs(6, 0.0, 0.95..1.001);
    field(8, 150.0, 300).check_five_seats(1, 0.935..1.001);
}
