import { absenceUseCases } from "../absences/use-cases.ts";
import { importUseCases } from "../directory/import/use-cases.ts";
import { directoryUseCases } from "../directory/use-cases.ts";
import { logicFlowUseCases } from "../logic-flows/use-cases.ts";
import { monitoringUseCases } from "../monitoring/use-cases.ts";
import { notificationUseCases } from "../notifications/use-cases.ts";
import type { AnyUseCase } from "../platform/use-case.ts";
import { processDraftUseCases } from "../processes/drafts/use-cases.ts";
import { processUseCases } from "../processes/use-cases.ts";
import { auditLogUseCases } from "../reports/audit-log/use-cases.ts";
import { reportUseCases } from "../reports/use-cases.ts";
import { commandUseCases } from "../requests/commands/use-cases.ts";
import { filingUseCases } from "../requests/filing/use-cases.ts";
import { requestUseCases } from "../requests/use-cases.ts";
import { signInUseCases } from "../sign-in/use-cases.ts";

/** Every door calls these and not the functions behind them, which leave the declared right unchecked. */
export const useCases = {
  ...directoryUseCases,
  ...importUseCases,
  ...signInUseCases,
  ...processUseCases,
  ...processDraftUseCases,
  ...commandUseCases,
  ...requestUseCases,
  ...filingUseCases,
  ...absenceUseCases,
  ...logicFlowUseCases,
  ...notificationUseCases,
  ...monitoringUseCases,
  ...reportUseCases,
  ...auditLogUseCases,
};

export const useCasesByName: ReadonlyMap<string, AnyUseCase> = new Map<string, AnyUseCase>(Object.entries(useCases));
