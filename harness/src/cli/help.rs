//! The list of commands in `xadmin --help`, grouped by who uses them.

use std::fmt::Write;

const GROUPS: [(&str, &str); 5] = [
    ("Playing", "run view replay merge list"),
    ("Writing a player", "new check duel submit"),
    ("Marking", "class mark grade fest"),
    ("Running a contest", "serve roster export"),
    ("Writing a game", "game"),
];
const OTHERS: &str = "The bundled courses";

/// Returns `command` with its subcommands under those headings.
pub fn grouped(command: clap::Command) -> clap::Command {
    let group_of = |name: &str| {
        let group = GROUPS
            .iter()
            .find(|(_, names)| names.split(' ').any(|known| known == name));
        group.map_or(OTHERS, |(heading, _)| heading)
    };
    let style = *command.get_styles().get_header();
    let mut list = String::new();
    for heading in GROUPS.iter().map(|(heading, _)| *heading).chain([OTHERS]) {
        let _ = writeln!(list, "{style}{heading}:{style:#}");
        for subcommand in command.get_subcommands() {
            let name = subcommand.get_name();
            if group_of(name) == heading {
                let about = subcommand.get_about().cloned().unwrap_or_default();
                let _ = writeln!(list, "  {name:10} {about}");
            }
        }
        list.push('\n');
    }
    command.help_template(format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{list}\
         {style}Options, for a configuration on standard input:{style:#}\n{{options}}{{after-help}}"
    ))
}
