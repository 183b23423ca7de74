use super::workbooks::{ods, texts, xlsx, zipped};
use super::*;

/// An entry's size is in its own header and in the directory at the end.
fn claiming(mut archive: Vec<u8>, size: u32) -> Vec<u8> {
    for (signature, offset) in [(b"PK\x03\x04", 22), (b"PK\x01\x02", 24)] {
        let at = archive.windows(4).position(|it| it == signature).unwrap() + offset;
        archive[at..at + 4].copy_from_slice(&size.to_le_bytes());
    }
    archive
}

#[test]
fn what_cannot_be_read_is_refused_with_its_reason_and_changes_nothing() {
    let desk = Desk::repository();
    desk.json("import infra");
    let before = desk.read("mamparo.db");
    let aliases: String = (1..12)
        .map(|it| format!("a{it}: &a{it} [{}]\n", format!("*a{}, ", it - 1).repeat(9)))
        .collect();
    let padding = zipped(&[("content.xml", &" ".repeat(100_000))]);
    let book = xlsx(&format!("<sheetData><row>{}</row></sheetData>", texts(&["Vendor"])));
    let repeated = "<t:table-row t:number-rows-repeated='1000000'><t:table-cell t:number-columns-repeated='16000'><x:p>x</x:p></t:table-cell></t:table-row>";
    let repeated_late = "<t:table-cell><x:p>x</x:p></t:table-cell><t:table-row t:number-rows-repeated='4000000000'/>";
    let cases: [(Vec<u8>, &str); 16] = [
        ("".into(), "this file is empty"),
        ("Dear colleague,\nhello.".into(), "in no format that can be imported"),
        (vec![0, 159, 146, 150, 0, 0, 1], "UTF-16"),
        (
            "{\"terraform_version\": \"1\",\n\"resources\": [".into(),
            "bad:2: this is not valid JSON",
        ),
        ("{\"version\": 2, \"serial\": 1}".into(), "version 2 of Terraform's state"),
        ("{\"encrypted_data\": \"x\", \"encryption_version\": \"v0\"}".into(), "tofu show -json"),
        ("[".repeat(100_000).into(), "nested over"),
        (format!("apiVersion: v1\na0: &a0 x\n{aliases}").into(), "aliases stand for over"),
        (
            "<!DOCTYPE a [<!ENTITY b SYSTEM 'secret.txt'>]><ThreatModel>&b;</ThreatModel>".into(),
            "declares a document type",
        ),
        ("<ThreatModel>".repeat(100_000).into(), "nested over"),
        (claiming(padding.clone(), 4_000_000_000), "unpacks to over 512 MiB"),
        (claiming(padding, 10), "spreadsheet is damaged|more than it claims"),
        (ods(repeated), "over 10000000 cells"),
        (ods(repeated_late), "over 10000000 cells"),
        (book[..book.len() / 2].into(), "damaged, cut short"),
        ("Vendor,Criticality\nAcme,\"High\nBolt,Low\n".into(), "bad:2: a quote opens in this row"),
    ];
    for (bytes, reasons) in cases {
        desk.write("bad", bytes);
        let run = desk.run("import deploy bad");
        assert!(
            reasons.split('|').any(|it| run.expect(2, &["help:"]).stderr.contains(it)),
            "{reasons}: {}",
            run.stderr
        );
    }
    std::fs::File::create(desk.path("bad")).unwrap().set_len(1 << 40).unwrap();
    desk.run("import bad").expect(2, &["over 256 MiB"]);
    desk.run("import missing").expect(2, &["could not import missing"]);
    assert!(desk.read("mamparo.db") == before);
    desk.run("import bad --workspace new.db").expect(2, &[]);
    assert!(!desk.path("new.db").exists());
}

#[test]
fn a_file_that_breaks_in_a_directory_keeps_what_it_gave() {
    let desk = Desk::repository();
    desk.json("import .");
    desk.write("deploy/apps.yaml", "<<<<<<< HEAD\napiVersion: v1\n=======\n: [");
    desk.write("infra/terraform.tfstate", "");
    desk.run("import .").expect(
        0,
        &["Nothing changed", "deploy/apps.yaml", "infra/terraform.tfstate this file is empty"],
    );
}

#[test]
fn text_from_a_file_drives_no_terminal() {
    let desk =
        Desk::of(&[("a.csv", "Vendor,Criticality,\u{1b}[2Jx\n\u{1b}]0;x\u{7}Acme,\u{1b}[31m,y\n")]);
    for line in ["import a.csv --all", "history --all", "show *", "exposure --fail linux/net"] {
        let run = Run::of(desk.command(line).env("CLICOLOR_FORCE", "1"));
        assert!(
            !["\u{1b}[2J", "\u{1b}]", "\u{7}"]
                .iter()
                .any(|it| run.expect(0, &[]).stdout.contains(it)),
            "{line}"
        );
    }
}
