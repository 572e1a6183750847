// A tournament's faults: for each player and kind, how many it had, and the first.

/** A fault narrowed to the games with `rival`, or null if it had none. */
function faultAgainst(fault, rival) {
  const found = fault.against.find(([other]) => other === rival);
  if (!found) return null;
  const [, count, game, turn, seat] = found;
  // Only the first of all is told in full, and the others are with their games.
  const { reason, call, line, ...kind } = fault.first;
  const first = game === fault.first.at?.game ? fault.first : { ...kind, at: { game, turn, seat } };
  return { ...fault, count, first };
}

function faultEntry({ players }, { player, count: times, first }) {
  const { at } = first;
  const turn = at?.turn > 0 ? `, turn ${at.turn}` : "";
  const outside = first.opening ? "before the first game" : "after its last game";
  const line = html(
    "p",
    html("strong", nameLink(players[player].name)),
    " ",
    faultPhrase(first),
    times > 1 && ` in ${count(times, "game")}, first`,
    first.call && ` ${faultPlace(first)}`,
    ": ",
    at ? html("a", { href: address(at) }, `game ${at.game}${turn}`) : outside,
  );
  return html("div.cheater", line, !first.forced && faultDetails(first));
}

function faultCards(view) {
  const { overview, players } = view;
  const shown = overview.faults.filter((reported) => view.matches(overview.players[reported.player].name));
  const narrowed = (fault) => faultAgainst(fault, players[players[0] === fault.player ? 1 : 0]);
  const found = view.rival ? shown.map(narrowed).filter(Boolean) : shown;
  const list = (key, faults) =>
    view.firstFew(key, faults, 10, (some) => some.map((reported) => faultEntry(overview, reported)));
  const own = found.filter((reported) => !reported.first.forced);
  const forced = found.filter((reported) => reported.first.forced);
  const title = overview.league ? "Forfeits" : `Cheaters: ${grouped(own.length)}`;
  const where = view.rival && " in their games together";
  const counted = `The result counts each as ${overview.league ? "a forfeit" : "an ejection"}.`;
  return [
    own.length > 0 && card([view.rival ? "Forfeits" : title, where], list("cheaters", own)),
    forced.length > 0 &&
      card(["Forced losses", where], html("p.note", `${FORCED} ${counted}`), list("forced", forced)),
  ];
}
