//! A part's `marks`: the steps that turn a score, mean points or a position into points.

use crate::config::node::Node;
use crate::error::Result;

pub const MOST_POINTS: f64 = 1e6;
const MOST_STEPS: usize = 10_000;

/// The points for reaching one figure.
#[derive(Clone, Copy)]
pub struct MarkStep {
    /// The score, mean points or position that reaches it.
    pub figure: f64,
    pub points: f64,
    /// Its line in the assignment file.
    pub line: usize,
}

/// All the steps of one part.
pub struct Steps {
    /// The easiest comes first, and there is at least one.
    steps: Vec<MarkStep>,
    /// Whether a lower figure is a better one, as a position is.
    is_descending: bool,
    /// Whether points rise in a straight line from one step to the next.
    is_linear: bool,
}

impl Steps {
    pub fn read(list: Node, between: Option<Node>, of_positions: bool) -> Result<Steps> {
        let measure = if of_positions { "position" } else { "score" };
        let mismatch = || list.mismatch("\"marks\"", &format!("a list of [{measure}, points]"));
        let items = list.items("\"marks\"")?;
        if items.len() > MOST_STEPS {
            return Err(list.error("there are over 10,000 steps"));
        }
        let mut steps = Vec::new();
        for item in items {
            let Ok(&[figure, points]) = item.items("").as_deref() else {
                return Err(mismatch());
            };
            steps.push(MarkStep {
                figure: if of_positions {
                    figure.whole("a position", 1, 1_000_000)? as f64
                } else {
                    figure.any_number("a score")?
                },
                points: points.number("points", MOST_POINTS)?,
                line: item.line(),
            });
        }
        if steps.is_empty() {
            return Err(mismatch());
        }
        steps.sort_by(|one, other| one.figure.total_cmp(&other.figure));
        if of_positions {
            steps.reverse();
        }
        let between = between.map(|node| node.choice("between", &["steps", "linear"]));
        Ok(Steps {
            steps,
            is_descending: of_positions,
            is_linear: between.transpose()? == Some(1),
        })
    }

    /// Returns the steps. The easiest comes first.
    pub fn all(&self) -> &[MarkStep] {
        &self.steps
    }

    pub fn is_linear(&self) -> bool {
        self.is_linear
    }

    pub fn most_points(&self) -> f64 {
        best(&self.steps)
    }

    /// Returns the points for a figure. A better figure never earns fewer.
    pub fn points(&self, figure: f64) -> f64 {
        let (reached, ahead) = self.split_at(figure);
        let earned = best(reached);
        match (reached.last(), ahead.first()) {
            (Some(last), Some(next)) if self.is_linear && next.points > earned => {
                let share = (figure - last.figure) / (next.figure - last.figure);
                earned + share * (next.points - earned)
            }
            _ => earned,
        }
    }

    /// Returns the easiest step that would earn more than this figure does.
    pub fn next(&self, figure: f64) -> Option<MarkStep> {
        let earned = self.points(figure);
        let (_, ahead) = self.split_at(figure);
        ahead.iter().copied().find(|step| step.points > earned)
    }

    /// Returns the steps that a figure reaches, and the rest.
    fn split_at(&self, figure: f64) -> (&[MarkStep], &[MarkStep]) {
        let is_reached = |step: &MarkStep| {
            if self.is_descending {
                figure <= step.figure
            } else {
                figure >= step.figure
            }
        };
        self.steps.split_at(self.steps.partition_point(is_reached))
    }
}

fn best(steps: &[MarkStep]) -> f64 {
    steps.iter().map(|step| step.points).fold(0.0, f64::max)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::node::TypedFile;

    fn linear(list: &str, of_positions: bool) -> Steps {
        let list = TypedFile::new("", list);
        let between = TypedFile::new("", "\"linear\"");
        Steps::read(list.root().unwrap(), between.root().ok(), of_positions).unwrap()
    }

    #[test]
    fn points_rise_in_a_line_between_steps_and_nowhere_else() {
        let scores = linear("[[0.75, 6], [0.25, 2]]", false);
        let points = [0.0, 0.25, 0.5, 0.75, 1.0].map(|score| scores.points(score));
        assert_eq!(points, [0.0, 2.0, 4.0, 6.0, 6.0]);

        let places = linear("[[2, 5], [6, 1]]", true);
        let points = [1.0, 2.0, 3.0, 6.0, 7.0].map(|place| places.points(place));
        assert_eq!(points, [5.0, 5.0, 4.0, 1.0, 0.0]);
    }

    #[test]
    fn a_better_figure_never_earns_less() {
        let steps = linear("[[-4, 3], [0, 1], [0, 2], [8, 5]]", false);
        let points: Vec<f64> = (-6..10).map(|mean| steps.points(mean.into())).collect();
        assert!(points.is_sorted(), "{points:?}");
    }
}
