//! What markers need from a contest: each team's best player, and the standings.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;
use serde::Serialize;

use super::course::{Course, Plain};
use super::entry::Hold;
use super::league::ContestLeague;
use super::schedule::PairSchedule;
use super::standings::{Leaderboard, LeaderboardRow};
use super::store::{Store, TeamHistory, is_busy};
use super::team::TeamName;
use crate::class::{CLASS, STANDINGS};
use crate::error::{Blame, Error, Result};
use crate::game::GAMES;
use crate::report::{self, spreadsheet};
use crate::text;

const HEADINGS: &str = "id team position player score points rating wins draws losses forfeits \
                        added withdrawn final";

/// Takes each file of an export: its path within the export, and what it holds.
pub type FileSink<'a> = &'a mut dyn FnMut(&Path, &[u8]) -> Result<()>;

/// A contest as it stood at one moment.
pub struct ContestResults {
    pub store: Store,
    pub league: ContestLeague,
    pub standings: Leaderboard,
    /// Every team's history, but for teams that are out of the standings.
    pub histories: BTreeMap<TeamName, TeamHistory>,
    pub holds: Vec<Hold>,
    /// Whether every deadline has passed, and every trial and game is played.
    pub is_final: bool,
}

/// What `xadmin export` prints.
#[derive(Debug, Serialize)]
pub struct Exported {
    pub r#final: bool,
    /// These are in the order of their positions. Teams with none come last.
    pub teams: Vec<ExportedTeam>,
}

/// One team's line of an export.
#[derive(Debug, Serialize)]
pub struct ExportedTeam {
    pub team: TeamName,
    /// The name of its hand-in's folder. A team with no player has none, nor any of the rest.
    pub id: Option<String>,
    pub position: Option<usize>,
    pub player: Option<String>,
    pub score: Option<f64>,
    /// Whether one of its players is held, so that its position is not known.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub held: bool,
}

impl ContestResults {
    /// Reads a contest, and says so if it is not final. `what` is to be made from it.
    pub fn read(
        database: &Path,
        course: &'static dyn Course,
        what: &str,
    ) -> Result<ContestResults> {
        // The clock is read first, then the lock, then the database. A change that arrived in time
        // is then either still marked as busy or already stored.
        let now = Timestamp::now();
        let is_busy = is_busy(database.parent().unwrap_or(database));
        let store = Store::open(database, course)?;
        let snapshot = store.snapshot()?;
        let unused = || Error::input("no server has used this database yet");
        let plan = store.terms()?.ok_or_else(unused)?.plan;
        let league = store.league(Arc::new(PairSchedule::new(course, &plan, &plan.rules)))?;
        let register = store.register()?;
        let is_trying = is_busy || store.has_undecided_upload()?;
        let mut histories = store.histories()?;
        drop(snapshot);

        histories.retain(|team, _| !register.exclusions.contains_key(team));
        if histories.is_empty() {
            let team = course.words().team;
            return Err(Error::input(format!("no {team} has added a player yet")));
        }
        let standings = Leaderboard::of(&league.snapshot(), &plan);
        let due = standings.scheduled - standings.played;
        let doubt = if !register.is_closed(now) {
            Some("submissions are still open".to_owned())
        } else if !register.is_closed_to_all(now) {
            Some("an extension has not run out".to_owned())
        } else if is_trying {
            Some("the server is trying a player that came in time".to_owned())
        } else {
            (due > 0).then(|| format!("the server has {} to play", text::count(due, "game")))
        };
        if let Some(doubt) = &doubt {
            report::note(&format!("these {what} are provisional: {doubt}"));
        }
        for hold in &register.holds {
            let player = course.label(&hold.player);
            report::note(&format!(
                "{player} is held, and the positions leave it out; mend the game or remove the player: {}",
                hold.error
            ));
        }
        Ok(ContestResults {
            store,
            league,
            standings,
            histories,
            holds: register.holds,
            is_final: doubt.is_none(),
        })
    }
}

