//! One spelling for each number, so that equal numbers are equal texts.

/// A number that needs more zeros than this is written with an exponent.
const MAX_ZEROS: i128 = 30;

/// Respells a JSON number with no digit lost: `1.50e1` is `15`. It fails if the exponent does not
/// fit in 64 bits.
pub fn exact(number: &str) -> Option<String> {
    let (sign, number) = number.split_at(usize::from(number.starts_with('-')));
    let (mantissa, exponent) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let all_digits = [whole, fraction].concat();
    let digits = all_digits.trim_matches('0');
    if digits.is_empty() {
        return Some("0".to_owned());
    }
    let exponent = i128::from(exponent.parse::<i64>().ok()?);
    let trailing_zeros = all_digits.len() - all_digits.trim_end_matches('0').len();
    let power = exponent + trailing_zeros as i128 - fraction.len() as i128;
    let point = digits.len() as i128 + power;
    Some(if power > MAX_ZEROS || point < -MAX_ZEROS {
        format!("{sign}{digits}e{power}")
    } else if power >= 0 {
        format!("{sign}{digits}{}", "0".repeat(power as usize))
    } else if point > 0 {
        let (whole, fraction) = digits.split_at(point as usize);
        format!("{sign}{whole}.{fraction}")
    } else {
        format!("{sign}0.{}{digits}", "0".repeat(-point as usize))
    })
}
