//! What a student is told when the budget for the whole run cuts their games short.

pub const SPENT: &str = "the budget for the whole run was used up";
