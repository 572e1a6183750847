//! CSV that a spreadsheet opens without running any of it.

use crate::error::{Blame, Result};

pub fn spreadsheet<R>(rows: impl IntoIterator<Item = R>) -> Result<String>
where
    R: IntoIterator<Item: AsRef<str>>,
{
    let doing = "cannot write CSV";
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        let cells = row.into_iter().map(|cell| inert(cell.as_ref()));
        writer.write_record(cells).blame_machine(doing)?;
    }
    String::from_utf8(writer.into_inner().blame_machine(doing)?).blame_machine(doing)
}

/// Puts `'` before whatever would start a formula, also where `;` is taken to end a cell.
/// A negative number stays a number.
fn inert(cell: &str) -> String {
    let is_figure = cell
        .bytes()
        .all(|byte| byte.is_ascii_digit() || b"-.".contains(&byte));
    if is_figure && cell.parse::<f64>().is_ok() {
        return cell.to_owned();
    }
    let guard = |part: &str| {
        let start = part.trim_start_matches(|letter: char| letter.is_whitespace() || letter == '"');
        let is_formula = start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        format!("{}{part}", if is_formula { "'" } else { "" })
    };
    cell.split_inclusive(';').map(guard).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_cell_starts_a_formula() {
        let sheet = spreadsheet([["=1+1", " @x", "a;-b", "a-b", "-1.5", "-1-1"]]);
        assert_eq!(sheet.unwrap(), "'=1+1,' @x,a;'-b,a-b,-1.5,'-1-1\n");
    }
}
