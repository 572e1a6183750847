//! Pig, a game of dice. Replace it with your own, and keep README.md in step.

use xadmin_sdk::game::{Description, Game, Illegal, Seat, Start};
use xadmin_sdk::serde::{Deserialize, Serialize};
use xadmin_sdk::{Rng, Setup, Value, json};

struct Pig {
    target: u32,
    rng: Rng,
    banks: Vec<u32>,
    pot: u32,
    turn: Seat,
}

/// In JSON it is `"roll"` or `"hold"`.
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(crate = "xadmin_sdk::serde", rename_all = "lowercase")]
enum Move {
    Roll,
    Hold,
}

impl Game for Pig {
    type View = Value;
    type Move = Move;

    /// Says how many play, what a configuration may set, and which optional parts there are.
    fn describe(_: &Setup) -> Description<Self> {
        Description::new(2..=2)
            .option("target", 50)
            .legal(Pig::legal)
            .draw(Pig::draw)
    }

    /// Starts one game. Draw all chance from the seed, so that the game can be repeated.
    fn new(start: &Start) -> Result<Self, Illegal> {
        let target = start.option("target")?;
        if target < 1 {
            return Err("the target must be at least 1".into());
        }
        Ok(Pig {
            target,
            rng: Rng::new(start.seed),
            banks: vec![0; start.seats],
            pot: 0,
            turn: 0,
        })
    }

    /// The seats that act now: several if they move at once, and none at the end.
    fn to_move(&self) -> Vec<Seat> {
        let is_over = self.banks.iter().any(|&bank| bank >= self.target);
        if is_over { vec![] } else { vec![self.turn] }
    }

    /// All that this seat may know.
    fn view(&self, seat: Seat) -> Value {
        json!({"seat": seat, "banks": self.banks, "pot": self.pot, "target": self.target})
    }

    /// Without `legal`, check the move here, and return `Err("why".into())` to refuse it.
    fn play(&mut self, seat: Seat, choice: Move) -> Result<(), Illegal> {
        if choice == Move::Roll {
            let die = 1 + self.rng.below(6) as u32;
            self.pot = if die == 1 { 0 } else { self.pot + die };
        }
        if choice == Move::Hold || self.pot == 0 || self.banks[seat] + self.pot >= self.target {
            self.banks[seat] += self.pot;
            self.pot = 0;
            self.turn = (seat + 1) % self.banks.len();
        }
        Ok(())
    }

    /// A number for each seat. Higher is better, and equal is a tie.
    fn scores(&self) -> Vec<f64> {
        self.banks.iter().map(|&bank| bank.into()).collect()
    }
}

impl Pig {
    /// Optional. With it, xadmin refuses any other move and supplies a `random` player.
    fn legal(&self, _: Seat) -> Vec<Move> {
        match self.pot {
            0 => vec![Move::Roll],
            _ => vec![Move::Roll, Move::Hold],
        }
    }

    /// Optional. The observer shows this, which may be plain text or SVG.
    fn draw(&self) -> String {
        let mut svg = String::from(r#"<svg xmlns="http://www.w3.org/2000/svg""#);
        svg += r#" font-family="sans-serif" font-size="6""#;
        svg += &format!(r#" viewBox="0 0 110 {}">"#, 20 * self.banks.len());
        for (seat, &bank) in self.banks.iter().enumerate() {
            let pot = if seat == self.turn { self.pot } else { 0 };
            let label = 20 * seat + 7;
            let bar = 20 * seat + 9;
            svg += &format!(r#"<text x="5" y="{label}">Seat {seat}: {bank} + {pot}</text>"#);
            let layers = [
                (self.target, "#ddd"),
                (bank + pot, "orange"),
                (bank, "teal"),
            ];
            for (points, colour) in layers {
                let width = (100 * u64::from(points) / u64::from(self.target)).min(100);
                svg += &format!(r#"<path d="M5 {bar}h{width}v8H5z" fill="{colour}"/>"#);
            }
        }
        svg + "</svg>"
    }
}

xadmin_sdk::export_game!(Pig);
