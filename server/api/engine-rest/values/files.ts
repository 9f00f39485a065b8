import { z } from "zod";
import { Refusal } from "../../../../engine/base/refusal.ts";
import type { TypedValue } from "../../../../engine/base/value.ts";
import { parseInput } from "../../../platform/input.ts";
import { readValue } from "./read.ts";

const octets = "application/octet-stream";

/** The name and type are the sender's text, so neither reaches a header unchecked, and no browser shows the content. */
export function download(bytes: Uint8Array, filename: string, mimeType = octets): Response {
  const name = encodeURIComponent(filename).replace(/['()*]/g, (sign) => `%${sign.charCodeAt(0).toString(16)}`);
  return new Response(new Uint8Array(bytes), {
    headers: {
      "content-type": /^[\w.+-]+\/[\w.+-]+(; ?charset=[\w-]+)?$/.test(mimeType) ? mimeType : octets,
      "content-disposition": `attachment; filename*=UTF-8''${name}`,
      "cache-control": "no-store",
    },
  });
}

export function contentOf(name: string, { declared, value }: TypedValue): Response {
  if (declared?.type !== "File" && declared?.type !== "Bytes") {
    throw new Refusal("invalid-input", `The variable "${name}" is neither a File nor Bytes.`);
  }
  const { filename = name, mimeType = octets, encoding } = declared.info ?? {};
  const bytes = Buffer.from(String(value ?? ""), "base64");
  return download(bytes, filename, encoding ? `${mimeType}; charset=${encoding}` : mimeType);
}

const upload = z.object({ data: z.file(), valueType: z.enum(["Bytes", "bytes", "File", "file"]).default("Bytes") });

export async function uploadedValue(name: string, form: FormData): Promise<TypedValue> {
  const { data, valueType } = parseInput(upload, Object.fromEntries(form));
  const value = Buffer.from(await data.arrayBuffer()).toString("base64");
  return readValue(name, { type: valueType, value, valueInfo: { filename: data.name, mimeType: data.type } });
}
