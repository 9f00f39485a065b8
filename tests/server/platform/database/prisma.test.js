import { PrismaPg } from "@prisma/adapter-pg";
import { expect, inject, onTestFinished, test } from "vitest";
import { migrate } from "../../../../engine/index.ts";
import { PrismaClient } from "../../../../server/platform/database/generated/client.ts";
import { serverPool } from "../../../../server/platform/database/pool.ts";
import { prismaOver } from "../../../../server/platform/database/prisma.ts";
import { emptyPostgres, onEachDatabase, onPostgres } from "../../../support/databases.js";

const at = new Date("2031-03-09T01:02:03.456Z");
const person = (id, more) => ({ id, name: id, roles: [], createdAt: at, ...more });
const instance = (id, state) => ({ id, tenant: "", definitionId: "v1", status: "running", startedAt: at, state });

/** Each kind of value, query and failure, in an order where each builds on the last. */
const operations = [
  (db) => db.person.create({ data: person("ana", { name: '审批 "\\ 😀', roles: ["a,b", '{"}', "NULL", ""] }) }),
  (db) => db.person.createMany({ data: [person("ana"), person("007", { managerId: "ana" })], skipDuplicates: true }),
  (db) => db.person.findMany({ include: { manager: true, reports: true }, orderBy: { id: "asc" } }),
  (db) => db.person.findMany({ where: { id: { contains: "AN", mode: "insensitive" }, roles: { has: "a,b" } } }),
  (db) => db.person.findMany({ where: { createdAt: { gte: at } }, orderBy: { id: "desc" }, skip: 1, take: 1 }),
  (db) =>
    db.person.updateMany({ where: { id: { in: ["ana", "none"] } }, data: { email: "true", roles: { push: "x" } } }),
  (db) => db.process.create({ data: { id: "p", tenant: "", key: "k", latestVersion: 1, everyoneMayStart: true } }),
  (db) => db.process.update({ where: { id: "p" }, data: { allowOverride: false, latestVersion: { increment: 1 } } }),
  (db) => db.process.count({ where: { everyoneMayStart: true, allowOverride: false } }),
  (db) => db.deployment.create({ data: { id: "d", tenant: "", deployedAt: at } }),
  (db) => db.resource.create({ data: { id: "r", deploymentId: "d", name: "", bytes: Uint8Array.of(0, 92, 255) } }),
  (db) =>
    db.definition.create({
      data: { id: "v1", processId: "p", version: 1, name: "", resourceId: "r", scheduledFrom: new Date(0) },
    }),
  (db) => db.instance.create({ data: { ...instance("a", { list: [1, null, "2"] }), number: 9007199254740993n } }),
  (db) => db.instance.createManyAndReturn({ data: [instance("b", '{"text":1}'), instance("c", [true])] }),
  (db) => db.instance.findMany({ where: { state: { path: ["list", "0"], equals: 1 } } }),
  (db) => db.instance.groupBy({ by: ["status"], _count: true, _max: { number: true, startedAt: true } }),
  (db) =>
    db.$queryRaw`select ${1.5}::numeric as decimal, ${true}::bool as yes, ${null}::text as nothing, 2::int8 as long`,
  (db) => db.$transaction([db.person.create({ data: person("ben") }), db.person.count()]),
  (db) => db.person.deleteMany({ where: { id: "ben" } }),
];
const failures = [
  (db) => db.person.create({ data: person("ana") }),
  (db) => db.person.create({ data: person("cy", { managerId: "none" }) }),
  (db) => db.person.update({ where: { id: "none" }, data: { name: "" } }),
  (db) =>
    db.$transaction(async (transaction) => {
      await transaction.person.create({ data: person("undone") });
      await transaction.person.create({ data: person("ana") });
    }),
];

async function resultsOn(db) {
  const results = [];
  for (const operation of operations) results.push(await operation(db));
  const errors = [];
  for (const failure of failures) {
    errors.push(
      await failure(db).catch(({ code, meta }) => ({ code, constraint: meta.driverAdapterError?.cause.constraint })),
    );
  }
  return { results, errors, people: await db.person.findMany({ orderBy: { id: "asc" } }) };
}

onEachDatabase((database) => {
  test.runIf(inject("postgresUrl"))("Prisma over our pool answers as it does over its own adapter", async () => {
    const reference = await emptyPostgres();
    await migrate(reference.sql);
    const official = new PrismaClient({
      adapter: new PrismaPg({ connectionString: reference.url, options: "-c TimeZone=UTC" }),
    });
    onTestFinished(() => official.$disconnect().then(reference.close));

    const ours = await resultsOn(prismaOver(database.sql));
    expect(ours.errors.map(({ code }) => code)).toEqual(["P2002", "P2003", "P2025", "P2002"]);
    expect(ours).toEqual(await resultsOn(official));
  });

  test("simultaneous transactions, some failing, keep their writes apart", async () => {
    const prisma = prismaOver(database.sql);
    const numbers = [...Array(16).keys()];
    const attempts = numbers.map((number) =>
      prisma.$transaction(async (transaction) => {
        await transaction.group.create({ data: { id: `${number}`, name: "" } });
        if (number % 2) throw new Error("undone");
      }),
    );
    await Promise.allSettled([...attempts, ...numbers.map(() => database.sql`select 1`)]);
    const kept = (await prisma.group.findMany()).map(({ id }) => Number(id));
    expect(kept.sort((a, b) => a - b)).toEqual(numbers.filter((number) => number % 2 === 0));
  });
});

onPostgres((database) => {
  test("a time is stored as the same instant on a server set to another zone", async () => {
    await database.sql`alter database ${database.sql(new URL(database.url).pathname.slice(1))} set timezone = 'Asia/Shanghai'`;
    const sql = serverPool(database.url);
    onTestFinished(() => sql.end());
    await prismaOver(sql).person.create({ data: person("ana") });
    expect(await sql`select created_at from person`).toEqual([{ created_at: at }]);
  });
});
