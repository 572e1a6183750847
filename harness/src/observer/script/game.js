// Walks one game's history. A step shows the position in which a player acts, and what it chose.

const MILLISECONDS_A_STEP = 900;
const PRESSED_BY_SPACE = "button, summary, [type=checkbox]";
const ICONS = {
  first: "M2 2h2.5v12H2zM14 2v12L5 8z",
  back: "M11 1.5L4 8l7 6.5 1.5-1.7L7.3 8l5.2-4.8z",
  play: "M4 1.5v13L14.5 8z",
  pause: "M3 2h3.5v12H3zM9.5 2H13v12H9.5z",
  forward: "M5 1.5L12 8l-7 6.5-1.5-1.7L8.7 8 3.5 3.2z",
  last: "M11.5 2H14v12h-2.5zM2 2v12l9-6z",
};

const icon = (name) =>
  svg("svg", { viewBox: "0 0 16 16", "aria-hidden": true }, svg("path", { d: ICONS[name] }));

class GameView {
  constructor(playback, wanted) {
    this.playback = playback;
    this.drawing = playback.plugin ? new PluginDrawing(playback) : DRAWINGS[playback.game];
    const opening = playback.frameAt(0);
    this.colours = playback.names.map((_, seat) => this.drawing.colour(opening, seat));
    this.last = playback.steps.length - 1;
    this.actions = {
      Home: () => this.go(0),
      ArrowLeft: () => this.go(this.at - 1),
      " ": () => (this.timer ? this.pause() : this.play()),
      ArrowRight: () => this.go(this.at + 1),
      // A presenter's clicker sends these.
      PageUp: () => this.go(this.at - 1),
      PageDown: () => this.go(this.at + 1),
      End: () => this.go(this.last),
    };
    this.buttons = {
      first: this.button("first", "First step (Home)", "Home"),
      back: this.button("back", "Step back (left arrow)", "ArrowLeft"),
      play: this.button("play", "Play or pause (space)", " "),
      forward: this.button("forward", "Step forward (right arrow)", "ArrowRight"),
      last: this.button("last", "Last step (End)", "End"),
    };
    const input = () => this.go(this.slider.valueAsNumber);
    this.slider = html("input", {
      type: "range",
      min: 0,
      max: this.last,
      "aria-label": "Step",
      input,
    });
    this.timeline = new Timeline(playback, this.colours, (at) => this.go(at));
    this.caption = html("output");
    this.stage = html(`div.stage.${playback.plugin ? "plugin" : playback.game}`);
    const controls = html("div.controls", Object.values(this.buttons), this.slider, this.caption);
    this.footer = html("div.keys.note");
    const { at, doubt } = this.find(wanted);
    this.notice = doubt && notice(doubt);
    this.content = [controls, this.notice, this.stage, this.footer];
    this.show(at);
  }

  button(name, label, key) {
    const click = this.actions[key];
    return html(
      `button.${name}`,
      { type: "button", title: label, "aria-label": label, click },
      icon(name),
    );
  }

  /** Only the footer changes as a tournament goes on. */
  draw() {
    const [before, after] = neighbours(this.playback.number);
    repaint(this.footer, [
      html("span.wide", "← → step · Home and End jump · space plays"),
      before && html("a", { href: address({ game: before }) }, `‹ Game ${before}`),
      after && html("a", { href: address({ game: after }) }, `Game ${after} ›`),
    ]);
  }

  /** The step that an address names, or else the nearest, with a `doubt` that says so. */
  find(wanted) {
    const { steps } = this.playback;
    const isTurn = (candidate) => String(candidate?.turn) === wanted.get("turn");
    const isSeat = (at) => String(steps[at].seat + 1) === wanted.get("seat");
    // Where steps only count the moves, a fault still knows its true turn.
    const faulty = range(steps.length).find((at) => isTurn(steps[at].fault) && isSeat(at));
    const inTurn = range(steps.length).filter((at) => isTurn(steps[at]));
    const exact = faulty ?? (wanted.has("seat") ? inTurn.find(isSeat) : inTurn[0]);
    if (exact !== undefined || !wanted.has("turn")) return { at: exact ?? 0 };
    const turn = wanted.get("turn");
    if (inTurn.length > 0)
      return { at: inTurn[0], doubt: `Seat ${wanted.get("seat")} has no move in turn ${turn}.` };
    return { at: 0, doubt: `This game has no turn ${turn}, so here is its start.` };
  }

