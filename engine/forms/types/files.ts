import { z } from "zod";
import { limits } from "../../base/limits.ts";
import { isMap, type Value } from "../../base/value.ts";
import type { DeclaredDescriptor } from "../descriptor.ts";
import { notList, Problem, tooMany } from "../problem.ts";
import { countUpTo } from "../settings.ts";

/** An upload, as a variable holds it. The hash is part of the value, so a vote on the value is a vote on the content. */
export type Attachment = { id: string; name: string; size: number; sha256: string };

export const isAttachment = (value: Value): value is Attachment =>
  isMap(value) &&
  Number.isSafeInteger(value.size) &&
  [value.id, value.name, value.sha256].every((part) => typeof part === "string");

export const hasEnding = (name: string, endings: string[]) =>
  endings.some((ending) => name.toLowerCase().endsWith(ending));

const ending = z
  .string()
  .toLowerCase()
  .regex(/^\.[a-z\d.]+$/, "Write an ending like .pdf");

export const files: DeclaredDescriptor = {
  settings: { max: countUpTo(limits.filesInField), accept: z.array(ending).min(1).max(50).optional() },
  limit: { setting: "max", counts: "files", most: limits.filesInField },
  isColumn: true,
  isLong: true,
  tests: [],
  // Whether the sender owns these uploads is checked when they are stored.
  read(given, { accept, max }) {
    const most = Number(max ?? limits.filesInField);
    if (!Array.isArray(given)) return notList;
    if (given.length > most) return tooMany(most);
    if (!given.every(isAttachment))
      return new Problem("not-file", "must list files as their uploads answered: id, name, size and sha256");
    if (accept && !given.every(({ name }) => hasEnding(name, accept)))
      return new Problem("wrong-file-type", "takes only files that end in", accept.join(", "));
    return given.map(({ id, name, size, sha256 }) => ({ id, name, size, sha256 }));
  },
  files: (value) => (Array.isArray(value) ? value.filter(isAttachment) : []),
  show: (value) => (Array.isArray(value) && value.every(isAttachment) ? { kind: "files", files: value } : undefined),
  // Any few digits would be found in an id, a size or a hash.
  unsearched: String.raw`"(id|sha256)":"[0-9a-f-]{36,}"(,"size":\d+)?`,
};
