// A knockout or a single game. Who went on is read from the next round's tables, or the result.

/** For each player: its tables so far, its place in the result, and whether it cheated. */
function progress({ players, rounds, winners, faults }) {
  const all = players.map((player, index) => ({ ...player, index, tables: [] }));
  const tables = rounds.map(({ tables: seated, games }, round) =>
    seated.map((indices, place) => {
      const [number, ranks] = games[place] ?? [];
      const table = { round, place, number, ranks, seats: indices.map((it) => all[it]) };
      for (const player of table.seats) player.tables.push(table);
      return table;
    }),
  );
  const named = new Map(all.map((it) => [it.name, it]));
  winners?.forEach((rank, place) =>
    rank.forEach((name) => named.has(name) && (named.get(name).place = place)),
  );
  for (const { player } of faults) all[player].cheated = true;
  return { all, tables };
}

function standing(overview, player) {
  const table = player.tables.at(-1);
  if (player.cheated) return html("span.bad", "✕ ejected");
  if (player.place !== undefined) return html("strong.good", `${ordinal(player.place + 1)} place`);
  if (!table) return "waiting";
  if (overview.finished || table.round < overview.rounds.length - 1) {
    return html("span.muted", `out in round ${table.round + 1}`);
  }
  const rank = table.ranks?.findIndex((seats) => seats.includes(table.seats.indexOf(player)));
  return `in round ${table.round + 1}, ${table.ranks ? `${ordinal(rank + 1)} ` : ""}at table ${table.place + 1}`;
}

function bracketTable(view, { round, place, number, ranks, seats }) {
  const rankOf = (seat) => ranks?.findIndex((rank) => rank.includes(seat));
  const order = ranks
    ? [...ranks.flat(), ...range(seats.length).filter((it) => rankOf(it) < 0)]
    : range(seats.length);
  const settled = view.overview.finished || round < view.overview.rounds.length - 1;
  const line = (seat) => {
    const player = seats[seat];
    const ejected = rankOf(seat) < 0;
    const goesOn = player.tables.at(-1).round > round;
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
      html("span.age", { title: "Age: 1 is the oldest" }, `#${player.index + 1}`),
      ejected && html("span.fate.bad", "✕ ejected"),
      on && html("span.fate.good", goesOn ? "goes on →" : "★ wins"),
    );
  };
  const title = html("span", `Table ${place + 1}`);
  const head = ranks
    ? html("a", { href: address({ game: number }) }, title, html("span", `Game ${number} ›`))
    : html("div", title, html("span.muted", "no result yet"));
  return html("div.table", head, order.map(line));
}

/** The result, or who is still in. */
function knockoutLead(view, tables) {
  const { winners } = view.overview;
  const links = (key, names) => view.some(key, names, 40, (shown) => shown.map(nameLink));
  if (winners?.length === 0)
    return card("Result", html("p", "Nobody wins: every player was ejected."));
  if (winners)
    return card("Result", podium(winners.map((rank, place) => links(`rank ${place}`, rank))));
  if (tables.length === 0) return null;
  const left = tables
    .at(-1)
    .flatMap((it) => it.seats)
    .filter((it) => !it.cheated);
  const names = html(
    "div.names",
    links(
      "in",
      left.map((it) => it.name),
    ),
  );
  const note = html("p.note", "Those who lose in this round leave the list when it ends.");
  return card(`Still in for round ${tables.length}: ${count(left.length, "player")}`, names, note);
}

function knockoutSections(view) {
  const { all, tables } = progress(view.overview);
  const round = (seated, index) => {
    const players = seated.reduce((sum, it) => sum + it.seats.length, 0);
    const found = seated.filter((it) => it.seats.some(({ name }) => view.matches(name)));
    return html(
      "div.round",
      html("h3", `Round ${index + 1} `, html("span.muted", count(players, "player"))),
      view.some(`round ${index}`, found, 4, (shown) => shown.map((it) => bracketTable(view, it))),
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
  const row = (it) => [
    it.index + 1,
    nameLink(it.name),
    nameText(it.strategy),
    standing(view.overview, it),
    html("div.names", it.tables.map(link)),
  ];
  const found = all.filter((it) => view.matches(it.name));
  const players = view.some("players", found, 100, (shown) =>
    table("table.players", columns, shown.map(row)),
  );
  const ages = html(
    "p.note",
    "Age is the order of entry: #1 is the oldest. Older players sit and act first.",
  );
  return [
    !view.player && knockoutLead(view, tables),
    tables.length > 0 && card("Bracket", html("div.bracket", tables.map(round))),
    cheaters(view),
    card("Players", players, ages),
  ];
}
