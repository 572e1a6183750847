//! A contest whose game breaks, or is changed in mid-term.

use serde_json::{Value, json};

use super::{Server, bidder};
use crate::support::{Folder, column, eventually};

/// Each of two players names a number, and the higher wins. It lists no moves, and forgets to
/// check that a move is a number.
const GAME: &str = "
class Game:
    seats = 2
    def __init__(self, seats, options, rng): self.named = []
    def to_move(self): return [len(self.named)] if len(self.named) < 2 else []
    def view(self, seat): return self.named
    def play(self, seat, move): self.named.append(move + 0)
    def scores(self): return self.named
";

fn serve(folder: &Folder, game: &str) -> Server {
    folder.write("high/game.py", game);
    folder.write("house.py", bidder("0"));
    let house = json!([{"name": "house", "strategy": "house.py"}]);
    folder.write(
        "contest.json",
        json!({"game": "./high", "players": house}).to_string(),
    );
    Server::launch(folder, &["serve", "contest.json", "--http-port", "0"])
}

fn enter(server: &Server, team: &str, reply: &str) -> super::Answer {
    server.api(
        &format!("PUT /api/players?team={team}&name=p&file=a.py"),
        bidder(reply),
    )
}

fn once_held(server: &Server) -> Value {
    eventually("a player is held", || {
        server.json("lb.json")["held"] != json!([])
    });
    server.finished()
}

#[test]
fn a_player_that_breaks_the_game_is_held_and_the_rest_finish() {
    let folder = Folder::new();
    let server = serve(&folder, GAME);
    enter(&server, "nine", "9").is(200, "id");
    enter(&server, "one", "1").is(200, "id");
    enter(&server, "always", "None").is(422, "the move null");
    enter(&server, "dodger", "None if view and view[0] > 5 else 5").is(200, "id");

    let board = once_held(&server);
    assert_eq!(column(&board["standings"], "team"), json!(["nine", "one"]));
    assert_eq!(
        board["held"],
        json!([{"id": 3, "team": "dodger", "name": "p"}])
    );
    let own = server.get("api/team?team=dodger");
    assert!(
        own.contains("the move null") && !own.contains("TypeError"),
        "{own}"
    );
    let exported = folder.xadmin(&["export"]);
    let teams: Value = exported
        .exits(1)
        .says("dodger")
        .says("TypeError")
        .stdout
        .parse()
        .unwrap();
    assert_eq!(
        json!([teams["teams"][2]["held"], teams["teams"][2]["position"]]),
        json!([true, null])
    );

    // Once the game refuses such a move, the player is back and loses by it.
    drop(server);
    let mended = GAME.replace(
        "self.named.append(move + 0)",
        "self.named.append(move or refuse(move))",
    );
    let refuse = "import xadmin\ndef refuse(move):\n    if move is None: raise xadmin.Illegal('no')\n    return move\n";
    let board = serve(&folder, &format!("{refuse}{mended}")).finished();
    assert_eq!(
        column(&board["standings"], "team"),
        json!(["nine", "dodger", "one"])
    );
    assert_eq!(
        json!([board["held"], column(&board["standings"], "forfeits")]),
        json!([[], [0, 1, 0]])
    );
}

#[test]
fn games_under_other_rules_are_played_afresh_and_are_not_lost() {
    let folder = Folder::new();
    let server = serve(&folder, GAME);
    enter(&server, "nine", "9").is(200, "id");
    enter(&server, "one", "1").is(200, "id");
    let first = server.finished();
    assert_eq!(column(&first["standings"], "team"), json!(["nine", "one"]));
    drop(server);

    let reversed = GAME.replace(
        "def scores(self): return self.named",
        "def scores(self): return self.named[::-1]",
    );
    assert_eq!(
        column(&serve(&folder, &reversed).finished()["standings"], "team"),
        json!(["one", "nine"])
    );
    assert_eq!(serve(&folder, GAME).json("lb.json"), first);
}
