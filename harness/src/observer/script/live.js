// Follows a tournament that is being played, and says truly whether the page is up to date.

const POLL_MILLISECONDS = 700;
/** A pointer that has lain still for this long is no longer aiming at anything. */
const AIM_MILLISECONDS = 10_000;
/** A record that has not grown for this long may have no run behind it. */
const SILENCE_MILLISECONDS = 30_000;

const pointer = { isDown: false, moved: -Infinity };
for (const type of ["pointerdown", "pointerup", "pointercancel", "blur"]) {
  addEventListener(type, (event) => (pointer.isDown = type === "pointerdown" && event.button === 0));
}
addEventListener("pointermove", () => (pointer.moved = performance.now()));

const isOver = () => DATA.overview?.finished || DATA.overview?.stopped;

/** Why a repaint must wait, if it would drop a selection, close a menu or move a click's target. */
function hindrance() {
  if (!(view instanceof TournamentView)) return null;
  if (!getSelection().isCollapsed) return "text is selected";
  const isAiming =
    performance.now() - pointer.moved < AIM_MILLISECONDS &&
    view.sections.querySelector(":is(table, .table, a, button):hover");
  const isChoosing = pointer.isDown || view.sections.querySelector("select:focus:hover");
  return isAiming || isChoosing ? "you are pointing" : null;
}

/** `heard` is when there was last any news. */
function showStatus({ isLost = false, paused = null, heard = -Infinity } = {}) {
  const show = (text, tone) => {
    const status = element("status");
    // Writing the same text again would drop a selection that reaches it.
    if (status.textContent !== text) fill(status, text);
    status.className = `tag ${tone}`;
    status.hidden = DATA.only !== undefined;
  };
  const isSilent = DATA.overview?.isRecord && performance.now() - heard > SILENCE_MILLISECONDS;
  if (paused) show(`Paused: ${paused}`, "warm");
  else if (DATA.overview?.finished) show("Finished", "muted");
  else if (isLost) show("Connection lost", "bad");
  else if (!DATA.live || isOver() || isSilent) show("Unfinished", "bad");
  else show("● Live", "good");
}

async function follow() {
  let stale = null; // The view that has news which it has not drawn yet.
  let isLost = false;
  let heard; // When there was last any news.
  while (!isOver() || stale) {
    const began = performance.now();
    const path = `overview.json?after=${DATA.overview?.events ?? 0}`;
    const news = isOver() ? null : await ask(path).catch(() => false);
    // Whoever answers now may be running another tournament.
    if (isLost && news !== false) return location.reload();
    isLost = news === false;
    if (news) {
      [DATA.overview, heard] = [news, performance.now()];
      await (view.isWaiting ? route() : view.load?.());
      stale = view;
    }
    const paused = stale === view && hindrance();
    if (stale && !paused) {
      view.draw?.();
      stale = null;
    }
    showStatus({ isLost, paused, heard });
    // Rating a large league takes time from its games, so a slow answer earns a longer rest.
    const rest = isLost ? 3000 : Math.max(POLL_MILLISECONDS, 4 * (performance.now() - began));
    await new Promise((resolve) => setTimeout(resolve, rest));
  }
}
