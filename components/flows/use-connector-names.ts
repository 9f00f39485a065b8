import { useEffect, useState } from "react";
import { connectorNames } from "@/app/_actions/flows.ts";
import type { ConnectorNames } from "./component-draft.ts";

/** Undefined until the server has answered. */
export function useConnectorNames(): ConnectorNames | undefined {
  const [names, setNames] = useState<ConnectorNames>();
  useEffect(() => {
    connectorNames().then(
      (answer) => setNames(answer.refused ? undefined : answer.value),
      // The form works without them, and publishing checks the names.
      () => {},
    );
  }, []);
  return names;
}
