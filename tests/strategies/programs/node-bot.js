#!/usr/bin/env node
// A Melburnia program in Node: it pushes its own column as far as it can go.
const setup = JSON.parse(process.env.XADMIN_SETUP);
console.error(`playing by the ${setup.options.rules} rules`); // Standard error is the log.

function takeTurn(data, [condition, column]) {
  const row = Object.fromEntries(Object.keys(data).map((name) => [name, 0]));
  row[column] = ["Min", "SumNeg"].includes(condition) ? -1023 : 1023;
  return row;
}

require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const [name, args] = JSON.parse(line);
  console.log(JSON.stringify(name === "take-turn" ? takeTurn(...args) : "void"));
});
