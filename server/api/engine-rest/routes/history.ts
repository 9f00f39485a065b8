import { decode, type StoredValue } from "../../../../engine/base/stored-value.ts";
import { findColumns } from "../query/read.ts";
import { queryRoutes } from "../query/routes.ts";
import { route } from "../route.ts";
import { historicActivities } from "../tables/historic-activities.ts";
import { historicInstances } from "../tables/historic-instances.ts";
import { historicTasks } from "../tables/historic-tasks.ts";
import { historicVariables, storedValue } from "../tables/historic-variables.ts";
import { contentOf } from "../values/files.ts";

export const historyRoutes = [
  ...queryRoutes("/history/process-instance", historicInstances),
  ...queryRoutes("/history/task", historicTasks),
  ...queryRoutes("/history/activity-instance", historicActivities),
  ...queryRoutes("/history/variable-instance", historicVariables),
  route("GET", "/history/variable-instance/:id/data", async (call) => {
    const { name, stored } = await findColumns<{ name: string; stored: StoredValue }>(
      call,
      historicVariables,
      call.param("id"),
      { name: "variable.name", stored: storedValue },
    );
    return contentOf(name, decode(stored));
  }),
];
