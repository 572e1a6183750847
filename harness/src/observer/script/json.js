// Lays out JSON text for reading. It is never parsed: that would round its numbers, and the text
// may have been cut short.

/** A list or object that is longer than this gets a line for each item. */
const JSON_WIDTH = 56;
const JSON_TOKEN = /"(?:[^"\\]|\\.)*"?|[[\]{},:]|[^[\]{},:"]+/gs;

/** Returns the items of an open list or object. Each is a list of words and inner groups. */
function jsonGroup(tokens, open) {
  const group = { open, close: "", items: [[]] };
  for (let next = tokens.next(); !next.done; next = tokens.next()) {
    const [token] = next.value;
    if (token === "]" || token === "}") return { ...group, close: token };
    if (token === ",") group.items.push([]);
    else if (token === "[" || token === "{") group.items.at(-1).push(jsonGroup(tokens, token));
    else group.items.at(-1).push(token === ":" ? ": " : token);
  }
  return group;
}

function jsonLine(part) {
  if (typeof part === "string") return part;
  return part.open + part.items.map((item) => item.map(jsonLine).join("")).join(", ") + part.close;
}

function jsonLines(part, indent) {
  const inner = `${indent}  `;
  // A string of several lines, such as a board, is shown as those lines.
  if (typeof part === "string")
    return part.replace(/\\./g, (escape) => (escape === "\\n" ? `\n${inner}` : escape));
  const line = jsonLine(part);
  const isFlat = part.open === "[" && part.items.flat().every((word) => typeof word === "string");
  if ((isFlat || indent.length + line.length <= JSON_WIDTH) && !line.includes("\\n")) return line;
  const items = part.items.map((item) => inner + item.map((own) => jsonLines(own, inner)).join(""));
  return `${part.open}\n${items.join(",\n")}\n${indent}${part.close}`;
}

function spaced(json) {
  const { items } = jsonGroup(json.matchAll(JSON_TOKEN), "");
  return items.flat().map((part) => jsonLines(part, "")).join("");
}
