import audit from "./audit.json" with { type: "json" };
import builder from "./builder.json" with { type: "json" };
import common from "./common.json" with { type: "json" };
import designer from "./designer.json" with { type: "json" };
import directory from "./directory.json" with { type: "json" };
import editor from "./editor.json" with { type: "json" };
import filing from "./filing.json" with { type: "json" };
import findings from "./findings.json" with { type: "json" };
import flows from "./flows.json" with { type: "json" };
import forms from "./forms.json" with { type: "json" };
import importing from "./import.json" with { type: "json" };
import inbox from "./inbox.json" with { type: "json" };
import joining from "./joining.json" with { type: "json" };
import languages from "./languages.json" with { type: "json" };
import notifications from "./notifications.json" with { type: "json" };
import operations from "./operations.json" with { type: "json" };
import processes from "./processes.json" with { type: "json" };
import refusals from "./refusals.json" with { type: "json" };
import requestPage from "./request-page.json" with { type: "json" };
import requests from "./requests.json" with { type: "json" };
import table from "./table.json" with { type: "json" };

export default {
  ...audit,
  ...builder,
  ...common,
  ...designer,
  ...directory,
  ...editor,
  ...filing,
  ...findings,
  ...flows,
  ...forms,
  ...importing,
  ...inbox,
  ...joining,
  ...notifications,
  ...languages,
  ...operations,
  ...processes,
  ...refusals,
  ...requestPage,
  ...requests,
  ...table,
};
