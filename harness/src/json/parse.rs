//! From text to the tree. A library checks the grammar, and the tree is then built from the tokens.

use std::collections::BTreeMap;

use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::tokens::Token;
use jsonc_parser::{ParseOptions, ParseStringErrorKind, Scanner, ScannerOptions};
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use serde_json::{Deserializer, Map, Value};

use super::number;
use super::tree::{Json, Kind};
use crate::text;

const MAX_DEPTH: usize = 128;
/// The most values that a typed file may hold. The largest league needs a twentieth of these.
const MAX_TYPED_VALUES: usize = 1_000_000;

/// What people may type: JSON with comments and trailing commas, and no other liberty.
const TYPED: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// Why a text is refused, and where. Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// It breaks the grammar.
    Syntax {
        line: usize,
        column: usize,
        cause: String,
    },
    /// It keeps to the grammar, but is past a limit or has no one meaning.
    Meaning { line: usize, cause: String },
}

impl Flaw {
    /// Returns the flaw as an error tells of it, in the file that `origin` names.
    pub fn in_file(&self, origin: &str) -> String {
        match self {
            Flaw::Syntax {
                line,
                column,
                cause,
            } => format!("{origin}:{line}:{column}: this is not JSON: {cause}"),
            Flaw::Meaning { line, cause } => format!("{origin}:{line}: {cause}"),
        }
    }

    fn meaning(json: &str, offset: usize, cause: impl Into<String>) -> Flaw {
        Flaw::Meaning {
            line: text::line_after(&json.as_bytes()[..offset]),
            cause: cause.into(),
        }
    }
}

/// Reads any number of values in strict JSON, as a program prints them or a test holds them.
pub fn parse_stream(json: &str) -> Result<Vec<Json>, Flaw> {
    let mut values = Vec::new();
    let mut stream = Deserializer::from_str(json).into_iter::<&RawValue>();
    while let Some(checked) = stream.next() {
        let checked = checked.map_err(|error| Flaw::Syntax {
            line: error.line(),
            column: error.column(),
            cause: text::json_cause(&error),
        })?;
        let start = stream.byte_offset() - checked.get().len();
        let mut builder = Builder::new(&json[..stream.byte_offset()], start, usize::MAX);
        values.extend(builder.value(0)?);
    }
    Ok(values)
}

/// Reads the one value of a file that a person typed, which may have comments and trailing commas.
pub fn parse_typed(json: &str) -> Result<Json, Flaw> {
    jsonc_parser::parse_to_serde_value::<IgnoredAny>(json, &TYPED)
        .map_err(|error| typing_mistake(json, &error))?;
    let root = Builder::new(json, 0, MAX_TYPED_VALUES).value(0)?;
    root.ok_or_else(|| Flaw::meaning(json, 0, "the file is empty"))
}

/// Does as [`parse_typed`], for a caller that needs no lines.
pub fn typed_value(json: &str) -> Result<Value, Flaw> {
    parse_typed(json)?.to_value(json)
}

impl Json {
    /// Returns the value for serde, given the text that it was read from. A number stays as it was
    /// written, since `1.0` and `1` differ to a game in Python. An integer that would be rounded is
    /// refused.
    pub fn to_value(&self, json: &str) -> Result<Value, Flaw> {
        Ok(match &self.kind {
            Kind::Null => Value::Null,
            Kind::Bool(truth) => Value::Bool(*truth),
            Kind::String(string) => Value::String(string.clone()),
            Kind::Number(digits) => {
                let written = &json[self.span.clone()];
                let is_integer = !written.contains(['.', 'e', 'E']) && digits != "0";
                match written.parse::<serde_json::Number>() {
                    Ok(number) if !(is_integer && number.is_f64()) => Value::Number(number),
                    _ => {
                        let cause = format!("{} does not fit in 64 bits", text::clip(written, 40));
                        return Err(Flaw::meaning(json, self.span.start, cause));
                    }
                }
            }
            Kind::Array(items) => {
                let items = items.iter().map(|item| item.to_value(json));
                Value::Array(items.collect::<Result<_, _>>()?)
            }
            Kind::Object(_) => {
                let mut members = Map::new();
                for (key, member) in self.members() {
                    members.insert(key.to_owned(), member.to_value(json)?);
                }
                Value::Object(members)
            }
        })
    }
}

