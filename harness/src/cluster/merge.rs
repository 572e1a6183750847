//! Joins the records of a league's shards. It holds one game at a time.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use xadmin_game::Format;

use super::ranges::ranges;
use crate::error::{Blame, Error, Result};
use crate::process::reserve_open_files;
use crate::record::{Conclusion, Event, Header, Reader, Shard, Sink};
use crate::text;
use crate::tournament::{self, EarlierGames, league::Schedule, stats::Tally};

/// One finished record for each shard of a league.
pub struct Shards {
    /// What a single run would have begun with.
    pub header: Header,
    /// What the user should know of files that were passed over.
    pub notes: Vec<String>,
    /// By shard.
    paths: Vec<PathBuf>,
}

/// Records of one league, cut into one number of shards.
struct Family<'a> {
    header: Header,
    members: Vec<(Shard, &'a Path)>,
}

enum State {
    Finished(Conclusion),
    Unfinished { games: u64 },
}

impl Shards {
    /// Reads every file through, and refuses with all that is wrong.
    pub fn gather(paths: &[PathBuf]) -> Result<Shards> {
        let mut problems = Vec::new();
        let mut notes = Vec::new();
        let mut families = Vec::new();
        for path in paths {
            match header_of(path) {
                Ok(Some(header)) => adopt(&mut families, header, path),
                Ok(None) => notes.push(format!("{} holds nothing yet", path.display())),
                Err(error) => problems.push(error.to_string()),
            }
        }
        // The largest family is taken for the league, whichever file was named first.
        families.sort_by_key(|family| std::cmp::Reverse(family.members.len()));
        let Some((family, other_families)) = families.split_first() else {
            problems.extend(notes);
            return Err(refusal(&problems));
        };
        for foreign in other_families {
            let why = mismatch(&foreign.header, &family.header).unwrap_or_default();
            problems.extend(foreign.members.iter().map(|(_, path)| {
                let path = path.display();
                let other = family.members[0].1.display();
                format!("{path} does not belong with {other}: {why}")
            }));
        }
        let paths = family.choose(&mut problems, &mut notes)?;
        if !problems.is_empty() {
            return Err(refusal(&problems));
        }
        reserve_open_files(paths.len(), &format!("merging {} shards", paths.len()))?;
        let header = Header {
            shard: None,
            ..Reader::open(&paths[0])?.header
        };
        Ok(Shards {
            header,
            notes,
            paths,
        })
    }

    /// Tells `sink` every event of the whole league. The `played` games stand in for the first
    /// ones.
    pub fn merge(&self, played: EarlierGames, sink: &mut dyn Sink) -> Result<Conclusion> {
        sink.event(&Event::Start(self.header.clone()))?;
        let plan = &self.header.config;
        let open = |path: &PathBuf| Ok(Reader::open(path)?.with_move_data().tables());
        let mut readers = self.paths.iter().map(open).collect::<Result<Vec<_>>>()?;
        let schedule = tournament::schedule(plan)?;
        let mut tally = Tally::of(plan);
        let mut has_played = true;
        for (number, shard) in (1..=schedule.games()).zip((0..readers.len()).cycle()) {
            let mut game = readers[shard].next();
            if has_played {
                let earlier = played.next();
                has_played = earlier.is_some();
                game = earlier.or(game);
            }
            let is_next = |event: &Event| {
                event
                    .table()
                    .is_some_and(|(number_there, _)| number_there == number)
            };
            let Some(event) = game.transpose()?.filter(is_next) else {
                return Err(Error::input(format!(
                    "game {number} is out of place: a record is damaged, or changed during the merge"
                )));
            };
            tally.add_event(&event);
            sink.event(&event)?;
        }
        let conclusion = Conclusion::Standings(tournament::standings(plan, &tally));
        sink.event(&Event::End(conclusion.clone()))?;
        Ok(conclusion)
    }
}

