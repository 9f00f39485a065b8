import { backUp } from "../../backup/commands.ts";
import { rowCount } from "../../backup/contents.ts";
import { secretFile } from "../../platform/secret.ts";
import { readSettings } from "../../platform/settings.ts";
import type { Invocation } from "./command.ts";
import { about } from "./files.ts";
import { figure, showProgress } from "./progress.ts";

export async function run({ operands: [file] }: Invocation): Promise<number> {
  const settings = readSettings(process.env);
  const { manifest, leftOut, hasPlainKeys } = await backUp(settings, file, showProgress).catch(about(file));
  console.log(`Backed up ${figure(rowCount(manifest))} rows to ${file}.`);
  if (leftOut.length) console.log(`Left out, because they are not Countersign's tables: ${leftOut.join(", ")}.`);
  const place = manifest.secret?.isGenerated ? secretFile(settings.dataDir) : "the nodes' secret";
  console.log(`It does not hold the secret. Keep a copy of ${place} apart from it: evidence and webhooks need it.`);
  if (hasPlainKeys) console.log("This is an older version's data, in which webhook keys are not yet encrypted.");
  return 0;
}
