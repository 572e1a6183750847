//! What markers need from a contest: each team's best player, and the standings.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;
use serde::Serialize;

use super::course::{Course, Plain};
use super::league::League;
use super::schedule::Schedule;
use super::standings::{Standing, Standings};
use super::store::{History, Store, Upload, is_busy};
use super::team::Team;
use crate::class::{CLASS, STANDINGS};
use crate::error::{Blame, Error, Result};
use crate::game::GAMES;
use crate::report::{self, spreadsheet};
use crate::text;

const HEADINGS: &str = "id team position player score points rating wins draws losses forfeits \
                        added withdrawn final";

/// A contest as it stood at one moment.
pub struct Results {
    pub store: Store,
    pub league: League,
    pub standings: Standings,
    pub histories: BTreeMap<Team, History>,
    /// Whether the deadline has passed, and every trial and game is played.
    pub is_final: bool,
}

#[derive(Debug, Serialize)]
pub struct Exported {
    pub r#final: bool,
    /// By position. Those with no player come last.
    pub teams: Vec<ExportedTeam>,
}

/// The last four are `None` for a team with no player.
#[derive(Debug, Serialize)]
pub struct ExportedTeam {
    pub team: Team,
    /// The name of its hand-in's folder.
    pub id: Option<String>,
    pub position: Option<usize>,
    pub player: Option<String>,
    pub score: Option<f64>,
}

impl Results {
    /// Also makes the folder `out`, which must be new or empty. `what` is to be written there.
    pub fn for_export(
        database: &Path,
        course: &'static dyn Course,
        out: &Path,
        what: &str,
    ) -> Result<Results> {
        // In this order, so that no change that arrived in time can be missed.
        let now = Timestamp::now();
        let is_busy = is_busy(database.parent().unwrap_or(database));
        let store = Store::open(database, course)?;
        if out.read_dir().is_ok_and(|mut files| files.next().is_some()) {
            return Err(Error::input(format!(
                "{} is not empty, and may hold a marker's work; name another folder with --out",
                out.display()
            )));
        }
        let (terms, league, histories) = store.consistently(|store| {
            let unused = || Error::input("no server has used this database yet");
            let terms = store.terms()?.ok_or_else(unused)?;
            let schedule = Schedule::new(course, &terms.plan, &terms.plan.rules);
            Ok((terms, store.league(Arc::new(schedule))?, store.histories()?))
        })?;
        if histories.is_empty() {
            let team = course.words().team;
            return Err(Error::input(format!("no {team} has added a player yet")));
        }
        let standings = Standings::of(&league.snapshot(), &terms.plan);
        let doubt = match standings.scheduled - standings.played {
            _ if terms.closed(now).is_none() => Some("submissions are still open".to_owned()),
            _ if is_busy => Some("the server is trying a player that came in time".to_owned()),
            0 => None,
            due => Some(format!(
                "the server has {} to play",
                text::count(due, "game")
            )),
        };
        if let Some(doubt) = &doubt {
            report::note(&format!("these {what} are provisional: {doubt}"));
        }
        fs::create_dir_all(out).blame_input(format_args!("cannot make {}", out.display()))?;
        Ok(Results {
            store,
            league,
            standings,
            histories,
            is_final: doubt.is_none(),
        })
    }
}

/// Writes a folder for each team that has a player, and `standings.csv`.
pub fn export(data: &Path, out: &Path) -> Result<Exported> {
    let results = Results::for_export(&database_in(data), &Plain, out, "standings")?;
    let histories = results.histories.iter();
    let mut teams = Vec::from_iter(histories.map(|it| (it, results.standings.best_of(it.0))));
    let mut rows = vec![Vec::from_iter(HEADINGS.split(' ').map(str::to_owned))];
    let mut taken = HashSet::new();
    let ids: BTreeMap<_, _> = (results.histories.keys())
        .map(|team| (team, folder_name(team, &mut taken)))
        .collect();
    teams.sort_by_key(|(_, best)| best.map_or(usize::MAX, |it| it.position));
    let mut exported = Vec::new();
    for ((team, history), best) in teams {
        let id = best.map(|_| ids[team].clone());
        if let Some(best) = best {
            let (Upload { file, bytes }, _) = results.store.upload(best.id)?;
            let file = file.as_deref().unwrap_or(Upload::SOURCE_FILE);
            write(&out.join(CLASS).join(&ids[team]).join(file), &bytes)?;
        }
        let mut row = vec![id.clone().unwrap_or_default(), team.to_string()];
        row.extend(best.map(cells).unwrap_or_default());
        row.extend([history.added, history.deleted].map(|it| it.to_string()));
        row.push(if results.is_final { "yes" } else { "no" }.to_owned());
        rows.push(row);
        exported.push(ExportedTeam {
            team: team.clone(),
            id,
            position: best.map(|it| it.position),
            player: best.map(|it| it.name.clone()),
            score: best.and_then(|it| it.score),
        });
    }
    write_sheet(&out.join(STANDINGS), &spreadsheet(&rows)?)?;
    Ok(Exported {
        r#final: results.is_final,
        teams: exported,
    })
}

fn cells(best: &Standing) -> [String; 9] {
    let fixed = |it: Option<f64>, places| it.map_or(String::new(), |it| format!("{it:.places$}"));
    [
        best.position.to_string(),
        best.name.clone(),
        fixed(best.score, 4),
        fixed(best.points.flatten(), 3),
        fixed(best.rating, 1),
        best.results.wins.to_string(),
        best.results.draws.to_string(),
        best.results.losses.to_string(),
        best.results.forfeits.to_string(),
    ]
}

/// A course's database is named after its game.
fn database_in(folder: &Path) -> PathBuf {
    let usual = folder.join(Plain.words().database);
    let courses = GAMES
        .iter()
        .map(|it| folder.join(it.name()).with_extension("db"));
    let mut paths = std::iter::once(usual.clone()).chain(courses);
    paths.find(|it| it.is_file()).unwrap_or(usual)
}

/// One that is not hidden, leads nowhere else, and differs from those `taken` by more than case.
fn folder_name(team: &Team, taken: &mut HashSet<String>) -> String {
    let plain = team.to_string().replace(['/', '\\'], "-");
    let mut name = text::clip(plain.trim_start_matches(['.', '_']), 50);
    if name.is_empty() {
        name += "team";
    }
    let others = (2..).map(|count| format!("{name} ({count})"));
    let mut names = std::iter::once(name.clone()).chain(others);
    (names.find(|it| taken.insert(it.to_lowercase()))).unwrap_or_default()
}

/// Without the byte-order mark, Excel garbles names that are not ASCII.
pub fn write_sheet(path: &Path, sheet: &str) -> Result<()> {
    write(path, format!("\u{feff}{sheet}").as_bytes())
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    (fs::create_dir_all(path.parent().unwrap_or(path)))
        .and_then(|()| fs::write(path, bytes))
        .blame_machine(format_args!("cannot write {}", path.display()))
}
