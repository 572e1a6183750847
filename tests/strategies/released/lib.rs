//! A strategy that uses the SDK of the first release, as `tests/checks/templates.sh` builds it
//! against today's. Do not change it to make it compile. It plays as `strategy.py` does.

use xadmin_sdk::tsuro::*;
use xadmin_sdk::*;

struct Player {
    colour: Option<Colour>,
    seed: usize,
}

impl Strategy for Player {
    fn new(setup: &Setup) -> Self {
        let Setup { protocol, game, .. } = setup;
        assert_eq!((*protocol, game.as_str()), (abi::VERSION, "tsuro"));
        let options: &Options = &setup.options;
        assert!(options.contains_key("deck") && Rng::new(setup.seed).below(1) == 0);
        let rules = melburnia::RuleSet::from_options(&Setup::new("melburnia", 0).options);
        assert_eq!(rules, Ok(melburnia::RuleSet::Handout));
        Player {
            colour: None,
            seed: setup.seed as usize,
        }
    }

    fn playing_as(&mut self, colour: Colour) {
        self.colour = Some(colour);
    }

    fn others(&mut self, colours: &[Colour]) {
        assert!(!colours.contains(&self.colour.unwrap()));
    }

    fn initial(&mut self, board: &Board, hand: [TileIndex; 3]) -> Start {
        let starts = board.starts_among(Square::counter_clockwise(), Port::ALL);
        let starts: Vec<Position> = starts.collect();
        Start {
            tile: hand[2].rotated(Rotation::R90),
            position: starts[self.seed % starts.len()],
        }
    }

    fn take_turn(&mut self, turn: &Turn) -> Tile {
        assert!(turn.square().x() < SIZE);
        let is_plain = |&tile: &Tile| {
            matches!(
                turn.effect(tile),
                Effect {
                    kind: Kind::Plain,
                    ..
                }
            )
        };
        let plain = turn.legal_moves().filter(is_plain).last();
        let choice = plain.or(turn.legal_moves().next());
        choice.unwrap_or(turn.hand()[0].unrotated())
    }

    fn end_of_tournament(&mut self, _won: bool) {}
}

xadmin_sdk::export_tsuro!(Player);
