// Where the data comes from: this page, or the server of a live one.

const DATA = JSON.parse(document.getElementById("data").textContent);
/** How many games live.rs lists at once. */
const SERVED_GAMES = 100;

async function ask(path) {
  const response = await fetch(path, { cache: "no-store" });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** The value at a place in a pool, as pool.rs writes it. */
function unpool(pool, place) {
  const part = pool[place];
  if (!Array.isArray(part)) return part;
  const items = part.slice(1).map((item) => unpool(pool, item));
  if (part[0] === null) return items;
  return Object.fromEntries(unpool(pool, part[0]).map((key, index) => [key, items[index]]));
}

/** Makes the changes that playback.rs writes, in place. Returns the changes that undo them. */
function change(frame, changes) {
  const undo = {};
  for (const [key, [value, start, replaced]] of Object.entries(changes)) {
    if (start === undefined) {
      undo[key] = key in frame ? [frame[key]] : [];
      if (value === undefined) delete frame[key];
      else frame[key] = value;
    } else {
      // There may be more items than `splice` can take as arguments.
      const kept = frame[key].splice(start + replaced);
      undo[key] = [frame[key].splice(start), start, value.length];
      for (const item of value.concat(kept)) frame[key].push(item);
    }
  }
  return undo;
}

/** A function from a step's place to its frame. It holds one frame, and walks it to and fro. */
function framesOf(steps) {
  const [frame, undos] = [{}, []];
  return (at) => {
    while (undos.length <= at) undos.push(change(frame, steps[undos.length].changes));
    while (undos.length > at + 1) change(frame, undos.pop());
    return structuredClone(frame);
  };
}

/** Gives each step the times that timings.rs has written for it. */
function addTimes(steps, times) {
  [...times.matchAll(/(\d+)(?:_(\d+))?(w)?/g)].forEach(([, micros, bank, warned], at) => {
    Object.assign(steps[at], { micros: Number(micros), bankMicros: bank && Number(bank), warned });
  });
}

/** Null if the game is absent. */
async function loadPlayback(number) {
  const playbacks = DATA.live ? await ask(`game.json?number=${number}`) : DATA.playbacks;
  if (playbacks?.games[number] === undefined) return null;
  const playback = unpool(playbacks.pool, playbacks.games[number]);
  addTimes(playback.steps, playbacks.times[number]);
  return { ...playback, frameAt: framesOf(playback.steps) };
}

/** The games of a written page that have all of these players. */
const listedGames = (players) =>
  DATA.listed.filter((game) => players.every((wanted) => game.players.includes(wanted)));

/** The games with these players that can be opened. A server gives its latest `before` a number. */
async function loadListing(players, { lost, before }) {
  if (!DATA.live) return listedGames(players).filter((game) => !lost || resultOf(game, players) === "lost");
  const query = new URLSearchParams(players.map((wanted) => ["player", wanted]));
  if (lost) query.set("lost", "");
  if (before) query.set("before", before);
  return ask(`games.json?${query}`);
}

/** The numbers of the games before and after this one, where there are any. */
function neighbours(number) {
  if (DATA.live) {
    const { index, count: stride } = DATA.overview.shard ?? { index: 1, count: 1 };
    const last = index + stride * (DATA.overview.played - 1);
    return [number - stride, number + stride].map((near) => (near >= 1 && near <= last ? near : null));
  }
  const numbers = (DATA.listed ?? []).map((game) => game.number);
  return [numbers.findLast((listed) => listed < number), numbers.find((listed) => listed > number)];
}
