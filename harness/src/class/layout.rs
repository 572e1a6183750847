//! What Canvas and Moodle write into the name of a file that they export.

/// Who handed a file in, and what they called it.
#[derive(Debug, PartialEq, Eq)]
pub struct Label {
    pub id: String,
    pub name: String,
    pub late: bool,
    /// Canvas's number for the upload: a later one is greater.
    pub upload: u64,
    /// Empty for a folder that holds the student's files.
    pub file: String,
}

/// `{name}[_LATE]_{user}_{attachment}_{file}`, or `[LATE_]anon_{id}_{attachment}_{file}`.
/// Text that was typed into Canvas has `text.html` or `link.html` in place of the last two.
pub fn canvas(entry: &str) -> Option<Label> {
    let words: Vec<_> = entry.split('_').collect();
    let (name, late, id, rest) = match &words[..] {
        ["LATE", "anon", id, rest @ ..] => ("anon", true, id, rest),
        ["anon", id, rest @ ..] if *id != "LATE" => ("anon", false, id, rest),
        [name, "LATE" | "late", id, rest @ ..] if is_number(id) => (*name, true, id, rest),
        [name, id, rest @ ..] if is_number(id) => (*name, false, id, rest),
        _ => return None,
    };
    let (upload, file) = match rest {
        [typed @ ("text.html" | "link.html")] => (0, (*typed).to_owned()),
        [upload, file @ ..] => (upload.parse().ok()?, file.join("_")),
        [] => return None,
    };
    (!file.is_empty() && !id.is_empty()).then(|| Label {
        id: (*id).to_owned(),
        name: name.to_owned(),
        late,
        upload,
        file,
    })
}

/// `{Full Name}_{participant}_assignsubmission_{plugin}`, and then `_{file}` unless it is a folder.
pub fn moodle(entry: &str) -> Option<Label> {
    let (who, rest) = entry.split_once("_assignsubmission_")?;
    let (name, id) = who.rsplit_once('_').filter(|(_, id)| is_number(id))?;
    Some(Label {
        id: id.to_owned(),
        name: name.to_owned(),
        late: false,
        upload: 0,
        file: rest.split_once('_').map_or("", |it| it.1).to_owned(),
    })
}

/// `player.py` for `player-2.py`, which is what Canvas calls a file that was sent again.
pub fn first_name_of(file: &str) -> Option<String> {
    let (stem, extension) = file.split_at(file.rfind('.').unwrap_or(file.len()));
    let (stem, count) = stem.rsplit_once('-')?;
    (is_number(count) && count.len() <= 2 && !stem.is_empty()).then(|| [stem, extension].concat())
}

pub fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|it| it.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn told(label: Option<Label>) -> String {
        label.map_or(String::new(), |it| {
            format!("{}|{}|{}|{}", it.id, it.name, it.late, it.file)
        })
    }

    #[test]
    fn canvas_names_are_read() {
        for (entry, expected) in [
            ("oakash_12_900_my_bot.py", "12|oakash|false|my_bot.py"),
            ("oakash_LATE_12_900_1_2.py", "12|oakash|true|1_2.py"),
            ("LATE_anon_aB3xZ_900_a.py", "aB3xZ|anon|true|a.py"),
            ("anon_aB3xZ_900_a.py", "aB3xZ|anon|false|a.py"),
            ("oakash_12_link.html", "12|oakash|false|link.html"),
            ("team_1_player.py", ""),
            ("team_1_2", ""),
        ] {
            assert_eq!(told(canvas(entry)), expected);
        }
    }

    #[test]
    fn moodle_names_are_read() {
        for (entry, expected) in [
            ("Zoë O_Ak_7_assignsubmission_file", "7|Zoë O_Ak|false|"),
            ("Ash_7_assignsubmission_file_", "7|Ash|false|"),
            ("Ash_7_assignsubmission_file_a_b.py", "7|Ash|false|a_b.py"),
            ("Ash_assignsubmission_file", ""),
        ] {
            assert_eq!(told(moodle(entry)), expected);
        }
    }

    #[test]
    fn only_a_short_count_marks_a_file_as_sent_again() {
        assert_eq!(first_name_of("my-bot-12.py").unwrap(), "my-bot.py");
        assert_eq!(first_name_of("Makefile-1").unwrap(), "Makefile");
        for file in ["bot-2024.py", "1-in.json", "-1.py"] {
            assert_eq!(first_name_of(file), None);
        }
    }
}
