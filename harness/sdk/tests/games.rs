//! A game and general strategies, driven through the ABI's table as a host drives them.

use xadmin_sdk::export::{Responder, table};
use xadmin_sdk::game::{self, Description, Game, Illegal, Seat, Start};
use xadmin_sdk::general::{self, Player, Reply, Strategy};
use xadmin_sdk::{Setup, Value, json};

/// Greets seat 0, which then bids from a list; then seat 1 bids freely.
struct Auction {
    step: usize,
    bids: [u8; 2],
}

impl Game for Auction {
    type View = ();
    type Move = u8;

    fn describe(setup: &Setup) -> Description<Self> {
        Description::<Self>::new(2..=3)
            .name(setup.argument.as_deref().unwrap())
            .option("floor", 1)
            .variants([json!({"floor": 2})])
            .legal(|game, _| (game.step == 1).then(|| vec![2, 4]))
            .draw(|game| format!("{:?}", game.bids))
            .eject(|game, _| game.step += 1)
            .call(|game, seat| (["hello", "bid", "bid"][game.step], json!([seat])))
            .informing(&["hello"], |game, _| game.step += 1)
            .knockout(1)
            .opening("start", [true])
            .closing("end")
            .harness("double", |bid: u8| Ok(2 * bid))
            .harness_of_all("count", |all: Vec<Value>| Ok(vec![all.len()]))
    }

    fn new(start: &Start) -> Result<Self, Illegal> {
        let bids = [start.option("floor")?; 2];
        Ok(Auction { step: 0, bids })
    }

    fn to_move(&self) -> Vec<Seat> {
        Vec::from_iter((self.step < 3).then_some(self.step / 2))
    }

    fn view(&self, _: Seat) {}

    fn play(&mut self, seat: Seat, bid: u8) -> Result<(), Illegal> {
        assert!(bid != 13, "unlucky");
        if bid < self.bids[seat] {
            return Err("too low".into());
        }
        (self.bids[seat], self.step) = (bid, self.step + 1);
        Ok(())
    }

    fn scores(&self) -> Vec<f64> {
        self.bids.map(|bid| f64::from(bid) / 2.0).into()
    }
}

/// Adds the view to the last legal move, and to all that it has heard.
struct Adder(usize);

impl Strategy for Adder {
    type View = usize;
    type Move = usize;

    fn new(_: &Setup) -> Self {
        Adder(0)
    }

    fn take_turn(&mut self, view: usize, legal: Vec<usize>) -> usize {
        self.0 + view + legal.last().unwrap_or(&0)
    }

    fn hear(&mut self, _: &str, arguments: &[Value]) {
        self.0 += arguments.len();
    }
}

struct Echo;

impl Player for Echo {
    const GAME: &str = "a \"quoted\" game";

    fn new(_: &Setup) -> Self {
        Echo
    }

    fn call(&mut self, name: &str, arguments: &[Value]) -> Reply {
        Ok(json!([name, arguments.first().ok_or("nothing to echo")?]))
    }
}

const AS_GAME: &str = r#"{"protocol":1,"role":"game","game":"x","argument":"dutch"}"#;
const AS_PLAYER: &str = r#"{"protocol":1,"game":"x"}"#;

/// Gives a function from a call to its reply or error.
fn create<R: Responder>(setup: &str) -> Result<impl Fn(&str) -> String, String> {
    let plugin = table::<R>();
    let handle = plugin.create()(setup.into()).into_result()?;
    Ok(
        move |call: &str| match plugin.call()(handle, call.into()).into_result() {
            Ok(reply) => reply.into(),
            Err(error) => format!("error: {error}"),
        },
    )
}

/// Each line is a call, ` -> ` and its reply.
fn converse<R: Responder>(setup: &str, script: &str) {
    let call = create::<R>(setup).unwrap();
    for line in script.trim().lines() {
        let (asked, reply) = line.trim().split_once(" -> ").unwrap();
        assert_eq!(call(asked), reply, "{asked}");
    }
}

