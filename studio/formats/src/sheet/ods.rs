//! The `content.xml` of an OpenDocument spreadsheet. A cell or a row there may ask to be repeated
//! any number of times, and calamine builds all that before it can be asked how much it is.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::grid::{Allowance, Cell, Grid};
use super::workbook::damaged;
use crate::Problem;

#[derive(Default)]
struct Builder {
    grids: Vec<Grid>,
    allowance: Allowance,
    /// The rows so far, and the columns so far of this one.
    position: (usize, usize),
    row_repeats: usize,
    row: Vec<(usize, Cell)>,
    cell: Option<OpenCell>,
}

struct OpenCell {
    typed: Option<Cell>,
    paragraphs: Vec<String>,
    repeats: usize,
}

pub(super) fn read(file: &str, content: &str) -> Result<Vec<Grid>, Problem> {
    let (mut reader, mut builder) = (Reader::from_str(content), Builder::default());
    reader.config_mut().expand_empty_elements = true;
    loop {
        match reader.read_event().map_err(|_| damaged(file))? {
            Event::Start(tag) if tag.local_name().into_inner() == "annotation" => {
                reader.read_to_end(tag.name()).map_err(|_| damaged(file))?;
            }
            Event::Start(tag) => builder.start(&tag),
            Event::End(tag) => builder.end(file, tag.local_name().into_inner())?,
            Event::Text(text) => builder.write(&text),
            Event::GeneralRef(reference) => {
                builder.write(
                    &mamparo_tree::character(&reference).ok_or_else(|| damaged(file))?.to_string(),
                );
            }
            Event::DocType(_) => return Err(damaged(file)),
            Event::Eof => return Ok(builder.grids),
            _ => {}
        }
    }
}

fn attribute(tag: &BytesStart<'_>, name: &str) -> Option<String> {
    let found = tag.attributes().flatten().find(|it| it.key.local_name().into_inner() == name)?;
    found.normalized_value(XmlVersion::Implicit1_0).ok().map(Into::into)
}

fn count(tag: &BytesStart<'_>, name: &str) -> usize {
    attribute(tag, name).and_then(|text| text.parse::<u32>().ok()).unwrap_or(1) as usize
}

impl Builder {
    fn start(&mut self, tag: &BytesStart<'_>) {
        match tag.local_name().into_inner() {
            "table" => {
                self.grids.push(Grid { name: attribute(tag, "name"), ..Grid::default() });
                self.position = (0, 0);
            }
            "table-row" => self.row_repeats = count(tag, "number-rows-repeated"),
            "table-cell" | "covered-table-cell" => {
                let number =
                    attribute(tag, "value").and_then(|it| it.parse().ok()).map(Cell::Number);
                let date =
                    attribute(tag, "date-value").and_then(|it| it.parse().ok()).map(Cell::Date);
                let flag = attribute(tag, "boolean-value").map(Cell::Text);
                let repeats = count(tag, "number-columns-repeated");
                self.cell = Some(OpenCell {
                    typed: number.or(date).or(flag),
                    paragraphs: Vec::new(),
                    repeats,
                });
                let ((row, column), spanned) = (self.position, count(tag, "number-rows-spanned"));
                if let Some(grid) = self.grids.last_mut().filter(|_| spanned > 1) {
                    grid.merged.push((column, row + 1..=row + spanned));
                }
            }
            "p" => self.cell.iter_mut().for_each(|cell| cell.paragraphs.push(String::new())),
            "s" | "tab" => self.write(" "),
            "line-break" => self.write("\n"),
            _ => {}
        }
    }

    fn write(&mut self, text: &str) {
        if let Some(paragraph) = self.cell.as_mut().and_then(|cell| cell.paragraphs.last_mut()) {
            *paragraph += text;
        }
    }

    fn end(&mut self, file: &str, name: &str) -> Result<(), Problem> {
        let Some(grid) = self.grids.last_mut() else { return Ok(()) };
        let (row, column) = self.position;
        match name {
            "table" => grid.merged.sort_by_key(|(column, rows)| (*column, *rows.start())),
            "table-row" => {
                let cells = std::mem::take(&mut self.row);
                let repeats = if cells.is_empty() { 0 } else { self.row_repeats };
                // Only now is the count final, as a row may be opened after its cells.
                for (_, cell) in &cells {
                    self.allowance.spend(file, cell, repeats.saturating_sub(1))?;
                }
                grid.rows.extend((1..=repeats).map(|repeat| (row + repeat, cells.clone())));
                self.position = (row + self.row_repeats, 0);
            }
            "table-cell" | "covered-table-cell" => {
                let Some(OpenCell { typed, paragraphs, repeats }) = self.cell.take() else {
                    return Ok(());
                };
                if let Some(cell) = typed.or_else(|| Cell::text(&paragraphs.join("\n"))) {
                    self.allowance.spend(file, &cell, repeats)?;
                    self.row.extend((0..repeats).map(|repeat| (column + repeat, cell.clone())));
                }
                self.position.1 += repeats;
            }
            _ => {}
        }
        Ok(())
    }
}
