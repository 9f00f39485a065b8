import { chained, type Signed, sha256 } from "../base/hashes.ts";
import { parseStored } from "../base/json.ts";
import { remembered } from "../base/remembered.ts";
import { isMap, type Value } from "../base/value.ts";
import { type Attachment, isAttachment } from "../forms/types/files.ts";
import type { Policy } from "../policies/policy.ts";
import type { HistoryEvent } from "../runtime/events.ts";
import type { RequesterAccess } from "../runtime/keyholding.ts";
import type { RequestStatus } from "../runtime/records.ts";
import { hashOf } from "../runtime/revisions.ts";
import { descendants, parseXml, type XmlElement, XmlError } from "../xml/document.ts";
import type { Pack } from "./pack.ts";
import { type Recount, recountRounds } from "./recount.ts";
import { isGenuine } from "./signing.ts";

export interface Verification {
  /** None means that the pack is sound. The other parts are filled in only once the chain is. */
  problems: string[];
  /** Anyone can make a key, so a reader must compare these with the server's. */
  keys: string[];
  status?: RequestStatus;
  /** `name` is the step's in the file that ran, or else its id. */
  rounds: (Recount & { name: string })[];
  files: Attachment[];
  /** Values that the history refers to and the pack leaves out. */
  withheld: { name: string; revision: number }[];
  /** Events that the requester may be behind. They leave the pack sound, and its reader must be told. */
  accesses: (RequesterAccess & { sequence: number; actor: string | null; requester: string | null })[];
}

export function verifyPack(pack: Pack, policies: Map<string, Policy>): Verification {
  const keys = [...new Set([pack.seal?.key ?? [], pack.exported.key].flat())];
  const broken = checkChain(pack) ?? checkSignatures(pack);
  if (broken) return { problems: [broken], keys, rounds: [], files: [], withheld: [], accesses: [] };

  const events = pack.events.map(({ text }): HistoryEvent => JSON.parse(text));
  const status = events.find((event) => event.type === "request-ended")?.status ?? "running";
  const ofModels = checkModels(pack, events);
  const nameOf = stepNamesIn(ofModels.length ? [] : pack.models, events);
  const rounds = recountRounds(events, policies).map((round) => ({ ...round, name: nameOf(round) }));
  const { problems: ofValues, withheld } = checkValues(pack, events);
  const problems = [
    ...(status === "running" ? [] : checkEnd(pack, events)),
    ...ofValues,
    ...ofModels,
    ...rounds.flatMap(({ name, round, problems }) => problems.map((text) => `Round ${round} of "${name}": ${text}.`)),
  ];
  const values = ofValues.length ? [] : pack.revisions.flatMap(({ fields }) => fields);
  const files = values.flatMap(({ type, text }) => (type === "Json" ? filesIn(parseStored(text)) : []));
  return {
    problems,
    keys,
    status,
    rounds,
    withheld,
    accesses: events.flatMap(({ requesterAccess, sequence, actor }) =>
      requesterAccess ? { ...requesterAccess, sequence, actor, requester: events[0]?.actor ?? null } : [],
    ),
    files: [...new Map(files.map((file) => [file.id, file])).values()],
  };
}

function checkChain({ events }: Pack): string | undefined {
  const index = events.findIndex(({ text, hash }, at) => hash !== chained(events[at - 1]?.hash, text));
  if (index < 0) return undefined;
  const [, found] = /,"sequence":(\d+),/.exec(events[index]?.text ?? "") ?? [];
  const wanted = index + 1;
  if (!found || Number(found) === wanted) return `Event ${wanted} was edited.`;
  const isElsewhere = events.some(({ text }) => text.includes(`,"sequence":${wanted},`));
  return `Event ${wanted} was ${isElsewhere ? "moved" : "removed"}: event ${found} is in its place.`;
}

