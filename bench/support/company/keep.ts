import { parseArgs } from "node:util";
import postgres from "postgres";
import { password } from "../../workload.ts";
import { progress } from "../output.ts";
import { big, fillCompany, viewers } from "./company.ts";

// Behind `node bench/run.mjs company`, which fills an empty database of your own, to profile against.

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { scale: { type: "string", default: "1" }, processes: { type: "string" } },
});
const [, url] = positionals;
if (!url) throw new Error("Give the URL of an empty database.");
const scaled = (amount: number) => Math.ceil(amount * Number(values.scale));
const sql = postgres(url, { max: 4, onnotice() {} });
await fillCompany(
  { url, sql },
  {
    people: scaled(big.people),
    processes: Number(values.processes ?? scaled(big.processes)),
    requests: 100 * scaled(big.requests / 100),
  },
);
await sql.end();
progress(`Sign in as ${Object.values(viewers).join(", ")} with the password ${password}`);
