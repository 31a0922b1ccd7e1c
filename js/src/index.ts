export { type Diagnostic, type Location, PromptcError } from "./errors.js";
export type { Body, Format } from "./formats.js";
export type { Dropped, Entry, Message, Prompt } from "./prompt.js";
export type { Overlay, RenderOptions } from "./request.js";
export { type Files, type OpenOptions, type Report, Workspace } from "./workspace.js";
