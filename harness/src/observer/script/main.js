// Shows what the address names.

const element = (id) => document.getElementById(id);

let view = null;
/** Counts the addresses visited, so that a slow answer for an earlier one is dropped. */
let visits = 0;

const message = (title, ...text) => ({ content: card(title, html("p", text)) });

/** A page that was made for one player, or for two, opens at them. */
function usualAddress() {
  const [player, rival] = (DATA.featured ?? []).map((index) => DATA.overview.players[index].name);
  return player === undefined ? "" : address({ player, ...(rival !== undefined && { rival }) });
}

function wantedGame(wanted) {
  if (DATA.only !== undefined)
    return Object.hasOwn(DATA.playbacks.games, wanted.get("game")) ? Number(wanted.get("game")) : DATA.only;
  if (/^\d{1,15}$/.test(wanted.get("game"))) return Number(wanted.get("game"));
  const isWholeStory = DATA.overview?.format === "single" && DATA.listed?.length === 1;
  return isWholeStory && location.hash === "" ? DATA.listed[0].number : null;
}

async function gameView(number, wanted) {
  let playback;
  try {
    playback = await loadPlayback(number);
  } catch (error) {
    // A request that reaches no server fails with a TypeError.
    const why = DATA.live && error instanceof TypeError ? serverGone() : error.message;
    return message(`Game ${number} cannot be opened`, why);
  }
  if (playback) return new GameView(playback, wanted);
  if (DATA.live) {
    const waiting = isOver() ? "" : " It opens here as soon as it has been played.";
    const absent = `It has not been played, or is no longer kept.${waiting}`;
    return { ...message(`Game ${number} is not here`, absent), isWaiting: true };
  }
  if (!DATA.overview.shard && (number < 1 || number > DATA.overview.played))
    return message(`There is no game ${number}`, `The record has ${count(DATA.overview.played, "game")}.`);
  const others = DATA.listed.length < DATA.overview.played && howToGet(`--games ${number}`);
  return message(`Game ${number} is not in this page`, `It holds ${DATA.selection}. `, others);
}

function crumbs(number) {
  const { playback, player } = view;
  if (DATA.only !== undefined)
    return [
      DATA.leaderboard ? html("a", { href: DATA.leaderboard }, "Leaderboard") : `Game ${number}`,
      playback.names.join(" against "),
    ];
  if (!DATA.overview || (number === null && !player)) return ["xadmin observer"];
  const home = html("a", { href: "#tournament" }, tournamentTitle(DATA.overview));
  return [home, player ?? `Game ${number}${playback ? `, round ${playback.round}` : ""}`];
}

async function route() {
  const visit = ++visits;
  const wanted = new URLSearchParams((location.hash || usualAddress()).slice(1));
  const number = wantedGame(wanted);
  let next;
  if (DATA.live && !DATA.overview)
    next = { ...message("Waiting", "The tournament is about to start."), isWaiting: true };
  else next = number === null ? new TournamentView(wanted) : await gameView(number, wanted);
  await next.load?.();
  if (visit !== visits) return;
  next.draw?.();

  view?.leave?.();
  view = next;
  const isElsewhere = wanted.has("game") && wanted.get("game") !== String(number);
  const doubt = isElsewhere && notice(`This page has no game ${wanted.get("game")}.`);
  fill(element("view"), [doubt, view.content]).focus({ preventScroll: true });
  scrollTo(0, 0);
  const trail = crumbs(number).map((crumb) =>
    typeof crumb === "string" ? html("span", nameText(crumb)) : crumb,
  );
  fill(element("crumbs"), trail);
  const titles =
    trail.length > 1 || !DATA.overview
      ? trail.map((crumb) => crumb.textContent)
      : [tournamentTitle(DATA.overview)];
  document.title = titles.reverse().join(" · ");
}

/** Reads or changes what the browser keeps. A sandboxed page or a private window may keep nothing. */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

const keptTheme = withStorage((storage) => storage.getItem("xadmin-theme"));
if (keptTheme) document.documentElement.dataset.theme = keptTheme;
element("theme").addEventListener("click", (event) => {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme
    ? dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
  withStorage((storage) => storage.setItem("xadmin-theme", dataset.theme));
  if (event.detail > 0) event.currentTarget.blur();
});
addEventListener("keydown", (event) => {
  if (!(event.altKey || event.ctrlKey || event.metaKey)) view?.key?.(event);
});
addEventListener("click", (event) => view?.click?.(event));
addEventListener("hashchange", route);
showStatus();
route().then(() => DATA.live && follow());
