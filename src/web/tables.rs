//! The table of all pauses, and tables and figures as files.

use super::{Reply, Session, argument, reply};
use crate::analysis::listing::{Listing, Query};
use crate::model::TrackId;
use crate::render::csv;
use crate::report::pauses::EventReport;
use crate::report::table::Cell;
use serde::Deserialize;
use wasm_bindgen::prelude::*;

#[derive(Deserialize)]
struct Rows {
    query: Query,
    first: usize,
    count: usize,
}

#[wasm_bindgen]
impl Session {
    /// How many rows the table of all pauses has, and some of them.
    pub fn pause_rows(&mut self, request: JsValue) -> Reply {
        let (total, rows) = self.listed(argument(request)?)?;
        let run = self.run()?;
        let rows: Vec<_> =
            rows.into_iter().map(|row| EventReport::of(run, TrackId::Pauses, row)).collect();
        reply(&(total, rows))
    }

    /// The same rows as CSV. Only the first part has the heading; past the end it is empty.
    pub fn pause_csv(&mut self, request: JsValue) -> Result<String, JsError> {
        let request: Rows = argument(request)?;
        let is_first_part = request.first == 0;
        let (_, rows) = self.listed(request)?;
        let mut text = String::new();
        csv::pauses(self.run()?, rows.into_iter(), &mut text);
        if !is_first_part {
            text.drain(..text.find('\n').map_or(0, |end| end + 1));
        }
        Ok(text)
    }

    /// Rows of numbers and text as CSV.
    pub fn csv(&self, rows: JsValue) -> Result<String, JsError> {
        let mut text = String::new();
        argument::<Vec<Vec<Cell>>>(rows)?.iter().for_each(|row| csv::write_row(&mut text, row));
        Ok(text)
    }

    /// What `gclens report --json` prints for the current selection.
    pub fn report_json(&self) -> String {
        let options = self.selected.as_ref().map(|selected| selected.options.clone());
        crate::render::json::to_text(&self.trace.report(&options.unwrap_or_default()))
    }
}

impl Session {
    /// Keeps the order between calls, since sorting millions of rows takes a while.
    fn listed(
        &mut self,
        Rows { query, first, count }: Rows,
    ) -> Result<(usize, Vec<usize>), JsError> {
        let listing = match self.listing.take().filter(|listing| listing.query == query) {
            Some(listing) => listing,
            None => Listing::of(&self.view()?, query),
        };
        let listing = self.listing.insert(listing);
        Ok((listing.len(), listing.rows(first, count).collect()))
    }
}
