// An engine with two real data sources, an HTTP server on loopback, and short ways to draw components.
import { once } from "node:events";
import { createServer } from "node:http";
import { text as readText } from "node:stream/consumers";
import postgres from "postgres";
import { afterAll, afterEach, beforeAll, beforeEach, inject, onTestFinished } from "vitest";
import { assemble } from "../../../engine/services/engine.ts";
import { boundary, element, errorEvent, extensions } from "../../support/models.js";
import { createDatabase, dropDatabase } from "../../support/postgres.js";
import { endAt, file, path, startAt, text } from "../elements/drawing.js";
import { useWorkshop } from "../services/jobs/workshop.js";

export const token = 's3cr3t/+ "token"';

export const awkward = `Rob'); drop table ledger; -- "x" &y=1#/../\\`;

const pairs = (values) => values && Object.entries(values).map(([name, value]) => ({ name, value: String(value) }));

/** Lists of pairs are given as objects. */
export function settings({ inputs, outputs, headers, json, values, ...rest }, ...more) {
  const lists = Object.entries({ inputs, outputs, headers, json, values }).map(([name, list]) => [name, pairs(list)]);
  return extensions(text("countersign:component", JSON.stringify({ ...rest, ...Object.fromEntries(lists) })), more);
}

export const component = (id, given, ...children) => element("serviceTask", { id }, settings(given), children);
export const assign = (id, outputs, more, ...children) => component(id, { type: "assign", outputs, ...more }, children);
export const sql = (id, statement, more, ...children) =>
  component(id, { type: "sql", dataSource: "books", statement, ...more }, children);
export const table = (id, more) => component(id, { type: "table", dataSource: "books", table: "ledger", ...more });
export const http = (id, url, more, ...children) => component(id, { type: "http", url, ...more }, children);
export const script = (id, source, more, ...children) => component(id, { type: "script", source, ...more }, children);

/** Writes its own id, or `note`, to the ledger. */
export const write = (id, { note = `'${id}'`, ...more } = {}, ...children) =>
  sql(id, `insert into ledger (note) values (${note})`, more, children);
export const broken = (id, more) => sql(id, "select 1 / 0", more);
/** Adds its id to the variable `trail`. */
export const mark = (id, more, ...children) => assign(id, { trail: `\${trail}${id} ` }, more, children);

export const flowableTask = (id, type, fields, ...children) =>
  element(
    "serviceTask",
    { id, "flowable:type": type },
    extensions(
      Object.entries(fields).map(([name, value]) =>
        element("flowable:field", { name }, text("flowable:expression", value)),
      ),
    ),
    children,
  );

export const each = (collection, { sequential = true, until } = {}) =>
  element(
    "multiInstanceLoopCharacteristics",
    { isSequential: sequential, "countersign:collection": `\${${collection}}`, "countersign:elementVariable": "item" },
    until && text("completionCondition", until),
  );

export const transaction = (id, parts, ...more) =>
  element("transaction", { id }, more, path(startAt(`${id}Start`), parts, endAt(`${id}End`)));

/** Catches an error at `host` into the variables `code` and `reason`, and goes on through these parts. */
export const catching = (host, code, ...parts) =>
  path(
    boundary(
      `${host}Failed`,
      host,
      errorEvent(code, { "countersign:errorCodeVariable": "code", "countersign:errorMessageVariable": "reason" }),
    ),
    parts,
    endAt(`${host}Handled`),
  );

/** A process with these parts in a row, and `beside` drawn next to them. Other options are its flow settings. */
export const flowOf = (id, parts, { beside = [], ...flow } = {}) =>
  element(
    "process",
    { id },
    extensions(text("countersign:flow", JSON.stringify(flow))),
    path(startAt("start"), parts, endAt("end")),
    beside,
  );

export const logic = (parts, options) => file(flowOf("logic", parts, options));

/** `answer(call, response)` gives JSON to send, or else answers by itself or never. */
async function startService() {
  const service = { calls: [], answer: () => ({}) };
  const server = createServer(async (request, response) => {
    const call = { method: request.method, url: request.url, headers: request.headers, body: await readText(request) };
    call.closed = once(response, "close");
    service.calls.push(call);
    const json = await service.answer(call, response);
    if (json && json !== response)
      response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(json));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${server.address().port}`;
  return Object.assign(service, { host, url: `http://${host}`, close: () => server.close().closeAllConnections() });
}

/** A server that the operator has not allowed. */
export async function startStranger() {
  const stranger = await startService();
  onTestFinished(stranger.close);
  return stranger;
}

export async function openLedger(serverUrl) {
  const url = await createDatabase(serverUrl);
  const pool = postgres(url, { onnotice() {}, max: 3 });
  await pool`create table ledger (id serial primary key, note text, amount numeric, data jsonb, at timestamptz,
    once int unique deferrable initially deferred)`;
  const notes = async () => (await pool`select note from ledger order by id`).map(({ note }) => note);
  return { url, sql: pool, notes };
}

/** A workshop with the data sources `books` and `stock`, the secret `token`, and `service` and `mirror` allowed. */
export function usePlant(database, more = async () => ({})) {
  const options = {};
  const parts = {};
  beforeAll(async () => {
    const [books, stock] = [await openLedger(inject("postgresUrl")), await openLedger(inject("postgresUrl"))];
    const [service, mirror] = [await startService(), await startService()];
    Object.assign(parts, { books, stock, service, mirror });
    const { dataSources, ...rest } = await more(parts);
    Object.assign(options, {
      dataSources: { books: books.url, stock: stock.url, ...dataSources },
      secrets: { token },
      allowedHosts: [service.host, mirror.host],
      ...rest,
    });
  });
  const plant = useWorkshop(database);
  // The servers' addresses are known only by now, so this engine takes the place of the workshop's own.
  beforeAll(() => {
    const plugin = ({ registerListener }) =>
      registerListener({ name: "work", notify: (context) => plant.work(context) });
    Object.assign(options, { clock: plant.clock, plugins: [plugin], onError: (error) => plant.faults.push(error) });
    Object.assign(plant, assemble({ sql: database.sql, ...options }));
  });
  beforeEach(async () => {
    Object.assign(plant, parts);
    for (const ledger of [parts.books, parts.stock]) await ledger.sql`truncate ledger restart identity`;
    for (const server of [parts.service, parts.mirror]) Object.assign(server, { calls: [], answer: () => ({}) });
  });
  afterEach(() => plant.jobs.follower.idle());
  afterAll(async () => {
    for (const server of [parts.service, parts.mirror]) server.close();
    await Promise.all([plant.connectors.dataSources.close(), parts.books.sql.end(), parts.stock.sql.end()]);
    await Promise.all([parts.books, parts.stock].map(({ url }) => dropDatabase(url)));
  });

  return Object.assign(plant, {
    options,
    /** Runs a flow with an empty `trail`, and answers with its variables. */
    async run(xml, variables) {
      return (await plant.start(xml, { trail: "", base: parts.service.url, ...variables })).variables();
    },
    /** Like `["write done", "call failed"]`. */
    async runsOf({ id }) {
      return (await plant.engine.componentRuns(id)).map(({ elementId, status }) => `${elementId} ${status}`);
    },
  });
}
