import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { usualLooks } from "../../../common/catalogue.ts";
import type { Language } from "../../../engine/base/language.ts";
import type { Value, ValueMap } from "../../../engine/base/value.ts";
import { defaultLeaseMs, migrate } from "../../../engine/host.ts";
import { createDepartment } from "../../directory/departments.ts";
import { saveGroup } from "../../directory/groups.ts";
import { createPerson, updatePerson } from "../../directory/people.ts";
import type { Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { saveProcessAccess } from "../../processes/access.ts";
import { uploadProcess } from "../../processes/files.ts";
import { performRequestAction, performTaskAction } from "../../requests/commands/actions.ts";
import { startRequest } from "../../requests/commands/start.ts";
import { decideTask } from "../../requests/commands/tasks.ts";
import { openTasks } from "../../requests/lists/inbox.ts";
import { uploadFile } from "../../requests/uploads.ts";
import { type ContextOptions, createContext } from "../context.ts";
import { departments, groups, people, say, type Words } from "./company.ts";
import { exampleIn } from "./examples.ts";
import { type Outside, openOutside } from "./outside.ts";
import { samplePdf } from "./sample-pdf.ts";
import { type SampleValue, type Story, stories } from "./stories.ts";
import { seedTroubles } from "./troubles.ts";

const hourMs = 3_600_000;

function viewerOf(id: string): Viewer {
  const { role = "member", groups = [] } = people.find((person) => person.id === id) ?? {};
  return { id, name: id, tenant: "", roles: [role], groups };
}

/** Sets the demo up if it is new, and starts its other systems. */
export async function openDemo(options: ContextOptions, folder: string, language: Language): Promise<Outside> {
  const { sql } = options.database;
  const finished = join(folder, "seeded");
  if (existsSync(finished)) return openOutside(folder, sql, { isNew: false });
  console.log("Setting up the sample company…");
  // Clears what an interrupted attempt left.
  await sql.unsafe("drop schema public cascade; create schema public").simple();
  const outside = await openOutside(folder, sql, { isNew: true });
  await migrate(sql);
  await seed({ ...options, dataSources: outside.dataSources, allowedHosts: outside.allowedHosts }, language);
  await writeFile(finished, "");
  return outside;
}

/** Builds the sample company through the same use cases as the pages, on a clock set back in time. */
async function seed(options: ContextOptions, language: Language): Promise<void> {
  const clock = { time: Date.now() - 400 * hourMs };
  const context = createContext({ ...options, now: () => new Date(clock.time) });
  await seedCompany(context, language);
  await seedTroubles({ context, language, clock, viewerOf });
  for (const story of stories) await play(context, story, language, clock);
  // Priya is away this week.
  const [startsAt, endsAt] = [-12, 7 * 24].map((hours) => new Date(Date.now() + hours * hourMs)) as [Date, Date];
  await context.prisma.standIn.create({
    data: { id: "sample", personId: "priya", standInId: "marcus", createdBy: "priya", startsAt, endsAt },
  });
  context.live.close();
}

async function seedCompany(context: Context, language: Language): Promise<void> {
  const admin = viewerOf("ada");
  const namesOf = (names: Words) => ({
    name: say(names, language),
    otherName: say(names, language === "en" ? "zh-CN" : "en"),
  });
  // Only a stored admin can change the directory. Her manager, and the rest of her entry, come in her turn.
  await context.prisma.person.create({ data: { id: admin.id, name: admin.name, roles: admin.roles } });
  for (const [id, name] of Object.entries(groups))
    await saveGroup(context, admin, { id, ...namesOf(name), members: [], isNew: true });
  for (const { id, name, manager, groups, role = "member" } of people) {
    const person = {
      id,
      ...namesOf(name),
      email: `${id}@example.com`,
      managerId: manager,
      groups,
      roles: [role],
    };
    await (id === admin.id ? updatePerson : createPerson)(context, admin, person);
  }
  for (const { id, name, parent: parentId, members } of departments) {
    await createDepartment(context, admin, { id, ...namesOf(name), parentId, headId: members[0] });
    for (const member of members) await updatePerson(context, admin, { id: member, departmentId: id });
  }
  for (const key of new Set(stories.map(({ process }) => process))) {
    const fileName = `${key}.bpmn`;
    const xml = (await exampleIn(language, fileName)).replace(
      "orders.example.com",
      context.settings.allowedHosts.join(),
    );
    for (const { processId } of (await uploadProcess(context, admin, { bytes: Buffer.from(xml), fileName }))
      .processes) {
      const access = {
        everyoneMayStart: true,
        starterPeople: [],
        starterGroups: [],
        recuseRequester: true,
        allowOverride: true,
      };
      await saveProcessAccess(context, admin, { processId, ...access, ...usualLooks[key] });
    }
  }
}

async function play(context: Context, story: Story, language: Language, clock: { time: number }): Promise<void> {
  async function resolve(value: SampleValue): Promise<Value> {
    if (typeof value === "string") return value;
    if ("inDays" in value) return new Date(clock.time + value.inDays * 24 * hourMs).toISOString().slice(0, 10);
    if ("parts" in value) return formOf(value.parts);
    if ("lines" in value) return Promise.all(value.lines.map(formOf));
    if (!("pdf" in value)) return say(value, language);
    const file = { name: `${say(value.pdf, language)}.pdf`, bytes: samplePdf(say(value.pdf, language), language) };
    return [await uploadFile(context, viewerOf(story.by), file)];
  }
  async function formOf(form: Story["form"] = {}): Promise<ValueMap> {
    const values: ValueMap = {};
    for (const [name, value] of Object.entries(form)) values[name] = await resolve(value);
    return values;
  }

  clock.time = Date.now() - story.hoursAgo * hourMs;
  const request = await startRequest(context, viewerOf(story.by), {
    process: story.process,
    variables: await formOf(story.form),
  });
  async function taskOf(person: string): Promise<string> {
    const task = (await openTasks(context, viewerOf(person), {})).items.find(
      ({ requestId }) => requestId === request.id,
    );
    if (!task) throw new Error(`In the sample ${story.process}, ${person} has no task.`);
    return task.id;
  }
  for (const [index, act] of story.acts.entries()) {
    clock.time += Math.min(5, story.hoursAgo / 8) * hourMs * (0.6 + (index % 3) * 0.37);
    if (typeof act === "object" && "by" in act) {
      const [viewer, comment] = [viewerOf(act.by), say(act.says, language)];
      if ("onRequest" in act)
        await performRequestAction(context, viewer, { ...act.onRequest, requestId: request.id, comment });
      else await performTaskAction(context, viewer, { ...act.onTask, taskId: await taskOf(act.by), comment });
      continue;
    }
    const [person, action, comment, form] = typeof act === "string" ? [act, "approve" as const] : act;
    await decideTask(context, viewerOf(person), {
      taskId: await taskOf(person),
      action,
      comment: comment && say(comment, language),
      variables: await formOf(form),
      override: false,
    });
    await finishCalls(context, request.id);
  }
}

/** On a slow machine a vote answers before the calls after it are made, and no worker runs yet. */
async function finishCalls({ engine: { jobs } }: Context, requestId: string): Promise<void> {
  await jobs.follower.idle();
  for (;;) {
    const [job] = await jobs.claim(1, defaultLeaseMs, { requestId });
    if (!job) return;
    await jobs.attemptAlone(job);
    await jobs.follower.idle();
  }
}
