//! The observer: one page that holds its own style, script and data. It draws frames that the rules
//! made, and has no rules of its own. Start at [`make_page`], or at [`Observer`] for a live one.

mod faults;
mod file;
mod live;
mod overview;
mod places;
mod playback;
mod pool;
mod selection;
mod stored_games;
mod summary;
mod timings;

use serde_json::{Value, json};
use xadmin_game::Rulebook;

pub use file::{Choice, RecordPage, destination, make_page, own_page};
pub use live::Observer;
pub use overview::{LeagueTable, Overview};
pub use playback::{Detail, Drawer, listing, playbacks};
pub use selection::MOST_GAMES;
pub use summary::TournamentSoFar;

use crate::bundled;
use crate::error::Result;
use crate::record::{GameRecord, Plan};

/// The look that all pages share. The file's first comment lists its classes.
pub const STYLE: &str = include_str!("style/base.css");

const OBSERVER_STYLE: &str = concat!(
    include_str!("style/tournament.css"),
    include_str!("style/game.css"),
);

/// The scripts that come first in a page. A compiled-in game's own follow, and then [`VIEWS`].
const PARTS: &str = concat!(
    include_str!("script/dom.js"),
    include_str!("script/source.js"),
    include_str!("script/parts.js"),
    include_str!("script/json.js"),
    include_str!("script/picture.js"),
    include_str!("script/timeline.js"),
    include_str!("script/plugin.js"),
);

const VIEWS: &str = concat!(
    include_str!("script/game.js"),
    include_str!("script/faults.js"),
    include_str!("script/listing.js"),
    include_str!("script/knockout.js"),
    include_str!("script/league.js"),
    include_str!("script/tournament.js"),
    include_str!("script/live.js"),
    include_str!("script/main.js"),
);

/// How every page starts, so that one can be told from a user's own file.
pub const OPENING: &str = "<!doctype html>\n<!-- xadmin observer -->\n";

/// Returns the page that asks its server for news and for games. `overview` is null before the
/// start.
fn live(compiled: Option<&str>, overview: Value) -> String {
    html(compiled, &json!({"live": true, "overview": overview}))
}

/// Returns one game of a contest. `leaderboard` is the address of the page that it links back to.
pub fn contest_game(
    plan: &Plan,
    drawer: &Drawer,
    game: &GameRecord,
    detail: Detail,
    leaderboard: &str,
) -> Result<String> {
    let playbacks = playbacks(plan, drawer, std::slice::from_ref(game), detail)?;
    Ok(html(
        compiled(plan),
        &json!({"only": game.number, "leaderboard": leaderboard, "playbacks": playbacks}),
    ))
}

/// Returns a page of some games for one player's author, with no tournament around them. `#game=N`
/// chooses one.
pub fn own_games(
    plan: &Plan,
    drawer: &Drawer,
    games: &[GameRecord],
    player: usize,
) -> Result<String> {
    let playbacks = playbacks(plan, drawer, games, Detail::Own(player))?;
    let first = games.first().map(|game| game.number);
    Ok(html(
        compiled(plan),
        &json!({"only": first, "playbacks": playbacks}),
    ))
}

fn compiled(plan: &Plan) -> Option<&'static str> {
    plan.rules.rulebook().map(Rulebook::name)
}

/// Returns a whole page. Only a game that is `compiled` in adds scripts and style of its own. No
/// plugin's code runs here.
fn html(compiled: Option<&str>, data: &Value) -> String {
    let files = compiled.map(|game| bundled::files(format!("{game}/page")));
    let [script, style] = ["js", "css"].map(|kind| {
        let own = files
            .iter()
            .flatten()
            .filter(|(path, _)| path.extension() == Some(kind.as_ref()));
        own.map(|(_, bytes)| String::from_utf8_lossy(bytes))
            .collect::<String>()
    });
    // Only `<` can end a script or start a comment in it, and JSON has it only inside strings.
    let data = data.to_string().replace('<', "\\u003c");
    format!(
        "{OPENING}{}<style>\n{STYLE}{OBSERVER_STYLE}{style}</style>\n{}\
         <script id=\"data\" type=\"application/json\">{data}</script>\n\
         <script>\n\"use strict\";\n{PARTS}{script}{VIEWS}</script>\n",
        include_str!("head.html"),
        include_str!("body.html"),
    )
}
