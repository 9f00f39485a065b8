import { componentTypes } from "@/engine/model/component-settings.ts";
import { componentCodec, typeImpliedBy } from "@/engine/model/extensions/logic.ts";
import type { ComponentDraft } from "../../logic-flows/component-draft.ts";
import { jsonFor } from "../canvas/extensions.ts";
import type { Part } from "../canvas/moddle.ts";
import { settingOf } from "../canvas/writer.ts";

export function componentOf(part: Part): ComponentDraft | undefined {
  const written = jsonFor<Partial<ComponentDraft>>(part, componentCodec);
  const named = written?.type ?? typeImpliedBy(settingOf(part, "type"));
  const type = componentTypes.find((each) => each === named);
  return type && ({ ...written, type } as ComponentDraft);
}
