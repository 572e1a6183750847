// Shows any game that has no script of its own: its drawing, its seats and its moves.

/** A longer list of moves leads back to the earlier ones. */
const LISTED_MOVES = 200;

/** A move as its game names it. The reply that makes it is there for the player's author. */
const moveText = (reply, name) =>
  name === undefined || name === reply
    ? html("code", reply)
    : [html("span.move-name", name), " ", html("code.muted", reply)];

class PluginDrawing {
  constructor(playback) {
    this.playback = playback;
    this.picture = new Picture(playback);
    /** Kept from step to step, so that it stays folded or unfolded. */
    this.seen = null;
  }

  /** A game that names no colours may still draw some, which any of ours would contradict. */
  colour(_, seat) {
    return hexColour(this.playback.colours?.[seat]) ?? "slate";
  }

  who(seat) {
    return who(this.playback.names[seat], seat, this.colour(null, seat));
  }

  moment(_, step) {
    return `Turn ${step.turn}`;
  }

  draw(scene) {
    const { playback, frame, verdict } = scene;
    const isDrawn = frame.drawing !== undefined;
    if (isDrawn) this.picture.paint(frame.drawing.join(""));
    const seen = frame.view !== undefined && this.view(scene, isDrawn);
    const undrawn =
      playback.undrawn !== undefined &&
      card("The positions cannot be shown", html("p.reason", playback.undrawn));
    return [
      html("div", undrawn, isDrawn ? this.picture.element : [seen, verdict]),
      html("div", isDrawn && verdict, this.seats(scene), scene.timing, this.moves(scene), this.choices(scene), isDrawn && seen),
    ];
  }

  view({ step, frame }, isDrawn) {
    this.seen ??= html("details.card.seen", { open: isDrawn ? null : "" });
    repaint(this.seen, [
      html("summary", { "data-key": "view" }, "Shown to ", this.who(step.seat)),
      html("pre", { tabindex: 0 }, spaced(frame.view)),
    ]);
    return this.seen;
  }

  /** What the acting player could have played, with its choice marked. */
  choices({ step, frame }) {
    if (frame.legal === undefined) return null;
    const choice = ([reply, name]) =>
      html(`li${classes({ chosen: reply === step.move })}`, { title: reply }, name ?? reply);
    const unlisted = frame.legalCount - frame.legal.length;
    return card(
      count(frame.legalCount, "legal move"),
      html("ul.legal", frame.legal.map(choice), unlisted > 0 && html("li.muted", `${grouped(unlisted)} more`)),
    );
  }

  seats({ playback, step, at }) {
    const earlier = playback.steps.slice(0, at + 1);
    const ejected = new Map(earlier.filter((past) => past.fault).map((past) => [past.seat, past.fault]));
    const line = (_, seat) => {
      const [acting, gone] = [seat === step.seat, ejected.has(seat)];
      return html(
        `div.seat${classes({ acting, gone })}`,
        this.who(seat),
        playback.seatNames?.[seat] && html("span.note", playback.seatNames[seat]),
        gone ? ejectedText("span", ejected.get(seat)) : html("span", acting && "▸ acts"),
      );
    };
    return html("section.card", { "aria-label": "Players" }, playback.names.map(line));
  }

  moves({ playback, at, go }) {
    const end = Math.min(at + 1, playback.steps.length - 1);
    const start = Math.max(0, end - LISTED_MOVES);
    const jump = (to, ...content) => {
      const current = to === at ? "step" : null;
      const attributes = { type: "button", "data-key": `move ${to}`, "aria-current": current };
      return html("li", html("button", { ...attributes, click: () => go(to) }, content));
    };
    const line = ({ turn, seat, move, name, fault }, place) =>
      jump(
        start + place,
        html("span.note", turn),
        this.who(seat),
        fault ? faultPhrase(fault) : moveText(move, name),
      );
    const earlier = start > 0 && jump(start - 1, `‹ ${count(start, "earlier move")}`);
    const lines = playback.steps.slice(start, end).map(line);
    return card("Moves", html("div.moves", html("ol", earlier, lines)));
  }
}
