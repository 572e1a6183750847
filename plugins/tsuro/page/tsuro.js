// The Tsuro observer: the board, who is in, and the hand of whoever acts.

DRAWINGS.tsuro = {
  colour: (frame, seat) => frame.seats[seat].colour,

  moment({ phase, round }) {
    return phase === "rounds" ? `Turn ${round}` : capital(phase.replace("-", " "));
  },

  draw({ playback, step, frame, after, verdict }) {
    const { fault } = step;
    const move = fault ? refusedMove(frame, fault) : after?.last;
    const seats = frame.seats.map((seat, index) =>
      tsuroSeat(playback, seat, index, frame),
    );
    const hand = frame.hand.length > 0 && tsuroHand(playback, step, frame, move, after);
    return [
      html("div", board(frame, move, Boolean(fault))),
      html("div", html("section.card", { "aria-label": "Players" }, seats), verdict, hand),
    ];
  },
};

/** Returns as much of a refused reply as can be drawn. The reply may be any JSON at all. */
function refusedMove(frame, fault) {
  const list = (value) => (Array.isArray(value) ? value : []);
  const reply = list(JSON.parse(fault.reply ?? "null"));
  if (frame.faced) {
    const tried = frame.options.find((option) => option.index === reply[0] && option.rotation === reply[1]);
    return { ...frame.faced, ...tried };
  }
  const [chosen, , x, y] = reply;
  const onBoard = [x, y].every((coordinate) => range(frame.size).includes(coordinate));
  return onBoard && frame.hand.length > 0 ? { x, y, index: list(chosen)[0] } : null;
}

/** Draws one player's line in the list of who is in. */
function tsuroSeat({ names, forced }, { colour, state, round }, seat, frame) {
  const acting = seat === frame.acting;
  const gone = state === "fell" || state === "ejected";
  const when = round ? `in turn ${round}` : "at the start";
  const isForced = state === "ejected" && forced.includes(seat);
  let status = state;
  if (gone) status = `${isForced ? "stuck" : state} ${when}`;
  if (acting) status = "▸ acts";
  return html(
    `div.seat${classes({ acting, gone })}`,
    who(names[seat], seat, colour),
    html("span.note", colour),
    html(state === "ejected" ? `span.${faultTone({ forced: isForced })}` : "span", status),
  );
}

/** Draws one tile of a hand, at one rotation. */
function choice(option, flags, ...captions) {
  const picture = svg("svg", { viewBox: `0 0 ${SIDE} ${SIDE}`, "aria-hidden": true }, tile(option));
  return html(`figure.choice${classes(flags)}`, picture, html("figcaption", captions));
}

/** Draws the hand of the player who acts, with each rotation judged, and what its move does. */
function tsuroHand(playback, { seat, fault }, frame, move, after) {
  const refused = Boolean(fault);
  const rotation = (option) => {
    const { index, rotation: degrees, kind, legal } = option;
    const chosen = index === move?.index && degrees === move.rotation;
    const note = kind === "plain" ? "legal" : kind;
    const judgement = html(legal ? "span.good" : "span.bad", `${legal ? "✓" : "✕"} ${note}`);
    return choice(
      option,
      { chosen, refused, illegal: !legal },
      html("span", `${degrees}°`),
      judgement,
    );
  };
  const rotations = ({ index }, place) => {
    const perTile = frame.options.length / frame.hand.length;
    const options = frame.options.slice(place * perTile, (place + 1) * perTile);
    return html("div", html("h3", `Tile ${index}`), html("div.choices", options.map(rotation)));
  };
  const unrotated = (held) =>
    choice(held, { chosen: held.index === move?.index, refused }, `Tile ${held.index}`);
  const starts = html("p.note", "A first tile may go on a tinted square.");
  const tiles = frame.faced
    ? frame.hand.map(rotations)
    : html("div", html("div.choices", frame.hand.map(unrotated)), starts);
  const player = who(playback.names[seat], seat, frame.seats[seat].colour);
  if (fault) return card(["The hand of ", player], html("div.hand", tiles));

  const port = frame.faced ? "" : `, port ${after.seats[seat].trail[0].to}`;
  const falling = playback.names.filter(
    (_, seat) => frame.seats[seat].state === "in" && after.seats[seat].state !== "in",
  );
  const effects = [
    move.kind === "loop" && "A loop: the tile is not placed. ",
    move.kind === "collision" && "A collision. ",
    falling.length > 0 && [
      "Falling: ",
      falling.map((name, at) => [at > 0 && ", ", nameText(name)]),
    ],
  ];
  return card(
    [player, ` plays tile ${move.index} at ${move.rotation}° on (${move.x}, ${move.y})${port}`],
    html("div.hand", tiles),
    effects.some(Boolean) && html("p", effects),
  );
}
