import { beforeAll, expect, test } from "vitest";
import { chained, sha256 } from "../../../engine/base/hashes.ts";
import { signed, signingKeyFrom } from "../../../engine/evidence/signing.ts";
import { verifyPack } from "../../../engine/evidence/verify.ts";
import { hashOf } from "../../../engine/runtime/revisions.ts";
import { problemOf, useApi } from "../../support/api.js";
import { onEachDatabase } from "../../support/databases.js";
import { bpmn, chain, end, form, policy, start, step } from "../../support/models.js";

const grant = bpmn(
  "grant",
  start(
    form(
      { name: "users", type: "people" },
      { name: "amount", type: "money", currency: "EUR" },
      { name: "papers", type: "files" },
    ),
  ),
  step("vote", policy("percentage", { share: "2/3" })),
  end(),
  chain("start", "vote", "end"),
);

/** What someone who can write the file, or the database, would do after changing an event. */
function rechain(events) {
  events.forEach((event, index) => {
    event.hash = chained(events[index - 1]?.hash, event.text);
  });
}
const firstOf = ({ events }, text) => events.findIndex((event) => event.text.includes(text));
const turnVote = (pack) => {
  const event = pack.events[firstOf(pack, '"decision":"approved"')];
  event.text = event.text.replace('"decision":"approved"', '"decision":"rejected"');
};

