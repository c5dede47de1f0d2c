//! Groups sites as MMgc's profiler does: by the namespace of the caller, then by tag or caller.

use super::{Figures, FrameId, Site, Stacks};
use crate::base::order::Order;
use crate::base::wire::{Decode, Encode};
use foldhash::HashMap;

#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub(crate) struct Package {
    /// `render::`, or `global`.
    pub name: String,
    pub figures: Figures,
    /// Largest first. Two calls in one function are two categories of the same name.
    pub categories: Vec<Category>,
}

#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub(crate) struct Category {
    pub name: String,
    pub figures: Figures,
    /// Indexes of sites, largest first.
    pub sites: Vec<usize>,
}

/// What tells the categories of a package apart.
#[derive(PartialEq, Eq, Hash)]
enum Identity<'a> {
    Tag(&'a str),
    Caller(Option<FrameId>),
}

/// A single `::` is taken to follow a class, not a namespace.
fn package_name(function: &str) -> &str {
    match function.split_once("::") {
        Some((namespace, rest)) if rest.contains("::") => &function[..namespace.len() + 2],
        _ => "global",
    }
}

impl Package {
    pub fn group(sites: &[Site], stacks: &Stacks) -> Vec<Self> {
        let mut packages: Vec<Self> = Vec::new();
        let (mut package_indexes, mut category_indexes) = (HashMap::default(), HashMap::default());
        for (index, site) in sites.iter().enumerate() {
            let function = site.name(stacks);
            let at = *package_indexes.entry(package_name(function)).or_insert_with_key(|&name| {
                packages.push(Self { name: name.to_owned(), ..Self::default() });
                packages.len() - 1
            });
            let Self { figures, categories, .. } = &mut packages[at];
            let (identity, name) = match site.tag.as_deref() {
                Some(tag) => (Identity::Tag(tag), tag),
                None => (Identity::Caller(site.naming_frame(stacks).map(|(id, _)| id)), function),
            };
            let category = *category_indexes.entry((at, identity)).or_insert_with(|| {
                categories.push(Category { name: name.to_owned(), ..Category::default() });
                categories.len() - 1
            });
            figures.add(&site.figures);
            categories[category].figures.add(&site.figures);
            categories[category].sites.push(index);
        }
        packages.order_by_key(|package| package.figures.rank());
        for package in &mut packages {
            package.categories.order_by_key(|category| category.figures.rank());
            for category in &mut package.categories {
                category.sites.order_by_key(|&index| sites[index].figures.rank());
            }
        }
        packages
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_package_takes_two_pairs_of_colons_anywhere_in_the_name() {
        let names = ["script::Object::create", "script::intern", "Timeline::add(std::string)", "f"];
        assert_eq!(names.map(package_name), ["script::", "global", "Timeline::", "global"]);
    }
}
