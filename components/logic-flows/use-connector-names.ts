import { useEffect, useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import { useDesign } from "../design/use-design.ts";
import type { ConnectorNames } from "./component-draft.ts";

/** Those of the draft's tenant. Undefined until the server has answered. */
export function useConnectorNames(): ConnectorNames | undefined {
  const [names, setNames] = useState<ConnectorNames>();
  const { id } = useDesign().draft;
  useEffect(() => {
    perform("connectorNames", id).then(
      (answer) => setNames(answer.refused ? undefined : answer.value),
      // The form works without them, and publishing checks the names.
      () => {},
    );
  }, [id]);
  return names;
}