onEachDatabase((database) => {
  const api = useApi(database, { ana: {}, ben: {}, cy: {}, audrey: { roles: ["auditor"] } });
  const verify = (pack) => verifyPack(pack, api.context.engine.registry.policies);
  const packOf = async ({ path }) => (await api.get("audrey", `${path}/audit-pack`)).body;
  let request;
  let sound;
  let running;

  beforeAll(async () => {
    await api.publish(grant);
    const file = (await api.post("admin", "/files?name=quote.txt", "12.50 EUR")).body;
    request = await api.start("grant", { users: ["ana", "ben", "cy"], amount: "12.50", papers: [file] });
    await api.post("ana", `${request.task("ana")}/approve`, { comment: '同意 "sequence":99,' });
    running = await packOf(request);
    await api.post("ben", `${request.task("ben")}/reject`, {});
    await api.post("cy", `${request.task("cy")}/approve`, {});
    await api.post("ana", `${request.path}/comment`, { comment: "Afterwards" });
    sound = await packOf(request);
  });

  test("a pack has the rule, the votes, the files' hashes and the server's key", async () => {
    const { key } = (await api.get("audrey", "/evidence-key")).body;
    expect(verify(sound)).toMatchObject({
      problems: [],
      keys: [key],
      status: "approved",
      rounds: [
        { step: "vote", policy: "percentage", verdict: "accepted", tally: { seats: 3, approved: 2, rejected: 1 } },
      ],
      files: [{ name: "quote.txt", sha256: sha256("12.50 EUR") }],
    });
    expect(Buffer.from(sound.models[0].bytes, "base64").toString()).toBe(grant);
    expect(sound.seal.sequence, "the comment is behind the seal").toBe(sound.events.length - 1);
    expect(verify(running)).toMatchObject({ problems: [], status: "running", rounds: [{ verdict: null }] });
    expect(await problemOf(api.get("ana", `${request.path}/audit-pack`))).toBe("403 forbidden");
  });

  test("any one event that is edited, removed or moved is found, even if the hashes are made again", () => {
    const changes = {
      edited: (events, at) => Object.assign(events[at], { text: events[at].text.replace('"at":"2', '"at":"1') }),
      removed: (events, at) => events.splice(at, 1),
      moved: (events, at) => events.splice(at + 1, 0, ...events.splice(at, 1)),
    };
    for (const [word, change] of Object.entries(changes)) {
      for (let at = 0; at < sound.events.length - 1; at++) {
        const pack = structuredClone(sound);
        change(pack.events, at);
        expect(verify(pack).problems).toEqual([expect.stringContaining(`Event ${at + 1} was ${word}`)]);
        rechain(pack.events);
        expect(verify(pack).problems).toHaveLength(1);
      }
    }
  });

  test.each([
    ["the last event cut off", (pack) => pack.events.pop(), "events were exported"],
    ["the seal taken away", (pack) => delete pack.seal, "it has no seal"],
    ["another request's id", (pack) => (pack.request = "other"), "not genuine"],
    ["an export's signature as a seal", (pack) => (pack.seal = pack.exported), "seal is not genuine"],
    [
      "a changed amount",
      (pack) => (pack.revisions[0].fields.find(({ name }) => name === "amount").text = "1250"),
      '"amount" in revision 1',
    ],
    ["a model that is left out", (pack) => pack.models.pop(), "is missing"],
    [
      "another file's hash",
      (pack) => {
        const papers = pack.revisions[0].fields.find(({ name }) => name === "papers");
        papers.text = papers.text.replace(sha256("12.50 EUR"), sha256("1250 EUR"));
      },
      '"papers" in revision 1',
    ],
    [
      "a value in another revision",
      (pack) => pack.revisions.push({ number: 2, fields: [pack.revisions[0].fields[0]] }),
      "in revision 2",
    ],
    ["another rule", (pack) => (pack.models[0].bytes = btoa(grant.replace("2/3", "1/3"))), "not the one that ran"],
  ])("%s is found", (_, change, text) => {
    const pack = structuredClone(sound);
    change(pack);
    expect(verify(pack).problems).toEqual([expect.stringContaining(text)]);
  });

  test("a value can be withheld, and the rest still checks", () => {
    const pack = structuredClone(sound);
    pack.revisions[0].fields = pack.revisions[0].fields.filter(({ name }) => name !== "amount");
    expect(verify(pack)).toMatchObject({ problems: [], withheld: [{ name: "amount", revision: 1 }] });
  });

  function exportAgain({ exported, numbered, request }, key, head) {
    Object.assign(exported, signed(key, `export ${exported.at}`, request, head));
    numbered.signature = signed(key, `number ${numbered.number}`, request, head).signature;
  }

  test("a forgery under another key shows that key, and its verdict fails the recount", () => {
    const pack = structuredClone(sound);
    turnVote(pack);
    rechain(pack.events);
    const key = signingKeyFrom("someone else's secret");
    const headAt = ({ sequence }) => ({ sequence, hash: pack.events[sequence - 1].hash });
    pack.seal = signed(key, "seal", pack.request, headAt(pack.seal));
    exportAgain(pack, key, headAt(pack.exported));
    expect(verify(pack)).toMatchObject({
      keys: [key.publicKey],
      problems: [
        expect.stringContaining("1 for and 2 against of 3"),
        expect.stringContaining("its rule gives rejected"),
      ],
    });
  });

  test("an amount that is added behind the seal fails, though the server signs the export", () => {
    const pack = structuredClone(sound);
    const field = { name: "amount", type: "Decimal", text: "1250", salt: "" };
    const sequence = pack.events.length + 1;
    const event = { type: "data-submitted", sequence, revision: 2, fields: [{ name: "amount", hash: hashOf(field) }] };
    pack.revisions.push({ number: 2, fields: [field] });
    pack.events.push({ text: JSON.stringify(event) });
    rechain(pack.events);
    const head = { sequence, hash: pack.events.at(-1).hash };
    exportAgain(pack, signingKeyFrom(api.context.settings.secret), head);
    expect(verify(pack).problems).toEqual([`Event ${sequence} (data-submitted) was added after the request ended.`]);
  });

  /** As someone who can write to the database would. */
  async function storeEvents(events) {
    const { sql } = database;
    await sql`alter table history disable trigger append_only`;
    const batches =
      await sql`select batch, max(sequence) as last from event where root_id = ${request.id} group by batch`;
    for (const { batch, last } of batches) {
      const lines = events
        .slice(batch - 1, last)
        .map(({ text }) => text)
        .join("\n");
      await sql`update history set packed = pack_events(${lines}, root_id, at, actor), hash = decode(${events[last - 1].hash}, 'hex')
        where root_id = ${request.id} and sequence = ${batch}`;
    }
  }

  test("any one event that is edited in the database breaks the chain, at the latest where its command ends", async () => {
    for (const [index, { text }] of sound.events.entries()) {
      await storeEvents(sound.events.with(index, { ...sound.events[index], text: text.replace("{", '{"a":1,') }));
      const [{ last }] = await database.sql`select min(sequence) as last from event
        where root_id = ${request.id} and sequence > ${index} and hash is not null`;
      expect(verify(await packOf(request)).problems).toEqual([`Event ${last} was edited.`]);
    }
    await storeEvents(sound.events);
    expect(verify(await packOf(request)).problems).toEqual([]);
  });

  test("history that is rewritten in the database after the end fails its seal, though the server writes to it again", async () => {
    const forged = structuredClone(sound);
    turnVote(forged);
    rechain(forged.events);
    await storeEvents(forged.events);
    await database.sql`update instance set state = state || ${{ chain: forged.events.at(-1).hash }} where id = ${request.id}`;
    expect((await api.post("ana", `${request.path}/comment`, { comment: "Again" })).status).toBe(200);
    expect(verify(await packOf(request)).problems).toEqual([expect.stringContaining("not those that were sealed")]);
  });
});
