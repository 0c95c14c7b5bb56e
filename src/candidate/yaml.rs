//! YAML with a list of records, a single one, or one to a document.

use super::origin::Origin;
use super::{Flow, Sink, json, record};
use crate::input::yaml::{self, Content, Entry, Node};

pub fn read(origin: &Origin<'_>, sink: Sink<'_>) -> Flow {
    let text = crate::input::read_text_within(origin.path, yaml::MAX_SIZE)?;
    yaml::roots(origin.path, &text)?.iter().flat_map(|root| records(root)).try_for_each(|node| {
        let is_task =
            |entry: &Entry| entry.key == "task" && matches!(entry.value.content, Content::Map(_));
        if let Content::Map(entries) = &node.content
            && (entries.iter().any(is_task) || origin.around.suite.absence().is_some())
        {
            return json::read_value(Ok((node.line, &node.json())), origin, sink);
        }
        sink(match &node.content {
            Content::Map(entries) => record::from_yaml(entries, node.line, origin),
            _ => Err(origin
                .fault(node.line, "this is not a record")
                .remedy("write a list of maps, each with `problem` and an answer such as `reply`")),
        })
    })
}

fn records(root: &Node) -> Vec<&Node> {
    let list = match &root.content {
        Content::Map(all) if all.len() == 1 && record::is_list(&all[0].key) => &*all[0].value,
        _ => root,
    };
    list.items().unwrap_or_else(|| vec![root])
}
