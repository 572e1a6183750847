//! The knockout's schedule: who sits where, and when it ends.

const FULL_TABLE: usize = 5;
const SMALLEST_TABLE: usize = 3;

/// How many ranks of each game go on to the next round.
pub const RANKS_THAT_GO_ON: usize = 2;

#[derive(Debug, PartialEq, Eq)]
pub enum Round {
    /// Nothing more can be decided, so all who are left share first place.
    JointWinners,
    /// One game, whose ranks are the result.
    Final,
    /// The sizes of the tables, filled from the oldest player.
    Tables(Vec<usize>),
}

/// What `players` do next, given how many began the previous round.
pub fn next_round(players: usize, previous: Option<usize>) -> Round {
    if players < SMALLEST_TABLE || previous == Some(players) {
        return Round::JointWinners;
    }
    if players <= FULL_TABLE {
        return Round::Final;
    }
    let mut sizes = vec![FULL_TABLE; players / FULL_TABLE];
    match players % FULL_TABLE {
        0 => {}
        left @ SMALLEST_TABLE.. => sizes.push(left),
        left => {
            sizes.pop();
            sizes.extend([FULL_TABLE + left - SMALLEST_TABLE, SMALLEST_TABLE]);
        }
    }
    Round::Tables(sizes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_or_two_left_over_share_with_the_last_table() {
        assert_eq!(next_round(6, None), Round::Tables(vec![3, 3]));
        assert_eq!(next_round(12, None), Round::Tables(vec![5, 4, 3]));
        assert_eq!(next_round(14, None), Round::Tables(vec![5, 5, 4]));
    }

    #[test]
    fn it_ends_when_a_round_removes_nobody() {
        assert_eq!(next_round(6, Some(6)), Round::JointWinners);
        assert_eq!(next_round(2, Some(6)), Round::JointWinners);
        assert_eq!(next_round(5, Some(6)), Round::Final);
    }
}
