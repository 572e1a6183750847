// Pieces that several views use.

/**
 * A compiled-in game's script adds its drawing here, under the game's name. A drawing has
 * `colour(frame, seat)`, `moment(frame, step)` and `draw(scene)`; `GameView.show` makes the scene.
 */
const DRAWINGS = {};

/** Outlines about the origin, which the seats take in turn. */
const SHAPES = [
  "M-11 0a11 11 0 1 0 22 0a11 11 0 1 0-22 0",
  "M-10-10h20v20h-20z",
  "M0-13.5L13.5 0L0 13.5L-13.5 0z",
  "M0-14.5L13.5 9h-27z",
  "M-6.2-10.8h12.4L12.5 0L6.2 10.8h-12.4L-12.5 0z",
];

/** Returns a game's colour as `#rrggbb`, or null if the browser knows no such colour. */
function hexColour(colour) {
  if (colour === undefined || !CSS.supports("color", colour)) return null;
  hexColour.canvas ??= html("canvas").getContext("2d");
  hexColour.canvas.fillStyle = colour;
  return /^#[\da-f]{6}$/.test(hexColour.canvas.fillStyle) ? hexColour.canvas.fillStyle : null;
}

function isLight(hex) {
  const [red, green, blue] = hex.match(/\w\w/g).map((digits) => parseInt(digits, 16));
  return 0.299 * red + 0.587 * green + 0.114 * blue > 150;
}

/** `colour` is a class of game.css, or `#rrggbb`. */
function piece(seat, colour, transform) {
  const outline = svg("path", { d: SHAPES[seat % SHAPES.length] });
  const small = seat + 1 >= 10;
  const number = svg(`text${classes({ small })}`, { y: small ? 3.8 : 4.8 }, seat + 1);
  if (!colour.startsWith("#")) return svg(`g.piece.${colour}`, { transform }, outline, number);
  const style = `--fill: ${colour}`;
  return svg(`g.piece.${isLight(colour) ? "white" : "black"}`, { transform, style }, outline, number);
}

function token(seat, colour) {
  const label = colour.startsWith("#") ? `seat ${seat + 1}` : `seat ${seat + 1}, ${colour}`;
  return svg(
    "svg.token",
    { viewBox: "-15 -15 30 30", role: "img", "aria-label": label },
    piece(seat, colour),
  );
}

const nameText = (name) => html("bdi.name", name);
const nameLink = (name) =>
  html("a.name", { href: address({ player: name }), dir: "auto" }, name);
const gameLink = (number) => html("a", { href: address({ game: number }) }, `Game ${number}`);
const who = (name, seat, colour) => html("span.who", token(seat, colour), nameText(name));
const card = (title, ...content) => html("section.card", html("h2", title), content);
/** Says why a page shows something other than what its address names. */
const notice = (...text) => html("p.notice", { role: "status" }, text);
const meter = (share, label) =>
  html("div.meter", { style: `--value: ${percent(share)}`, role: "img", "aria-label": label });

/**
 * `columns` maps each heading to its cells' classes. A row is a list of the cells' contents.
 * Each cell knows its heading, which a `.stacked` table shows beside it on a narrow screen.
 */
function table(spec, columns, rows) {
  const kinds = [...columns.values()];
  const labels = [...columns.keys()].map((heading) => (typeof heading === "string" ? heading : null));
  const headings = [...columns].map(([heading, kind]) =>
    html(`th${kind}`, { scope: "col" }, heading),
  );
  const body = rows.map((cells) =>
    html(
      "tr",
      cells.map((cell, at) => html(`td${kinds[at]}`, { "data-label": labels[at] }, [cell])),
    ),
  );
  return html("div.scroll", html(spec, html("thead", html("tr", headings)), html("tbody", body)));
}

/** Ranks, best first, each a list of elements. */
function podium(ranks) {
  const place = (rank, index) => [html("span.muted", ordinal(index + 1)), html("div.names", rank)];
  return html("div.podium", ranks.map(place));
}

/** A game's own score for a seat, which may be of any size. */
const scoreText = (score) =>
  (Number.isInteger(score) ? String(score) : String(Number(score.toPrecision(6)))).replace("-", "−");

/** Null for a game that has no scores. */
const seatScore = ({ scores }, seat) =>
  scores?.length > 0 ? html("span.score", { title: "Score" }, scoreText(scores[seat])) : null;

function faultDetails(fault) {
  const [summary, ...more] = (fault.reason ?? "").split("\n");
  return [
    summary ? html("p.reason", summary) : null,
    more.length > 0 && html("pre", { tabindex: 0 }, more.join("\n")),
    fault.reply ? html("p.note", "Its reply: ", html("code", fault.reply)) : null,
    fault.log
      ? [html("p.note", "The end of its output:"), html("pre", { tabindex: 0 }, fault.log)]
      : null,
  ];
}

/** A forced loss counts as an ejection, but no player could have avoided it. */
const faultTone = ({ forced }) => (forced ? "warm" : "bad");
const faultPhrase = (fault) =>
  html(`span.${faultTone(fault)}`, fault.forced ? "had no legal move" : fault.phrase);
const ejectedText = (spec, fault) =>
  html(`${spec}.${faultTone(fault)}`, fault.forced ? "no legal move" : "✕ ejected");
const FORCED = "Any reply would have lost there, so this is not cheating.";

const faultPlace = (fault) =>
  `in ${fault.call}${fault.line == null ? "" : `, at line ${fault.line}`}`;

/** How to get games that this page does not hold. `flags` picks them. */
function howToGet(flags) {
  if (DATA.record === null) return null;
  const command = (rest) => html("code", `xadmin view ${shellWord(DATA.record)} ${rest}`);
  const serve = command("--serve");
  return ["For others, ", command(flags), " writes a page with them, and ", serve, " opens any game."];
}

const shellWord = (word) =>
  /^[\w./+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
