// How long each move took and what its player printed, and small charts that lead to a move.

const CHART = { width: 600, height: 60 };

/** Such as "0.42 ms" or "12.3 s". */
function duration(micros) {
  const [value, unit] = micros < 1e6 ? [micros / 1e3, "ms"] : [micros / 1e6, "s"];
  return `${Number(value.toPrecision(value < 1 ? 2 : 3))} ${unit}`;
}

/** The card of one step. It is null for a game whose times were not kept. */
function moveCard(step, player) {
  if (step.micros === undefined) return null;
  return html(
    "section.card.timing",
    html(
      "p",
      player,
      ` took ${duration(step.micros)}`,
      step.bankMicros !== undefined && `, leaving ${duration(step.bankMicros)} in its bank`,
      ". ",
      step.warned && html("strong.bad", "That earned a warning."),
    ),
    step.output !== undefined && html("pre.printed", { tabindex: 0, "aria-label": "What it printed" }, step.output),
  );
}

class Timeline {
  /** `colours` is by seat, and `go` shows the step at a place. */
  constructor({ steps, names }, colours, go) {
    this.steps = steps;
    this.colours = colours;
    this.go = go;
    this.width = CHART.width / steps.length;
    this.cursors = [];
    const charts = [
      steps.some((step) => step.micros > 0) && this.times(),
      steps.some((step) => step.scores) && this.scores(names.length),
    ].filter(Boolean);
    this.element = charts.length > 0 ? html("section.card.timeline", charts) : null;
  }

  times() {
    const longest = this.steps.reduce((most, step) => Math.max(most, step.micros ?? 0), 1);
    const bar = (step, at) => {
      if (step.micros === undefined) return null;
      const height = Math.max(1.5, (CHART.height * step.micros) / longest);
      const place = { x: at * this.width, y: CHART.height - height, width: this.width * 0.8, height };
      return this.inColour("rect", step.seat, place, { warned: step.warned || step.fault });
    };
    return this.chart(`Time for each move, up to ${duration(longest)}`, this.steps.map(bar));
  }

  scores(seats) {
    const all = this.steps.flatMap((step) => step.scores ?? []);
    const least = all.reduce((one, other) => Math.min(one, other));
    const most = all.reduce((one, other) => Math.max(one, other));
    const y = (score) => CHART.height - 2 - ((CHART.height - 4) * (score - least)) / (most - least || 1);
    const line = (seat) => {
      const point = (step, at) => (step.scores ? `${(at + 0.4) * this.width},${y(step.scores[seat])}` : "");
      return this.inColour("polyline", seat, { points: this.steps.map(point).join(" ") });
    };
    return this.chart(`Scores, from ${least} to ${most}`, range(seats).map(line));
  }

  inColour(tag, seat, attributes, flags = {}) {
    const colour = this.colours[seat];
    const isNamed = !colour.startsWith("#");
    const own = colour === "slate" ? `.seat-${seat % 4}` : isNamed ? `.${colour}` : "";
    return svg(`${tag}${own}${classes(flags)}`, { ...attributes, style: isNamed ? null : `--fill: ${colour}` });
  }

  chart(title, marks) {
    const cursor = svg("rect.cursor", { y: 0, width: this.width * 0.8, height: CHART.height });
    this.cursors.push(cursor);
    const click = (event) => {
      const { left, width } = event.currentTarget.getBoundingClientRect();
      this.go(Math.min(this.steps.length - 1, Math.floor(((event.clientX - left) / width) * this.steps.length)));
    };
    const viewBox = `0 0 ${CHART.width} ${CHART.height}`;
    const picture = svg("svg", { viewBox, preserveAspectRatio: "none", role: "img", "aria-label": title, click }, cursor, marks);
    return html("figure", html("figcaption.note", title), picture);
  }

  show(at) {
    for (const cursor of this.cursors) cursor.setAttribute("x", at * this.width);
  }
}
