import { Button, Checkbox, Radio, Stack } from "@mantine/core";
import { useTranslations } from "next-intl";
import { useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import type { ProcessOverview } from "@/server/processes/overview.ts";
import { FailureNotice } from "../common/failure.tsx";
import { useUnsaved } from "../common/unsaved.tsx";
import { confirmDone, useAction } from "../common/use-action.ts";
import { useEdit } from "../common/use-edit.ts";
import { asGroup, asPerson, DirectoryPicker } from "../forms/directory-picker.tsx";
import classes from "./processes.module.css";
import { RouteFields, useRouteFields } from "./route-fields.tsx";

/** The fields begin anew whenever the stored settings change, so that they never show what no longer holds. */
export function AccessForm({ process }: { process: ProcessOverview }) {
  return <AccessFields key={JSON.stringify(process.access)} process={process} action={useAction()} />;
}

interface FieldsProps {
  process: ProcessOverview;
  action: ReturnType<typeof useAction>;
}

function AccessFields({ process, action: { run, isBusy, failure } }: FieldsProps) {
  const t = useTranslations();
  const { id, tenant, access, routeFields } = process;
  const said = useRouteFields(process);
  const [named, setNamed] = useState([...access.starterGroups.map(asGroup), ...access.starterPeople.map(asPerson)]);
  const [who, setWho] = useState(access.everyoneMayStart ? "everyone" : named.length ? "some" : "admins");
  const [admins, setAdmins] = useState(access.admins.map(asPerson));
  const [recuseRequester, setRecuseRequester] = useState(access.recuseRequester);
  const [allowOverride, setAllowOverride] = useState(access.allowOverride);

  const chooseWho = (chosen: string) => {
    // Once others can start it, someone could name themselves as their own approver.
    if (who === "admins") setRecuseRequester(true);
    setWho(chosen);
  };
  const ids = (kind: string) =>
    who === "some" ? named.filter((each) => each.kind === kind).map((each) => each.id) : [];
  const edit = useEdit({
    everyoneMayStart: who === "everyone",
    starterPeople: ids("person"),
    starterGroups: ids("group"),
    admins: admins.map((each) => each.id),
    recuseRequester,
    allowOverride,
  });
  useUnsaved(said.isChanged || Object.keys(edit.seen).length > 0);
  const saveBoth = async () => {
    if (said.isChanged) {
      const bound = await perform("saveBindings", { processId: id, version: said.version, bindings: said.bindings });
      if (bound.refused) return bound;
      said.reset();
    }
    return perform("saveProcessAccess", { processId: id, ...edit });
  };
  const save = () => said.check() && run(saveBoth, () => confirmDone(t("common.saved")));
  return (
    <Stack>
      <Radio.Group label={t("access.who")} value={who} onChange={chooseWho}>
        <Stack gap={8} mt={8}>
          {(["admins", "some", "everyone"] as const).map((value) => (
            <Radio key={value} value={value} label={t(`access.${value}`)} />
          ))}
        </Stack>
      </Radio.Group>
      {who === "some" && (
        <DirectoryPicker
          aria-label={t("access.starters")}
          kinds={["person", "group"]}
          tenant={tenant}
          value={named}
          onChange={setNamed}
        />
      )}
      {routeFields.length > 0 && (
        <details id="route-fields" className={classes.routeFields} open={who !== "admins"}>
          <summary className={classes.routeFieldsTitle}>{t("routeFields.title")}</summary>
          <RouteFields process={process} said={said} />
        </details>
      )}
      <DirectoryPicker
        label={t("access.ownAdmins")}
        description={t("access.ownAdminsHelp")}
        kinds={["person"]}
        tenant={tenant}
        value={admins}
        onChange={setAdmins}
      />
      <Checkbox
        label={t("access.recuse")}
        description={t("access.recuseHelp")}
        checked={recuseRequester}
        onChange={(event) => setRecuseRequester(event.target.checked)}
      />
      <Checkbox
        label={t("access.override")}
        description={t("access.overrideHelp")}
        checked={allowOverride}
        onChange={(event) => setAllowOverride(event.target.checked)}
      />
      <FailureNotice failure={failure} />
      <Button onClick={save} loading={isBusy} w="fit-content">
        {t("common.save")}
      </Button>
    </Stack>
  );
}
