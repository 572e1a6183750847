//! Typed strategies, driven through the ABI's table as a host drives them.

use abi_stable::library::{LibHeader, ROOT_MODULE_LOADER_NAME};
use xadmin_sdk::Setup;
use xadmin_sdk::abi::{Handle, PluginRef};
use xadmin_sdk::export::table;
use xadmin_sdk::melburnia::{self, Matrix, Row, Victory};
use xadmin_sdk::tsuro::{self, Board, Start, Tile, TileIndex, Turn};

/// Plays its seed as a rotation, and panics for anything else.
struct Fragile(u64);

impl tsuro::Strategy for Fragile {
    fn new(setup: &Setup) -> Self {
        assert!(setup.seed < 4, "no such rotation");
        Fragile(setup.seed)
    }

    fn initial(&mut self, _: &Board, hand: [TileIndex; 3]) -> Start {
        panic!("line {} dislikes tile {}", line!(), hand[0])
    }

    fn take_turn(&mut self, turn: &Turn) -> Tile {
        turn.hand()[1].rotations()[self.0 as usize]
    }
}

xadmin_sdk::export_tsuro!(Fragile);

struct Careless;

impl melburnia::Strategy for Careless {
    fn new(_: &Setup) -> Self {
        Careless
    }

    fn take_turn(&mut self, data: &Matrix, victory: Victory) -> Row {
        [
            data.rows[0][victory.column],
            f64::NAN,
            f64::INFINITY,
            f64::NEG_INFINITY,
            1.0,
        ]
    }
}

fn create(plugin: PluginRef, game: &str, seed: u64) -> Result<Handle, String> {
    let setup = format!(r#"{{"protocol":1,"game":"{game}","options":{{}},"seed":{seed},"new":1}}"#);
    plugin.create()(setup.as_str().into())
        .into_result()
        .map_err(String::from)
}

fn call(plugin: PluginRef, player: Handle, call: &str) -> Result<String, String> {
    let reply = plugin.call()(player, call.into()).into_result();
    reply.map(String::from).map_err(String::from)
}

#[expect(unsafe_code, reason = "it reads the symbol that a host would")]
fn exported() -> PluginRef {
    // SAFETY: `export_tsuro!` above defines this symbol as a `LibHeader`, and nothing writes to it.
    unsafe extern "Rust" {
        #[link_name = "_1as_0lib_1header_0root_bmodule_bloader"]
        safe static HEADER: LibHeader;
    }
    assert_eq!(
        ROOT_MODULE_LOADER_NAME,
        "_1as_0lib_1header_0root_bmodule_bloader"
    );
    HEADER.init_root_module().unwrap()
}

#[test]
fn players_are_separate_and_read_calls_however_they_are_spaced() {
    let plugin = exported();
    assert_eq!(
        plugin.identify()(),
        r#"{"abi":1,"game":"tsuro","bank":true}"#
    );
    let players = [1, 2].map(|seed| create(plugin, "tsuro", seed).unwrap());
    let turn = r#"["take-turn",[[[[2,0],"red","C",1,0]],9,10]]"#;
    for (player, reply) in players.into_iter().zip(["[10,90]", "[10,180]"]) {
        for void in [
            r#"["playing-as",["red"]]"#,
            r#"["others",["white","black"]]"#,
        ] {
            assert_eq!(call(plugin, player, void).unwrap(), r#""void""#);
        }
        assert_eq!(call(plugin, player, turn).unwrap(), reply);
        assert_eq!(
            call(plugin, player, &turn.replace(',', ", ")).unwrap(),
            reply
        );
        assert!(
            call(plugin, player, r#"["resign",[]]"#)
                .unwrap_err()
                .contains("resign")
        );
        plugin.drop()(player);
        assert!(
            call(plugin, player, turn)
                .unwrap_err()
                .contains("no player")
        );
    }
}

#[test]
fn a_panic_comes_back_with_its_message_file_and_line() {
    let plugin = exported();
    assert!(
        create(plugin, "tsuro", 4)
            .unwrap_err()
            .ends_with("no such rotation")
    );
    let player = create(plugin, "tsuro", 0).unwrap();
    let error = call(plugin, player, r#"["initial",[[],7,8,9]]"#).unwrap_err();
    let line = error.split(' ').nth(4).unwrap();
    assert_eq!(
        error,
        format!(
            "panicked at {}:{line}: line {line} dislikes tile 7",
            file!()
        )
    );
}

#[test]
fn another_game_is_refused() {
    let error = create(exported(), "melburnia", 0).unwrap_err();
    assert_eq!(error, "this strategy plays tsuro, not melburnia");
}

#[test]
fn floats_cross_exactly_and_those_that_json_lacks_are_named() {
    let plugin = table::<melburnia::Exported<Careless>>();
    let player = create(plugin, "melburnia", 0).unwrap();
    let data = r#"{"e":[0.0],"d":[0.30000000000000004],"c":[0.0],"b":[0.0],"a":[0.0]}"#;
    assert_eq!(
        call(
            plugin,
            player,
            &format!(r#"["take-turn",[{data},["Max","d"]]]"#)
        )
        .unwrap(),
        r#"{"e":0.30000000000000004,"d":"<nan>","c":"<inf>","b":"<-inf>","a":1.0}"#
    );
}
