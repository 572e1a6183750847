// Shows a game's own drawing, as text or as an image, so that none of it can run.

/** How many of a game's positions are measured, to give its text one size throughout. */
const MEASURED_POSITIONS = 50;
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

const isImage = (drawing) => drawing.trimStart().startsWith("<svg");

class Picture {
  constructor(playback) {
    this.element = html("figure.card.picture");
    /** Kept from step to step, so that it stays scrolled to the same place. */
    this.text = html("pre", { tabindex: 0 });
    /** How many drawings have been asked for, and which of them is on show. */
    this.asked = this.shown = 0;
    this.columns = this.rows = 1;
    const last = playback.steps.length - 1;
    const stride = Math.ceil((last + 1) / MEASURED_POSITIONS);
    for (let at = last; at >= 0; at -= stride) this.measure(playback.frameAt(at).drawing?.join(""));
  }

  /** Makes room for a text. The style sizes the letters so that the largest one fills the card. */
  measure(drawing) {
    if (drawing === undefined || isImage(drawing)) return;
    const lines = drawing.trimEnd().split("\n");
    this.rows = Math.max(this.rows, lines.length);
    this.columns = lines.reduce((most, line) => Math.max(most, line.length), this.columns);
    this.text.style.setProperty("--text-rows", this.rows);
    this.text.style.setProperty("--text-columns", this.columns);
  }

  /** The last image stays until the next has loaded, so that stepping does not flicker. */
  paint(drawing) {
    const turn = ++this.asked;
    const show = (...content) => {
      if (turn < this.shown) return;
      this.shown = turn;
      if (content.includes(this.text)) fill(this.text, drawing);
      repaint(this.element, content);
    };
    this.measure(drawing);
    if (!isImage(drawing)) return show(this.text);
    const image = html("img", {
      alt: "The game's drawing of this position",
      load: () => {
        // Its backing then reaches no further than the picture does.
        const ratio = image.naturalWidth / image.naturalHeight;
        if (ratio > 0) image.style.setProperty("--ratio", ratio);
        show(image);
      },
      error: () => show(html("p.bad", "The game's drawing is not valid SVG. Its text is:"), this.text),
      src: imageAddress(drawing.trimStart()),
    });
  }
}
