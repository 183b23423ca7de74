use super::{ACME, PLAIN, acme};
use crate::support::{Desk, compact};

const BUILT_IN: [&str; 4] = ["wrong-wall", "silent-leak", "provider-down", "own-fleet"];

#[test]
fn each_built_in_one_plays_in_both_languages_and_can_be_played_better() {
    let desk = Desk::example();
    for (scenario, language) in BUILT_IN.iter().flat_map(|it| [(it, "en"), (it, "es")]) {
        let setting = format!("estate.yaml --scenario {scenario} --lang {language}");
        let pack = desk.json(&format!("drill pack {setting}"));
        let cues = pack["cues"].as_array().unwrap();
        assert!(cues.iter().any(|it| it["verdict"] == "wrong"), "{scenario}");
        assert!(cues.iter().any(|it| it["after"].is_string()), "{scenario}");
        assert!(!compact(&pack["cues"], "from text").concat().contains(['{', '}']), "{scenario}");

        let report =
            desk.scripted(&format!("drill {setting} --format json"), "").expect(0, &[]).json();
        assert!(report["best"]["cost"].as_u64() < report["played"]["cost"].as_u64(), "{scenario}");
        assert_eq!(report["story"].as_str().unwrap().starts_with("Desde"), language == "es");
    }
}

#[test]
fn two_estates_get_injects_of_their_own() {
    let injects = |desk: Desk| {
        compact(&desk.json("drill pack estate.yaml --scenario wrong-wall")["cues"], "from text")
            .concat()
    };
    let (acme, example) = (injects(acme()), injects(Desk::example()));
    for name in ["Acme", "Cloudco", "db-role", "reports and chat"] {
        assert!(acme.contains(name) && !example.contains(name), "{name}");
    }
    assert!(example.contains("Example Books") && !acme.contains("Example Books"));
}

#[test]
fn one_that_does_not_fit_says_why_and_a_platform_can_be_chosen() {
    let desk = acme();
    let listed = desk.json("drill list estate.yaml");
    assert_eq!(compact(&listed["scenarios"], "id"), BUILT_IN);
    assert_eq!(compact(&listed["scenarios"][0]["platforms"], "id"), ["pool", "twin"]);
    desk.run("drill estate.yaml --scenario own-fleet")
        .expect(2, &["strangers' code", "choose another"]);
    desk.run("drill estate.yaml --scenario wrong-wal").expect(2, &["did you mean `wrong-wall`?"]);
    desk.run("drill estate.yaml --platform other")
        .expect(2, &["cannot be set on `other`", "pool and twin"]);
    assert!(
        desk.json("drill pack estate.yaml --platform twin")["story"]
            .as_str()
            .unwrap()
            .contains("hosts of twin")
    );
    Desk::with("mamparo: 1")
        .run("drill estate.yaml")
        .expect(2, &["no workload runs at a provider"]);
}

#[test]
fn a_built_in_file_plays_as_the_built_in_one_does() {
    let desk = acme();
    desk.write("mine.yaml", &desk.run("drill scenario silent-leak").stdout);
    let pack = |scenario| {
        desk.json(&format!("drill pack estate.yaml --scenario {scenario} --start 2026-10-20T09:00"))
    };
    assert_eq!(pack("mine.yaml"), pack("silent-leak"));
}

#[test]
fn each_mistake_in_a_file_is_shown_on_its_line() {
    for (old, new, phrases) in [
        ("at: 2h", "at: soon", ["not a time", "plain.yaml:10", "3h to 5h"]),
        ("at: 2h", "at: 18446744073709551615s 1000ms", ["not a time", "plain.yaml:10", "3h to 5h"]),
        ("at: 2h", "at: -2h", ["negative", "plain.yaml:10", "0m or more"]),
        ("{lost}", "{lots}", ["no blank `lots`", "plain.yaml:11", "`lost`"]),
        ("[rumour]", "[rumor]", ["no inject `rumor`", "plain.yaml:10", "`rumour`"]),
        ("id: press", "id: alert", ["has the id `alert`", "plain.yaml:12", "its own"]),
        ("linux/net", "linux/nett", ["no component", "plain.yaml:6", "`linux/net`"]),
        ("[engineering]", "[enginering]", ["enginering", "plain.yaml:10", "engineering"]),
        ("until: 48h", "until: 30m", ["fixed before", "plain.yaml:6", "after `from`"]),
        ("every: 4h", "every: 0m", ["this quick", "plain.yaml:7", "at least 1h"]),
        ("length: 4d", "length: 300d", ["no length", "plain.yaml:5", "60d"]),
        ("mamparo: 1", "", ["no `mamparo: 1`", "plain.yaml", "drill scenario"]),
    ] {
        let desk = Desk::of(&[("estate.yaml", ACME), ("plain.yaml", &PLAIN.replace(old, new))]);
        desk.run("drill estate.yaml --scenario plain.yaml").expect(2, &phrases);
    }
}

#[test]
fn a_name_with_braces_or_markup_stays_text() {
    let desk = acme();
    desk.edit("estate.yaml", "name: Cloudco", "name: '{company}<script>'");
    let line = "drill estate.yaml --scenario plain.yaml --format html";
    let html = desk.scripted(line, "other because <img src=x>").stdout;
    assert!(html.contains("{company}&lt;script&gt;") && html.contains("&lt;img src=x&gt;"));
    assert!(!html.contains("<script") && !html.contains("<img"));
}

#[test]
fn a_script_plays_alike_however_it_was_saved() {
    for script in
        ["\u{feff}# a note\r\nstop all because x\r\n", "# a note\rstop\u{a0}all\u{a0}because\tx"]
    {
        assert_eq!(acme().loses(script), "[]");
    }
}

#[test]
fn a_mistake_in_a_script_names_its_line_and_its_repair() {
    for (script, phrases) in [
        ("# a note; stpo all because x", ["line 2", "did you mean `stop`?"]),
        ("stop all", ["needs its reason", "`because`"]),
        ("stop because x", ["needs a target", "chat and reports"]),
        ("stop payroll because x", ["no target `payroll`", "chat and reports"]),
        ("move chat because x", ["needs a destination", "dedicated-hosts"]),
        ("patch because x", ["is not open", "one that is offered"]),
        ("fact 9", ["no message 9", "one that you have"]),
        ("wait -1h", ["does not go back", "a minute or more"]),
    ] {
        acme().scripted("drill estate.yaml --scenario plain.yaml", script).expect(2, &phrases);
    }
}
