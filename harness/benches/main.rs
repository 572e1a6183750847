//! `cargo bench [-- WORD…]`: each figure of `docs/design/performance.md` beside its baseline,
//! measured in the same run with the sandbox on. Words choose among the groups below.

mod bench;
mod isolation;
mod mark;
mod python;
mod scale;
mod students;

use bench::Bench;

type Group = (&'static str, fn(&mut Bench));

const GROUPS: [Group; 15] = [
    ("call", isolation::call),
    ("knockout", isolation::knockout),
    ("grade", isolation::grade),
    ("python", python::league),
    ("jobs", scale::jobs),
    ("growth", scale::growth),
    ("memory", python::memory),
    ("packages", students::packages),
    ("fresh", students::fresh),
    ("floor", students::floor),
    ("peers", students::peers),
    ("folders", students::folders),
    ("mark", mark::class),
    ("late", mark::late_hand_in),
    ("store", mark::store),
];

fn main() {
    xadmin::loader::serve_if_launcher();
    let words: Vec<String> = std::env::args()
        .skip(1)
        .filter(|word| !word.starts_with('-'))
        .collect();
    let mut bench = Bench::new();
    for (name, measure) in GROUPS {
        if words.is_empty() || words.iter().any(|word| word == name) {
            eprintln!("measuring {name}");
            measure(&mut bench);
        }
    }
    println!("{}", bench.table());
}
