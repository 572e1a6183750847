// The list of a tournament's games, and the way to those that a page does not hold.

/** A command that this page suggests writes a page with no more games than this. */
const SUGGESTED_GAMES = 200;

/** Returns a player's place in a game, where 0 is the best. A player that was ejected is behind all others. */
function placeIn(game, player) {
  const place = game.ranks.findIndex((rank) => rank.includes(game.players.indexOf(player)));
  return place < 0 ? Infinity : place;
}

/** How the first of `players` did against the second, or else against the whole table. */
function resultOf(game, [player, rival]) {
  const rivals = rival === undefined ? game.players.filter((index) => index !== player) : [rival];
  const own = placeIn(game, player);
  const best = Math.min(...rivals.map((index) => placeIn(game, index)));
  return own === Infinity || own > best ? "lost" : own < best ? "won" : "drew";
}

/** How many games had all of `players`; for a pair that the grid leaves out, at most how many. */
function gamesWith({ league, played, players: all, rounds }, players) {
  const [player, rival] = players;
  if (player === undefined) return played;
  if (!league) {
    const tables = rounds.flatMap((round) => round.tables.slice(0, round.games.length));
    return tables.filter((table) => players.every((index) => table.includes(index))).length;
  }
  const meeting = meetingsOf(league, player).get(rival);
  if (meeting) return meeting.ahead + meeting.level + meeting.behind;
  if (rival !== undefined && league.inGrid === all.length) return 0;
  // A held player has no standing, and none of its games count.
  return league.standings.find((standing) => standing.name === all[player].name)?.games ?? 0;
}

/** How to get the games with `players` that this page does not hold, if there are any. */
function otherGames(overview, players) {
  const total = gamesWith(overview, players);
  if (listedGames(players).length >= total) return null;
  const { nextGame } = DATA;
  const numbers = total > SUGGESTED_GAMES ? `${nextGame}-${nextGame + SUGGESTED_GAMES - 1}` : "all";
  const names = players.map((index) => `--player=${shellWord(overview.players[index].name)}`);
  return howToGet([...names, `--games ${numbers}`].join(" "));
}

/** What to do once the xadmin that served a live page has exited. */
function serverGone() {
  const gone = "The xadmin that served this page has exited, and the games were with it. ";
  if (DATA.overview?.isRecord) return [gone, "Serve the record again to see them."];
  const [linger, record, view] = ["--linger", "--record", "xadmin view"].map((word) => html("code", word));
  return [gone, "To look at games after a run, give it ", linger, ", or give it ", record, " and use ", view, "."];
}

function resultLine(view, game) {
  const seated = (tag, mark, seat, score) => {
    const goal = game.goals?.[seat];
    const condition = goal && html("span.note", ` ${goal.name} ${goal.met ? "✓" : "✕"}`);
    const { name } = view.overview.players[game.players[seat]];
    return html(tag, mark, nameText(name), condition, score);
  };
  const ranked = game.ranks.map((rank, place) =>
    rank.map((seat) => {
      const mark = html("span.note", `${rank.length > 1 ? "=" : ""}${ordinal(place + 1)} `);
      return seated(place === 0 ? "strong" : "span", mark, seat, seatScore(game, seat));
    }),
  );
  const ejected = range(game.players.length)
    .filter((seat) => !game.ranks.flat().includes(seat))
    .map((seat) => {
      const mark = ejectedText("span.note", { forced: game.forced.includes(seat) });
      return seated("span", [mark, " "], seat);
    });
  return html("div.names", ranked, ejected);
}

function gamesTable(view, games) {
  const columns = new Map([
    ["Game", ".game"],
    ["Round", ".game.wide"],
    ["Result", ""],
  ]);
  const mark = (game) => {
    const result = resultOf(game, view.players);
    return html(`span.tag.${{ won: "good", drew: "muted", lost: "bad" }[result]}`, result);
  };
  const row = (game) => [
    [gameLink(game.number), view.player && mark(game)],
    game.round,
    resultLine(view, game),
  ];
  return table("table.games", columns, games.map(row));
}

function gamesCard(view) {
  const { overview, players, filter } = view;
  const button = (label, wanted, pressed) => {
    const click = () => view.filterGames(wanted);
    const attributes = { type: "button", "data-key": label, "aria-pressed": pressed, click };
    return html("button", attributes, label);
  };
  const results = html(
    "div.row.filter",
    button("Lost", { lost: true }, filter.lost),
    button("All", { lost: false }, !filter.lost),
  );
  const few = view.player ? 10 : 20;
  const isUnfolded = (view.choices.get("games") ?? few) >= SERVED_GAMES;
  const pages = html(
    "div.row.more",
    filter.before && button("‹ Latest games", { lost: filter.lost }),
    DATA.live &&
      isUnfolded &&
      view.games.length === SERVED_GAMES &&
      button("Earlier games ›", { lost: filter.lost, before: view.games.at(-1).number }),
  );
  const found = view.games.filter((game) =>
    game.players.some((index) => view.matches(overview.players[index].name)),
  );
  const others = !DATA.live && otherGames(overview, view.player ? players : DATA.featured);
  const served = view.isCutOff ? serverGone() : "The latest games come first. Any game opens by its number.";
  const statement = DATA.live ? served : [`This page holds ${DATA.selection}. `, others];
  const none = view.isCutOff
    ? `${count(gamesWith(overview, players), "game")} cannot be listed.`
    : `No ${filter.before ? "earlier " : ""}${filter.lost ? "lost " : ""}game is here.`;
  return card(
    "Games",
    view.player && !view.isCutOff && results,
    found.length > 0
      ? view.firstFew("games", found, few, (shown) => gamesTable(view, shown))
      : html("p.muted", none),
    pages.hasChildNodes() && pages,
    html("p.note.selection", statement),
  );
}
