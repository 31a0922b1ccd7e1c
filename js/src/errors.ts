/** A range in a file. Lines and columns count from 1. */
export interface Location {
  readonly path: string;
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
}

/** An error or a warning. Match on its `code`, which never changes. */
export interface Diagnostic {
  readonly severity: "error" | "warning";
  readonly code: string;
  readonly message: string;
  readonly help: string | null;
  readonly location: Location | null;
  readonly related: readonly Location[];
}

/** Any failure of promptc. */
export class PromptcError extends Error {
  override readonly name = "PromptcError";
  /** The code of the first error. */
  readonly code: string;
  /** Each error, and the warnings found beside them. */
  readonly diagnostics: readonly Diagnostic[];

  constructor(diagnostics: readonly Diagnostic[]) {
    super(diagnostics.map(describe).join("\n"));
    this.code = diagnostics.find((one) => one.severity === "error")?.code ?? "internal";
    this.diagnostics = diagnostics;
  }
}

/** For a fault that is found outside the engine. */
export function failure(code: string, message: string, help: string | null = null): PromptcError {
  return new PromptcError([
    { severity: "error", code, message, help, location: null, related: [] },
  ]);
}

export function describe({ severity, code, message, help, location: at }: Diagnostic): string {
  const place = at ? `${at.path}:${at.line}:${at.column}: ` : "";
  const lines = [`${severity}[${code}]: ${place}${message}`, ...(help?.split("\n") ?? [])];
  return lines.map(visible).join("\n  ");
}

/** A message may quote a visitor's text, which must not forge a line of a log. */
function visible(text: string): string {
  return text.replace(/[\p{C}\p{Zl}\p{Zp}]/gu, (one) => `\\u{${one.codePointAt(0)?.toString(16)}}`);
}

type Place = Omit<Location, "endLine" | "endColumn"> & { end_line: number; end_column: number };

/** The form that `check --format json` and `serve` give too. */
export type Finding = Omit<Diagnostic, "location" | "related"> & {
  source: Place | null;
  related: Place[];
};

export function diagnosticOf({ source, related, ...rest }: Finding): Diagnostic {
  return { ...rest, location: source && locationOf(source), related: related.map(locationOf) };
}

export function diagnosticsIn(json: string): Diagnostic[] {
  return (JSON.parse(json) as Finding[]).map(diagnosticOf);
}

function locationOf({ end_line, end_column, ...start }: Place): Location {
  return { ...start, endLine: end_line, endColumn: end_column };
}
