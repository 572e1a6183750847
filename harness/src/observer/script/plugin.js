// Draws any game that has no script of its own. All that a game gives is shown as text or as an
// image, so that none of it can run.

/** A longer list of moves leads back to the earlier ones. */
const LISTED_MOVES = 200;
const SVG_NAMESPACES = {
  xmlns: "http://www.w3.org/2000/svg",
  "xmlns:xlink": "http://www.w3.org/1999/xlink",
};

/** An image must declare its namespaces, which authors who are used to HTML leave out. */
function imageAddress(source) {
  const [opening] = source.match(/^(?:"[^"]*"|'[^']*'|[^>])*/);
  const missing = Object.entries(SVG_NAMESPACES)
    .filter(([name]) => !new RegExp(`\\s${name}\\s*=`).test(opening))
    .map(([name, value]) => ` ${name}="${value}"`);
  const whole = `<svg${missing.join("")}${source.slice("<svg".length)}`;
  return `data:image/svg+xml;charset=utf-8,${encodeURIComponent(whole)}`;
}

/** JSON text with a line for each key of an outer object. Parsing it would round its numbers. */
function spaced(json) {
  let depth = 0;
  return json.replace(/"(?:[^"\\]+|\\.)*"?|[[\]{},:]/g, (mark) => {
    if (mark === "[" || mark === "{") depth += 1;
    if (mark === "]" || mark === "}") depth -= 1;
    if (mark === "," && depth === 1 && json.startsWith("{")) return ",\n ";
    return mark === "," || mark === ":" ? `${mark} ` : mark;
  });
}

class PluginDrawing {
  constructor() {
    this.picture = html("figure.card.picture");
    /** How many pictures have been asked for, and which of them is on show. */
    this.asked = this.shown = 0;
    /** Kept from step to step, so that it stays folded or unfolded. */
    this.seen = null;
  }

  /** The game's own picture has colours for its seats, which any of ours would contradict. */
  colour() {
    return "slate";
  }

  moment(_, step) {
    return `Turn ${step.turn}`;
  }

  draw(scene) {
    const { playback, frame, verdict } = scene;
    const isDrawn = frame.drawing !== undefined;
    if (isDrawn) this.paint(frame.drawing.join(""));
    const seen = frame.view !== undefined && this.view(scene, isDrawn);
    const undrawn =
      playback.undrawn !== undefined &&
      card("The positions cannot be shown", html("p.reason", playback.undrawn));
    return [
      html("div", undrawn, isDrawn ? this.picture : [seen, verdict]),
      html("div", isDrawn && verdict, this.seats(scene), this.moves(scene), isDrawn && seen),
    ];
  }

  /** The last image stays until the next has loaded, so that stepping does not flicker. */
  paint(drawing) {
    const turn = ++this.asked;
    const show = (...content) => {
      if (turn < this.shown) return;
      this.shown = turn;
      repaint(this.picture, content);
    };
    const text = () => html("pre.scroll", { tabindex: 0 }, drawing);
    const source = drawing.trimStart();
    if (!source.startsWith("<svg")) return show(text());
    const image = html("img", {
      alt: "The game's drawing of this position",
      load: () => {
        // Its backing then reaches no further than the picture does.
        const ratio = image.naturalWidth / image.naturalHeight;
        if (ratio > 0) image.style.setProperty("--ratio", ratio);
        show(image);
      },
      error: () => show(html("p.bad", "The game's drawing is not valid SVG. Its text is:"), text()),
      src: imageAddress(source),
    });
  }

  view({ playback, step, frame }, isDrawn) {
    this.seen ??= html("details.card.seen", { open: isDrawn ? null : "" });
    const player = who(playback.names[step.seat], step.seat, this.colour());
    repaint(this.seen, [
      html("summary", { "data-key": "view" }, "What ", player, " was shown"),
      html("pre", { tabindex: 0 }, spaced(frame.view)),
    ]);
    return this.seen;
  }

  seats({ playback, step, at }) {
    const earlier = playback.steps.slice(0, at + 1);
    const ejected = new Map(earlier.filter((it) => it.fault).map((it) => [it.seat, it.fault]));
    const line = (name, seat) => {
      const [acting, gone] = [seat === step.seat, ejected.has(seat)];
      return html(
        `div.seat${classes({ acting, gone })}`,
        who(name, seat, this.colour()),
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
    const line = ({ turn, seat, move, fault }, place) =>
      jump(
        start + place,
        html("span.note", turn),
        who(playback.names[seat], seat, this.colour()),
        fault ? faultPhrase(fault) : html("code", move),
      );
    const earlier = start > 0 && jump(start - 1, `‹ ${count(start, "earlier move")}`);
    const lines = playback.steps.slice(start, end).map(line);
    return card("Moves", html("div.moves", html("ol", earlier, lines)));
  }
}
