import { expect, onTestFinished, test } from "vitest";
import { onPostgres } from "../../support/databases.js";
import { committee, policy, taskListener } from "../../support/models.js";
import { refusalOf, Story } from "../../support/office.js";
import { useWorkshop } from "./jobs/workshop.js";

const users = ["ana", "ben", "cy"];
const unanimous = committee("budget", policy("all-pass"));

onPostgres((database) => {
  const shop = useWorkshop(database);
  const elsewhere = async ({ id }) => new Story((await shop.node()).engine, id);
  const vote = (taskId, id) => shop.engine.decide({ taskId, actor: { id }, action: "approve" });

  test("a node that remembers a request counts the vote that another node has taken since", async () => {
    const request = await shop.start(unanimous, { users });
    const [ana, cy] = [await request.taskOf("ana"), await request.taskOf("cy")];
    await vote(ana, "ana");
    await (await elsewhere(request)).approve("ben");
    await vote(cy, "cy");
    expect(await request.verdicts()).toEqual(["accepted"]);
  });

  test("it does not approve what another node has rejected", async () => {
    const request = await shop.start(committee("budget", policy("count", { count: 1 })), { users: ["ana"] });
    const task = await request.taskOf("ana");
    await (await elsewhere(request)).reject("ana");
    expect(await refusalOf(vote(task, "ana"))).toMatchObject({ code: "task-closed" });
    expect(await request.status()).toBe("rejected");
  });

  test.each([
    ["ana", "not-your-task"],
    ["dee", "approved"],
  ])("once another node has moved Ana's seat to Dee, a vote by %s is %s", async (person, answer) => {
    const request = await shop.start(unanimous, { users });
    const task = await request.taskOf("ana");
    await (await elsewhere(request)).transfer("ana", "dee");
    expect(
      await vote(task, person).then(
        ({ state }) => state,
        ({ code }) => code,
      ),
    ).toBe(answer);
  });

  test("it reads what another node has written", async () => {
    const request = await shop.start(unanimous, { users });
    await (await elsewhere(request)).approve("ben");
    expect(await request.states()).toEqual(["ana open", "ben approved", "cy open"]);
  });

  test("a plugin is called once for a vote, and not for one that is refused, however stale the node's memory", async () => {
    const noting = committee("budget", policy("all-pass") + taskListener("complete", "note"));
    for (const [voter, notes] of [
      ["ben", 2],
      ["ana", 1],
    ]) {
      const request = await shop.start(noting, { users });
      const task = await request.taskOf("ana");
      await (await elsewhere(request)).approve(voter);
      await Promise.allSettled([vote(task, "ana")]);
      expect(shop.notes.splice(0)).toHaveLength(notes);
    }
  });

  test("a start that the database cannot even look up does not fail the one beside it", async () => {
    await shop.deploy(unanimous);
    const starts = ["bud\0get", "budget"].map((process) => shop.engine.start({ process, variables: { users } }));
    expect((await Promise.allSettled(starts)).map(({ status }) => status)).toEqual(["rejected", "fulfilled"]);
  });

  test("commands that finish together share a transaction, and a stale one among them fails no other", async () => {
    const requests = [];
    for (let index = 0; index < 4; index++) requests.push(await shop.start(unanimous, { users }));
    const votesBy = async (person) => {
      const tasks = await Promise.all(requests.map((request) => request.taskOf(person)));
      return () => Promise.allSettled(tasks.map((task) => vote(task, person)));
    };
    const [ana, ben] = [await votesBy("ana"), await votesBy("ben")];
    await ana();
    const ids = requests.map(({ id }) => id);
    expect(await database.sql`select distinct xmin::text from instance where id = any(${ids}::text[])`).toHaveLength(1);

    await (await elsewhere(requests[1])).reject("cy");
    const answers = (await ben()).map(({ value, reason }) => value?.state ?? reason.code);
    expect(answers).toEqual(["approved", "task-closed", "approved", "approved"]);
    for (const request of requests.toSpliced(1, 1)) expect(await request.events("task-decided")).toHaveLength(2);
  });

  test("a start that waits for its process holds up no command of its group", async () => {
    const request = await shop.start(unanimous, { users });
    await shop.deploy(committee("other", policy("all-pass")));
    const holder = await database.sql.reserve();
    onTestFinished(() => holder.release());
    await holder`begin`;
    await holder`select from definition where id like 'other:%' for update`;
    const [held, free] = ["other", "budget"].map((process) => shop.engine.start({ process, variables: { users } }));
    await free;
    await request.approve("ana");
    await shop.blocked(1);
    await holder`rollback`;
    expect((await held).status).toBe("running");
  });

  test("a refused command leaves nothing behind for the next one", async () => {
    const request = await shop.start(unanimous, { users });
    const alongside = (connection) => [connection.unsafe("select 1 / 0")];
    await expect(request.approve("ana", { alongside })).rejects.toThrow("division by zero");
    for (const person of ["ben", "cy"]) await request.approve(person);
    expect(await request.states()).toEqual(["ana open", "ben approved", "cy approved"]);
    expect(await request.verdicts()).toEqual([]);
  });

  test.each([
    [1, "remembers", 1],
    [1, "has not seen", 1],
    [12, "remembers", 3],
  ])(
    "with %i locked requests that the node %s, the votes that wait take %i connections",
    async (count, seen, connections) => {
      const voters = Array.from({ length: 12 }, (_, index) => `member${index}`);
      const locked = [];
      for (let index = 0; index < count; index++) locked.push(await shop.start(unanimous, { users: voters }));
      const tasks = (await Promise.all(locked.map((request) => request.read()))).flatMap((request) => request.tasks);
      if (seen !== "remembers") shop.remembered.forget(locked[0].id);
      const holder = await database.sql.reserve();
      onTestFinished(() => holder.release());
      await holder`begin`;
      await holder`select from instance where id = any(${locked.map(({ id }) => id)}::text[]) for update`;

      const votes = Promise.all(tasks.map(({ id, assignee }) => vote(id, assignee)));
      await shop.blocked(connections);
      const other = await shop.start(unanimous, { users });
      for (const person of users) await other.approve(person);
      expect(await other.verdicts()).toEqual(["accepted"]);
      await shop.blocked(connections);

      await holder`rollback`;
      await votes;
      for (const request of locked) expect(await request.verdicts()).toEqual(["accepted"]);
    },
  );
});
