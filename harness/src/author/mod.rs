//! For those who write strategies: templates, and the step-by-step check.
