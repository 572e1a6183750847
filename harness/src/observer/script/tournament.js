// The tournament observer: all of it, or narrowed to one player and perhaps one rival.

const tournamentTitle = ({ game, format }) =>
  `${capital(game)} ${format === "single" ? "game" : format}`;

class TournamentView {
  constructor(wanted) {
    this.overview = DATA.overview;
    this.indices = new Map(this.overview.players.map(({ name }, index) => [name, index]));
    const known = (key) => (this.indices.has(wanted.get(key)) ? wanted.get(key) : null);
    this.player = known("player");
    this.rival = this.player && known("rival");
    this.search = "";
    /** What the user has unfolded or picked, so that it outlasts a repaint. */
    this.choices = new Map();
    this.games = [];
    this.summary = html("div");
    this.sections = html("div");
    this.content = [html("div.row.heading", this.summary, this.tools()), this.sections];
  }

  tools() {
    const input = (event) => {
      this.search = event.target.value.trim().toLowerCase();
      this.draw();
    };
    const search = html("input", {
      type: "search",
      placeholder: "Find a player",
      "aria-label": "Find a player",
      input,
    });
    const number = html("input", {
      type: "number",
      min: 1,
      required: "",
      placeholder: "Game",
      "aria-label": "Game number",
    });
    const submit = (event) => {
      event.preventDefault();
      location.hash = address({ game: number.valueAsNumber });
    };
    return html(
      "div.row",
      !this.player && search,
      html("form.row", { submit }, number, html("button", "Open")),
    );
  }

  named() {
    return [this.player, this.rival].filter(Boolean);
  }

  matches(name) {
    return this.player ? this.named().includes(name) : name.toLowerCase().includes(this.search);
  }

  choose(key, value) {
    this.choices.set(key, value);
    this.draw();
  }

  /** Draws the first few of `items`, with buttons for more, so that a long list opens quickly. */
  some(key, items, few, draw) {
    const shown = this.choices.get(key) ?? few;
    const button = (label, wanted) =>
      html(
        "button",
        {
          type: "button",
          "data-key": `${key} ${label.slice(0, 8)}`,
          click: () => this.choose(key, wanted),
        },
        label,
      );
    const more = html(
      "div.row.more",
      items.length > 3 * shown && button("Show more", 3 * shown),
      button(`Show all ${grouped(items.length)}`, Infinity),
    );
    if (items.length === 0 && this.search !== "") return html("p.note", "No player matches.");
    return [draw(items.slice(0, shown)), items.length > shown && more];
  }

  /** Catches up with `DATA.overview`. */
  async refresh() {
    this.overview = DATA.overview;
    const players = this.named().map((name) => this.indices.get(name));
    // Once a server has gone, the last list is still worth showing.
    this.games = await loadListing(players).catch(() => this.games);
    this.draw();
  }

  draw() {
    const { overview } = this;
    const { players, played, planned, shard, options, finished } = overview;
    const settings = Object.entries(options).filter(
      ([, value]) => value !== false && typeof value !== "object",
    );
    const facts = [
      count(players.length, "player"),
      planned && !finished
        ? `${grouped(played)} of ${count(planned, "game")}`
        : count(played, "game"),
      ...(shard ? [`shard ${shard.index} of ${shard.count} only`] : []),
      ...settings.map(([key, value]) => `${key.replaceAll("_", " ")}: ${value}`),
    ];
    const names = this.named().map((name, at) => [at > 0 && " against ", nameText(name)]);
    fill(this.summary, [
      html("h1", this.player ? names : tournamentTitle(overview)),
      html("p.muted", facts.join(" · ")),
      planned && !finished ? meter(played / planned, "Games played") : null,
    ]);
    repaint(this.sections, [
      overview.league ? leagueSections(this) : knockoutSections(this),
      gamesCard(this),
    ]);
  }
}

function cheaters(view) {
  const { players, faults, league } = view.overview;
  const found = faults.filter((it) => view.matches(players[it.player].name));
  const entry = ({ player, count: times, first }) => {
    const { at } = first;
    const turn = at?.turn > 0 ? `, turn ${at.turn}` : "";
    const place = at
      ? html("a", { href: address(at) }, `game ${at.game}${turn}`)
      : first.opening
        ? "before the first game"
        : "after its last game";
    const often = times > 1 ? ` in ${count(times, "game")}, first` : "";
    const line = html(
      "p",
      html("strong", nameLink(players[player].name)),
      html("span.bad", ` ${first.phrase}`),
      `${often} ${faultPlace(first)}: `,
      place,
    );
    return html("div.cheater", line, faultDetails(first));
  };
  const title = league ? "Forfeits" : `Cheaters: ${grouped(found.length)}`;
  return (
    found.length > 0 &&
    card(
      title,
      view.some("cheaters", found, 10, (shown) => shown.map(entry)),
    )
  );
}

function gamesCard(view) {
  const name = (game, seat) => view.overview.players[game.players[seat]].name;
  const result = (game) => {
    const seat = (place, mark) => (it) => {
      const goal = game.goals?.[it];
      const condition = goal && html("span.note", ` ${goal.name} ${goal.met ? "✓" : "✕"}`);
      const score = place !== null && seatScore(game, it);
      return html(place === 0 ? "strong" : "span", mark, nameText(name(game, it)), condition, score);
    };
    const ranked = game.ranks.map((rank, place) =>
      rank.map((it) =>
        seat(place, html("span.note", `${rank.length > 1 ? "=" : ""}${ordinal(place + 1)} `))(it),
      ),
    );
    const ejected = range(game.players.length).filter((it) => !game.ranks.flat().includes(it));
    return html(
      "div.names",
      ranked,
      ejected.map((it) => seat(null, html("span.note.bad", "ejected "))(it)),
    );
  };
  const columns = new Map([
    ["Game", ".game"],
    ["Round", ".game.wide"],
    ["Result", ""],
  ]);
  const row = (game) => [
    html("a", { href: address({ game: game.number }) }, `Game ${game.number}`),
    game.round,
    result(game),
  ];
  const found = view.games.filter((game) =>
    game.players.some((_, seat) => view.matches(name(game, seat))),
  );
  const flags =
    view
      .named()
      .map((it) => `--player=${shellWord(it)}`)
      .join(" ") || "--games 1-50";
  const statement = DATA.live
    ? "The latest games. Any other opens by its number."
    : [
        `This page holds ${DATA.selection}. `,
        DATA.listed.length < view.overview.played && ["For others, ", howToGet(flags)],
      ];
  return card(
    "Games",
    html("p.note.selection", statement),
    found.length > 0 &&
      view.some("games", found, 20, (shown) => table("table.games", columns, shown.map(row))),
  );
}
