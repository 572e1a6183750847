//! Plays 1 in every column, whatever its condition.

use xadmin_sdk::Setup;
use xadmin_sdk::melburnia::{COLUMNS, Matrix, Row, Strategy, Victory};

struct Constant;

impl Strategy for Constant {
    fn new(_: &Setup) -> Self {
        Constant
    }

    fn take_turn(&mut self, _: &Matrix, _: Victory) -> Row {
        [1.0; COLUMNS]
    }
}

xadmin_sdk::export_melburnia!(Constant);
