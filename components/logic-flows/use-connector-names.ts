import { useEffect, useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import type { ConnectorNames } from "./component-draft.ts";

/** Undefined until the server has answered. */
export function useConnectorNames(): ConnectorNames | undefined {
  const [names, setNames] = useState<ConnectorNames>();
  useEffect(() => {
    perform("connectorNames", undefined).then(
      (answer) => setNames(answer.refused ? undefined : answer.value),
      // The form works without them, and publishing checks the names.
      () => {},
    );
  }, []);
  return names;
}