function checkSignatures({ request, events, seal, exported, numbered }: Pack): string | undefined {
  const matches = ({ sequence, hash }: Signed) => events[sequence - 1]?.hash === hash;
  if (seal && !isGenuine("seal", request, seal)) return "The seal is not genuine.";
  if (!isGenuine(`export ${exported.at}`, request, exported)) return "The signature on the export is not genuine.";
  if (numbered && !isGenuine(`number ${numbered.number}`, request, { ...exported, signature: numbered.signature }))
    return "The request's number is not the one that was exported.";
  if (events.length !== exported.sequence)
    return `${exported.sequence} events were exported, and the pack has ${events.length}.`;
  if (seal && !matches(seal)) return "The events are not those that were sealed when the request ended.";
  return matches(exported) ? undefined : "The events are not those that were exported.";
}

/** All that can happen to a request that has ended. A signal that it sent may still fail, and be retried. */
const afterTheEnd: HistoryEvent["type"][] = ["commented", "request-copied", "incident-opened", "retries-set"];

/** An export signs whatever the database holds, so only this keeps a vote or a value from being added behind the seal. */
function checkEnd({ seal }: Pack, events: HistoryEvent[]): string[] {
  if (!seal) return ["The request has ended, but it has no seal."];
  return events
    .slice(seal.sequence)
    .flatMap(({ type }, index) =>
      afterTheEnd.includes(type)
        ? []
        : `Event ${seal.sequence + index + 1} (${type}) was added after the request ended.`,
    );
}

function checkValues({ revisions }: Pack, events: HistoryEvent[]) {
  const submitted = events.flatMap((event) =>
    event.type === "data-submitted" ? event.fields.map((field) => ({ ...field, number: event.revision })) : [],
  );
  const missing = new Map(submitted.map(({ number, hash, name }) => [`${number} ${hash}`, { name, revision: number }]));
  const problems = revisions.flatMap(({ number, fields }) =>
    fields
      .filter((field) => !missing.delete(`${number} ${hashOf(field)}`))
      .map(({ name }) => `The value of "${name}" in revision ${number} is not the one that was submitted.`),
  );
  return { problems, withheld: problems.length ? [] : [...missing.values()] };
}

function checkModels({ models }: Pack, events: HistoryEvent[]): string[] {
  const run = new Map(
    events.flatMap((event) =>
      event.type === "request-started" || event.type === "call-started" ? [[event.definition, event.model]] : [],
    ),
  );
  const missing = [...run.keys()]
    .filter((id) => !models.some(({ definition }) => definition === id))
    .map((definition) => `The file of the version ${definition} is missing.`);
  const changed = models
    .filter(({ definition, bytes }) => {
      const digest = sha256(Buffer.from(bytes, "base64"));
      return !run.has(definition) || (run.get(definition) ?? digest) !== digest;
    })
    .map(({ definition }) => `The file of the version ${definition} is not the one that ran.`);
  return [...missing, ...changed];
}

/** Only from a file whose hash the history has. A very old request's has none, and could be anyone's. */
function stepNamesIn(models: Pack["models"], events: HistoryEvent[]): (round: Recount) => string {
  const files = new Map(models.map((each) => [each.definition, each]));
  const starts = new Map(
    events.flatMap((event) => {
      if (event.type !== "request-started" && event.type !== "call-started") return [];
      return event.model ? [[event.type === "call-started" ? event.called : undefined, event.definition] as const] : [];
    }),
  );
  return ({ step, instance }) => {
    const file = files.get(starts.get(instance) ?? "");
    return (file && namesIn(file).get(step)) || step;
  };
}

const namesIn = remembered(({ bytes }: Pack["models"][number]) => {
  const own = ({ attributes }: XmlElement, wanted: string) =>
    attributes.find(({ uri, name }) => !uri && name === wanted)?.value;
  try {
    const steps = descendants(parseXml(Buffer.from(bytes, "base64"), { isStored: true }).root);
    return new Map(steps.flatMap((each) => (each.name === "userTask" ? [[own(each, "id"), own(each, "name")]] : [])));
  } catch (error) {
    // Anyone can sign a pack, with any bytes as its file.
    if (error instanceof XmlError) return new Map<string, string>();
    throw error;
  }
});

function filesIn(value: Value): Attachment[] {
  if (isAttachment(value)) return [value];
  return Array.isArray(value) ? value.flatMap(filesIn) : isMap(value) ? Object.values(value).flatMap(filesIn) : [];
}
