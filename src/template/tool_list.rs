//! Reading a list of tools, as an MCP server or a provider's API writes it.

use std::collections::HashMap;

use crate::config::Tool;
use crate::diagnostic::wording::{grouped, quoted};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::limits;
use crate::origin::Located;
use crate::syntax::{Node, Value};
use crate::text::Text;

const SCHEMA_KEYS: [&str; 5] =
    ["inputSchema", "input_schema", "parameters", "parametersJsonSchema", "parameters_json_schema"];

const DECLARATION_KEYS: [&str; 2] = ["functionDeclarations", "function_declarations"];

/// A tool, and the namespace or MCP server that it belongs to.
struct ListedTool<'a> {
    group: Option<&'a str>,
    name: Located<Text>,
    tool: Tool,
}

/// Reads an MCP `tools/list` result, or an OpenAI, Anthropic, Gemini or Bedrock tool array.
pub fn read_tool_list(document: &Node, warnings: &mut Diagnostics) -> Result<Vec<(Text, Tool)>> {
    // Gemini's `toolConfig` holds no tools, and Bedrock's does.
    let bedrocks = document.get("toolConfig").filter(|config| config.get("tools").is_some());
    let holder = document.get("result").or(bedrocks).unwrap_or(document);
    let list = holder.get("tools").or(first_of(holder, &DECLARATION_KEYS)).unwrap_or(holder);
    let Value::List(items) = &list.value else {
        const SHAPES: &str = "an MCP `tools/list` result, or a provider's tool array";
        return Err(Diagnostic::error(Code::InvalidValue, "this is not a list of tools")
            .at(&document.origin, "no array, and no `tools` array in it")
            .with_flag_help(
                format!("--tools takes {SHAPES}"),
                &format!("`tools` takes {SHAPES}"),
            ));
    };
    let cursor = first_of(holder, &["nextCursor", "next_cursor"]);
    if let Some(cursor) =
        cursor.filter(|cursor| cursor.as_text().is_none_or(|text| !text.is_empty()))
    {
        let message = "this list has a `nextCursor`, so it holds only some of the server's tools";
        return Err(Diagnostic::error(Code::IncompleteTools, message)
            .at(&cursor.origin, "more pages follow")
            .with_help("ask `tools/list` for the other pages, add them, and delete the cursor"));
    }
    let mut all = Vec::new();
    for item in items {
        all.extend(read_item(item)?);
    }
    if document.origin.source.is_untrusted {
        ensure_few_and_short(&all)?;
    }
    Ok(told_apart(all, warnings))
}

/// A tool takes one word to name, and a group's name can be repeated for each of its tools.
fn ensure_few_and_short(all: &[ListedTool<'_>]) -> Result<()> {
    let (tools, bytes) = (limits::REQUEST_TOOLS, limits::REQUEST_NAME_BYTES);
    let is_long = |one: &ListedTool<'_>| one.name.len().max(one.group.map_or(0, str::len)) > bytes;
    if all.len() <= tools && !all.iter().any(is_long) {
        return Ok(());
    }
    let tools = grouped(tools);
    let message =
        format!("`tools` is over the limit of {tools} tools, with names of {bytes} bytes");
    Err(Diagnostic::error(Code::TooLarge, message)
        .with_help("send only the tools that the model may call, under short names"))
}

/// One item of the array can stand for several tools, or for none.
fn read_item(item: &Node) -> Result<Vec<ListedTool<'_>>> {
    item.table("a tool")?;
    match text_at(item, "type") {
        Some("namespace") if item.get("tools").is_some() => {
            let group = text_at(item, "name");
            items_at(item, "tools").iter().map(|tool| read_tool(tool, group)).collect()
        }
        Some("mcp") => read_openai_server(item),
        Some("mcp_toolset") => read_anthropic_server(item),
        None if item.get("cachePoint").is_some() => Ok(Vec::new()),
        None if is_geminis(item) => read_geminis(item),
        _ => Ok(vec![read_tool(item, None)?]),
    }
}

fn read_tool<'a>(item: &Node, group: Option<&'a str>) -> Result<ListedTool<'a>> {
    item.table("a tool")?;
    let tool = first_of(item, &["function", "custom", "toolSpec", "systemTool"]).unwrap_or(item);
    // A provider's own tools, such as web search, have a type and no name.
    let own_type = tool.get("type").filter(|kind| {
        kind.as_text().is_some_and(|kind| !matches!(&**kind, "function" | "custom"))
    });
    let name = tool.get("name").or(own_type);
    let name = name.ok_or_else(|| {
        Diagnostic::error(Code::MissingKey, "a tool needs a `name`").at(&tool.origin, "here")
    })?;
    let description = tool.get("description").map(|text| text.text("`description`")).transpose()?;
    let mut schema = first_of(tool, &SCHEMA_KEYS);
    if item.get("toolSpec").is_some() {
        schema = schema.map(|wrapper| wrapper.get("json").unwrap_or(wrapper));
    }
    schema.map(|schema| schema.table("a tool's schema")).transpose()?;
    let tool = Tool {
        description: description.map(|text| text.value),
        parameters: schema.cloned(),
        ..Tool::default()
    };
    Ok(ListedTool { group, name: name.text("`name`")?, tool })
}