/// Words the parser's complaint for the person who typed the file.
fn typing_mistake(json: &str, error: &ParseError) -> Flaw {
    let rest = json.get(error.range().start..).unwrap_or_default();
    let rest = rest.lines().next().unwrap_or_default();
    let complaint = error.kind().to_string().to_lowercase();
    let cause = match (error.kind(), rest.chars().next()) {
        (ParseErrorKind::String(ParseStringErrorKind::UnexpectedControlCharacter), None) => {
            "a string has no closing quote".to_owned()
        }
        (ParseErrorKind::String(_), _) if complaint.contains("escape") => {
            "invalid escape; in a path, write / or \\\\".to_owned()
        }
        (ParseErrorKind::NestingDepthExceeded, _) => too_deep(),
        (_, Some('#')) => "a comment begins with //".to_owned(),
        (_, Some('\'' | '“' | '”' | '‘')) => "JSON needs straight double quotes".to_owned(),
        (_, Some(_)) => format!("{complaint}, at {:?}", text::clip(rest, 20)),
        (_, None) => complaint,
    };
    Flaw::Syntax {
        line: error.line_display(),
        column: error.column_display(),
        cause,
    }
}

fn too_deep() -> String {
    format!("values are nested more than {MAX_DEPTH} deep")
}

/// Builds the tree of a text whose grammar has been checked. The libraries' own trees are not used
/// on the way, since a second tree would double the memory that a hostile output can take.
struct Builder<'a> {
    json: &'a str,
    /// Where in `json` the scanner's text begins.
    start: usize,
    scanner: Scanner<'a>,
    values_left: usize,
}

impl<'a> Builder<'a> {
    fn new(json: &'a str, start: usize, most_values: usize) -> Builder<'a> {
        Builder {
            json,
            start,
            scanner: Scanner::new(&json[start..], &ScannerOptions::default()),
            values_left: most_values,
        }
    }

    /// Returns the next value, or `None` at the end of the text or of the array or object that is
    /// open.
    fn value(&mut self, depth: usize) -> Result<Option<Json>, Flaw> {
        let token = self.token()?;
        let start = self.start + self.scanner.token_start();
        let kind = match token {
            None | Some(Token::CloseBracket | Token::CloseBrace) => return Ok(None),
            _ if depth > MAX_DEPTH => return Err(self.flaw(too_deep())),
            Some(Token::OpenBracket) => Kind::Array(self.items(depth + 1)?),
            Some(Token::OpenBrace) => Kind::Object(self.members(depth + 1)?),
            Some(Token::String(string)) => Kind::String(string.into_owned()),
            Some(Token::Boolean(truth)) => Kind::Bool(truth),
            Some(Token::Number(written)) => match number::exact(written) {
                Some(digits) => Kind::Number(digits),
                None => return Err(self.flaw("a number's exponent is beyond 64 bits")),
            },
            Some(_) => Kind::Null,
        };
        if self.values_left == 0 {
            return Err(self.flaw("over the limit of 1,000,000 values"));
        }
        self.values_left -= 1;
        let span = start..self.start + self.scanner.token_end();
        Ok(Some(Json { kind, span }))
    }

    fn items(&mut self, depth: usize) -> Result<Vec<Json>, Flaw> {
        let mut items = Vec::new();
        while let Some(item) = self.value(depth)? {
            items.push(item);
        }
        items.shrink_to_fit();
        Ok(items)
    }

    fn members(&mut self, depth: usize) -> Result<BTreeMap<String, Json>, Flaw> {
        let mut members = BTreeMap::new();
        while let Some(Token::String(key)) = self.token()? {
            if members.contains_key(&*key) {
                let key = text::clip(&key, 80);
                return Err(self.flaw(format!("the key {key:?} is repeated")));
            }
            if let Some(value) = self.value(depth)? {
                members.insert(key.into_owned(), value);
            }
        }
        Ok(members)
    }

    /// Returns the next token that is no separator or comment.
    fn token(&mut self) -> Result<Option<Token<'a>>, Flaw> {
        loop {
            match self.scanner.scan() {
                Ok(Some(Token::Comma | Token::Colon)) => {}
                Ok(Some(Token::CommentLine(_) | Token::CommentBlock(_))) => {}
                Ok(token) => return Ok(token),
                // This is all that the grammar allows and the scanner refuses.
                Err(_) => return Err(self.flaw("a string holds half of a surrogate pair")),
            }
        }
    }

