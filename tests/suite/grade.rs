//! Tests of grade.
