//! The figures that allocations have, and how exact they are.

use crate::model::allocations::{Accuracy, Figures};
use crate::report::table::{Column, Unit, col};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Measure {
    GrownBytes,
    LiveBytes,
    LiveCount,
    PeakBytes,
    TotalBytes,
    TotalCount,
    TemporaryCount,
    LiveWasteBytes,
    TotalWasteBytes,
}

impl Measure {
    pub const ALL: [Self; 9] = [
        Self::GrownBytes,
        Self::LiveBytes,
        Self::LiveCount,
        Self::PeakBytes,
        Self::TotalBytes,
        Self::TotalCount,
        Self::TemporaryCount,
        Self::LiveWasteBytes,
        Self::TotalWasteBytes,
    ];

    /// What has shrunk has grown by 0.
    pub fn of(self, figures: &Figures) -> Option<u64> {
        match self {
            Self::GrownBytes => figures.grown_bytes.map(|bytes| bytes.max(0) as u64),
            Self::TemporaryCount => figures.temporary_count,
            Self::LiveBytes => figures.live_bytes,
            Self::LiveCount => figures.live_count,
            Self::PeakBytes => figures.peak_bytes,
            Self::TotalBytes => figures.total_bytes,
            Self::TotalCount => figures.total_count,
            Self::LiveWasteBytes => figures.live_waste_bytes,
            Self::TotalWasteBytes => figures.total_waste_bytes,
        }
    }

    pub fn is_count(self) -> bool {
        matches!(self, Self::LiveCount | Self::TotalCount | Self::TemporaryCount)
    }

    pub fn column(self, accuracy: Option<Accuracy>) -> Column {
        let (title, hint) = match self {
            Self::GrownBytes => ("Growth", "Live beyond what was live in the earlier profile"),
            Self::TemporaryCount => {
                ("Temporary blocks", "Freed before anything else was allocated")
            }
            Self::LiveBytes => ("Live", "Not freed at the end of the trace"),
            Self::LiveCount => ("Live blocks", "Not freed at the end of the trace"),
            Self::PeakBytes => ("At peak", "Live when the whole heap was largest"),
            Self::TotalBytes => ("Total", "Ever allocated"),
            Self::TotalCount => ("Total blocks", "Ever allocated"),
            Self::LiveWasteBytes => ("Live waste", "Got beyond what was asked for"),
            Self::TotalWasteBytes => ("Total waste", "Got beyond what was asked for"),
        };
        let mark = match accuracy {
            Some(Accuracy::LowerBound) => "≥ ",
            Some(Accuracy::Sampled) => "≈ ",
            Some(Accuracy::Rounded) if !self.is_count() => "≈ ",
            _ => "",
        };
        Column {
            mark,
            ..col(title, if self.is_count() { Unit::Count } else { Unit::Bytes }).hint(hint)
        }
    }

    /// Where it stands without the other columns.
    pub fn title(self) -> String {
        let suffix = if matches!(self, Self::LiveBytes | Self::TotalBytes) { " bytes" } else { "" };
        self.column(None).title + suffix
    }
}
