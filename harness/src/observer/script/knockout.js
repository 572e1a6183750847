// A knockout or a single game. Who went on is read from the next round, or the result.

/**
 * For each player: its tables so far, the last round that it reached, its place in the result, and
 * its fault. For each round: its tables, and its byes, who sit it out and go on.
 */
function progress({ players, rounds: played, winners, faults, ranksThatGoOn = 1 }) {
  const all = players.map((player, index) => ({ ...player, index, tables: [] }));
  for (const { player, first } of faults) all[player].fault ??= first;
  let entering = all.filter((contender) => !contender.fault?.opening);
  const rounds = played.map(({ tables: seated, games }, round) => {
    const tables = seated.map((indices, place) => {
      const [number, ranks] = games[place] ?? [];
      return { round, place, number, ranks, seats: indices.map((index) => all[index]) };
    });
    for (const table of tables) {
      for (const player of table.seats) {
        player.tables.push(table);
        player.reached = round;
      }
      // A seat with no rank and no fault was held, because the game broke on it.
      table.seats.forEach((player, seat) => {
        if (table.ranks && !table.ranks.flat().includes(seat) && !player.fault) player.isHeld = true;
      });
    }
    const byes = entering.filter((contender) => contender.reached !== round);
    for (const player of byes) player.reached = round;
    const best = ({ ranks = [], seats }) =>
      ranks.slice(0, ranksThatGoOn).flatMap((rank) => rank.map((seat) => seats[seat]));
    entering = [...tables.flatMap(best), ...byes];
    return { tables, byes };
  });
  const named = new Map(all.map((contender) => [contender.name, contender]));
  winners?.forEach((rank, place) =>
    rank.forEach((name) => named.has(name) && (named.get(name).place = place)),
  );
  return { all, rounds };
}

function standing(overview, player) {
  const { fault, place, reached } = player;
  if (fault) return ejectedText("span", fault);
  if (player.isHeld) return html("span.muted", "held, since a game broke on it");
  if (place !== undefined) return html("strong.good", `${ordinal(place + 1)} place`);
  if (reached === undefined) return "waiting";
  if (overview.finished || reached < overview.rounds.length - 1) {
    return html("span.muted", `out in round ${reached + 1}`);
  }
  const table = player.tables.at(-1);
  if (table?.round !== reached) return `sits out round ${reached + 1}, and goes on`;
  const rank = table.ranks?.findIndex((seats) => seats.includes(table.seats.indexOf(player)));
  return `in round ${reached + 1}, ${table.ranks ? `${ordinal(rank + 1)} ` : ""}at table ${table.place + 1}`;
}

const age = (player) => html("span.age", { title: "Age: 1 is the oldest" }, `#${player.index + 1}`);

function byeTable(byes) {
  const line = (player) =>
    html("div.on", html("span.place", "–"), nameLink(player.name), age(player));
  const head = html("div", html("span", "Bye"), html("span.muted", "sits out, and goes on"));
  return html("div.table.byes", head, byes.map(line));
}

function bracketTable(view, { round, place, number, ranks, seats }) {
  const rankOf = (seat) => ranks?.findIndex((rank) => rank.includes(seat));
  const order = ranks
    ? [...ranks.flat(), ...range(seats.length).filter((seat) => rankOf(seat) < 0)]
    : range(seats.length);
  const settled = view.overview.finished || round < view.overview.rounds.length - 1;
  const line = (seat) => {
    const player = seats[seat];
    const ejected = rankOf(seat) < 0;
    const goesOn = player.reached > round;
    const on = goesOn || player.place === 0;
    const flags = {
      on,
      out: ejected || (settled && !on),
      found: view.search !== "" && view.matches(player.name),
    };
    return html(
      `div${classes(flags)}`,
      html("span.place", ranks && !ejected ? ordinal(rankOf(seat) + 1) : "–"),
      nameLink(player.name),
      age(player),
      ejected && (player.isHeld ? html("span.fate.muted", "held") : ejectedText("span.fate", player.fault)),
      on && html("span.fate.good", goesOn ? "goes on →" : "★ wins"),
    );
  };
  const title = html("span", `Table ${place + 1}`);
  const head = ranks
    ? html("a", { href: address({ game: number }) }, title, html("span", `Game ${number} ›`))
    : html("div", title, html("span.muted", "no result yet"));
  return html("div.table", head, order.map(line));
}

function whyNobodyWins({ faults, players }, all) {
  if (all.some((contender) => contender.isHeld)) return "a game broke, and its players are held";
  const closing = faults.find(({ first }) => !first.at && !first.opening);
  if (closing) return `every player that was left at the end failed in ${closing.first.call}`;
  const ejected = new Set(faults.map((fault) => fault.player));
  return `every player ${ejected.size < players.length ? "that was still in " : ""}was ejected`;
}

/** The result, or who is still in. */
function knockoutLead(view, all, rounds) {
  const { winners } = view.overview;
  const links = (key, names) => view.firstFew(key, names, 40, (shown) => shown.map(nameLink));
  if (winners?.length === 0)
    return card("Result", html("p", `Nobody wins: ${whyNobodyWins(view.overview, all)}.`));
  if (winners)
    return card("Result", podium(winners.map((rank, place) => links(`rank ${place}`, rank))));
  if (rounds.length === 0) return null;
  const left = all.filter(({ reached, fault, isHeld }) => reached === rounds.length - 1 && !fault && !isHeld);
  const names = html(
    "div.names",
    links(
      "in",
      left.map((contender) => contender.name),
    ),
  );
  const note = html("p.note", "Those who lose in this round leave the list when it ends.");
  return card(`Still in for round ${rounds.length}: ${count(left.length, "player")}`, names, note);
}

function knockoutSections(view) {
  const { all, rounds } = progress(view.overview);
  const round = ({ tables, byes }, index) => {
    const players = tables.reduce((sum, table) => sum + table.seats.length, byes.length);
    const hasMatch = (seats) => seats.some(({ name }) => view.matches(name));
    const found = tables.filter((table) => hasMatch(table.seats));
    const draw = (shown) => shown.map((table) => bracketTable(view, table));
    return html(
      "div.round",
      html("h3", `Round ${index + 1} `, html("span.muted", count(players, "player"))),
      (found.length > 0 || !hasMatch(byes)) && view.firstFew(`round ${index}`, found, 4, draw),
      hasMatch(byes) && byeTable(byes),
    );
  };
  const columns = new Map([
    ["Age", ".num"],
    ["Player", ""],
    ["Strategy", ".wide.muted"],
    ["Status", ""],
    ["Games", ""],
  ]);
  const link = ({ number }) => number && html("a", { href: address({ game: number }) }, number);
  const row = (contender) => [
    contender.index + 1,
    nameLink(contender.name),
    contender.strategy && nameText(contender.strategy),
    standing(view.overview, contender),
    html("div.names", contender.tables.map(link)),
  ];
  const found = all.filter((contender) => view.matches(contender.name));
  const players = view.firstFew("players", found, 100, (shown) =>
    table("table.players", columns, shown.map(row)),
  );
  const ages = html(
    "p.note",
    "Age is the order of entry: #1 is the oldest. Older players sit and act first.",
  );
  return [
    view.player ? gamesCard(view) : knockoutLead(view, all, rounds),
    rounds.length > 0 && card("Bracket", html("div.bracket", rounds.map(round))),
    faultCards(view),
    card("Players", players, ages),
    !view.player && gamesCard(view),
  ];
}
