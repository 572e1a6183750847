//! One game: whose turn it is, what they are asked, and who has fallen.

use std::cmp::Reverse;

use serde_json::Value;

use super::deck::Deck;
use super::turn::not_in_hand;
use super::{Board, Colour, Kind, Position, Square, Start, Tile, TileIndex, Turn, write_turn};
use xadmin_game::error::Result;
use xadmin_game::words::{list, show};
use xadmin_game::{Call, Match, Outcome, Request, Ruling, Seat, Violation};

pub(super) struct Table {
    pub board: Board,
    pub players: Vec<Player>,
    pub ask: Ask,
    /// Who is asked.
    pub seat: Seat,
    pub round: u32,
    pub last_move: Option<Move>,
    deck: Deck,
}

#[derive(Clone, Copy)]
pub(super) enum Ask {
    PlayingAs,
    Others,
    Initial([TileIndex; 3]),
    TakeTurn([TileIndex; 2]),
    Nothing,
}

#[derive(Clone, Copy)]
pub(super) struct Player {
    pub state: State,
    pub start: Option<Position>,
    /// Where its avatar was taken off, by a loop or an ejection, with path still ahead of it.
    pub lifted: Option<Position>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    Waiting,
    In,
    Fell { round: u32 },
    Ejected { round: u32 },
}

#[derive(Clone, Copy)]
pub(super) struct Move {
    pub seat: Seat,
    pub tile: Tile,
    pub square: Square,
    /// `None` for a first tile.
    pub kind: Option<Kind>,
}

impl Table {
    pub fn new(seats: usize, deck: Deck) -> Table {
        let player = Player {
            state: State::Waiting,
            start: None,
            lifted: None,
        };
        Table {
            board: Board::default(),
            players: vec![player; seats],
            ask: Ask::PlayingAs,
            seat: 0,
            round: 0,
            last_move: None,
            deck,
        }
    }

    fn colour(&self) -> Colour {
        Colour::ALL[self.seat]
    }