  /** After a mouse click, space should play and not press the same thing again. */
  click(event) {
    if (event.detail > 0 && document.activeElement.matches(PRESSED_BY_SPACE)) {
      document.activeElement.blur();
    }
  }

  key(event) {
    const pressesButton = event.key === " " && event.target.closest(PRESSED_BY_SPACE);
    if (pressesButton || !Object.hasOwn(this.actions, event.key)) return;
    event.preventDefault();
    this.actions[event.key]();
  }

  go(at) {
    this.pause();
    this.move(at);
  }

  move(at) {
    if (at < 0 || at > this.last || at === this.at) return;
    this.notice?.remove();
    this.show(at);
    const { turn, seat } = this.playback.steps[at];
    const fields = { game: this.playback.number, turn, ...(seat !== undefined && { seat: seat + 1 }) };
    // Browsers refuse to change the address as fast as a held key repeats.
    const { hash } = location;
    clearTimeout(this.naming);
    this.naming = setTimeout(
      () => location.hash === hash && history.replaceState(null, "", address(fields)),
      100,
    );
  }

  play() {
    if (this.at === this.last) this.move(0);
    this.timer = setInterval(() => {
      this.move(this.at + 1);
      if (this.at === this.last) this.pause();
    }, MILLISECONDS_A_STEP);
    fill(this.buttons.play, icon("pause")).setAttribute("aria-pressed", true);
  }

  pause() {
    clearInterval(this.timer);
    this.timer = null;
    fill(this.buttons.play, icon("play")).setAttribute("aria-pressed", false);
  }

  leave() {
    this.pause();
  }

  show(at) {
    const { playback, drawing, buttons } = this;
    const step = playback.steps[at];
    const frame = playback.frameAt(at);
    this.at = this.slider.value = at;
    const moment = at === this.last ? "Game over" : drawing.moment(frame, step);
    fill(this.caption, [moment, html("span.muted", ` · ${at + 1} / ${this.last + 1}`)]);
    for (const button of [buttons.first, buttons.back]) button.setAttribute("aria-disabled", at === 0);
    for (const button of [buttons.forward, buttons.last])
      button.setAttribute("aria-disabled", at === this.last);
    const verdict = at === this.last ? this.outcome() : step.fault && this.fault(step);
    const after = at < this.last ? playback.frameAt(at + 1) : undefined;
    const go = (to) => this.go(to);
    const timing = [at < this.last && moveCard(step, this.seated(step.seat)), this.timeline.element];
    const columns = drawing.draw({ playback, at, step, frame, after, verdict, go, timing });
    // A compiled-in game's own script knows nothing of times.
    if (!playback.plugin) columns.at(-1).append(...timing.filter(Boolean));
    this.timeline.show(at);
    repaint(this.stage, columns);
  }

  seated(seat) {
    return who(this.playback.names[seat], seat, this.colours[seat]);
  }

  fault({ seat, fault }) {
    const title = html("h2", this.seated(seat), " ", faultPhrase(fault));
    return html(
      `section.card.fault${classes({ forced: fault.forced })}`,
      title,
      html("p.note", fault.forced ? `A forced loss. ${FORCED}` : `Ejected ${faultPlace(fault)}.`),
      faultDetails(fault),
    );
  }

  outcome() {
    const { number, ranks, steps, scores } = this.playback;
    const placed = (seat) => html("span.who", this.seated(seat), seatScore(this.playback, seat));
    const ejected = ({ turn, seat, fault }) => {
      const href = address({ game: number, turn, seat: seat + 1 });
      return html(
        "p",
        this.seated(seat),
        " ",
        html("a", { href }, faultPhrase(fault)),
        ` ${faultPlace(fault)}`,
      );
    };
    return html(
      "section.card.outcome",
      html("h2", ranks.length === 0 ? "Nobody wins" : ranks[0].length > 1 ? "A draw" : "Result"),
      podium(ranks.map((rank) => rank.map(placed))),
      steps.filter((step) => step.fault).map(ejected),
      scores?.length === 0 && html("p.note", "The game was cut short, so it has no scores."),
    );
  }
}
