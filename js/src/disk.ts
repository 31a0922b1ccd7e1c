// The machine's files. The engine follows links and keeps the read boundary itself.

import * as fs from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { cwd, platform } from "node:process";
import { fileURLToPath } from "node:url";
import type { Disk } from "./platform.js";

const ABSENT = ["ENOENT", "ENOTDIR", "ENAMETOOLONG", "ERR_INVALID_ARG_VALUE"];
const SYSTEMS: Record<string, string> = { darwin: "macos", win32: "windows" };
const isWindows = platform === "win32";
const encoder = new TextEncoder();

/** The engine knows only the paths of Unix, so `C:\a` is `/C:/a` there. */
function forEngine(path: string): string {
  return isWindows ? `${isAbsolute(path) ? "/" : ""}${path.replaceAll("\\", "/")}` : path;
}

function forSystem(path: string): string {
  return isWindows ? path.replace(/^\/(\w:)\/?/, "$1/") : path;
}

function kindOf(found: fs.Stats | fs.Dirent): string {
  if (found.isFile()) return "file";
  if (found.isDirectory()) return "folder";
  return found.isSymbolicLink() ? "link" : "stream";
}

function answer(question: string, path: string, limit: number): Uint8Array | string {
  switch (question) {
    case "kind": {
      const found = fs.lstatSync(path, { throwIfNoEntry: false });
      return found ? kindOf(found) : "";
    }
    case "list": {
      const all = fs.readdirSync(path, { withFileTypes: true });
      return all.map((found) => `${kindOf(found)} ${found.name}`).join("/");
    }
    case "link":
      return forEngine(fs.readlinkSync(path));
    case "executable":
      return String((fs.statSync(path).mode & 0o100) !== 0);
    default:
      if (fs.statSync(path).size <= limit) return fs.readFileSync(path);
      throw new Error(`EFBIG: it is over the limit of ${limit >>> 20} MiB`);
  }
}

export const disk: Disk = {
  os: SYSTEMS[platform] ?? platform,

  locate(given) {
    const path = typeof given === "string" ? given : fileURLToPath(given);
    if (isWindows) return forEngine(resolve(path));
    // `resolve` would take `link/..` for the folder that holds the link.
    return isAbsolute(path) ? path : `${cwd()}/${path}`;
  },

  ask(question, path, limit) {
    try {
      const found = answer(question, forSystem(path), limit);
      return typeof found === "string" ? encoder.encode(found) : found;
    } catch (thrown) {
      // No stack is left, which says nothing about the file.
      if (thrown instanceof RangeError) throw thrown;
      const { code = "", message } = thrown as NodeJS.ErrnoException;
      if (question === "kind" && ABSENT.includes(code)) return new Uint8Array();
      // Node ends its message with the call and the path.
      throw message.replace(/, \w+ '.*/s, "");
    }
  },
};
