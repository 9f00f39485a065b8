import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

const folder = "tests/upgrade/fixtures";

/** Backups of the sample requests in flight, oldest first, each named after the last migration of its version. */
export const fixtures = readdirSync(folder).sort();

/** They are kept unpacked, so that they can be read. */
export function packed(fixture, into) {
  const file = join(into, "fixture.gz");
  writeFileSync(file, gzipSync(readFileSync(join(folder, fixture))));
  return file;
}
