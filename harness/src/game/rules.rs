//! What is fixed about a game. A record holds all of it, so none of it needs the game to be there.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use xadmin_game::{Call, Format, League, Options, Rulebook};

use super::description::Description;
use super::limits::{LimitChanges, Limits};
use super::options::{OptionProblem, TABLE_SIZE};

/// A game's name, seats, options and formats.
#[derive(Clone, Serialize, Deserialize)]
#[serde(into = "Recorded", try_from = "Recorded")]
pub enum Rules {
    Compiled(&'static dyn Rulebook),
    Plugin {
        /// The game as the user named it.
        written: String,
        description: Arc<Description>,
    },
}

impl Rules {
    pub fn name(&self) -> &str {
        match self {
            Rules::Compiled(rulebook) => rulebook.name(),
            Rules::Plugin { description, .. } => &description.name,
        }
    }

    /// Returns what to write after `--game`.
    pub fn written(&self) -> &str {
        match self {
            Rules::Compiled(rulebook) => rulebook.name(),
            Rules::Plugin { written, .. } => written,
        }
    }

    pub fn rulebook(&self) -> Option<&'static dyn Rulebook> {
        match self {
            Rules::Compiled(rulebook) => Some(*rulebook),
            Rules::Plugin { .. } => None,
        }
    }

    pub fn description(&self) -> Option<&Description> {
        match self {
            Rules::Compiled(_) => None,
            Rules::Plugin { description, .. } => Some(description),
        }
    }

    /// Returns how many entrants may sit at one table. A side counts as one.
    pub fn seats(&self) -> RangeInclusive<usize> {
        match self {
            Rules::Compiled(rulebook) => rulebook.seats(),
            Rules::Plugin { description, .. } => {
                let [fewest, most] = description.entrants();
                fewest..=most
            }
        }
    }

    /// Returns how many players an entrant brings to a table.
    pub fn team_size(&self) -> usize {
        let sides = self
            .description()
            .into_iter()
            .flat_map(|description| &description.sides);
        sides.map(Vec::len).max().unwrap_or(1)
    }

    /// Returns the module or package that a hand-in must have, if the game says.
    pub fn entry(&self) -> Option<&str> {
        self.description()?.entry.as_deref()
    }

    /// Returns the game's own limits with the user's `changes`, or else what is wrong with them.
    pub fn limits(&self, changes: LimitChanges) -> Result<Limits, String> {
        let own = self.description().map(|description| description.limits);
        let usual = own.unwrap_or_default().applied_to(Limits::default());
        changes.applied_to(usual).checked()
    }

    /// Returns the options of a knockout's or a single game's tables: those of the plan, under the
    /// one variant that its configuration may have.
    pub fn only_variant(&self, options: &Options) -> Options {
        match self
            .description()
            .filter(|description| description.public_variants.is_some())
        {
            Some(description) => description.vary(options).swap_remove(0),
            None => options.clone(),
        }
    }

