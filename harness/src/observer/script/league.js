// A league: standings with their intervals, and who did how against whom.

/** The head-to-head grid shows this many rows and columns at once. */
const GRID_SPAN = 20;

const signed = (number, places = 1) => number.toFixed(places).replace("-", "−");

/** The columns that draw ratings on one scale. A column is its heading, classes and cell. */
function ratingColumns(standings) {
  const ends = standings.filter((standing) => standing.games > 0).flatMap((standing) => standing.interval);
  const low = ends.reduce((least, end) => Math.min(least, end), -1);
  const high = ends.reduce((most, end) => Math.max(most, end), 1);
  const along = (rating) => percent((rating - low) / (high - low));
  const span = ({ interval: [from, to] }) => `${signed(from)} to ${signed(to)}`;
  const bar = (standing) =>
    html("div.interval", {
      style: `--low: ${along(standing.interval[0])}; --mid: ${along(standing.rating)}; --high: ${along(standing.interval[1])}; --zero: ${along(0)}`,
      role: "img",
      "aria-label": span(standing),
    });
  const axis = html("div.axis", html("span", signed(low)), html("span", signed(high)));
  return [
    [axis, ".bar", (standing) => standing.games > 0 && bar(standing)],
    ["Rating", ".num", (standing) => (standing.games > 0 ? signed(standing.rating) : "–")],
    ["95% interval", ".num.muted", (standing) => (standing.games > 0 ? span(standing) : "–")],
  ];
}

/** Score, and points if the game has any. The figure that decides the ranks comes first, in bold. */
function figureColumns({ rankBy, league }) {
  const figures = [["Score", (standing) => standing.score.toFixed(3)]];
  if (league.standings.some((standing) => standing.points !== undefined)) {
    figures.push(["Points", (standing) => (standing.points === null ? "–" : signed(standing.points, 3))]);
  }
  if (rankBy === "points") figures.reverse();
  return figures.map(([heading, figure], at) => [
    at === 0 && figures.length > 1 ? `${heading} ▾` : heading,
    ".num",
    (standing) => html(at === 0 ? "strong" : "span", figure(standing)),
  ]);
}

/** Returns the column of settled places. `places` has the best and worst that each could have. A very large league has none. */
function settledColumns({ standings, places }) {
  if (!places) return [];
  const possible = new Map(standings.map((standing, at) => [standing, places[at]]));
  const cell = ([best, worst]) =>
    best === worst ? html("span.good", "yes") : html("span.muted", `no: ${best} to ${worst}`);
  return [["Settled", ".num", (standing) => cell(possible.get(standing))]];
}

function tallyColumns({ faults, players }) {
  const forced = new Map();
  for (const { player, count: times } of faults.filter((fault) => fault.first.forced)) {
    forced.set(players[player].name, (forced.get(players[player].name) ?? 0) + times);
  }
  const forfeits = (standing) => [
    grouped(standing.forfeits),
    forced.has(standing.name) && html("span.note", ` (${grouped(forced.get(standing.name))} forced)`),
  ];
  const plain = (key) => [capital(key), ".num.tally", (standing) => grouped(standing[key])];
  return [...["games", "wins", "draws", "losses"].map(plain), ["Forfeits", ".num.tally", forfeits]];
}

function standingsCard(view, standings) {
  const { overview } = view;
  const figures = figureColumns(overview);
  const columns = [
    ["Rank", ".num.rank", (standing) => standing.rank],
    ["Player", ".lead", (standing) => nameLink(standing.name)],
    ...figures,
    ...settledColumns(overview.league),
    ...ratingColumns(standings),
    ...tallyColumns(overview),
  ];
  const row = (standing) => columns.map(([, , cell]) => cell(standing));
  const found = standings.filter((standing) => view.matches(standing.name));
  return card(
    ["Standings", !overview.finished && " so far", view.rival && ", against all rivals"],
    view.firstFew("standings", found, 500, (shown) =>
      table("table.standings.stacked", new Map(columns), shown.map(row)),
    ),
    html(
      "p.note",
      `Ranks go by ${overview.rankBy}. `,
      overview.league.places && "With more games, a place that is not settled could be any in its range. ",
      overview.league.repeats && "The rounds repeat one another move for move, so they settle no place. ",
      overview.league.held.length > 0 &&
        `The places are provisional: a game broke on ${overview.league.held.join(", ")}, whose games are left out. `,
      figures.length > 1 && "Points are the mean of a player's scores in the game itself. ",
      "Score is the share of table-mates beaten; a draw counts half. ",
      "Ratings are on the Elo scale; the line marks the mean, 0.",
    ),
  );
}

/** A map from each rival's index to how `player` did against it. */
function meetingsOf(league, player) {
  const flat = league.meetings[player];
  const meeting = ([rival, ahead, level, behind]) => [
    rival,
    { ahead, level, behind, share: (ahead + level / 2) / (ahead + level + behind) },
  ];
  return new Map(range(flat.length / 4).map((at) => meeting(flat.slice(4 * at, 4 * at + 4))));
}

function shareLink(player, rival, { ahead, level, behind, share }) {
  const style = `--hue: var(${share < 0.5 ? "--warm" : "--accent"}); --depth: ${percent(Math.abs(share - 0.5))}`;
  const title = `${player} against ${rival}: ${ahead} ahead, ${level} level, ${behind} behind`;
  const tally = html("small", [ahead, level, behind].join("–"));
  return html(
    "a.share",
    { href: address({ player, rival }), style, title },
    html("span", Math.round(100 * share)),
    tally,
  );
}

