//! The pages that are the same for everyone: the leaderboard, the rules and the templates.

use axum::response::IntoResponse;
use serde_json::json;

use super::about::Template;
use super::visit::{Reply, Visit, download};
use crate::http;
use crate::server::refusal::Cause;

pub fn leaderboard(visit: &Visit) -> Reply {
    Ok(visit.site.board()?.html.clone().into_response())
}

pub fn leaderboard_json(visit: &Visit) -> Reply {
    Ok(http::json(visit.site.board()?.json.clone()))
}

pub fn rules(visit: &Visit) -> Reply {
    let about = &visit.site.about;
    let schedule = &visit.site.server.contest.schedule;
    let options = about.options.iter();
    let options: Vec<_> = options
        .map(|(key, value)| (key, value.to_string()))
        .collect();
    let content = json!({
        "rules": about.rules,
        "options": options,
        "variants": schedule.variants.len(),
        "private_variants": schedule.private.iter().filter(|&&is_private| is_private).count(),
        "games_per_pair": schedule.games_per_pair(),
    });
    Ok(visit
        .site
        .pages
        .render("rules.html", &content)?
        .into_response())
}

pub fn template(visit: &Visit) -> Reply {
    let wanted = visit.parameter("language");
    let is_wanted = |template: &&Template| {
        wanted.is_none_or(|language| template.language.eq_ignore_ascii_case(language))
    };
    let absent = || Cause::Absent.because("There is no template in that language.");
    let template = visit
        .site
        .about
        .templates
        .iter()
        .find(is_wanted)
        .ok_or_else(absent)?;
    Ok(download("player.zip", template.zip.clone()))
}