fn read_openai_server(server: &Node) -> Result<Vec<ListedTool<'_>>> {
    let group = text_at(server, "server_label");
    // Which tools only read is known to the server alone.
    let allowed = server.get("allowed_tools").filter(|it| flag_at(it, "read_only") != Some(true));
    match allowed.map(|allowed| &allowed.get("tool_names").unwrap_or(allowed).value) {
        Some(Value::List(names)) => {
            names.iter().map(|name| Ok(by_name(name.text("a tool's name")?, group))).collect()
        }
        _ => Err(unlisted(server, "list their names in `allowed_tools`")),
    }
}

fn read_anthropic_server(server: &Node) -> Result<Vec<ListedTool<'_>>> {
    let group = text_at(server, "mcp_server_name");
    let by_default = server.get("default_config").and_then(|it| flag_at(it, "enabled"));
    let by_default = by_default.unwrap_or(true);
    let configs = server.get("configs").map_or(&[][..], Node::members);
    let enabled: HashMap<&str, Option<bool>> =
        configs.iter().map(|config| (config.name(), flag_at(&config.node, "enabled"))).collect();
    let mut tools: Vec<ListedTool<'_>> = match server.get("tools") {
        Some(pinned) => {
            pinned.items().iter().map(|tool| read_tool(tool, group)).collect::<Result<_>>()?
        }
        None if by_default => return Err(unlisted(server, "list them in its `tools`")),
        None => configs.iter().map(|config| by_name(config.key.clone(), group)).collect(),
    };
    tools.retain(|tool| enabled.get(tool.name.as_str()).copied().flatten().unwrap_or(by_default));
    Ok(tools)
}

/// Gemini gives an item no name or type. Each key is a kind of tool, such as `googleSearch`.
fn is_geminis(item: &Node) -> bool {
    let of_one_tool = ["name", "description", "function", "custom", "toolSpec", "systemTool"];
    first_of(item, &of_one_tool).or(first_of(item, &SCHEMA_KEYS)).is_none()
        && item
            .members()
            .iter()
            .any(|kind| matches!(kind.node.value, Value::Table(_) | Value::List(_)))
}

fn read_geminis(item: &Node) -> Result<Vec<ListedTool<'_>>> {
    let mut tools = Vec::new();
    for kind in item.members().iter().filter(|kind| !kind.node.is_null()) {
        if DECLARATION_KEYS.contains(&kind.name()) {
            for declaration in kind.node.items() {
                tools.push(read_tool(declaration, None)?);
            }
        } else if matches!(kind.name(), "mcpServers" | "mcp_servers") {
            if let Some(server) = kind.node.items().first() {
                return Err(unlisted(server, "declare them as functions"));
            }
        } else {
            kind.table()?;
            tools.push(by_name(kind.key.clone(), None));
        }
    }
    Ok(tools)
}

/// The error has no excerpt of the server's entry, which may hold its access token.
fn unlisted(server: &Node, fix: &str) -> Diagnostic {
    let name =
        ["server_label", "mcp_server_name", "name"].iter().find_map(|key| text_at(server, key));
    let message = format!(
        "{}:{} does not name the tools of the MCP server {}",
        server.origin.source.name,
        server.origin.line(),
        quoted(name.unwrap_or_default())
    );
    Diagnostic::error(Code::IncompleteTools, message)
        .with_help(format!("{fix}, or give the server's `tools/list` result in its place"))
}

/// Tools of one name merge, and those of two groups are different tools.
fn told_apart(all: Vec<ListedTool<'_>>, warnings: &mut Diagnostics) -> Vec<(Text, Tool)> {
    // For each name, its first group, and whether another has it too.
    let mut owners: HashMap<String, (Option<&str>, bool)> = HashMap::new();
    for listed in &all {
        let owner = owners.entry(listed.name.as_str().to_owned()).or_insert((listed.group, false));
        owner.1 |= owner.0 != listed.group;
    }
    let mut tools = Vec::new();
    for ListedTool { group, name, tool } in all {
        let is_shared = owners.get(name.as_str()).is_some_and(|(_, is_shared)| *is_shared);
        let Some(group) = group.filter(|_| is_shared) else {
            tools.push((name.value, tool));
            continue;
        };
        let full = format!("{group}.{}", name.as_str());
        let message = format!(
            "several tools are named {}, so one is bound as {}",
            quoted(&name),
            quoted(&full)
        );
        warnings.push(
            Diagnostic::warning(Code::DuplicateTool, message)
                .with_help("ask `has_tool` for that name, or rename one of the tools"),
        );
        tools.push((full.as_str().into(), tool));
    }
    tools
}

fn by_name(name: Located<Text>, group: Option<&str>) -> ListedTool<'_> {
    ListedTool { group, name, tool: Tool::default() }
}

fn first_of<'a>(table: &'a Node, keys: &[&str]) -> Option<&'a Node> {
    keys.iter().find_map(|key| table.get(key))
}

fn items_at<'a>(table: &'a Node, key: &str) -> &'a [Node] {
    table.get(key).map_or(&[], Node::items)
}

fn text_at<'a>(table: &'a Node, key: &str) -> Option<&'a str> {
    table.get(key)?.as_text().map(|text| text.as_str())
}

fn flag_at(table: &Node, key: &str) -> Option<bool> {
    match table.get(key)?.value {
        Value::Bool(flag) => Some(flag),
        _ => None,
    }
}
