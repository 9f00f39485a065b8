import { useAction } from "./use-action.ts";

/** Saves a file that takes a while to make. A plain link could show neither the wait nor a refusal. */
export function useDownload() {
  const { run, isBusy, failure } = useAction();
  const download = (url: string) =>
    run(async () => {
      const response = await fetch(url);
      const name = /filename="(.+)"/.exec(response.headers.get("content-disposition") ?? "")?.[1];
      if (!name) return { refused: await response.json() };
      const link = Object.assign(document.createElement("a"), { download: name });
      link.href = URL.createObjectURL(await response.blob());
      link.click();
      setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
      return { value: undefined };
    });
  return { download, isBusy, failure };
}
