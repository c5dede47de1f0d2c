//! What to do about the findings, as one list.

use crate::report::findings::{Finding, FindingSection};
use serde::Serialize;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Plan {
    /// In the order to try them.
    pub steps: Vec<Step>,
    /// The flags of all steps, ready for a shell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flags: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Step {
    /// The names of the findings that it answers.
    pub findings: Vec<String>,
    pub text: String,
}

impl Plan {
    /// Causes come first. A consequence should go with its cause, so it adds a step only where it
    /// has a flag to try. No rule's flags need quotes, and rules give one option one value.
    pub fn of(section: &FindingSection) -> Option<Self> {
        let causes = section.causes();
        let effects = causes.iter().flat_map(|cause| section.consequences(cause));
        let mut groups: Vec<Vec<&Finding>> = Vec::new();
        for finding in causes.iter().copied().chain(effects.filter(|it| !it.flags.is_empty())) {
            match groups.iter_mut().find(|group| asks_the_same(group[0], finding)) {
                Some(group) => group.push(finding),
                None => groups.push(vec![finding]),
            }
        }
        let step = |group: &Vec<&Finding>| {
            let findings = group.iter().map(|finding| finding.name.clone()).collect();
            Some(Step { findings, text: group[0].next_step.clone()? })
        };
        let steps: Vec<_> = groups.iter().filter_map(step).collect();
        let flags: Vec<_> = groups.iter().flat_map(|group| &group[0].flags).cloned().collect();
        let flags = (!flags.is_empty()).then(|| flags.join(" "));
        (!steps.is_empty()).then_some(Self { steps, flags })
    }
}

fn asks_the_same(one: &Finding, other: &Finding) -> bool {
    one.flags == other.flags && (!one.flags.is_empty() || one.next_step == other.next_step)
}