    fn flaw(&self, cause: impl Into<String>) -> Flaw {
        Flaw::meaning(self.json, self.start + self.scanner.token_start(), cause)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spelling_does_not_matter() {
        for (one, other) in [
            ("1 100 0 0.015 12.5", "1.0 1e2 -0.0e7 15E-3 1250e-2"),
            ("1e400 1e-400", "10e+399 0.1e-399"),
            (
                r#"{"a":[1,{}],"b":"é,"}[]"#,
                "{\"b\" : \"\\u00e9,\",\r\n\"a\":[ 1 , { } ]} [ ]",
            ),
        ] {
            assert_eq!(parse_stream(one).unwrap(), parse_stream(other).unwrap());
        }
    }

    #[test]
    fn every_digit_and_type_matters() {
        for (one, other) in [
            ("9007199254740993", "9007199254740992.0"),
            (
                "123456789012345678901234567890",
                "123456789012345678901234567891",
            ),
            ("0.1", "0.10000000000000000001"),
            ("1e-400", "0"),
            ("-1", "1"),
            ("1", "\"1\""),
            ("1 2", "[1, 2]"),
        ] {
            assert_ne!(parse_stream(one).unwrap(), parse_stream(other).unwrap());
        }
    }

    #[test]
    fn what_has_no_one_meaning_is_refused_with_its_line() {
        let deep = "[".repeat(100_000) + &"]".repeat(100_000);
        for (json, told) in [
            ("1\n{\"a\": 1,\n\"a\": 1}", "f:3: the key \"a\" is repeated"),
            (&deep, "f:1: values are nested more than 128 deep"),
            (
                "\"\\ud800\"",
                "f:1: a string holds half of a surrogate pair",
            ),
            (
                "1e99999999999999999999",
                "f:1: a number's exponent is beyond 64 bits",
            ),
        ] {
            assert_eq!(parse_stream(json).unwrap_err().in_file("f"), told);
        }
    }

    #[test]
    fn only_a_typed_file_may_have_comments_and_trailing_commas() {
        let clean = parse_typed(r#"{"a": [1, "//"]}"#).unwrap();
        for json in [
            "// First.\n{\"a\": /* ] */ [1, \"//\"]} // Last.",
            r#"{"a": [1, "//",],}"#,
        ] {
            assert_eq!(parse_typed(json).unwrap(), clean);
            assert!(parse_stream(json).is_err());
        }
        for json in ["{a: 1}", "[1 2]", "['a']", "[0x1]", "[NaN]", "[,]", "1 2"] {
            assert!(parse_typed(json).is_err(), "{json}");
        }
    }

    #[test]
    fn a_typed_value_keeps_its_order_and_its_numbers() {
        let json = r#"{"b":1.0,"a":[1,18446744073709551615]}"#;
        assert_eq!(typed_value(json).unwrap().to_string(), json);
        assert!(typed_value("18446744073709551616").is_err());
    }
}