#[test]
fn a_game_describes_all_that_it_declares() {
    let reply = create::<game::Exported<Auction>>(AS_GAME).unwrap()(r#"["describe",[]]"#);
    let expected = json!({
        "seats": [2, 3], "name": "dutch", "options": {"floor": 1}, "variants": [{"floor": 2}],
        "informing": ["hello"], "lists_moves": true, "draws": true, "ejects": true,
        "knockout": {"ranks": 1, "opening": ["start", [true]], "closing": "end"},
        "harnesses": ["double", "count"],
    });
    assert_eq!(reply.parse::<Value>().unwrap(), expected);
}

#[test]
fn a_game_speaks_the_line_protocol() {
    let script = r#"
        ["start",[2,{"floor":-1},7]] -> {"illegal":"floor cannot be -1: invalid value: integer `-1`, expected u8"}
        ["next",[]] -> error: no game has started
        ["start",[2,{"floor":3},7]] -> null
        ["next",[]] -> {"turns":[{"seat":0,"call":["hello",[0]]}]}
        ["play",[0,"void",null]] -> null
        ["next",[]] -> {"turns":[{"seat":0,"call":["bid",[0]],"legal":[2,4]}]}
        ["play",[0,4.0,1]] -> null
        ["next",[]] -> {"turns":[{"seat":1,"call":["bid",[1]]}]}
        ["play",[1,1,null]] -> {"illegal":"too low"}
        ["play",[1,"void",null]] -> {"illegal":"\"void\" is not a move: invalid type: string \"void\", expected u8"}
        ["eject",[1]] -> null
        ["draw",[]] -> "[4, 3]"
        ["next",[]] -> {"scores":[2,1.5]}
        ["start",[2,{"floor":2},7]] -> null
        ["next",[]] -> {"turns":[{"seat":0,"call":["hello",[0]]}]}
        ["play",[0,2,null]] -> {"illegal":"the reply must be \"void\""}
        ["harness",["double",[1,2]]] -> {"values":[2,4]}
        ["harness",["double",[null]]] -> {"illegal":"null is not a valid input: invalid type: null, expected u8"}
        ["harness",["count",[1,"two"]]] -> {"values":[2]}
    "#;
    converse::<game::Exported<Auction>>(AS_GAME, script);
}

#[test]
fn a_games_panic_has_its_file_and_line() {
    let call = create::<game::Exported<Auction>>(AS_GAME).unwrap();
    call(r#"["start",[2,{"floor":2},7]]"#);
    let mut lines = include_str!("games.rs").lines();
    let line = 1 + lines.position(|line| line.contains("unlucky")).unwrap();
    assert_eq!(
        call(r#"["play",[0,13,null]]"#),
        format!("error: panicked at {}:{line}: unlucky", file!())
    );
}

#[test]
fn a_game_and_a_strategy_are_not_taken_for_each_other() {
    let game = create::<game::Exported<Auction>>(AS_PLAYER).err();
    assert_eq!(game.unwrap(), "this library is a game, not a strategy");
    let strategy = create::<general::Exported<Adder>>(AS_GAME).err();
    assert_eq!(strategy.unwrap(), "this library is a strategy, not a game");
}

#[test]
fn a_general_strategy_plays_any_game() {
    let identity = table::<general::Exported<Adder>>().identify()();
    assert_eq!(identity, r#"{"abi":1,"game":"*","bank":true}"#);
    let script = r#"
        ["take-turn",[10,[1,2]]] -> 12
        ["start",[true]] -> "void"
        ["take-turn",[10,null]] -> 11
        ["take-turn",[{},null]] -> error: the view is not this strategy's View: invalid type: map, expected usize
        ["take-turn",[1]] -> error: this game's take-turn is not [view, legal]; implement Player instead
    "#;
    converse::<general::Exported<Adder>>(AS_PLAYER, script);
}

#[test]
fn a_player_answers_every_call_of_its_own_game() {
    let identity = table::<general::Exported<Echo>>().identify()();
    assert_eq!(
        identity,
        r#"{"abi":1,"game":"a \"quoted\" game","bank":true}"#
    );
    assert!(create::<general::Exported<Echo>>(AS_PLAYER).is_err());
    let script = r#"
        ["place",[[1,2]]] -> ["place",[1,2]]
        ["place",[]] -> error: nothing to echo
    "#;
    let setup = json!({"protocol": 1, "game": Echo::GAME}).to_string();
    converse::<general::Exported<Echo>>(&setup, script);
}
