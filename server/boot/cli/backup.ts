import { backUp } from "../../backup/commands.ts";
import { rowCount } from "../../backup/contents.ts";
import { readSettings } from "../../platform/settings.ts";
import type { Invocation } from "./command.ts";
import { about } from "./files.ts";
import { figure, showProgress } from "./progress.ts";

export async function run({ operands: [file] }: Invocation): Promise<number> {
  const { manifest, leftOut } = await backUp(readSettings(process.env), file, showProgress).catch(about(file));
  console.log(`Backed up ${figure(rowCount(manifest))} rows to ${file}.`);
  if (leftOut.length) console.log(`Left out, because they are not Countersign's tables: ${leftOut.join(", ")}.`);
  if (manifest.secret?.value) console.log("It holds the generated secret and is not encrypted, so keep it safe.");
  else if (manifest.secret)
    console.log("It does not hold COUNTERSIGN_SECRET. Keep that too: the signing key comes from it.");
  else console.log("No secret was found here. Keep the one that the nodes use: the signing key comes from it.");
  return 0;
}