/** A menu of spans of `players`, if there is more than one. Returns it and the span chosen. */
function gridSpan(view, key, players) {
  const spans = range(Math.ceil(players.length / GRID_SPAN));
  const chosen = Math.min(view.choices.get(key) ?? 0, spans.length - 1);
  const label = (at) =>
    `${key} ${at * GRID_SPAN + 1}–${Math.min(players.length, (at + 1) * GRID_SPAN)}`;
  const options = spans.map((at) =>
    html("option", { selected: at === chosen ? "" : null }, label(at)),
  );
  const change = (event) => view.choose(key, event.target.selectedIndex);
  const menu =
    spans.length > 1 && html("select", { "aria-label": key, "data-key": key, change }, options);
  return [menu, players.slice(chosen * GRID_SPAN, (chosen + 1) * GRID_SPAN)];
}

function gridCard(view, league) {
  const best = league.standings.slice(0, league.inGrid);
  const [rowMenu, rows] = gridSpan(
    view,
    "Rows",
    best.filter((standing) => view.matches(standing.name)),
  );
  const [columnMenu, columns] = gridSpan(view, "Columns", best);
  const line = ({ rank, name }) => {
    const meetings = meetingsOf(league, view.indices.get(name));
    const cell = (rival) => {
      const meeting = meetings.get(view.indices.get(rival.name));
      return html(
        "td",
        meeting ? shareLink(name, rival.name, meeting) : rival.name === name ? "╲" : "·",
      );
    };
    return html(
      "tr",
      html("th", { scope: "row" }, html("span.muted", `${rank} `), nameLink(name)),
      columns.map(cell),
    );
  };
  const head = html(
    "tr",
    html("td"),
    columns.map((standing) => html("th", { scope: "col" }, nameText(standing.name))),
  );
  return card(
    "Head to head",
    html("div.row", rowMenu, columnMenu),
    html("div.scroll", html("table.versus", html("thead", head), html("tbody", rows.map(line)))),
    html(
      "p.note",
      "The row's score against the column, in %, over how often it was ahead–level–behind. ",
      "Choose one for its games.",
    ),
    best.length < league.standings.length &&
      html("p.note", `The grid covers the best ${best.length} players.`),
  );
}

function rivalsCard(view, league) {
  const meetings = meetingsOf(league, view.indices.get(view.player));
  const met = league.standings
    .map(({ name }) => ({ name, meeting: meetings.get(view.indices.get(name)) }))
    .filter(({ name, meeting }) => meeting && (!view.rival || name === view.rival));
  const columns = new Map([
    ["Against", ""],
    ["Score, %", ".num"],
    ...["Ahead", "Level", "Behind"].map((heading) => [heading, ".num.wide"]),
    ["A lost game", ".num"],
  ]);
  const loss = (rival) => {
    const pair = [view.players[0], view.indices.get(rival)];
    const isLoss = (game) => game.players.includes(pair[1]) && resultOf(game, pair) === "lost";
    const game = view.losses.find(isLoss);
    if (game) return gameLink(game.number);
    return !view.rival && html("a", { href: address({ player: view.player, rival }) }, "Find one");
  };
  const row = ({ name, meeting }) => [
    nameLink(name),
    shareLink(view.player, name, meeting),
    meeting.ahead,
    meeting.level,
    meeting.behind,
    meeting.behind > 0 && loss(name),
  ];
  const partial = league.inGrid < league.standings.length;
  return card(
    "Head to head",
    view.firstFew("rivals", met, 20, (shown) => table("table.rivals", columns, shown.map(row))),
    partial &&
      html(
        "p.note",
        `Only meetings among the best ${league.inGrid}, and those of a player that --player named.`,
      ),
  );
}

function conditionsCard(view, standings) {
  const names = [...new Set(standings.flatMap((standing) => Object.keys(standing.conditions ?? {})))].sort();
  if (names.length === 0) return null;
  const rate = (share) => (share == null ? "–" : Math.round(100 * share));
  const cell = (rates) => [
    html("strong", rate(rates?.met)),
    html("span.denied", `/ ${rate(rates?.denied)}`),
  ];
  const row = (standing) => [nameLink(standing.name), ...names.map((name) => cell(standing.conditions?.[name]))];
  const columns = new Map([["Player", ".lead"], ...names.map((condition) => [condition, ".num"])]);
  const found = standings.filter((standing) => view.matches(standing.name));
  return card(
    "Conditions",
    view.firstFew("conditions", found, 20, (shown) => table("table.stacked", columns, shown.map(row))),
    html("p.note", "How often it met each condition / denied it to its opponent, in %."),
  );
}

/** Returns the cards of a league's page. The narrower the view, the sooner come its games. */
function leagueSections(view) {
  const { league } = view.overview;
  const standings = standingsCard(view, league.standings);
  const games = gamesCard(view);
  const faults = faultCards(view);
  if (view.rival) return [rivalsCard(view, league), games, faults, standings];
  const conditions = conditionsCard(view, league.standings);
  if (view.player) return [standings, games, faults, rivalsCard(view, league), conditions];
  return [standings, gridCard(view, league), conditions, faults, games];
}
