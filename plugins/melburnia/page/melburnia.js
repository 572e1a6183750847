// The Melburnia observer: the matrix, a plot of each column, and how near each condition is.

DRAWINGS.melburnia = {
  colour: (_, seat) => ["blue", "orange"][seat],

  moment: ({ turn, turns }) => `Turn ${turn} of ${turns}`,

  draw({ playback, step, frame, after, verdict }) {
    const chosen = after && !step.fault ? [{ ...after.last, turn: frame.turn, chosen: true }] : [];
    const whole = playback.frameAt(playback.steps.length - 1);
    const plots = frame.columns.map((_, column) => plot(frame, whole, column));
    const key = html(
      "p.note",
      "Each column from its first row to its last. A dot has its player's shape.",
    );
    return [
      matrix(frame, [...frame.held, ...chosen]),
      html(
        "div",
        html(
          "section.card.goals",
          frame.seats.map((_, seat) => goal(playback, frame, seat)),
        ),
        verdict,
        html("section.card", html("div.plots", plots, key)),
      ),
    ];
  },
};

/** The tick box that shows every digit. It is made once, so that it stays ticked from step to step. */
const EVERY_DIGIT = html(
  "label.note.digits",
  html("input", { type: "checkbox", "data-key": "digits" }),
  " Show every digit",
);

const seatColour = (seat) => DRAWINGS.melburnia.colour(null, seat);
const seatToken = (seat) => token(seat, seatColour(seat));
/** Returns the seats whose condition is about this column. */
const owners = (frame, column) =>
  range(frame.seats.length).filter((index) => frame.seats[index].column === column);

/** Writes a number in at most five decimal places. One that was cut ends in an ellipsis, and a tiny one has an exponent. */
function brief(value) {
  if (value !== 0 && Math.abs(value) < 0.0001) return Number(value.toPrecision(2)).toExponential();
  return String(value).replace(/(\.\d{5})\d+$/, (_, kept) => `${kept.slice(0, -1)}…`);
}

/**
 * Draws the matrix, with the `pending` rows that have been played but not yet shown to the rival.
 * Every row has its place from the start, so that nothing moves as the matrix grows.
 */
function matrix(frame, pending) {
  const tint = (column) =>
    owners(frame, column).map((seat) => `.owned.${seatColour(seat)}`)[0] ?? "";
  const line = (turn, seat) => {
    const isHere = (row) => row.turn === turn && row.seat === seat;
    const row = frame.rows.find(isHere) ?? pending.find(isHere);
    const cell = (_, column) => {
      const value = row?.values[column];
      const digits = row && [html("span.brief", brief(value)), html("span.exact", value)];
      return html(`td.num${tint(column)}`, digits);
    };
    const flags = {
      second: seat > 0,
      filled: row,
      pending: pending.includes(row),
      chosen: row?.chosen,
    };
    const label = seat === null ? "start" : [seat === 0 && `${turn} `, seatToken(seat)];
    return html(
      `tr${classes(flags)}`,
      html("th.num", { scope: "row" }, label),
      frame.columns.map(cell),
    );
  };
  const heading = (name, column) =>
    html(
      `th.num${tint(column)}`,
      { scope: "col" },
      owners(frame, column).map(seatToken),
      " ",
      nameText(name),
    );
  const body = [
    frame.rows.some((row) => row.seat === null) && line(0, null),
    range(frame.turns).map((turn) => frame.seats.map((_, seat) => line(turn + 1, seat))),
  ];
  const head = html("thead", html("tr", html("th.num", "Turn"), frame.columns.map(heading)));
  return html("section.card", html("table.matrix", head, html("tbody", body)), EVERY_DIGIT);
}

/** Draws one seat's condition, and how near it is to being met. */
function goal(playback, frame, seat) {
  const { condition, column, forfeited, met, nearness, measure } = frame.seats[seat];
  const over = frame.acting === null;
  const judged = over && !frame.seats.some((player) => player.forfeited);
  const reached = met
    ? html("span.tag.good", judged ? "✓ met" : "✓ met so far")
    : html("span.tag.muted", "not met");
  return html(
    `div.goal.${seatColour(seat)}`,
    html(
      `div.seat${classes({ acting: frame.acting === seat })}`,
      who(playback.names[seat], seat, seatColour(seat)),
      frame.acting === seat && html("span.note", "▸ acts"),
      forfeited ? html("span.tag.bad", "✕ forfeited") : reached,
    ),
    html("p", html("strong", condition), " in ", nameText(frame.columns[column])),
    meter(nearness, `${Math.round(100 * nearness)}% of the way`),
    html("p.note", measure),
  );
}

/** Draws one column. It has the scale of the `whole` game, so that it holds still from step to step. */
function plot(frame, whole, column) {
  const all = whole.rows.map((row) => row.values[column]);
  const low = all.length > 0 ? Math.min(...all) : 0;
  const high = all.length > 0 ? Math.max(...all) : 0;
  const places =
    frame.turns * frame.seats.length + frame.rows.filter((row) => row.seat === null).length;
  const across = (place) => 8 + (144 * place) / (places - 1);
  const down = (value) => (high > low ? 78 - 60 * ((value - low) / (high - low)) : 48);
  const points = frame.rows.map((row, place) => [across(place), down(row.values[column])]);
  const dot = ({ seat }, place) =>
    svg(`path.dot.${seatColour(seat) ?? ""}`, {
      d: SHAPES[seat ?? 2],
      transform: `translate(${points[place]}) scale(.27)`,
    });
  const name = frame.columns[column];
  return html(
    "figure.plot",
    html("figcaption", owners(frame, column).map(seatToken), nameText(name)),
    svg(
      "svg",
      {
        viewBox: "0 0 160 96",
        role: "img",
        "aria-label": `${name}, from ${brief(low)} to ${brief(high)}`,
      },
      low < 0 && high > 0 && svg("line", { x1: 0, x2: 160, y1: down(0), y2: down(0) }),
      svg("text", { x: 4, y: 11 }, brief(high)),
      high > low && svg("text", { x: 4, y: 92 }, brief(low)),
      svg("polyline", { points: points.join(" ") }),
      frame.rows.map(dot),
    ),
  );
}
