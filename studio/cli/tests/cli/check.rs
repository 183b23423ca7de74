use crate::support::{Desk, SHOP, rows};

fn mistakes(estate: &str) -> Vec<String> {
    let report = Desk::with(estate).run("check estate.yaml --format json").expect(2, &[]).json();
    rows(&report["mistakes"], "line message help")
}

#[test]
fn every_mistake_is_found_in_one_run_and_none_is_made_up() {
    let estate = "\
mamparo: 1
platforms:
  - {id: a, stack: firecraker, runs_on: b}
  - {id: b, runs_on: a, tenancy: private}
workloads:
  - {id: api, platfrom: aws-lamda, handles: [oders], holds: [orders]}
  - {id: api, platform: a, depends_on: [nameless]}
  - {id: nameless}
data:
  - {id: orders, sensitivity: crown_jewel, loss: {min: 5, likely: 1, max: 9}}
";
    assert_eq!(
        mistakes(estate),
        [
            "3 there is no stack `firecraker` did you mean `firecracker`?",
            "3 `runs_on` goes in a circle: a -> b -> a remove `runs_on` from the platform that is at the bottom",
            "4 `private` is not a choice here write one of: shared, dedicated, unknown",
            "6 there is no field `platfrom` here did you mean `platform`?",
            "6 there is no platform `aws-lamda` did you mean `aws-lambda`?",
            "6 there is no data item `oders` did you mean `orders`?",
            "6 `orders` is a data item, and not a credential name a credential; a workload `handles` data",
            "7 `api` is already the id of a workload an id is unique in the whole file: rename one, or join the two",
            "8 this has no `platform` say where it runs; if nobody knows, write `platform: unknown`",
            "10 `crown_jewel` is not a choice here did you mean `crown-jewel`?",
            "10 this estimate is out of order put `likely` from `min` to `max`",
        ]
    );
}

#[test]
fn a_mistake_is_shown_on_its_line_by_every_command() {
    let desk = Desk::with(SHOP.replace("[orders]", "[order]"));
    for command in ["check", "exposure", "plan", "loss"] {
        let run = desk.run(&format!("{command} estate.yaml"));
        run.expect(
            2,
            &[
                "estate.yaml:12:29",
                "12 | - {id: password, grants: [order]}",
                "^^^^^",
                "did you mean `orders`?",
            ],
        );
        assert_eq!(run.stdout, "");
    }
}

#[test]
fn values_that_could_be_misread_are_refused() {
    for (line, help) in [
        ("data: [{id: d, records: 1.000}]", "like 250000"),
        ("data: [{id: d, records: 1,000}]", "without commas"),
        ("data: [{id: d, loss: {min: 1, likely: 2M, max: 3}}]", "in digits"),
        ("data: [{id: d, loss: {min: 1, likely: 2, max: inf}}]", "in digits"),
        ("data: [{id: d, evidence: [{source: s, date: 03/10/2026}]}]", "like 2026-10-15"),
        ("credentials: [{id: c, lifetime: 90}]", "like 15m"),
        ("credentials: [{id: c, lifetime: 18446744073709551615s 1000ms}]", "like 15m"),
        ("credentials: [{id: c, grants: c}]", "in brackets: [c]"),
        ("credentials: [{id: c, incomplete: [holds]}]", "write [grants]"),
        ("workloads: [{id: w, platform: e2b, untrusted_code: maybe}]", "true, false, unknown"),
        ("workloads: [{id: w, platform: e2b, untrusted_code: }]", "true, false or unknown"),
        ("workloads: [{id: w, platform: e2b, zone: z}]", "add it to `zones`"),
        ("workloads: {w: {platform: e2b}}", "start each item with"),
        ("data: [{id: d, id: e}]", "join the two"),
        ("frequencies: {kvn: {min: 0, likely: 1, max: 2}}", "did you mean `kvm`?"),
        ("costs: {encrpyt: 5}", "did you mean `encrypt`?"),
        ("platforms: [{id: p, doors: {linux-net: false}}]", "did you mean `linux/net`?"),
    ] {
        let found = mistakes(&format!("mamparo: 1\n{line}\n"));
        assert!(
            found.len() == 1 && found[0].starts_with("2 ") && found[0].contains(help),
            "{line}: {found:?}"
        );
    }
}

#[test]
fn each_kind_of_finding_is_reported_where_it_applies() {
    let estate = "\
mamparo: 1
platforms:
  - {id: own, stack: hyper-v, tenancy: dedicated}
  - {id: upper, stack: container, tenancy: dedicated, runs_on: azure-vms}
  - {id: vague}
workloads:
  - {id: bot, platform: azure-vms, untrusted_code: true, uses: [token]}
  - {id: api, platform: upper, handles: [orders], holds: [password, key]}
  - {id: safe, platform: own, handles: [cards]}
credentials: [{id: token, grants: [logs]}, {id: password, grants: [orders]}, {id: key}]
data:
  - {id: orders, sensitivity: crown-jewel, encrypted_with: key}
  - {id: cards, sensitivity: crown-jewel}
  - {id: logs}
  - {id: stray}
flows: [{from: safe, to: api, data: [cards]}]
";
    let desk = Desk::with(estate);
    assert_eq!(
        rows(&desk.json("check estate.yaml")["findings"], "severity rule id line"),
        [
            "high single-wall orders 12",
            "high beside-strangers orders 12",
            "medium secret-within-reach bot 7",
            "medium key-with-data orders 12",
            "medium unknown-stack vague 5",
            "medium flow-not-handled api 8",
            "low open-without-a-flaw logs 14",
            "low unplaced-data stray 15",
        ]
    );
    let log = desk.run("check estate.yaml --format sarif").expect(0, &[]).json();
    assert_eq!(rows(&log["runs"][0]["results"], "ruleId level")[0], "single-wall error");
}

#[test]
fn init_writes_a_sound_estate_and_replaces_nothing_unasked() {
    let desk = Desk::with("mine");
    desk.run("init").expect(2, &["estate.yaml exists", "--force"]);
    assert_eq!(std::fs::read(desk.path("estate.yaml")).unwrap(), b"mine");
    for flags in ["--force", "--force --example"] {
        desk.run(&format!("init {flags}")).expect(0, &["Wrote estate.yaml"]);
        desk.run("check estate.yaml").expect(0, &["no mistakes"]);
        desk.run("loss estate.yaml --trials 1000").expect(0, &["after the plan"]);
    }
}

#[test]
fn the_published_schema_is_current_and_agrees_with_the_reader() {
    let desk = Desk::example();
    let schema = desk.run("schema");
    assert!(
        schema.stdout == include_str!("../../../../docs/studio/estate.schema.json"),
        "run `make schema`"
    );
    desk.write("schema.json", &schema.stdout);
    let is_valid = |json: &serde_json::Value| {
        desk.write("estate.json", json.to_string());
        let mut validator = std::process::Command::new("/usr/bin/python3");
        validator
            .args(["-m", "jsonschema", "-i", "estate.json", "schema.json"])
            .current_dir(desk.path(""));
        validator.output().unwrap().status.success()
    };
    let text = std::fs::read_to_string(desk.path("estate.yaml")).unwrap();
    let estate: mamparo_estate::Estate =
        mamparo_estate::Document::parse(&text).unwrap().read().value.unwrap();
    let mut json = serde_json::to_value(estate).unwrap();
    assert!(is_valid(&json), "this needs Debian's python3-jsonschema");
    assert_eq!(desk.json("exposure estate.json"), desk.json("exposure estate.yaml"));
    json["workloads"][0]["platfrom"] = "e2b".into();
    assert!(!is_valid(&json));
}
