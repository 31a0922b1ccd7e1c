//! Tools: reading a provider's list of them, and writing them as XML.

use std::path::Path;

use minijinja::value::{Serde, Value as TemplateValue};
use minijinja::{Error, ErrorKind};
use serde_json::{Value as Json, json};

use crate::compose::block::{escape_attribute, escape_text};
use crate::config::{Node, Tool, Value, syntax};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::load::Session;
use crate::source::Format;
use crate::text::Text;

/// Reads an MCP `tools/list` result, or an OpenAI or Anthropic tool array.
pub fn read_tool_list(document: &Node) -> Result<Vec<(Text, Tool)>> {
    let holder = document.get("result").unwrap_or(document);
    let Value::List(items) = &holder.get("tools").unwrap_or(holder).value else {
        return Err(Diagnostic::error(Code::InvalidValue, "this is not a list of tools")
            .at(&document.origin, "no array, and no `tools` array in it")
            .with_help(
                "--tools takes an MCP `tools/list` result, or an OpenAI or Anthropic tool array",
            ));
    };
    items.iter().map(read_tool).collect()
}

fn read_tool(item: &Node) -> Result<(Text, Tool)> {
    item.table("a tool")?;
    let tool = item.get("function").or(item.get("custom")).unwrap_or(item);
    // A provider's own tools, such as web search, have a type and no name.
    let own_type = tool.get("type").filter(|kind| {
        kind.as_text().is_some_and(|kind| !matches!(&**kind, "function" | "custom"))
    });
    let name = tool.get("name").or(own_type);
    let name = name.ok_or_else(|| {
        Diagnostic::error(Code::MissingKey, "a tool needs a `name`").at(&tool.origin, "here")
    })?;
    let description = tool.get("description").map(|text| text.text("`description`")).transpose()?;
    let schema =
        ["inputSchema", "input_schema", "parameters"].into_iter().find_map(|key| tool.get(key));
    schema.map(|schema| schema.table("a tool's schema")).transpose()?;
    let tool = Tool {
        description: description.map(|text| text.value),
        parameters: schema.cloned(),
        when: None,
    };
    Ok((name.text("`name`")?.value, tool))
}

/// A tool as templates see it, with its schema read from its file if it has one.
pub(super) fn describe(name: &str, tool: &Tool, session: &Session<'_>) -> Result<TemplateValue> {
    let parameters = match &tool.parameters {
        Some(node) if node.as_text().is_some() => {
            let path = node.text("`parameters`")?;
            let source = session.include(&path)?.ok_or_else(|| session.missing_file(&path))?;
            let format = Format::of(Path::new(&**path)).filter(|format| format.is_data());
            syntax::parse(&source, format.unwrap_or(Format::Json))?.to_json()
        }
        inline => inline.as_ref().map_or(Json::Null, Node::to_json),
    };
    let description = tool.description.as_deref().unwrap_or_default();
    Ok(Serde(json!({ "name": name, "description": description, "parameters": parameters })).into())
}

pub(super) fn xml(tools: &TemplateValue) -> Result<String, Error> {
    let mut lines = Vec::new();
    for tool in tools.try_iter()? {
        lines.push(format!(
            "<tool name=\"{}\">",
            escape_attribute(&tool.get_attr("name")?.to_string())
        ));
        let (description, schema) = (tool.get_attr("description")?, tool.get_attr("parameters")?);
        if description.is_true() {
            lines.push(format!(
                "<description>{}</description>",
                escape_text(description.to_string().trim())
            ));
        }
        if !schema.is_none() && !schema.is_undefined() {
            let schema = serde_json::to_string(&schema);
            let schema = schema
                .map_err(|error| Error::new(ErrorKind::BadSerialization, error.to_string()))?;
            lines.push(format!("<parameters>{}</parameters>", escape_text(&schema)));
        }
        lines.push("</tool>".to_owned());
    }
    Ok(lines.join("\n"))
}
