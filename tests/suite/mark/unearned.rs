//! No mark comes from games that were not really played.

use super::*;

#[test]
fn a_configuration_must_name_its_game() {
    for name in ["house", "rank"] {
        let folder = course_of(&[name]);
        folder.write("house.json", r#"{"format": "league"}"#);
        hand_in(&folder, "class/ash", "right");
        hand_in(&folder, "class/elm", "wrong");
        mark(&folder, "class")
            .exits(2)
            .says(r#"house.json has no "game""#);
        assert!(!folder.join("marks").exists());
    }
}

#[test]
fn a_league_that_cannot_be_held_holds_those_who_can_play() {
    let folder = course_of(&["rank"]);
    folder.write("house.json", r#"{"game": "connect-four"}"#);
    hand_in(&folder, "class/ash", "right");
    folder.write("class/elm/report.pdf", "");
    mark(&folder, "class").exits(1).says("too few hand-ins");
    assert_eq!(figures(&folder), ["ash,,", "elm,0,0"]);
}

#[test]
fn players_that_never_move_do_not_share_first_place() {
    let folder = course_of(&["rank"]);
    folder.write("house.json", r#"{"game": "connect-four"}"#);
    folder.write("class/ash.py", player("return 'left'"));
    folder.write("class/elm.py", player("raise ValueError"));
    let ran = mark(&folder, "class");
    ran.succeeds().says("2 of 2 … no legal move");
    assert_eq!(figures(&folder), ["ash,0,0", "elm,0,0"]);
}

#[test]
fn a_house_player_that_crashes_is_the_staffs_mistake() {
    let folder = course_of(&["house"]);
    hand_in(&folder, "class/ash", "wrong");
    folder.write("left.py", player("return lgeal[0]"));
    mark(&folder, "class")
        .exits(2)
        .says(r#"house player "left" … NameError"#);
}

#[test]
fn staff_are_told_of_what_nearly_all_fail() {
    let mut house = part("house");
    house["entry"] = json!("plyer.py");
    let folder = course(json!({"parts": [part("sums"), house]}));
    folder.write("sums/1-out.json", "3");
    hand_in(&folder, "class/ash", "right");
    hand_in(&folder, "class/elm", "wrong");
    let ran = mark(&folder, "class");
    ran.succeeds()
        .says(r#""sums" … 2 of 2 … sums/1"#)
        .says(r#""house" … 2 of 2 … "plyer.py""#);
    assert!(!ran.stderr.contains("sums/2"));
}
