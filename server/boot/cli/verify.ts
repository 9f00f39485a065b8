import { readFile } from "node:fs/promises";
import { decodeBuffer } from "encoding-sniffer";
import { inWords, type Pack, packSchema, type Verification, verifyPack } from "../../../engine/host.ts";
import { Registry } from "../../../engine/model/plugins.ts";
import { loadPlugins, pluginPaths } from "../../platform/plugins.ts";
import type { Invocation } from "./command.ts";
import { fileProblem } from "./files.ts";

export async function run({ operands: [file], options }: Invocation): Promise<number> {
  const pack = await readPack(file);
  const { policies } = new Registry(await loadPlugins(pluginPaths(process.env.COUNTERSIGN_PLUGINS)));
  const found = verifyPack(pack, policies);
  const trusted = Array.isArray(options.key) ? options.key : undefined;
  // A former secret may have leaked, so its key counts only for a seal that a trusted key has exported.
  const former = Array.isArray(options["former-key"]) ? options["former-key"] : [];
  const isNamed = (key: string) => trusted?.includes(key) || (former.includes(key) && key !== pack.exported.key);
  const strangers = trusted ? found.keys.filter((key) => !isNamed(key)) : [];
  const problems = [
    ...found.problems,
    ...strangers.map((key) => `It is signed with the key ${key}, which you did not name as --key.`),
  ];
  const objections = problems.length
    ? problems.map((problem) => `FAILED: ${problem}`)
    : unproven(found, Boolean(trusted)).map((gap) => `NOT VERIFIED: ${gap}`);
  const verdict = objections.length ? objections : [passed(found)];
  // Names in a pack are anyone's text, and must not draw lines of their own.
  for (const line of [...describe(pack, found), ...found.accesses.map(warningOf), ...verdict])
    console.log(line.replace(/\p{Cc}/gu, " "));
  return objections.length ? 1 : 0;
}

/** What could not be checked, in a pack in which nothing was found wrong. */
function unproven({ rounds }: Verification, isKeyKnown: boolean): string[] {
  const unknown = new Set(rounds.filter(({ isPolicyKnown }) => !isPolicyKnown).map(({ policy }) => policy));
  const gaps = [...unknown].map(
    (policy) => `No verdict of the policy "${policy}" was recounted. Name its plugin in COUNTERSIGN_PLUGINS.`,
  );
  // The pack's own key is not shown, since whoever copied it from here would verify any forgery.
  const noKey =
    "It is consistent, but anyone could have signed it. Give the server's key as --key: the page that gave the pack has it.";
  return isKeyKnown ? gaps : [...gaps, noKey];
}

function passed({ status, accesses: { length } }: Verification): string {
  const but = length ? `, but with ${length} control ${length === 1 ? "exception" : "exceptions"}: see above` : "";
  return status === "running"
    ? `Verified as of its export${but}. The request has not ended, so nothing is sealed.`
    : `Verified${but}.`;
}

const waysIn: Record<Access["how"], string> = {
  "password-set": "set the password of",
  "password-link": "made the link that set the password of",
  "email-set": "set the address by which single sign-on found",
  "account-made": "made the account of",
  "through-another-account": "could use the account of the admin who gave a way in to",
};

type Access = Verification["accesses"][number];

const warningOf = ({ sequence, actor, requester, how, account, at }: Access) =>
  `CONTROL EXCEPTION: The requester, ${requester}, may be behind event ${sequence}, by ${actor}. They ${waysIn[how]} ${account} at ${at}.`;

async function readPack(file: string): Promise<Pack> {
  let json: unknown;
  try {
    json = JSON.parse(decodeBuffer(await readFile(file), { defaultEncoding: "utf-8" }));
  } catch (error) {
    throw new Error(error instanceof SyntaxError ? "It is not JSON, or it is cut short." : fileProblem(error));
  }
  const { data, error } = packSchema.safeParse(json);
  if (data) return data;
  const [{ path, message } = { path: [], message: "" }] = error.issues;
  throw new Error(
    `It is not an audit pack that this version can read (${path.length ? `${path.join(".")}: ` : ""}${message}).`,
  );
}

function describe(
  { request, numbered, events, seal, exported }: Pack,
  { status, rounds, files, withheld }: Verification,
): string[] {
  if (!status) return [];
  return [
    `Request ${numbered ? `#${numbered.number} (${request})` : request}: ${status}. ${events.length} events, ${seal?.sequence ?? "none"} of them sealed. Exported ${exported.at}.`,
    ...rounds.map(
      ({ name, round, policy, settings, tally, verdict }) =>
        `Round ${round} of "${name}", ${policy} ${JSON.stringify(settings)}: ${inWords(tally)}, ${verdict ?? "no verdict"}.`,
    ),
    ...files.map(({ sha256, name }) => `File ${sha256}  ${name}`),
    ...withheld.map(({ name, revision }) => `Withheld: "${name}" of revision ${revision}.`),
  ];
}