    pub fn turn(&self, hand: [TileIndex; 2]) -> Turn<'_> {
        Turn::new(&self.board, self.colour(), hand).expect("only players on the board are asked")
    }

    fn first_seat(&self, from: Seat, state: State) -> Option<Seat> {
        (from..self.players.len()).find(|&seat| self.players[seat].state == state)
    }

    /// Moves on from a seat that has finished its part of the phase or round.
    fn next_seat(&mut self) {
        let next = self.seat + 1;
        match self.ask {
            Ask::PlayingAs | Ask::Others if next < self.players.len() => {
                (self.seat, self.ask) = (next, Ask::PlayingAs);
            }
            Ask::PlayingAs | Ask::Others => self.ask_initial(0),
            Ask::Initial(_) => self.ask_initial(next),
            Ask::TakeTurn(_) => self.ask_turn(next),
            Ask::Nothing => {}
        }
    }

    fn ask_initial(&mut self, from: Seat) {
        match self.first_seat(from, State::Waiting) {
            Some(seat) => (self.seat, self.ask) = (seat, Ask::Initial(self.deck.deal())),
            None => self.begin_round(),
        }
    }

    fn ask_turn(&mut self, from: Seat) {
        match self.first_seat(from, State::In) {
            Some(seat) => (self.seat, self.ask) = (seat, Ask::TakeTurn(self.deck.deal())),
            None => self.begin_round(),
        }
    }

    fn begin_round(&mut self) {
        if self.board.avatars().count() < 2 {
            self.ask = Ask::Nothing;
        } else {
            self.round += 1;
            self.ask_turn(0);
        }
    }

    fn play_first(&mut self, hand: [TileIndex; 3], reply: &Value) -> Result<(), Violation> {
        let start = Start::from_json(reply).map_err(Violation::Malformed)?;
        let placed = if hand.contains(&start.tile.index) {
            self.board.start(self.colour(), start)
        } else {
            Err(not_in_hand(start.tile, &hand))
        };
        placed
            .map_err(|rule| Violation::Illegal(format!("{rule}; {}", self.legal_starts(hand))))?;
        let player = &mut self.players[self.seat];
        (player.state, player.start) = (State::In, Some(start.position));
        self.note_move(start.tile, start.position.square, None);
        Ok(())
    }

    /// Describes the legal first placements in words, since there are too many to list.
    fn legal_starts(&self, hand: [TileIndex; 3]) -> String {
        let taken = Square::clockwise().filter(|&square| !self.board.is_free_start(square));
        let taken = list(taken, "and");
        let but = if taken.is_empty() { "" } else { " but " };
        format!(
            "legal moves: tile {} at any rotation, on any rim square{but}{taken}, \
             with a port that faces a square of the board",
            list(hand, "or")
        )
    }

    fn play_turn(&mut self, hand: [TileIndex; 2], reply: &Value) -> Result<(), Violation> {
        let tile = Tile::from_json(reply).map_err(Violation::Malformed)?;
        let turn = self.turn(hand);
        if !turn.is_legal(tile) {
            return Err(Violation::Illegal(turn.objection(tile)));
        }
        let before = self.board;
        let effect = self.board.place(self.colour(), tile);
        let effect = effect.expect("only players on the board are asked");
        for (colour, position) in before.avatars() {
            if effect.avatar(colour).is_none() {
                let player = &mut self.players[colour as usize];
                player.state = State::Fell { round: self.round };
                player.lifted = (effect.kind == Kind::Loop).then_some(position);
            }
        }
        self.note_move(tile, effect.square, Some(effect.kind));
        Ok(())
    }

    fn note_move(&mut self, tile: Tile, square: Square, kind: Option<Kind>) {
        let seat = self.seat;
        self.last_move = Some(Move {
            seat,
            tile,
            square,
            kind,
        });
    }

    /// The call that the game is waiting on.
    fn awaited(&self) -> Option<Request> {
        let call = match self.ask {
            Ask::PlayingAs => Call::informing("playing-as", [self.colour()]),
            Ask::Others => {
                let mut others = Colour::ALL[..self.players.len()].to_vec();
                others.remove(self.seat);
                Call::informing("others", others)
            }
            Ask::Initial([a, b, c]) => {
                // So far each tile has its own avatar, so the newest is the last seat's.
                let entries =
                    self.board
                        .avatars()
                        .rev()
                        .map(|(colour, Position { square, port })| {
                            (
                                self.board.tile(square),
                                colour,
                                port,
                                square.x(),
                                square.y(),
                            )
                        });
                Call::new("initial", (entries.collect::<Vec<_>>(), a, b, c))
            }
            Ask::TakeTurn(hand) => write_turn(&self.board, hand),
            Ask::Nothing => return None,
        };
        Some(Request {
            member: 0,
            seat: self.seat,
            turn: self.round,
            call,
        })
    }

    /// Plays the reply to that call. A refused reply leaves the game as it was.
    pub fn play(&mut self, reply: &Value) -> Result<(), Violation> {
        match self.ask {
            Ask::PlayingAs | Ask::Others if reply != "void" => {
                let reason = format!(r#"the reply must be "void", not {}"#, show(reply));
                return Err(Violation::Malformed(reason));
            }
            Ask::PlayingAs => {
                self.ask = Ask::Others;
                return Ok(());
            }
            Ask::Others => {}
            Ask::Initial(hand) => self.play_first(hand, reply)?,
            Ask::TakeTurn(hand) => self.play_turn(hand, reply)?,
            Ask::Nothing => return Err(Violation::Illegal("the game is over".to_owned())),
        }
        self.next_seat();
        Ok(())
    }
}

impl Match for Table {
    fn request(&mut self) -> Result<Option<Request>> {
        Ok(self.awaited())
    }

    fn answer(&mut self, reply: &Value) -> Result<Ruling> {
        Ok(self.play(reply).into())
    }

    fn eject(&mut self) -> Result<()> {
        if !matches!(self.ask, Ask::Nothing) {
            self.players[self.seat].lifted = self.board.remove(self.colour());
            self.players[self.seat].state = State::Ejected { round: self.round };
            self.next_seat();
        }
        Ok(())
    }

    fn outcome(&self) -> Outcome {
        let lasted = |(seat, player): (Seat, &Player)| match player.state {
            State::Waiting | State::In => Some((Reverse(u32::MAX), seat)),
            State::Fell { round } => Some((Reverse(round), seat)),
            State::Ejected { .. } => None,
        };
        let mut order: Vec<_> = self.players.iter().enumerate().filter_map(lasted).collect();
        order.sort_unstable();
        let ranks = order.chunk_by(|a, b| a.0 == b.0);
        let ranks = ranks.map(|rank| rank.iter().map(|&(_, seat)| seat).collect());
        Outcome {
            ranks: ranks.collect(),
            ..Outcome::default()
        }
    }

    fn frame(&mut self) -> Result<Value> {
        Ok(super::frame::frame(self))
    }

    fn is_dead_end(&self) -> bool {
        matches!(self.ask, Ask::TakeTurn(hand) if self.turn(hand).legal_moves().next().is_none())
    }

    fn seat_name(&self, seat: Seat) -> Option<String> {
        Colour::ALL.get(seat).map(Colour::to_string)
    }

    fn ending(&self, seat: Seat) -> Option<String> {
        Some(match self.players.get(seat)?.state {
            State::Fell { round } => format!("fell in turn {round}"),
            State::Ejected { .. } => "was ejected".to_owned(),
            State::Waiting | State::In => "stayed on the board".to_owned(),
        })
    }
}
