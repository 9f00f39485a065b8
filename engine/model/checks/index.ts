import type { Registry } from "../../plugins.ts";
import type { Finding } from "../finding.ts";
import type { ProcessModel } from "../graph.ts";
import { conditionOnDefault } from "./condition-on-default.ts";
import { overruledCompletion } from "./overruled-completion.ts";
import { rejectionContinues } from "./rejection-continues.ts";
import { roundedShare } from "./rounded-share.ts";
import { unsetVariable } from "./unset-variable.ts";

export const checks: ((model: ProcessModel, registry: Registry) => Finding[])[] = [
  conditionOnDefault,
  overruledCompletion,
  rejectionContinues,
  roundedShare,
  unsetVariable,
];
