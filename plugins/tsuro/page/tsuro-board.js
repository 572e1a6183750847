// Tsuro's board in SVG. It knows where ports are drawn, and nothing of how avatars move.

/** The length of a tile's side. */
const SIDE = 60;
/** For each port, its place on a tile and the direction into the tile. */
const PORTS = {
  A: [20, 0, 0, 1],
  B: [40, 0, 0, 1],
  C: [60, 20, -1, 0],
  D: [60, 40, -1, 0],
  E: [40, 60, 0, -1],
  F: [20, 60, 0, -1],
  G: [0, 40, 1, 0],
  H: [0, 20, 1, 0],
};

/** Returns where a port of the square (x, y) is drawn, or a point that far `inward` from it. */
function portPoint(x, y, port, inward = 0) {
  const [across, down, dx, dy] = PORTS[port];
  return [x * SIDE + across + dx * inward, y * SIDE + down + dy * inward];
}

/** Returns the curve from one port to another. It meets both sides squarely, so that curves join. */
function curve(x, y, from, to) {
  const [x1, y1] = PORTS[from];
  const [x2, y2] = PORTS[to];
  const chord = Math.hypot(x2 - x1, y2 - y1);
  // A wide bend is flattened, or it would pass through the centre like the paths that cross it.
  const isWideBend = Math.abs(x2 - x1) === 40 && Math.abs(y2 - y1) === 40;
  const isOnOneSide = chord === 20;
  let reach = Math.round(chord * 0.42);
  if (isWideBend) reach = 11;
  if (isOnOneSide) reach = 16;
  return `C${portPoint(x, y, from, reach)} ${portPoint(x, y, to, reach)} ${portPoint(x, y, to)}`;
}

const square = (spec, { x, y }) =>
  svg(spec, { x: x * SIDE, y: y * SIDE, width: SIDE, height: SIDE, rx: 4 });

function tile({ x = 0, y = 0, index, rotation = 0, paths }, extra = "") {
  const d = paths.map(([from, to]) => `M${portPoint(x, y, from)}${curve(x, y, from, to)}`).join("");
  const title = svg("title", `tile ${index} at ${rotation}°`);
  return svg(`g.tile${extra}`, title, square("rect", { x, y }), svg("path", { d }));
}

/** Draws the way that an avatar has come. The path is there twice, for its outline and its colour. */
function trail({ colour, trail: steps }) {
  const onward = ({ x, y, from, to }) => (from ? curve(x, y, from, to) : `M${portPoint(x, y, to)}`);
  const d = steps.map(onward).join("");
  return svg(`g.trail.${colour}`, svg("path", { d }), svg("path", { d }));
}

/** Draws stripes of each colour where trails share a path, since the last would hide the others. */
function stripes(seats) {
  const users = new Map();
  for (const { colour, trail: steps } of seats) {
    for (const { x, y, from, to } of steps.slice(1)) {
      const [first, second] = [from, to].sort();
      const d = `M${portPoint(x, y, first)}${curve(x, y, first, second)}`;
      users.set(d, [...(users.get(d) ?? []), colour]);
    }
  }
  const stripe = (d, colours, place) =>
    svg(`path.stripe.${colours[place]}`, {
      d,
      pathLength: 2 * colours.length,
      "stroke-dasharray": `1 ${colours.length - 1}`,
      "stroke-dashoffset": place,
    });
  const shared = [...users].filter(([, colours]) => colours.length > 1);
  return shared.map(([d, colours]) => colours.map((_, place) => stripe(d, colours, place)));
}

/** Draws each avatar at the end of its trail, crossed if it is out. Those that share a port fan out. */
function avatars({ seats, acting }) {
  const ends = seats
    .map(({ trail: steps }) => steps.at(-1))
    .map((spot) => spot && portPoint(spot.x, spot.y, spot.to));
  return seats.map(({ colour, state, trail: [start] }, seat) => {
    if (!start) return null;
    const sharers = range(seats.length).filter(
      (other) => String(ends[other]) === String(ends[seat]),
    );
    const angle = (2 * Math.PI * sharers.indexOf(seat)) / sharers.length;
    const spread = sharers.length > 1 ? 8 + 2 * sharers.length : 0;
    const [endX, endY] = ends[seat];
    const x = endX - spread * Math.cos(angle);
    const y = endY - spread * Math.sin(angle);
    const cross = [
      svg("circle.cross-back", { cx: 11, cy: -10, r: 7.5 }),
      svg("path.cross", { d: "M8-13l6 6m0-6l-6 6" }),
    ];
    return [
      piece(seat, colour, `translate(${portPoint(start.x, start.y, start.to)}) scale(.55)`),
      svg(
        "g.avatar",
        { transform: `translate(${x} ${y})` },
        seat === acting && svg("circle.halo", { r: 21 }),
        piece(seat, colour, state === "in" ? "scale(1.2)" : "scale(.9)"),
        state !== "in" && cross,
      ),
    ];
  });
}

/** Draws the board. `move` is where a tile is about to go, with its `paths` if they are known. */
function board(frame, move, refused) {
  const lines = range(frame.size);
  const label = (x, y, text) => svg("text.label", { x, y }, text);
  const isStart = (x, y) => frame.starts.some((spot) => spot.x === x && spot.y === y);
  const extent = frame.size * SIDE + 54;
  const description = `The board, with ${count(frame.tiles.length, "tile")}`;
  return svg(
    "svg.board",
    { viewBox: `-30 -30 ${extent} ${extent}`, role: "img", "aria-label": description },
    lines.map((at) => [label((at + 0.5) * SIDE, -12, at), label(-16, (at + 0.5) * SIDE + 5, at)]),
    lines.map((y) =>
      lines.map((x) => square(`rect.square${classes({ start: isStart(x, y) })}`, { x, y })),
    ),
    frame.tiles.map((placed) => tile(placed, ".placed")),
    move?.paths && tile(move, ".coming"),
    move && square(`rect.target${classes({ refused })}`, move),
    frame.seats.map(trail),
    stripes(frame.seats),
    avatars(frame),
  );
}
