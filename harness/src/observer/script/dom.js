// Elements are made only here. A string always becomes a text node, never markup.

/** `spec` is a tag and its classes, as in "p.note". Children that are null or false are left out. */
function build(namespace, spec, ...rest) {
  const [tag, ...classes] = spec.split(".").filter(Boolean);
  const element = document.createElementNS(namespace, tag);
  element.classList.add(...classes);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [key, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(key, value);
    else if (value != null) element.setAttribute(key, value);
  }
  return fill(element, rest);
}

function fill(element, children) {
  element.replaceChildren();
  for (const child of [children].flat(Infinity)) {
    if (child != null && child !== false) element.append(child);
  }
  return element;
}

const html = (...parts) => build("http://www.w3.org/1999/xhtml", ...parts);
const svg = (...parts) => build("http://www.w3.org/2000/svg", ...parts);

/** Such as ".acting.gone", from the keys whose values hold. */
const classes = (flags) =>
  Object.keys(flags)
    .map((key) => (flags[key] ? `.${key}` : ""))
    .join("");

/** Like `fill`, but the keyboard's focus and any scrolling stay where they were. */
function repaint(element, children) {
  const identity = (node) => node.dataset.key ?? node.getAttribute("href");
  const twins = (key) =>
    [...element.querySelectorAll("[data-key], [href]")].filter((node) => identity(node) === key);
  const focused = element.contains(document.activeElement) && identity(document.activeElement);
  const which = focused && twins(focused).indexOf(document.activeElement);
  const scrollers = () => [...element.querySelectorAll(".scroll, .picture pre, .seen pre")];
  const places = scrollers().map((scroller) => [scroller.scrollLeft, scroller.scrollTop]);
  fill(element, children);
  scrollers().forEach((scroller, index) => {
    if (places[index]?.some(Boolean)) scroller.scrollTo(...places[index]);
  });
  if (focused) twins(focused)[which]?.focus({ preventScroll: true });
}

const range = (length) => Array.from({ length }, (_, index) => index);
const grouped = (number) => number.toLocaleString("en");
const count = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;
const capital = (word) => word.charAt(0).toUpperCase() + word.slice(1);
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const address = (fields) => `#${new URLSearchParams(fields)}`;

const ORDINALS = new Intl.PluralRules("en", { type: "ordinal" });
const ordinal = (number) =>
  number + { one: "st", two: "nd", few: "rd", other: "th" }[ORDINALS.select(number)];
