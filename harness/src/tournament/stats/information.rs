//! The matrix that both fits the ratings and gives their intervals.

/// The most steps that a solution may take.
const MAX_STEPS: usize = 500;

/// The curvature of the log-likelihood: a sparse, symmetric, positive definite matrix.
pub(super) struct Information {
    pub diagonal: Vec<f64>,
    /// Two players, and the negative of their entry.
    pub links: Vec<([usize; 2], f64)>,
}

impl Information {
    fn times(&self, vector: &[f64]) -> Vec<f64> {
        let mut product: Vec<f64> = self
            .diagonal
            .iter()
            .zip(vector)
            .map(|(entry, value)| entry * value)
            .collect();
        for &([one, other], curvature) in &self.links {
            product[one] -= curvature * vector[other];
            product[other] -= curvature * vector[one];
        }
        product
    }

    /// Solves `self · x = target`, closely enough for a Newton step, by conjugate gradients.
    pub fn solve(&self, target: Vec<f64>) -> Vec<f64> {
        let precondition = |vector: &[f64]| -> Vec<f64> {
            vector
                .iter()
                .zip(&self.diagonal)
                .map(|(value, entry)| value / entry)
                .collect()
        };
        let mut solution = vec![0.0; target.len()];
        let mut residual = target;
        let mut direction = precondition(&residual);
        let mut error = dot(&residual, &direction);
        let enough = error * 1e-6;
        for _ in 0..MAX_STEPS {
            let image = self.times(&direction);
            let curvature = dot(&direction, &image);
            if error <= enough || curvature <= 0.0 {
                break;
            }
            add_scaled(&mut solution, error / curvature, &direction);
            add_scaled(&mut residual, -error / curvature, &image);
            let mut next = precondition(&residual);
            let next_error = dot(&residual, &next);
            add_scaled(&mut next, next_error / error, &direction);
            direction = next;
            error = next_error;
        }
        solution
    }
}

pub(super) fn dot(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(one, other)| one * other).sum()
}

pub(super) fn add_scaled(sum: &mut [f64], scale: f64, vector: &[f64]) {
    for (sum, value) in sum.iter_mut().zip(vector) {
        *sum += scale * value;
    }
}
