import { NativeSelect, TagsInput } from "@mantine/core";
import { useTranslations } from "next-intl";
import { httpMethods } from "@/engine/model/component-settings.ts";
import { CodeInput, NameInput, takesValues } from "./code-input.tsx";
import type { FieldsProps } from "./component-draft.ts";
import classes from "./flows.module.css";
import { PairList } from "./row-list.tsx";

export function HttpFields(props: FieldsProps<"http">) {
  const t = useTranslations("flows.http");
  const { value, set, errorAt, names } = props;
  const { method = "GET", headers = [], json, body } = value;
  return (
    <>
      <div className={classes.beside}>
        <NativeSelect
          label={t("method")}
          data={httpMethods}
          error={errorAt("method")}
          value={method}
          onChange={(event) => set({ method: event.target.value as typeof method })}
        />
        <NameInput
          {...takesValues}
          label={t("url")}
          required
          className={classes.wider}
          description={t("urlHelp")}
          placeholder="https://erp.example.com/orders/${orderId}"
          error={errorAt("url")}
          value={value.url}
          onChange={(url) => set({ url })}
        />
      </div>
      <PairList
        label={t("headers")}
        named={t("header")}
        add={t("addHeader")}
        path="headers"
        errorAt={errorAt}
        rows={headers}
        onChange={(headers) => set({ headers })}
      />
      {names.secrets.length > 0 && (
        <NativeSelect
          label={t("secret")}
          description={t("secretHelp")}
          data={[{ value: "", label: t("chooseSecret") }, ...names.secrets]}
          value=""
          onChange={(event) => {
            const others = headers.filter(({ name }) => name.toLowerCase() !== "authorization");
            set({
              headers: [...others, { name: "Authorization", value: `Bearer \${secret('${event.target.value}')}` }],
            });
          }}
        />
      )}
      {(method !== "GET" || Boolean(json?.length || body)) && <Body {...props} />}
    </>
  );
}

function Body({ value: { json, body }, set, errorAt }: FieldsProps<"http">) {
  const t = useTranslations("flows.http");
  const isText = body !== undefined && !json?.length;
  return (
    <>
      <NativeSelect
        label={t("body")}
        data={(["json", "text"] as const).map((value) => ({ value, label: t(`bodies.${value}`) }))}
        value={isText ? "text" : "json"}
        onChange={(event) => set({ json: undefined, body: event.target.value === "text" ? "" : undefined })}
      />
      {isText ? (
        <CodeInput
          aria-label={t("bodies.text")}
          description={t("textHelp", { braces: "${…}" })}
          minRows={4}
          error={errorAt("body")}
          value={body}
          onChange={(body) => set({ body })}
        />
      ) : (
        <PairList
          label={t("members")}
          named={t("member")}
          add={t("addMember")}
          path="json"
          errorAt={errorAt}
          rows={json}
          onChange={(json) => set({ json, body: undefined })}
        />
      )}
    </>
  );
}

export function AcceptedStatuses({ value: { acceptedStatuses = [] }, set }: FieldsProps<"http">) {
  const t = useTranslations("flows.http");
  return (
    <TagsInput
      label={t("accepted")}
      description={t("acceptedHelp")}
      splitChars={[",", " "]}
      value={acceptedStatuses.map(String)}
      onChange={(typed) => set({ acceptedStatuses: typed.filter((text) => /^[345]\d\d$/.test(text)).map(Number) })}
    />
  );
}
