//! Makes one trace of several that were loaded apart.

use super::process;
use crate::dataset::{Dataset, Runs};
use crate::import::Folders;

pub(in crate::load) fn merge(parts: Vec<Dataset>) -> Dataset {
    let (mut whole, mut runs) = (Dataset::default(), Vec::new());
    for part in parts {
        if let Runs::Whole(mut own) = part.runs {
            own.iter_mut().for_each(|run| run.renumber_files(whole.files.len() as u32));
            runs.append(&mut own);
        }
        whole.files.extend(part.files);
        whole.warnings.extend(part.warnings);
        whole.requests.extend(part.requests);
        whole.repeats.extend(part.repeats);
    }
    process::tell_apart(&mut runs, &Folders { files: &whole.files, keeps_files_apart: false });
    Dataset { runs: Runs::Whole(runs), ..whole }
}
