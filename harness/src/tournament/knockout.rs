//! The knockout's schedule: who sits where, and when it ends.

use std::ops::RangeInclusive;

/// What the players who are left do next.
#[derive(Debug, PartialEq, Eq)]
pub enum Round {
    /// Nothing more can be decided, so all who are left share first place.
    JointWinners,
    /// One game, whose ranks are the result.
    Final,
    /// The sizes of the tables, filled from the oldest player. Any who are left over sit out.
    Tables(Vec<usize>),
}

/// Returns what `players` do next at tables of `seats`, given how many began the previous round.
pub fn next_round(players: usize, previous: Option<usize>, seats: RangeInclusive<usize>) -> Round {
    let (fewest, most) = seats.into_inner();
    if players < fewest || previous == Some(players) {
        return Round::JointWinners;
    }
    if players <= most {
        return Round::Final;
    }
    let tables = players.div_ceil(most).min(players / fewest);
    let mut spare = players - tables * fewest;
    let sizes = (0..tables).map(|_| {
        let extra = spare.min(most - fewest);
        spare -= extra;
        fewest + extra
    });
    Round::Tables(sizes.collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_tables_give_up_players_so_that_none_is_too_small() {
        assert_eq!(next_round(6, None, 3..=5), Round::Tables(vec![3, 3]));
        assert_eq!(next_round(12, None, 3..=5), Round::Tables(vec![5, 4, 3]));
        assert_eq!(next_round(14, None, 3..=5), Round::Tables(vec![5, 5, 4]));
        assert_eq!(next_round(9, None, 2..=4), Round::Tables(vec![4, 3, 2]));
        assert_eq!(next_round(9, None, 3..=4), Round::Tables(vec![3, 3, 3]));
    }

    #[test]
    fn those_who_fit_no_table_sit_out() {
        assert_eq!(next_round(5, None, 2..=2), Round::Tables(vec![2, 2]));
        assert_eq!(next_round(5, None, 3..=4), Round::Tables(vec![4]));
    }

    #[test]
    fn it_ends_when_a_round_removes_nobody() {
        assert_eq!(next_round(6, Some(6), 3..=5), Round::JointWinners);
        assert_eq!(next_round(2, Some(6), 3..=5), Round::JointWinners);
        assert_eq!(next_round(5, Some(6), 3..=5), Round::Final);
    }
}
