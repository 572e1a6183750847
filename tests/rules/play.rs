//! Seeded random play of either game, from nothing but its calls.

use serde_json::{Value, json};
use xadmin::game::rulebook;
use xadmin_game::{Match, Options, Request, Rng, Ruling, Violation};
use xadmin_tsuro::{Board, Colour, Start, Tile, TileIndex, Turn};

pub fn options(value: Value) -> Options {
    serde_json::from_value(value).unwrap()
}

pub fn start(game: &str, given: Value, seats: usize, seed: u64) -> Box<dyn Match> {
    rulebook(game)
        .unwrap()
        .start(&options(given), seats, seed)
        .unwrap()
}

/// Plays a reply to a game that cannot itself fail.
pub fn answer(game: &mut dyn Match, reply: &Value) -> Result<(), Violation> {
    match game.answer(reply).unwrap() {
        Ruling::Accepted => Ok(()),
        Ruling::Refused(violation) => Err(violation),
    }
}

pub fn arguments(request: &Request) -> Vec<Value> {
    let (name, arguments): (String, _) = serde_json::from_str(request.call.text()).unwrap();
    assert_eq!(name, request.call.name());
    arguments
}

pub fn hand<const N: usize>(indices: &[Value]) -> [TileIndex; N] {
    std::array::from_fn(|n| TileIndex::from_json(&indices[n]).unwrap())
}

fn pick<T: Copy>(rng: &mut Rng, items: impl IntoIterator<Item = T>) -> Option<T> {
    rng.choose(&Vec::from_iter(items)).copied()
}

/// Returns a random legal reply. There is none for a Tsuro hand with no legal move.
pub fn legal_reply(request: &Request, rng: &mut Rng) -> Option<Value> {
    Some(match (request.call.name(), &arguments(request)[..]) {
        ("take-turn", [Value::Object(data), _]) => {
            let value = |name| (name, (rng.below(2_046_000_000) as f64 - 1023e6) / 1e6);
            data.keys().map(value).collect()
        }
        ("take-turn", [board, tiles @ ..]) => {
            let board = Board::from_json(board).unwrap();
            let turn = Turn::new(&board, Colour::ALL[request.seat], hand(tiles)).unwrap();
            json!(pick(rng, turn.legal_moves())?)
        }
        ("initial", [board, tiles @ ..]) => {
            let tiles = hand::<3>(tiles).into_iter().flat_map(TileIndex::rotations);
            let tile: Tile = pick(rng, tiles)?;
            let position = pick(rng, Board::from_json(board).unwrap().starts())?;
            json!(Start { tile, position })
        }
        _ => json!("void"),
    })
}

/// Plays to the end, showing `visit` each request and the reply that it is about to get.
pub fn play_out(
    game: &mut dyn Match,
    seed: u64,
    mut visit: impl FnMut(&mut dyn Match, &Request, Option<&Value>),
) {
    let mut rng = Rng::new(seed);
    while let Some(request) = game.request().unwrap() {
        let reply = legal_reply(&request, &mut rng);
        visit(game, &request, reply.as_ref());
        match reply {
            Some(reply) => answer(game, &reply).unwrap(),
            None => game.eject().unwrap(),
        }
    }
}

/// Returns the board, mover and hand of every turn in this many Tsuro games.
pub fn tsuro_turns(games: u64) -> Vec<(Value, Colour, [TileIndex; 2])> {
    let mut turns = Vec::new();
    for seed in 0..games {
        let mut game = start("tsuro", json!({"deck": "shuffled"}), 5, seed);
        play_out(&mut *game, seed, |_, request, _| {
            if let ("take-turn", [board, tiles @ ..]) =
                (request.call.name(), &arguments(request)[..])
            {
                turns.push((board.clone(), Colour::ALL[request.seat], hand(tiles)));
            }
        });
    }
    turns
}
