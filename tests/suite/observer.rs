//! Tests of observer.
