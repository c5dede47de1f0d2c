//! The rows of one dump, and what they add up to.

use super::row::StackRow;
use crate::model::allocations::{Accuracy, Allocations, Category, Figures, Package, Site, StackId};
use crate::model::{Diagnostics, Run, Source, Topic};

const CUT: &str = "the last dump is cut off";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Form {
    /// With the figures and the number of packages in its heading, unless that is cut off.
    Grouped(Option<(Figures, u64)>),
    Simple {
        has_heading: bool,
        has_end: bool,
    },
    /// Flat rows with no line before or after them.
    Lifetime,
}

#[derive(Clone)]
struct FlatRow {
    bytes: u64,
    count: u64,
}

#[derive(Clone)]
pub(super) struct Dump {
    pub form: Form,
    origin: Source,
    packages: Vec<Package>,
    category_count: usize,
    sites: Vec<Site>,
    /// Of each site. Whether they are live or total may show only at the end.
    flat_rows: Vec<FlatRow>,
}

impl Dump {
    pub fn new(form: Form, origin: Source) -> Self {
        Self {
            form,
            origin,
            packages: Vec::new(),
            category_count: 0,
            sites: Vec::new(),
            flat_rows: Vec::new(),
        }
    }

    pub fn has_heading(&self) -> bool {
        matches!(self.form, Form::Grouped(Some(_)) | Form::Simple { has_heading: true, .. })
    }

    pub fn rows(&self) -> usize {
        self.packages.len() + self.category_count + self.sites.len()
    }

    pub fn add_package(&mut self, name: String, figures: Figures) {
        self.packages.push(Package { name, figures, categories: Vec::new() });
    }

    /// Left out when the row of its package is cut off.
    pub fn add_category(&mut self, name: String, figures: Figures) {
        if let Some(package) = self.packages.last_mut() {
            package.categories.push(Category { name, figures, sites: Vec::new() });
            self.category_count += 1;
        }
    }

    /// Says whether it was added, for which it needs a category.
    pub fn add_stack(&mut self, row: &StackRow) -> bool {
        let category = self.packages.last_mut().and_then(|package| package.categories.last_mut());
        let Some(category) = category else { return false };
        category.sites.push(self.sites.len());
        self.sites.push(Site { figures: row.figures(&category.figures), ..Site::default() });
        true
    }

    pub fn add_flat(&mut self, bytes: u64, count: u64) {
        self.flat_rows.push(FlatRow { bytes, count });
        self.sites.push(Site::default());
    }

    pub fn set_last_stack(&mut self, stack: StackId) {
        if let Some(site) = self.sites.last_mut() {
            site.stack = stack;
        }
    }

    /// Gives the profile this dump's figures, and the run a note on what they lack.
    pub fn finish(mut self, profile: &mut Allocations, run: &mut Run, diag: &mut Diagnostics) {
        let (is_whole, accuracy, note) = match self.form {
            Form::Grouped(heading) => {
                profile.figures = heading.map(|(figures, _)| figures).unwrap_or_default();
                let is_whole =
                    heading.is_some_and(|(_, count)| self.packages.len() as u64 >= count);
                let note = "Sizes were printed in whole KiB, and only for the largest categories \
                            and stacks. MMGC_PROFILE_CONFIG=0 prints every stack's total.";
                (is_whole, Some(Accuracy::Rounded), note)
            }
            Form::Simple { has_heading, has_end } => {
                profile.figures = self.sum_flat_rows(Figures::live);
                let note = "This dump has only what is live. MMGC_PROFILE_CONFIG=0 prints totals.";
                let is_whole = has_heading && has_end;
                (is_whole, (!is_whole).then_some(Accuracy::LowerBound), note)
            }
            Form::Lifetime => {
                let is_whole = !self.keep_last_sorted_list();
                profile.figures = self.sum_flat_rows(|bytes, count| Figures {
                    total_bytes: Some(bytes),
                    total_count: Some(count),
                    ..Figures::default()
                });
                let note = "Totals are lower bounds unless MMGC_PROFILE_CONFIG was 0, which lists \
                            every stack.";
                (is_whole, Some(Accuracy::LowerBound), note)
            }
        };
        if !is_whole {
            diag.warn(self.origin, CUT);
        }
        run.note(Topic::Allocations, note);
        profile.sites_are_capped = matches!(self.form, Form::Grouped(_));
        (profile.accuracy, profile.packages, profile.sites) = (accuracy, self.packages, self.sites);
    }

    fn sum_flat_rows(&mut self, figures: impl Fn(u64, u64) -> Figures) -> Figures {
        let mut sum = figures(0, 0);
        for (site, row) in self.sites.iter_mut().zip(&self.flat_rows) {
            site.figures = figures(row.bytes, row.count);
            sum.add(&site.figures);
        }
        sum
    }

    /// Lifetime rows fall by bytes or by count, so where both rise, another dump begins. Says
    /// whether a first row was dropped for being out of order: its line has lost some digits.
    fn keep_last_sorted_list(&mut self) -> bool {
        let rows = &self.flat_rows;
        let both_rise =
            |two: &[FlatRow]| two[0].bytes < two[1].bytes && two[0].count < two[1].count;
        let is_cut = self.origin.line == 1
            && matches!(&rows[..], [first, second, ..] if first.bytes < second.bytes)
            && !rows.is_sorted_by(|earlier, later| earlier.count >= later.count)
            && rows[1..].is_sorted_by(|earlier, later| earlier.bytes >= later.bytes);
        let start = rows.windows(2).rposition(both_rise).map_or(usize::from(is_cut), |at| at + 1);
        self.flat_rows.drain(..start);
        self.sites.drain(..start);
        is_cut
    }
}
