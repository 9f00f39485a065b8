import { execFile } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, renameSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { promisify } from "node:util";
import { productFlags } from "./v8-flags.js";

// Installing another PGlite empties node_modules, and so takes this away.
const folder = resolve("node_modules/.cache/embedded-template");

/** The folder of an embedded database that is past `initdb`, which takes seconds, and has no tables. */
export async function embeddedTemplate() {
  if (existsSync(folder)) return folder;
  mkdirSync(dirname(folder), { recursive: true });
  const draft = mkdtempSync(`${folder}-`);
  const program = 'require("@electric-sql/pglite").PGlite.create(process.argv[1]).then((made) => made.close())';
  await promisify(execFile)(process.execPath, [...productFlags, "-e", program, draft]);
  renameSync(draft, folder);
  return folder;
}
