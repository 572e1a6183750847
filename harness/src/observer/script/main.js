// Shows what the address names, and follows a live tournament.

const POLL_MILLISECONDS = 700;
const element = (id) => document.getElementById(id);

let view = null;
/** Counts the addresses visited, so that a slow answer for an earlier one is dropped. */
let visits = 0;
let pointerIsDown = false;

const message = (title, ...text) => ({ content: card(title, html("p", text)) });

function wantedGame(wanted) {
  if (DATA.only !== undefined) return DATA.only;
  if (/^\d{1,15}$/.test(wanted.get("game"))) return Number(wanted.get("game"));
  const isWholeStory = DATA.overview?.format === "single" && DATA.listed?.length === 1;
  return isWholeStory && location.hash === "" ? DATA.listed[0].number : null;
}

async function gameView(number, wanted) {
  let playback;
  try {
    playback = await loadPlayback(number);
  } catch (error) {
    return message(
      `Game ${number} cannot be opened`,
      `The server may have stopped: ${error.message}`,
    );
  }
  if (playback) return new GameView(playback, wanted);
  if (DATA.live)
    return message(`Game ${number} is not here`, "It has not been played, or is no longer kept.");
  if (!DATA.overview.shard && (number < 1 || number > DATA.overview.played))
    return message(`There is no game ${number}`, `The record has ${count(DATA.overview.played, "game")}.`);
  const others = DATA.listed.length < DATA.overview.played && [
    " For others, ",
    howToGet(`--games ${number}`),
  ];
  return message(`Game ${number} is not in this page`, `It holds ${DATA.selection}.`, others);
}

function crumbs(number) {
  const { playback, player } = view;
  if (DATA.only !== undefined)
    return [html("a", { href: DATA.leaderboard }, "Leaderboard"), playback.names.join(" against ")];
  if (!DATA.overview || (number === null && !player)) return ["xadmin observer"];
  const home = html("a", { href: "#tournament" }, tournamentTitle(DATA.overview));
  return [home, player ?? `Game ${number}${playback ? `, round ${playback.round}` : ""}`];
}

async function route() {
  const visit = ++visits;
  const wanted = new URLSearchParams(location.hash.slice(1));
  const number = wantedGame(wanted);
  let next;
  if (DATA.live && !DATA.overview) next = message("Waiting", "The tournament is about to start.");
  else next = number === null ? new TournamentView(wanted) : await gameView(number, wanted);
  await next.refresh?.();
  if (visit !== visits) return;

  view?.leave?.();
  view = next;
  fill(element("view"), view.content).focus({ preventScroll: true });
  scrollTo(0, 0);
  const trail = crumbs(number).map((it) =>
    typeof it === "string" ? html("span", nameText(it)) : it,
  );
  fill(element("crumbs"), trail);
  const titles =
    trail.length > 1 || !DATA.overview
      ? trail.map((it) => it.textContent)
      : [tournamentTitle(DATA.overview)];
  document.title = titles.reverse().join(" · ");
}

function showStatus(connected) {
  const finished = DATA.overview?.finished;
  const following = connected ? "● Live" : "Connection lost";
  const text = finished
    ? "Finished"
    : DATA.live && !DATA.overview?.stopped
      ? following
      : "Unfinished";
  const status = fill(element("status"), text);
  status.className = `tag ${finished ? "muted" : text === "● Live" ? "good" : "bad"}`;
  status.hidden = DATA.only !== undefined;
}

/** A repaint now would swallow a click, close a menu or drop a selection. */
const isBusy = () =>
  pointerIsDown || document.querySelector("select:focus:hover") || !getSelection().isCollapsed;

async function follow() {
  const isOver = () => DATA.overview?.finished || DATA.overview?.stopped;
  let [isStale, wasLost] = [false, false];
  while (!isOver()) {
    const began = performance.now();
    const news = await ask(`overview.json?after=${DATA.overview?.events ?? 0}`).catch(() => false);
    // Whoever answers now may be running another tournament.
    if (wasLost && news !== false) return location.reload();
    wasLost = news === false;
    if (news) {
      const isFirst = !DATA.overview;
      [DATA.overview, isStale] = [news, true];
      if (isFirst) await route();
    }
    if (isStale && (isOver() || !isBusy())) {
      await view?.refresh?.();
      isStale = false;
    }
    showStatus(!wasLost);
    // Rating a large league takes time from its games, so a slow answer earns a longer rest.
    const rest = wasLost ? 3000 : Math.max(POLL_MILLISECONDS, 4 * (performance.now() - began));
    await new Promise((resolve) => setTimeout(resolve, rest));
  }
}

element("theme").addEventListener("click", (event) => {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme
    ? dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
  if (event.detail > 0) event.currentTarget.blur();
});
addEventListener("keydown", (event) => {
  if (!(event.altKey || event.ctrlKey || event.metaKey)) view?.key?.(event);
});
for (const type of ["pointerdown", "pointerup", "pointercancel", "blur"]) {
  addEventListener(
    type,
    (event) => (pointerIsDown = event.type === "pointerdown" && event.button === 0),
  );
}
addEventListener("hashchange", route);
showStatus(true);
route().then(() => DATA.live && follow());
