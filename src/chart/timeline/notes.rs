//! The user's notes, each a line or a band across the lanes, with a flag at its top.

use crate::chart::Tip;
use crate::chart::canvas::{Canvas, Rect, text_width};

const FLAG_HEIGHT: i32 = 16;
const MOST_FLAG_WIDTH: i32 = 220;
/// Flags that would cover each other go below, in so many rows.
const ROWS: usize = 3;

/// `between` gives the place of a stretch of time, if it is in view.
pub(super) fn draw(
    canvas: &mut Canvas<'_>,
    notes: &[(f64, f64, String)],
    between: &dyn Fn(f64, f64) -> Option<Rect>,
) {
    let (color, mut taken_until) = (canvas.theme.text, [i32::MIN; ROWS]);
    for (band, text) in
        notes.iter().filter_map(|(from, to, text)| Some((between(*from, *to)?, text)))
    {
        canvas.rect(band, color.faded(0.06));
        for x in [band.left, band.right - 1] {
            canvas.dashed((x, band.top), (x, band.bottom), color.faded(0.6));
        }
        let width = (text_width(text) + 10).min(MOST_FLAG_WIDTH);
        let left = band.left.min(canvas.bounds().right - width);
        let row = (0..ROWS).min_by_key(|&row| taken_until[row].max(left)).unwrap_or(0);
        taken_until[row] = left + width + 2;
        let top = band.top + row as i32 * (FLAG_HEIGHT + 1);
        let flag = Rect { left, right: left + width, top, bottom: top + FLAG_HEIGHT };
        canvas.labelled_rect(flag, color, text);
        canvas.hover(flag, || Tip::new(text));
    }
}
