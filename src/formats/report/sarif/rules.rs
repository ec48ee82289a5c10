//! Finds the rule of a result, and so its level, however the result points there.

use foldhash::HashMap;

use super::shape::{Component, Invocation, Level, Reference, Rule, SarifResult, Tool, nth};

pub(super) struct Rules<'a> {
    tool: &'a Tool,
    /// By id and by GUID. The driver's rules win over an extension's.
    by_name: HashMap<&'a str, &'a Rule>,
    /// The levels that this run's configuration gives, by the rule's id.
    overrides: HashMap<&'a str, Level>,
}

impl<'a> Rules<'a> {
    pub fn new(tool: &'a Tool, invocations: &'a [Invocation<'_>]) -> Self {
        let mut rules = Self { tool, by_name: HashMap::default(), overrides: HashMap::default() };
        for rule in tool.extensions.iter().chain([&tool.driver]).flat_map(|component| &component.rules) {
            rules.by_name.insert(&rule.id, rule);
            if let Some(guid) = &rule.guid {
                rules.by_name.insert(guid, rule);
            }
        }
        for entry in invocations.iter().flat_map(|invocation| &invocation.rule_configuration_overrides) {
            let id = rules.referred_to(&entry.descriptor, None).map(|rule| &rule.id).or(entry.descriptor.id.as_ref());
            if let (Some(id), Some(level)) = (id, entry.configuration.level) {
                rules.overrides.insert(id, level);
            }
        }
        rules
    }

    /// The id of the result's rule, or nothing.
    pub fn id_of(&self, result: &'a SarifResult<'_>) -> &'a str {
        let stated = result.rule_id.as_ref().or_else(|| result.rule.as_ref()?.id.as_ref());
        stated.or_else(|| Some(&self.rule_of(result)?.id)).map_or("", String::as_str)
    }

    pub fn level_of(&self, result: &'a SarifResult<'_>) -> Level {
        if let Some(level) = result.level {
            return level;
        }
        if result.kind.as_deref().is_some_and(|kind| kind != "fail") {
            return Level::None;
        }
        let rule = self.rule_of(result);
        let configured = self.overrides.get(rule.map_or_else(|| self.id_of(result), |rule| &rule.id)).copied();
        configured.or_else(|| rule?.default_configuration.level).unwrap_or(Level::Warning)
    }

    fn rule_of(&self, result: &SarifResult<'_>) -> Option<&'a Rule> {
        let indexed = match &result.rule {
            Some(reference) => self.referred_to(reference, result.rule_index),
            None => nth(&self.tool.driver.rules, result.rule_index),
        };
        let Some(id) = result.rule_id.as_deref() else { return indexed };
        // An index into the wrong component finds a rule of another name.
        indexed.filter(|rule| id.starts_with(&rule.id)).or_else(|| self.named(id)).or(indexed)
    }

    fn referred_to(&self, reference: &Reference, other_index: Option<i64>) -> Option<&'a Rule> {
        let component = reference.tool_component.as_deref().and_then(|component| self.extension(component));
        let indexed = nth(&component.unwrap_or(&self.tool.driver).rules, reference.index.or(other_index));
        indexed.or_else(|| self.named(reference.id.as_ref().or(reference.guid.as_ref())?))
    }

    fn extension(&self, reference: &Reference) -> Option<&'a Component> {
        let extensions = &self.tool.extensions;
        let named = || extensions.iter().find(|extension| Some(&extension.name) == reference.name.as_ref());
        nth(extensions, reference.index).or_else(named)
    }

    /// `R1/sub` falls under `R1`.
    fn named(&self, id: &str) -> Option<&'a Rule> {
        self.by_name.get(id).or_else(|| self.by_name.get(id.rsplit_once('/')?.0)).copied()
    }
}