    /// Returns the formats in which it can be played. The first is the default.
    pub fn formats(&self) -> &'static [Format] {
        match self {
            Rules::Compiled(rulebook) => rulebook.formats(),
            Rules::Plugin { description, .. } if description.knockout.is_some() => {
                &[Format::Knockout, Format::Single, Format::League]
            }
            Rules::Plugin { .. } => &[Format::League, Format::Single],
        }
    }

    /// Whether each game ends with a number for every seat. All plugin games do, and no compiled-in
    /// one.
    pub fn has_scores(&self) -> bool {
        self.description().is_some()
    }

    pub fn harnesses(&self) -> Vec<&str> {
        match self {
            Rules::Compiled(rulebook) => rulebook
                .harnesses()
                .iter()
                .map(|harness| harness.name)
                .collect(),
            Rules::Plugin { description, .. } => {
                description.harnesses.iter().map(String::as_str).collect()
            }
        }
    }

    /// Returns how many ranks of each game of a knockout go on.
    pub fn ranks_that_go_on(&self) -> usize {
        match self {
            Rules::Compiled(rulebook) => rulebook.ranks_that_go_on(),
            Rules::Plugin { description, .. } => description
                .knockout
                .as_ref()
                .map_or(1, |knockout| knockout.ranks),
        }
    }

    /// Returns what every player is told as a knockout begins.
    pub fn opening_call(&self) -> Option<Call> {
        let (name, arguments) = self.description()?.knockout.as_ref()?.opening.as_ref()?;
        Some(Call::informing(name.clone(), arguments))
    }

    /// Returns what a player is told when a knockout or a single game is over for it.
    pub fn closing_call(&self, won: bool) -> Option<Call> {
        match self {
            Rules::Compiled(rulebook) => rulebook
                .has_closing_call()
                .then(|| Call::informing("end-of-tournament", [won])),
            Rules::Plugin { description, .. } => {
                let name = description.knockout.as_ref()?.closing.clone()?;
                Some(Call::informing(name, [won]))
            }
        }
    }

    /// Returns the keys that a configuration's `options` may hold.
    pub fn option_keys(&self) -> Vec<&str> {
        match self {
            Rules::Compiled(rulebook) => rulebook.option_keys().to_vec(),
            Rules::Plugin { description, .. } => {
                let keys = description.options.keys().map(String::as_str);
                keys.chain(description.takes_table_size().then_some(TABLE_SIZE))
                    .collect()
            }
        }
    }

    /// Checks the user's options, whose keys are known, and fills in their defaults.
    pub fn options(
        &self,
        given: &Options,
        format: Format,
        players: usize,
    ) -> Result<Options, OptionProblem> {
        match self {
            Rules::Compiled(rulebook) => rulebook
                .options(given, format, players)
                .map_err(|error| OptionProblem::new(error.key, error.message)),
            Rules::Plugin { description, .. } => description.options(given, format, players),
        }
    }

    /// Returns the options that players may know. What a variant sets may be private, so it is left
    /// out.
    pub fn public_options(&self, options: &Options) -> Options {
        match self {
            Rules::Compiled(rulebook) => rulebook.public_options(options),
            Rules::Plugin { description, .. } => {
                let mut public = options.clone();
                public.retain(|key, _| {
                    !description
                        .variants
                        .iter()
                        .any(|variant| variant.contains_key(key))
                });
                public
            }
        }
    }

    /// Returns the same game with a configuration's variants in place of its own. A compiled-in
    /// game's cannot change.
    pub fn with_variants(mut self, variants: Vec<Options>) -> Rules {
        if let Rules::Plugin { description, .. } = &mut self {
            let description = Arc::make_mut(description);
            let replaced = std::mem::replace(&mut description.variants, variants);
            description.public_variants.get_or_insert(replaced);
        }
        self
    }

    /// Returns the same game with its own variants, and none of a configuration's.
    pub fn public(&self) -> Rules {
        let mut public = self.clone();
        if let Rules::Plugin { description, .. } = &mut public {
            let description = Arc::make_mut(description);
            if let Some(own) = description.public_variants.take() {
                description.variants = own;
            }
        }
        public
    }

    /// Whether a game was `played` with options that none of the game's own variants makes of the
    /// tournament's `options`.
    pub fn is_private(&self, options: &Options, played: &Options) -> bool {
        let is_replaced = |description: &Description| description.public_variants.is_some();
        self.description().is_some_and(is_replaced)
            && !self.public().league(options).variants.contains(played)
    }

    /// Returns the same game, with variants that leave alone the options that the user has set.
    pub fn with_options_fixed(mut self, given: &Options) -> Rules {
        if let Rules::Plugin { description, .. } = &mut self {
            let mut variants = Vec::new();
            for variant in &description.variants {
                let mut rest = variant.clone();
                rest.retain(|key, _| !given.contains_key(key));
                if rest.len() == variant.len() || !variants.contains(&rest) {
                    variants.push(rest);
                }
            }
            Arc::make_mut(description).variants = variants;
        }
        self
    }

    /// Whether an accepted `reply` is a move, for one who does not know its call. `"void"` is
    /// taken for one only in a game that has no calls that only inform.
    pub fn is_move(&self, reply: &Value) -> bool {
        let never_informs = |description: &Description| description.informing.is_empty();
        reply != "void" || self.description().is_some_and(never_informs)
    }

    /// Returns one round of a league, given its checked options.
    pub fn league(&self, options: &Options) -> League {
        match self {
            Rules::Compiled(rulebook) => rulebook.league(options),
            Rules::Plugin { description, .. } => {
                let given = options.get(TABLE_SIZE);
                let size = given.and_then(|size| description.size(size));
                League {
                    table_size: size.unwrap_or(description.entrants()[0]),
                    variants: description.vary(options),
                }
            }
        }
    }
}

/// The keys that stand for the rules in a record's configuration.
#[derive(Serialize, Deserialize)]
struct Recorded {
    game: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    description: Option<Description>,
}

impl From<Rules> for Recorded {
    fn from(rules: Rules) -> Recorded {
        Recorded {
            game: rules.written().to_owned(),
            description: rules.description().cloned(),
        }
    }
}

impl TryFrom<Recorded> for Rules {
    type Error = String;

    fn try_from(Recorded { game, description }: Recorded) -> Result<Rules, String> {
        let Some(description) = description else {
            let rulebook = crate::game::rulebook(&game);
            return rulebook
                .map(Rules::Compiled)
                .ok_or_else(|| format!("there is no game called {game:?}"));
        };
        description.check()?;
        Ok(Rules::Plugin {
            written: game,
            description: Arc::new(description),
        })
    }
}

impl PartialEq for Rules {
    fn eq(&self, other: &Rules) -> bool {
        (self.written(), self.description()) == (other.written(), other.description())
    }
}

impl fmt::Debug for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.written())
    }
}
