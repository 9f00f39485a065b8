import { readFile } from "node:fs/promises";
import { basename, delimiter, join } from "node:path";
import type { Sql } from "postgres";
import { packageRoot } from "../../engine/store/migrate.ts";
import type { Peer } from "../row.ts";
import { countOf } from "../support/postgres.ts";
import { runToEnd, startServer, temporaryFolder, Unavailable } from "../support/programs.ts";
import { clerk, heapMegabytes, type Motion, password, poolSize, requester, votesNeeded } from "../workload.ts";

/** Compiles and starts `bench/peers/<peer>/Launcher.java`. */
export async function startJava(peer: Peer, databaseUrl: string, { members }: Motion) {
  const source = join(packageRoot, "bench", "peers", peer);
  const folder = await temporaryFolder();
  const listing = join(folder, "class-path");
  const resolving = ["-q", "-B", "-f", join(source, "pom.xml"), "dependency:build-classpath"];
  const [java] = await Promise.all([
    runToEnd("javac", ["-version"]),
    runToEnd("mvn", [...resolving, `-Dmdep.outputFile=${listing}`]),
  ]).catch((cause) => {
    throw new Unavailable("it needs a JDK 17 or newer, Maven, and its artifacts.", { cause });
  });
  const jars = (await readFile(listing, "utf8")).split(delimiter);
  const classPath = [folder, source, ...jars].join(delimiter);
  await runToEnd("javac", ["-proc:none", "-cp", classPath, "-d", folder, join(source, "Launcher.java")]);

  const { host, pathname, username } = new URL(databaseUrl);
  const server = await startServer("java", [`-Xmx${heapMegabytes}m`, "-cp", classPath, "peer.Launcher"], {
    SERVER_ADDRESS: "127.0.0.1",
    SERVER_PORT: "0",
    // By default Tomcat closes a connection after 100 calls.
    SERVER_TOMCAT_MAXKEEPALIVEREQUESTS: "-1",
    SPRING_DATASOURCE_URL: `jdbc:postgresql://${host}${pathname}`,
    SPRING_DATASOURCE_USERNAME: username,
    SPRING_DATASOURCE_HIKARI_MAXIMUMPOOLSIZE: String(poolSize),
    LOGGING_LEVEL_ROOT: "warn",
    PEOPLE: [requester, clerk, ...members].join(),
    PASSWORD: password,
  });
  const engine = jars
    .map((jar) => new RegExp(`^${peer}-engine-([\\d.]+)\\.jar$`).exec(basename(jar))?.[1])
    .find(Boolean);
  return { ...server, version: `${engine} on Java ${/javac (\d+)/.exec(java)?.[1]}` };
}

/** Both engines descend from Activiti, and these history tables are still alike. */
export function historyIn(sql: Sql, motion: Motion) {
  const votes = sql`act_hi_varinst where name_ = 'approvals'`;
  return {
    countApproved: () =>
      countOf(sql`select count(*) from act_hi_procinst where end_time_ is not null and end_act_id_ = 'paid'
        and proc_inst_id_ in (select proc_inst_id_ from ${votes} and long_ = ${votesNeeded(motion)})`),
    countVotes: () => countOf(sql`select coalesce(sum(long_), 0) as count from ${votes}`),
  };
}
