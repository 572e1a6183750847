//! What a game says of itself. An optional part is declared by giving its function, so the
//! description cannot disagree with the code.

use std::ops::RangeInclusive;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{Game, Illegal, Seat, read};
use crate::Options;

type Legal<G> = Box<dyn Fn(&G, Seat) -> Option<Vec<<G as Game>::Move>>>;
type Call<G> = fn(&G, Seat) -> (&'static str, Value);
type Harness = Box<dyn Fn(Vec<Value>) -> Result<Vec<Value>, Illegal>>;

/// A game's seats, and whichever optional parts it has. Begin with [`Description::new`], and chain
/// the rest.
#[must_use]
pub struct Description<G: Game> {
    /// The keys of the protocol's description that need no function.
    facts: Value,
    pub(super) legal: Option<Legal<G>>,
    pub(super) draw: Option<fn(&G) -> String>,
    pub(super) eject: Option<fn(&mut G, Seat)>,
    pub(super) call: Option<Call<G>>,
    pub(super) informing: &'static [&'static str],
    pub(super) informed: fn(&mut G, Seat),
    pub(super) harnesses: Vec<(String, Harness)>,
}

impl<G: Game> Description<G> {
    /// A game for this many players, from 2 to 100.
    pub fn new(seats: RangeInclusive<usize>) -> Self {
        let seats = match seats.into_inner() {
            (fewest, most) if fewest == most => json!(most),
            range => json!(range),
        };
        Description {
            facts: json!({"seats": seats}),
            legal: None,
            draw: None,
            eject: None,
            call: None,
            informing: &[],
            informed: |_, _| {},
            harnesses: Vec::new(),
        }
    }

    /// Sets what players and messages call the game, in place of its folder's name.
    pub fn name(mut self, name: &str) -> Self {
        self.facts["name"] = name.into();
        self
    }

    /// Adds a key that a configuration may set. A value must have the JSON type of this default,
    /// unless that is `null`.
    pub fn option(mut self, key: &str, default: impl Serialize) -> Self {
        self.facts["options"][key] = json!(default);
        self
    }

    /// Sets the variants that a league covers evenly. Each is a JSON object of options.
    pub fn variants(mut self, variants: impl IntoIterator<Item = impl Serialize>) -> Self {
        self.facts["variants"] = variants.into_iter().map(|variant| json!(variant)).collect();
        self
    }

    /// Lists a seat's legal moves, as a `Vec`, or as an `Option` if some turns list none. xadmin
    /// refuses any other reply, and the game gains a house player called `random`.
    pub fn legal<L>(mut self, legal: fn(&G, Seat) -> L) -> Self
    where
        L: Into<Option<Vec<G::Move>>> + 'static,
    {
        self.legal = Some(Box::new(move |game, seat| legal(game, seat).into()));
        self
    }

    /// Draws the whole position for the observer, as text or as a string that begins `<svg`.
    pub fn draw(mut self, draw: fn(&G) -> String) -> Self {
        self.draw = Some(draw);
        self
    }

    /// Removes a cheater, so that play goes on. [`Game::to_move`] must not name its seat again.
    pub fn eject(mut self, eject: fn(&mut G, Seat)) -> Self {
        self.eject = Some(eject);
        self
    }

    /// Asks a seat with a name and a JSON array of arguments, in place of `take-turn`.
    /// [`Game::view`] is then never called.
    pub fn call(mut self, call: Call<G>) -> Self {
        self.call = Some(call);
        self
    }

    /// Names the [calls](Self::call) that only inform. A player's `"void"` is no move, so it leads
    /// to `informed` and not to [`Game::play`].
    pub fn informing(mut self, names: &'static [&'static str], informed: fn(&mut G, Seat)) -> Self {
        self.facts["informing"] = names.into();
        self.informing = names;
        self.informed = informed;
        self
    }

    /// Allows a knockout, in which this many ranks of each game go on.
    pub fn knockout(mut self, ranks: usize) -> Self {
        self.facts["knockout"]["ranks"] = ranks.into();
        self
    }

    /// Sets the call that every player gets as a [knockout](Self::knockout) begins. The arguments
    /// are a JSON array.
    pub fn opening(mut self, name: &str, arguments: impl Serialize) -> Self {
        self.facts["knockout"]["opening"] = json!([name, arguments]);
        self
    }

    /// Names the call that a player gets, with `[won]`, when a [knockout](Self::knockout) or a
    /// single game is over for it.
    pub fn closing(mut self, name: &str) -> Self {
        self.facts["knockout"]["closing"] = name.into();
        self
    }

    /// Adds a harness that answers each value of its input.
    pub fn harness<I: DeserializeOwned, O: Serialize>(
        self,
        name: &str,
        answer: impl Fn(I) -> Result<O, Illegal> + 'static,
    ) -> Self {
        self.harness_of_all(name, move |all| all.into_iter().map(&answer).collect())
    }

    /// Adds a harness that takes all the values of its input at once, and gives any number.
    pub fn harness_of_all<I: DeserializeOwned, O: Serialize>(
        mut self,
        name: &str,
        answer: impl Fn(Vec<I>) -> Result<Vec<O>, Illegal> + 'static,
    ) -> Self {
        let harness = move |values: Vec<Value>| {
            let input = values.iter().map(|value| read(value, "a valid input"));
            let answers = answer(input.collect::<Result<_, _>>()?)?;
            Ok(answers.iter().map(|answer| json!(answer)).collect())
        };
        self.harnesses.push((name.to_owned(), Box::new(harness)));
        self
    }

    /// The default of each option, for a game's own tests.
    pub fn default_options(&self) -> Options {
        let options = self.facts["options"].as_object();
        options.cloned().unwrap_or_default()
    }

    /// The reply to `describe`.
    pub(super) fn to_json(&self) -> Value {
        let mut facts = self.facts.clone();
        facts["lists_moves"] = self.legal.is_some().into();
        facts["draws"] = self.draw.is_some().into();
        facts["ejects"] = self.eject.is_some().into();
        facts["harnesses"] = self
            .harnesses
            .iter()
            .map(|(name, _)| name.as_str())
            .collect();
        facts
    }
}
