//! A stored file of requests: what the head says of it, and its columns.

use super::columns;
use crate::base::bytes::ByteReader;
use crate::model::requests::{RequestLayout, RequestLog};
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(in crate::share) struct StoredRequests {
    file: String,
    layout: RequestLayout,
    rows: usize,
    labels: Vec<String>,
}

impl StoredRequests {
    pub fn write(log: &RequestLog, out: &mut Vec<u8>) -> Self {
        log.columns().into_iter().for_each(|column| columns::write(out, column, log.len()));
        Self {
            file: log.file.clone(),
            layout: log.layout.clone(),
            rows: log.len(),
            labels: log.labels(),
        }
    }

    pub(super) fn read(self, reader: &mut ByteReader<'_>) -> Option<RequestLog> {
        let columns: Option<Vec<_>> =
            (0..RequestLog::COLUMNS).map(|_| columns::read(reader, self.rows)).collect();
        RequestLog::of_columns(self.file, self.layout, &self.labels, columns?.try_into().ok()?)
    }

    /// See [`super::Allowance`].
    pub(super) fn weight(&self) -> u64 {
        (self.rows as u64).saturating_mul(32)
    }
}
