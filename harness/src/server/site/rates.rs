//! How often each client has done something lately.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;
use std::time::{Duration, Instant};

/// The latest moments at which each client did something that is limited.
pub struct Rates<K> {
    most: usize,
    window: Duration,
    moments: HashMap<K, VecDeque<Instant>>,
}

impl<K: Hash + Eq> Rates<K> {
    pub fn new(most: usize, window: Duration) -> Rates<K> {
        Rates {
            most,
            window,
            moments: HashMap::new(),
        }
    }

    /// Returns how long it is until the client may go on, if it has reached the limit.
    pub fn wait(&self, client: &K, now: Instant) -> Option<Duration> {
        let moments = self
            .moments
            .get(client)
            .filter(|moments| moments.len() >= self.most)?;
        (*moments.front()? + self.window).checked_duration_since(now)
    }

    pub fn count(&mut self, client: K, now: Instant) {
        // Old clients are forgotten only when the table would grow, so that it costs each call
        // little.
        if self.moments.len() == self.moments.capacity() {
            let is_recent = |&last: &Instant| now < last + self.window;
            self.moments
                .retain(|_, moments| moments.back().is_some_and(is_recent));
        }
        let moments = self.moments.entry(client).or_default();
        moments.push_back(now);
        moments.drain(..moments.len().saturating_sub(self.most));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_client_waits_until_its_oldest_deed_is_out_of_the_window() {
        let start = Instant::now();
        let second = Duration::from_secs(1);
        let mut rates = Rates::new(2, 60 * second);
        rates.count('a', start);
        assert_eq!(rates.wait(&'a', start), None);
        rates.count('a', start + 10 * second);
        assert_eq!(rates.wait(&'a', start + 20 * second), Some(40 * second));
        assert_eq!(rates.wait(&'b', start + 20 * second), None);
        assert_eq!(rates.wait(&'a', start + 61 * second), None);
    }
}
