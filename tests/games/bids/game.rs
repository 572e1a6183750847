//! Bids as a library. Cargo builds it as an example, for the test suite.

use xadmin_sdk::game::{Description, Game, Illegal, Seat, Start};
use xadmin_sdk::serde::Serialize;
use xadmin_sdk::{Setup, Value, json};

struct Bids {
    die: Die,
    left: i64,
    purses: Vec<i64>,
    favourites: Vec<u32>,
    prize: u32,
    points: Vec<f64>,
    bids: Vec<Option<i64>>,
    playing: Vec<Seat>,
}

#[derive(Serialize)]
#[serde(crate = "xadmin_sdk::serde")]
struct View {
    prize: u32,
    purse: i64,
    favourite: u32,
    left: i64,
}

impl Game for Bids {
    type View = View;
    type Move = i64;

    fn describe(_: &Setup) -> Description<Self> {
        Description::new(2..=3)
            .name("bids")
            .option("rounds", 3)
            .option("coins", 5)
            .variants([json!({"coins": 4}), json!({"coins": 7})])
            .knockout(1)
            .opening("start", [true])
            .closing("end")
            .legal(|game: &Bids, seat| (0..=game.purses[seat]).collect::<Vec<_>>())
            .eject(Bids::eject)
            .draw(Bids::draw)
            .harness("winner", |bids: Value| {
                let bids: Vec<_> = xadmin_sdk::serde_json::from_value(bids)
                    .map_err(|_| "the bids must be a list of integers and nulls")?;
                Ok(winner(&bids))
            })
    }

    fn new(start: &Start) -> Result<Self, Illegal> {
        let left = start.option("rounds")?;
        if left < 1 {
            return Err("there must be a round".into());
        }
        let mut die = Die(pythons_first_bits(start.seed));
        Ok(Bids {
            left,
            purses: vec![start.option("coins")?; start.seats],
            favourites: (0..start.seats).map(|_| die.throw()).collect(),
            prize: die.throw(),
            points: vec![0.0; start.seats],
            bids: vec![None; start.seats],
            playing: (0..start.seats).collect(),
            die,
        })
    }

    fn to_move(&self) -> Vec<Seat> {
        match self.left {
            0 => Vec::new(),
            _ => self.playing.clone(),
        }
    }

    fn view(&self, seat: Seat) -> View {
        View {
            prize: self.prize,
            purse: self.purses[seat],
            favourite: self.favourites[seat],
            left: self.left,
        }
    }

    fn play(&mut self, seat: Seat, bid: i64) -> Result<(), Illegal> {
        self.purses[seat] -= bid;
        self.bids[seat] = Some(bid);
        self.settle();
        Ok(())
    }

    fn scores(&self) -> Vec<f64> {
        self.points.clone()
    }
}

impl Bids {
    fn eject(&mut self, seat: Seat) {
        self.playing.retain(|&other| other != seat);
        self.settle();
    }

    fn settle(&mut self) {
        if self.playing.iter().any(|&seat| self.bids[seat].is_none()) {
            return;
        }
        if let Some(seat) = winner(&self.bids) {
            let times = 1 + u32::from(self.prize == self.favourites[seat]);
            self.points[seat] += f64::from(self.prize * times);
        }
        self.bids.fill(None);
        self.prize = self.die.throw();
        self.left -= 1;
    }

    fn draw(&self) -> String {
        let (prize, purses, favourites) = (self.prize, &self.purses, &self.favourites);
        format!("prize {prize}, purses {purses:?}, favourites {favourites:?}")
    }
}

fn winner(bids: &[Option<i64>]) -> Option<Seat> {
    let best = bids.iter().flatten().max().copied()?;
    let mut seats = (0..bids.len()).filter(|&seat| bids[seat] == Some(best));
    seats.next().filter(|_| seats.next().is_none())
}

struct Die(u32);

impl Die {
    fn throw(&mut self) -> u32 {
        self.0 = self.0.wrapping_mul(1664525).wrapping_add(1013904223);
        1 + (self.0 >> 16) % 6
    }
}

/// `random.Random(seed).getrandbits(32)`: the Mersenne Twister's first word, seeded by an array.
fn pythons_first_bits(seed: u64) -> u32 {
    let key = [seed as u32, (seed >> 32) as u32];
    let key = &key[..if key[1] == 0 { 1 } else { 2 }];
    let spread = |word: u32, factor| (word ^ word >> 30).wrapping_mul(factor);
    let mut words = [19650218; 624];
    for i in 1..624 {
        words[i] = spread(words[i - 1], 1812433253).wrapping_add(i as u32);
    }
    for step in 0..624 + 623 {
        let (i, j) = (1 + step % 623, step % key.len());
        let (factor, added) = match step {
            ..624 => (1664525, key[j].wrapping_add(j as u32)),
            _ => (1566083941, (i as u32).wrapping_neg()),
        };
        words[i] = (words[i] ^ spread(words[i - 1], factor)).wrapping_add(added);
        if i == 623 {
            words[0] = words[623];
        }
    }
    let joined = 0x8000_0000 | words[1];
    let mut bits = words[397] ^ (joined >> 1) ^ ((joined & 1) * 0x9908_b0df);
    bits ^= bits >> 11;
    bits ^= (bits << 7) & 0x9d2c_5680;
    bits ^= (bits << 15) & 0xefc6_0000;
    bits ^ (bits >> 18)
}

xadmin_sdk::export_game!(Bids);
