//! Grades programs against expected outputs, and runs a test fest.
