// The tournament observer: all of it, or narrowed to one player and perhaps one rival.

/** A name such as `library:some_game` is code, which a capital letter would misspell. */
function tournamentTitle({ game, format }) {
  const kind = format === "single" ? "game" : format;
  return /[:_]/.test(game) ? `${capital(kind)} of ${game}` : `${capital(game)} ${kind}`;
}

class TournamentView {
  constructor(wanted) {
    this.overview = DATA.overview;
    this.indices = new Map(this.overview.players.map(({ name }, index) => [name, index]));
    const known = (key) => (this.indices.has(wanted.get(key)) ? wanted.get(key) : null);
    this.player = known("player");
    this.rival = this.player && known("rival") !== this.player ? known("rival") : null;
    /** Their indices. */
    this.players = this.named().map((name) => this.indices.get(name));
    this.search = "";
    /** What the user has unfolded or picked, so that it outlasts a repaint. */
    this.choices = new Map();
    /** Which games are listed: only those that the player `lost`, and those `before` a number. */
    this.filter = { lost: false };
    /** Whether the user chose that. */
    this.isFiltered = false;
    this.games = [];
    this.losses = [];
    /** Whether the server could not be asked for the games. */
    this.isCutOff = false;
    this.summary = html("div");
    this.sections = html("div.sections");
    const unknown = ["player", "rival"].filter((key) => wanted.has(key) && known(key) === null);
    this.content = [
      unknown.map((key) => notice("No player is called ", nameText(wanted.get(key)), ".")),
      html("div.row.heading", this.summary, this.tools()),
      this.sections,
    ];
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
  firstFew(key, items, few, draw) {
    const shown = this.choices.get(key) ?? few;
    const button = (label, wanted) =>
      html(
        "button",
        {
          type: "button",
          // The key leaves out the count in "Show all N", so that the button keeps the focus as N grows.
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

  async filterGames(filter) {
    this.filter = filter;
    this.isFiltered = true;
    await this.load();
    this.draw();
  }

  /** Catches up with `DATA.overview`, for the next `draw`. */
  async load() {
    const { players, filter } = this;
    try {
      const losses = this.player ? await loadListing(players, { lost: true }) : [];
      // A player's losses come first, if it has any.
      if (!this.isFiltered) filter.lost = losses.length > 0;
      const games = filter.lost && !filter.before ? losses : await loadListing(players, filter);
      if (filter === this.filter) Object.assign(this, { losses, games, isCutOff: false });
    } catch {
      // Once a server has gone, the last list is still worth showing.
      this.isCutOff = true;
    }
    this.overview = DATA.overview;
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
    repaint(this.sections, overview.league ? leagueSections(this) : knockoutSections(this));
  }
}
