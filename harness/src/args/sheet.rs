//! `--output`, for a result that can also be a sheet.

use clap::ValueEnum;
use serde::Serialize;

use super::{Output, Style};
use crate::error::Result;
use crate::record::{Conclusion, Plan};
use crate::report;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Form {
    Json,
    Table,
    Csv,
}

#[derive(clap::Args, Clone, Copy, Debug, Default)]
pub struct SheetOutput {
    /// [default: a table on a terminal, else JSON]
    #[arg(long, value_name = "FORM")]
    output: Option<Form>,
}

impl SheetOutput {
    pub const JSON: SheetOutput = SheetOutput {
        output: Some(Form::Json),
    };

    /// Prints as [`Output::print`], or else the CSV that `sheet` gives.
    pub fn print<T: Serialize>(
        self,
        result: &T,
        table: impl FnOnce(&T) -> String,
        sheet: impl FnOnce() -> Result<String>,
    ) -> Result<()> {
        let output = match self.output {
            Some(Form::Csv) => return report::print(sheet()?.trim_end_matches('\n')),
            Some(Form::Json) => Some(Style::Json),
            Some(Form::Table) => Some(Style::Table),
            None => None,
        };
        Output { output }.print(result, table)
    }

    pub fn print_conclusion(self, conclusion: &Conclusion, plan: &Plan) -> Result<()> {
        let sheet = || report::conclusion_sheet(conclusion, plan);
        // A table ends with the remarks. Other forms have no place for them.
        let mut remarks = report::conclusion_remarks(conclusion);
        let table = |conclusion: &Conclusion| {
            remarks.clear();
            report::conclusion_table(conclusion, plan)
        };
        self.print(conclusion, table, sheet)?;
        for remark in &remarks {
            report::note(remark);
        }
        Ok(())
    }
}
