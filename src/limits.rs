//! Every limit, by name. Past one, promptc refuses; below them, work is linear in the input.

const MIB: usize = 1024 * 1024;

pub const FILE_BYTES: usize = 64 * MIB;
pub const LOCK_BYTES: usize = 1024 * MIB;
pub const EVENTS_BYTES: usize = 512 * MIB;
pub const CONFIGURATION_BYTES: usize = 256 * MIB;
pub const PROMPT_BYTES: usize = 256 * MIB;
/// The files beside the skills' own, for one skill and for all: a build or an import holds them.
pub const SKILL_BYTES: usize = 256 * MIB;
/// The files that are taken from one package.
pub const PACKAGE_FILES: usize = 20_000;
pub const PACKAGE_BYTES: usize = 256 * MIB;
/// The files that `import` reads as text. Its proof holds many copies of each.
pub const IMPORTED_TEXT_BYTES: usize = 16 * MIB;
pub const STACK_FILES: usize = 50_000;
pub const EXTENDS_DEPTH: usize = 256;
/// Tables and lists inside one another, in any format.
pub const NESTING: usize = 80;
/// Links followed on the way to one file; the figure is Linux's own.
pub const LINK_HOPS: usize = 40;
/// Paths that an open workspace remembers to be missing. Further ones are looked for each time.
pub const MISSED_PATH_BYTES: usize = MIB;
/// Names looked at by one glob or listing.
pub const WALKED_NAMES: usize = 1_000_000;
/// MiniJinja's unit: one instruction, or 64 bytes built. One budget serves a whole prompt.
pub const TEMPLATE_FUEL: u64 = 4_000_000;
/// Operators in one template tag, or `elif`s in one template.
pub const TEMPLATE_OPERATORS: usize = 1000;
/// Words, marks and runs of plain text in one template.
pub const TEMPLATE_TOKENS: usize = 1_000_000;
/// A list or table that a template builds: its text, and 32 bytes an item. What it holds twice
/// counts twice, as it would when written or compared.
pub const TEMPLATE_VALUE_BYTES: usize = 128 * MIB;
/// Levels of such a value. More than `NESTING`, so that any input can be put in a list.
pub const TEMPLATE_VALUE_DEPTH: usize = 100;
/// Arguments of `map`, each of which can name another `map`.
pub const TEMPLATE_MAP_ARGUMENTS: usize = 16;
/// Compiled templates that are kept for later prompts. Past this, they are compiled anew.
pub const TEMPLATE_CACHE_BYTES: usize = 64 * MIB;
/// The stacks that an open workspace keeps merged for later requests. Past this, it starts again.
pub const PLAN_CACHE_BYTES: usize = 64 * MIB;
/// For each of them, the sets of variables' names in which it has found no near miss.
pub const HARMLESS_NAME_BYTES: usize = 16 * 1024;
/// Files that include one another, below an entry's own text.
pub const INCLUDE_DEPTH: usize = 32;
/// Include tags followed for one prompt, and the text that they bring. A file counts each time.
pub const INCLUDES: usize = 10_000;
pub const INCLUDED_BYTES: usize = 64 * MIB;
/// The text that changes to sections go through. A text counts once for each change to it.
pub const SECTION_WORK_BYTES: usize = 256 * MIB;
/// Items in the list of one `for_each`.
pub const FOR_EACH_ITEMS: usize = 100_000;
/// One line that `serve` reads.
pub const REQUEST_BYTES: usize = 16 * MIB;
/// The values and keys in that line. As a tree, each takes about a hundred times its shortest text.
pub const REQUEST_VALUES: usize = 1_500_000;
/// The same for one value of a binding, where a list that holds another many times over is small.
pub const HOST_VALUES: usize = 4_000_000;
/// The text of a prompt that `serve` makes, before any block is dropped, and its blocks.
pub const SERVED_PROMPT_BYTES: usize = 32 * MIB;
pub const SERVED_BLOCKS: usize = 200_000;
/// One line that `serve` writes. It holds the text up to three times, and escapes can make it longer.
pub const ANSWER_BYTES: usize = 128 * MIB;
/// The values and keys in a request's layers together, or in its tool list. They cost more than data.
pub const REQUEST_SETTING_VALUES: usize = 250_000;
pub const REQUEST_TOOLS: usize = 10_000;
/// The variables of a request or of one `--vars`. Each part of a dotted name is a table, and counts.
pub const VARIABLE_NAMES: usize = 100_000;
/// The limits on templates, for all those that a request brings. They leave room for escapes.
pub const REQUEST_TEMPLATE_FUEL: u64 = 400_000;
pub const REQUEST_TEMPLATE_TOKENS: usize = 100_000;
pub const REQUEST_TEMPLATE_VALUE_BYTES: usize = 16 * MIB;
/// The findings that are kept about a request's own text. Its sender reads the first few.
pub const REQUEST_ERRORS: usize = 20;
pub const REQUEST_WARNINGS: usize = 1000;
/// The overlays of an application's request, its `without` patterns, the `remove` patterns of its
/// layers, and the assertions of one entry there.
pub const REQUEST_ITEMS: usize = 256;
/// One such name or pattern, an id, tag or title in such a layer, a tool's name, or the `id` of a line.
pub const REQUEST_NAME_BYTES: usize = 1024;
/// Unknown names that get a "did you mean", each of which looks at every entry.
pub const SUGGESTIONS: usize = 20;
/// Pairs of letters that one "did you mean" compares.
pub const SUGGESTION_WORK: usize = 20_000_000;
/// Combinations of inputs that `check` tries for each persona.
pub const CHECK_COMBINATIONS: usize = 1024;

pub fn in_mib(bytes: usize) -> String {
    format!("{} MiB", bytes / MIB)
}