impl Family<'_> {
    /// Returns the first finished record of each shard that has one.
    fn choose(&self, problems: &mut Vec<String>, notes: &mut Vec<String>) -> Result<Vec<PathBuf>> {
        let schedule = tournament::schedule(&self.header.config)?;
        let count = shard_of(&self.header).count;
        let mut copies: BTreeMap<u64, Vec<&Path>> = BTreeMap::new();
        for &(shard, path) in &self.members {
            copies.entry(shard.index).or_default().push(path);
        }
        let mut chosen = Vec::new();
        for (&index, paths) in &copies {
            let shard = Shard { index, count };
            let mut finished = Vec::new();
            let mut shortfalls = Vec::new();
            for &path in paths {
                match inspect(path, shard, &schedule) {
                    Ok(State::Finished(conclusion)) => finished.push((path, conclusion)),
                    Ok(State::Unfinished { games }) => shortfalls.push(format!(
                        "shard {index}/{count} is unfinished: {} has {games} of its {}; \
                         finish it with --resume",
                        path.display(),
                        text::count(shard.share_of(schedule.games()), "game")
                    )),
                    Err(error) => problems.push(error.to_string()),
                }
            }
            let Some((path, conclusion)) = finished.first() else {
                problems.extend(shortfalls);
                continue;
            };
            if paths.len() > 1 {
                let agree = finished.iter().all(|(_, other)| other == conclusion);
                let how = if agree { "" } else { " with different results" };
                notes.push(format!(
                    "shard {index}/{count} is given {} times{how}; only {} counts",
                    paths.len(),
                    path.display()
                ));
            }
            chosen.push(path.to_path_buf());
        }
        problems.extend(missing(copies.into_keys().collect(), count));
        Ok(chosen)
    }
}

/// Returns the header, or `None` for a file whose run ended before it had written a line.
fn header_of(path: &Path) -> Result<Option<Header>> {
    let refuse = |why: &str| Err(Error::input(format!("{} {why}", path.display())));
    if path.metadata().is_ok_and(|found| !found.is_file()) {
        return refuse("is not a regular file; name each shard's record");
    }
    if Reader::is_unstarted(path)? {
        return Ok(None);
    }
    let header = Reader::open(path)?.header;
    let plan = &header.config;
    if plan.format != Format::League || header.games.is_none() {
        return refuse("is not the record of a league, and only a league has shards");
    }
    let options = plan
        .rules
        .options(&plan.options, plan.format, plan.players.len());
    if options.is_err()
        || tournament::schedule(plan)
            .ok()
            .map(|schedule| schedule.games())
            != header.games
    {
        return refuse("is damaged: its header does not add up");
    }
    Ok(Some(header))
}

fn shard_of(header: &Header) -> Shard {
    header.shard.unwrap_or(Shard::WHOLE)
}

fn mismatch(header: &Header, other: &Header) -> Option<String> {
    let ours = shard_of(header).count;
    let theirs = shard_of(other).count;
    let counts = || format!("the number of shards differs ({ours} against {theirs})");
    header.difference(other).or((ours != theirs).then(counts))
}

/// Adds a record to the family of its league, or starts one.
fn adopt<'a>(families: &mut Vec<Family<'a>>, header: Header, path: &'a Path) {
    let member = (shard_of(&header), path);
    let is_same_league = |family: &&mut Family| mismatch(&header, &family.header).is_none();
    match families.iter_mut().find(is_same_league) {
        Some(family) => family.members.push(member),
        None => families.push(Family {
            header,
            members: vec![member],
        }),
    }
}

/// Reads a record through, checks its games against the schedule, and says how far it got.
fn inspect(path: &Path, shard: Shard, schedule: &Schedule) -> Result<State> {
    let damaged = |why: String| {
        Err(Error::input(format!(
            "{} is damaged: {why}",
            path.display()
        )))
    };
    let mut numbers = shard.numbers(schedule.games());
    let mut games = 0;
    let mut end = None;
    let reader = Reader::open(path)?;
    let rules = reader.header.config.rules.clone();
    for event in reader {
        let event = event?;
        if let Some((number, players)) = event.table() {
            if numbers.next() != Some(number) || schedule.table(number).players != players {
                return damaged(format!("game {number} is out of place"));
            }
            games += 1;
        }
        match event {
            Event::Game(game) => game.verify(&rules, None).blame_input(path.display())?,
            Event::End(conclusion) => match numbers.next() {
                Some(number) => return damaged(format!("game {number} is missing")),
                None => end = Some(conclusion),
            },
            _ => {}
        }
    }
    Ok(end.map_or(State::Unfinished { games }, State::Finished))
}

/// Says which shards are not in `present`, which is sorted. It works in ranges, since a header may
/// claim any count.
fn missing(present: Vec<u64>, count: u64) -> Option<String> {
    let before = [0].into_iter().chain(present.iter().copied());
    let lasts = present.iter().map(|index| index - 1).chain([count]);
    let gaps = before.zip(lasts).filter(|(before, last)| before < last);
    let gaps = ranges(gaps.map(|(before, last)| (before + 1, last)));
    match count - present.len() as u64 {
        0 => None,
        1 => Some(format!("shard {gaps}/{count} is missing")),
        _ => Some(format!("shards {gaps} of {count} are missing")),
    }
}

fn refusal(problems: &[String]) -> Error {
    Error::input(match problems {
        [only] => only.clone(),
        _ => format!(
            "{} problems, so nothing was merged:\n{}",
            problems.len(),
            problems.join("\n")
        ),
    })
}
