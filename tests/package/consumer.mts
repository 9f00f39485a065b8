// A program of someone who has installed the package. It is type-checked, compiled and run there.
import { readFile } from "node:fs/promises";
import { createEngine, Decimal, type Engine, isRefusal, migrate, type Plugin } from "countersign/engine";
import postgres from "postgres";

const plugin: Plugin = ({ registerFunction }) => registerFunction({ name: "rate", call: () => new Decimal("0.5") });
const sql = postgres(process.env.DATABASE_URL as string, { onnotice() {} });
await migrate(sql);
const engine: Engine = createEngine({ sql, plugins: [plugin] });

await engine.deploy({ bytes: await readFile("budget.bpmn") });
const { id } = await engine.start({ process: "budget" });
const { tasks, variables } = await engine.request(id);
const vote = { taskId: tasks[0].id, actor: { id: "admin" } };
const { requestStatus } = await engine.decide({ ...vote, action: "approve" });
// @ts-expect-error The types are real ones, which know the actions.
const again = await engine.decide({ ...vote, action: "shrug" }).catch((error) => isRefusal(error));
console.log(requestStatus, variables.answer, again);
await sql.end();