/// Gives a folder for each team that has a player, and `standings.csv`.
pub fn export(data: &Path, sink: FileSink) -> Result<Exported> {
    let results = ContestResults::read(&database_in(data), &Plain, "standings")?;
    let mut taken = HashSet::new();
    let mut teams = Vec::new();
    for (team, history) in &results.histories {
        let folder = folder_name(team, &mut taken);
        let mut players = results.holds.iter().map(|hold| &hold.player);
        let held = players.rfind(|player| player.team.as_ref() == Some(team));
        let best = results.standings.best_of(team);
        let shown = best.map(|best| (best.id, &best.name));
        let shown = shown.or(held.map(|held| (held.id, &held.name)));
        if let Some((id, _)) = shown {
            let (upload, _) = results.store.upload(id)?;
            sink(
                &Path::new(CLASS).join(&folder).join(upload.file_name()),
                &upload.bytes,
            )?;
        }
        let ranked = best.filter(|_| held.is_none());
        let exported = ExportedTeam {
            team: team.clone(),
            id: shown.map(|_| folder),
            position: ranked.map(|best| best.position),
            player: shown.map(|(_, name)| name.clone()),
            score: ranked.and_then(|best| best.score),
            held: held.is_some(),
        };
        let row = row(&exported, ranked, history, results.is_final);
        teams.push((exported, row));
    }
    teams.sort_by_key(|(team, _)| team.position.unwrap_or(usize::MAX));
    let (teams, mut rows): (Vec<_>, Vec<_>) = teams.into_iter().unzip();
    rows.insert(0, HEADINGS.split(' ').map(str::to_owned).collect());
    sink(STANDINGS.as_ref(), &sheet(&spreadsheet(&rows)?))?;
    Ok(Exported {
        r#final: results.is_final,
        teams,
    })
}

fn row(
    team: &ExportedTeam,
    best: Option<&LeaderboardRow>,
    history: &TeamHistory,
    is_final: bool,
) -> Vec<String> {
    let mut row = vec![
        team.id.clone().unwrap_or_default(),
        team.team.to_string(),
        team.position
            .map(|position| position.to_string())
            .unwrap_or_default(),
        team.player.clone().unwrap_or_default(),
    ];
    row.extend(best.map(figures).unwrap_or_default());
    let finality = match (team.held, is_final) {
        (true, _) => "held",
        (false, true) => "yes",
        (false, false) => "no",
    };
    row.extend([
        history.added.to_string(),
        history.withdrawn.to_string(),
        finality.to_owned(),
    ]);
    row
}

fn figures(best: &LeaderboardRow) -> [String; 7] {
    let fixed = |figure: Option<f64>, places| {
        figure.map_or(String::new(), |figure| format!("{figure:.places$}"))
    };
    [
        fixed(best.score, 4),
        fixed(best.points.flatten(), 3),
        fixed(best.rating, 1),
        best.results.wins.to_string(),
        best.results.draws.to_string(),
        best.results.losses.to_string(),
        best.results.forfeits.to_string(),
    ]
}

/// Finds the database in a data folder. A course's is named after its game.
fn database_in(folder: &Path) -> PathBuf {
    let usual = folder.join(Plain.words().database);
    let courses = GAMES.map(|game| folder.join(game.name()).with_extension("db"));
    let mut paths = std::iter::once(usual.clone()).chain(courses);
    paths.find(|path| path.is_file()).unwrap_or(usual)
}

/// Returns a name that is not hidden, leads nowhere else, and differs from those `taken` by more
/// than case.
fn folder_name(team: &TeamName, taken: &mut HashSet<String>) -> String {
    let plain = team.to_string().replace(['/', '\\'], "-");
    let mut name = text::clip(plain.trim_start_matches(['.', '_']), 50);
    if name.is_empty() {
        name += "team";
    }
    let others = (2..).map(|count| format!("{name} ({count})"));
    let mut names = std::iter::once(name.clone()).chain(others);
    names
        .find(|name| taken.insert(name.to_lowercase()))
        .unwrap_or_default()
}

/// Returns a sheet's bytes. Without the byte-order mark, Excel garbles names that are not ASCII.
pub fn sheet(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").into_bytes()
}

/// Returns a sink that writes into the folder `out`, which must be new or empty.
pub fn into_folder(out: &Path) -> Result<impl FnMut(&Path, &[u8]) -> Result<()>> {
    if out.read_dir().is_ok_and(|mut files| files.next().is_some()) {
        return Err(Error::input(format!(
            "{} is not empty, and may hold a marker's work; name another folder with --out",
            out.display()
        )));
    }
    Ok(move |within: &Path, bytes: &[u8]| {
        let path = out.join(within);
        let folder = path.parent().unwrap_or(out);
        fs::create_dir_all(folder).blame_input(format_args!("cannot make {}", folder.display()))?;
        fs::write(&path, bytes).blame_machine(format_args!("cannot write {}", path.display()))
    })
}
