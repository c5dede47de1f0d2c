//! The site as it is served: one script and one style sheet, in a folder that is named after them.
//!
//! A page can then never mix the files of two releases, whatever a cache holds.

use super::BLANK_PAGE;
use super::sources::Sources;
use crate::cli::Failure;

const SERVICE_WORKER: &str = "worker-offline.js";

pub(super) struct Joined {
    /// Each by its path below the site's root.
    pub files: Vec<(String, Vec<u8>)>,
    folder: String,
    /// What every page needs of that folder.
    first_files: [&'static str; 4],
}

impl Joined {
    pub fn of(sources: &Sources) -> Result<Self, Failure> {
        let index = sources.index()?;
        let first_files = ["page.js", "page.css", "engine.js", "worker.js"];
        let texts =
            [index.modules, index.style, sources.text("engine.js")?, sources.script("worker.js")?];
        let mut own: Vec<_> = first_files.into_iter().zip(texts.map(String::into_bytes)).collect();
        own.extend(sources.engine_parts().map(|(name, bytes)| (name, bytes.to_vec())));
        let mut checksum = crc32fast::Hasher::new();
        own.iter().for_each(|(_, bytes)| checksum.update(bytes));
        checksum.update(index.html.as_bytes());
        let folder = format!("{:08x}", checksum.finalize());
        let head = format!(
            "{}\n<link rel=\"stylesheet\" href=\"{folder}/page.css\">\n\
             <script defer src=\"{folder}/engine.js\"></script>\n\
             <script type=\"module\" src=\"{folder}/page.js\"></script>\n</head>",
            index.policy
        );
        let mut files: Vec<_> =
            own.into_iter().map(|(name, bytes)| (format!("{folder}/{name}"), bytes)).collect();
        files
            .push(("index.html".to_owned(), index.html.replacen("</head>", &head, 1).into_bytes()));
        Ok(Self { files, folder, first_files })
    }

    /// With a service worker, which also keeps each of `optional` once it has been used.
    pub fn for_offline(mut self, sources: &Sources, optional: &[&str]) -> Result<Self, Failure> {
        let optional = [optional, &[BLANK_PAGE]].concat();
        let release = serde_json::json!({ "folder": self.folder, "files": self.first_files, "optional": optional });
        let worker = format!("const RELEASE = {release};\n{}", sources.text(SERVICE_WORKER)?);
        let mark =
            format!("<meta name=\"gclens-service-worker\" content=\"{SERVICE_WORKER}\">\n</head>");
        for (_, page) in self.files.iter_mut().filter(|file| file.0 == "index.html") {
            *page = String::from_utf8_lossy(page).replacen("</head>", &mark, 1).into_bytes();
        }
        self.files.push((SERVICE_WORKER.to_owned(), worker.into_bytes()));
        Ok(self)
    }
}
