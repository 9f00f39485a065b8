import { engineSql } from "../../../engine/host.ts";

// How tokens appear as executions. A process instance is its own root execution, and each token is one more, with the
// id `<request>:<token>`. The token's activity instance has that id too.

export const executionIdOf = (rootId: string, tokenId: string) => `${rootId}:${tokenId}`;

/** In SQL, from three columns. `scopeId` is a token's id or the process instance's. */
export const executionId = (rootId: string, instanceId: string, scopeId: string) =>
  `case when ${scopeId} = ${instanceId} then ${instanceId} else ${rootId} || ':' || ${scopeId} end`;

/** The execution of a row of `task`, `job` or `external_task`. */
export const executionOfRow = (table: string) =>
  executionId(`${table}.root_id`, `${table}.instance_id`, `${table}.token_id`);

/** The tokens of the row `process_instance`, with the columns of `engineSql.tokens`. */
export const tokens = `select token.* from instance cross join ${engineSql.tokens} token
  where instance.id = process_instance.root_id and not token.is_process
  and coalesce(token.called_id, instance.id) = process_instance.id`;

/** The executions of the row `process_instance`. A multi-instance activity as a whole is at no element. */
export const executions = `select process_instance.id as scope_id, null as element_id
  union all select id, case when not is_loop then element_id end from (${tokens}) token`;
