// What admins set here is written into a version's file, which the author's own copy knows nothing of. So a file that
// comes from outside is compared with the newest version, and refused if it would undo any of that.
import { isDeepStrictEqual } from "node:util";
import { Refusal } from "../base/refusal.ts";
import type { ProcessModel, UserTask } from "../model/graph.ts";
import { defaultStepSettings, type StepSettings } from "../model/step-settings.ts";
import { editsOf } from "../store/definitions.ts";
import type { Connection } from "../store/table.ts";
import type { Repository } from "./repository.ts";

export interface LostSetting {
  process: string;
  /** For `shown` and `form`, the process's own id. */
  step: string;
  /** What people call the step. */
  name: string;
  setting: "policy" | "people" | "order" | "rejection" | "conditions" | "shown" | "form" | keyof StepSettings;
}

/** Undefined wherever nothing is set. */
type Settings = Partial<Record<LostSetting["setting"], unknown>>;

const ifAny = <Item>(items: Item[]) => (items.length ? items : undefined);

function settingsOf(step: UserTask): Settings {
  const { countersign, multiInstance, assignee, candidateUsers, candidateGroups, settings } = step;
  const named = [assignee ?? [], candidateUsers, candidateGroups, multiInstance?.collection ?? []].flat();
  const differing = Object.entries(settings).filter(
    ([name, value]) => !isDeepStrictEqual(value, defaultStepSettings[name as keyof StepSettings]),
  );
  return {
    policy: countersign && [countersign.policy, countersign.rule?.settings],
    people: countersign?.approvers ?? ifAny(named.map(({ source }) => source)),
    order: multiInstance?.sequential || undefined,
    rejection: countersign?.rejectionEndsRequest,
    ...Object.fromEntries(differing),
  };
}

function settingsAt({ id, shown, start, nodes }: ProcessModel, step: string): Settings {
  if (step === id) return { shown: ifAny(shown), form: start?.declaresForm ? start.form : undefined };
  const node = nodes.get(step);
  if (!node) return {};
  const conditions = ifAny(node.outgoing.flatMap(({ condition }) => condition?.source ?? []));
  return { ...(node.type === "userTask" && settingsOf(node)), conditions };
}

/** The settings of the version `definitionId` that were made here, and that `next` does not have. */
export async function lostSettings(
  { repository, connection }: { repository: Repository; connection: Connection },
  { processId, definitionId }: { processId: string; definitionId: string },
  next: ProcessModel,
): Promise<LostSetting[]> {
  const edits = await editsOf(connection, processId);
  if (!edits.length) return [];
  const modelOf = async (id: string) => (await repository.compiled(id, connection)).model;
  const newest = await modelOf(definitionId);
  const differences = [newest, ...newest.nodes.values()].flatMap((step) => {
    const [present, wanted] = [settingsAt(newest, step.id), settingsAt(next, step.id)];
    const names = Object.keys({ ...present, ...wanted }) as LostSetting["setting"][];
    return names
      .filter((setting) => !isDeepStrictEqual(present[setting], wanted[setting]))
      .map((setting) => ({ step, setting, value: present[setting], wanted: wanted[setting], isLost: false }));
  });
  // Each `value` is followed back through the edits that made it.
  for (const edit of edits) {
    const open = differences.filter(({ step, isLost }) => !isLost && (edit.step ?? step.id) === step.id);
    if (!open.length) continue;
    const [before, after] = [await modelOf(edit.previousId), await modelOf(edit.definitionId)];
    for (const difference of open) {
      const { step, setting, value, wanted } = difference;
      const [was, became] = [before, after].map((model) => settingsAt(model, step.id)[setting]);
      if (!isDeepStrictEqual(became, value) || isDeepStrictEqual(was, became)) continue;
      // A draft is a whole file, as an upload is. So a new value is the author's next change, and no step back.
      const isDropped = wanted === undefined && setting !== "conditions";
      const isSetOnPage = edit.step !== null && isDeepStrictEqual(became, settingsAt(newest, step.id)[setting]);
      difference.isLost = isSetOnPage || isDropped || isDeepStrictEqual(wanted, was);
      difference.value = was;
    }
  }
  return differences
    .filter(({ isLost }) => isLost)
    .map(({ step: { id, name = id }, setting }) => ({ process: next.id, step: id, name, setting }));
}

export function refuseLosses(lost: LostSetting[]): void {
  if (!lost.length) return;
  const listed = lost.slice(0, 20).map(({ process, name, setting }) => `${setting} at "${name}" in "${process}"`);
  const remedy = "Download the newest version and change that file, or upload with discardSettings to drop them.";
  const message = `This file would undo what was set here: ${listed.join("; ")}. ${remedy}`;
  throw new Refusal("settings-lost", message, { lost });
}
