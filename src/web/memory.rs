//! What the views of arenas and free lists need beside the report.
