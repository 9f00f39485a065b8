import {
  type Bundle,
  type Change,
  type Connection,
  type Deployed,
  type Published,
  refuseFaults,
  unboundIn,
} from "../../engine/host.ts";
import type { Finding } from "../../engine/model/finding.ts";
import { auditStatement, type NewEntry } from "../audit-log/write.ts";
import { anonymousIntegration, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { type AccessChanges, accessEntry, accessIn, adminsOnly, writeAccess } from "./access.ts";
import { type CompiledFile, findingsIn, type Means, meansOf } from "./checks/index.ts";

// The one path to a new version. A door decides who may take it, and how its answer is worded.

export interface Publication extends Bundle {
  /** Settings of the process with this key, which change together with its version. */
  access?: { key: string; changes: AccessChanges };
  /** Set where it does not build on the newest version. Those who published what it leaves out are told. */
  over?: { version: number; authors: string[] };
  /** The other checks only warn, so a door whose answer has no place for findings is spared them. */
  reportsNoFindings?: true;
}

export interface Checked {
  findings: Finding[];
  unbound: string[];
}

/** Checks the files and makes a version of each process. A finding that is an error refuses them all. */
export async function publish(context: Context, publication: Publication): Promise<Deployed> {
  const { deployments } = context.engine;
  const { access } = publication;
  const resources = await deployments.read(publication);
  // Only the file itself can have errors. A refusal lists its findings, without waiting for the other checks.
  refuseFaults(resources);
  const means = meansFor(context, publication);
  if (!publication.reportsNoFindings)
    for (const resource of resources) resource.findings = await findingsIn(resource, means);
  const accessEntries = await accessEntriesFor(context, publication);
  const alongside = (connection: Connection, deployed: Deployed) => [
    ...(publication.alongside?.(connection, deployed) ?? []),
    ...deployed.processes.flatMap(({ key, processId }) =>
      key === access?.key ? [writeAccess(connection, processId, access.changes)] : [],
    ),
    auditStatement(context, connection, [
      ...deployed.processes.map((published) => versionEntry(publication, published)),
      ...accessEntries,
    ]),
  ];
  return deployments.store({ ...publication, alongside }, resources);
}

function versionEntry(
  { tenant = "", by, change, activeFrom, over }: Publication,
  { key, version }: Published,
): NewEntry {
  const bindings = change?.rebound.length ? change.rebound : undefined;
  return {
    tenant,
    actor: by ?? anonymousIntegration.id,
    action: "process.version-published",
    subject: key,
    after: { version },
    details: {
      step: change?.step,
      bindings,
      dueAt: activeFrom?.toISOString(),
      overVersion: over?.version,
      overAuthors: over?.authors,
    },
  };
}

async function accessEntriesFor(
  { prisma }: Context,
  { tenant = "", by = anonymousIntegration.id, access }: Publication,
) {
  if (!access) return [];
  const { key, changes } = access;
  const present = await prisma.process.findUnique({ where: { tenant_key: { tenant, key } } });
  const before = present ? accessIn(present) : {};
  return [accessEntry(by, { tenant, key }, before, { ...before, ...changes })];
}

/** Publishes the version after `definitionId`. Open requests keep the one that they started with. */
export async function publishChange(context: Context, viewer: Viewer, definitionId: string, change: Change) {
  const bundle = await context.engine.deployments.bundleAfter(definitionId, change);
  const [published] = (await publish(context, { ...bundle, by: viewer.id, reportsNoFindings: true })).processes;
  if (!published) throw new Error(`A change to ${definitionId} made no version.`);
  return published;
}

/** What `publish` would find in its files. Nothing is stored. */
export async function check(context: Context, publication: Publication, files: CompiledFile[]): Promise<Checked> {
  const means = meansFor(context, publication);
  const findings: Finding[][] = [];
  for (const file of files) findings.push(await findingsIn(file, means));
  return { findings: findings.flat(), unbound: unboundIn(files.flatMap(({ models }) => models)) };
}

/** The checks see each process's starters as they will be once it is published. */
function meansFor(context: Context, { tenant = "", access }: Publication): Means {
  return meansOf(context, tenant, async (key) => {
    const present = await context.prisma.process.findUnique({ where: { tenant_key: { tenant, key } } });
    return { ...(present ?? adminsOnly), ...(key === access?.key && access.changes) };
  });
}
