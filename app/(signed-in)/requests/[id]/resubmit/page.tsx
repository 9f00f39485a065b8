import { requireViewer } from "@/app/_lib/auth.ts";
import { found, ifFound, type PageProps, queryOf, titled } from "@/app/_lib/page.ts";
import { ResubmitView } from "@/components/request/resubmit-view.tsx";
import { services } from "@/server/boot/running.ts";

export const generateMetadata = titled("request");

export default async function ResubmitPage(props: PageProps<"id">) {
  const { id } = await props.params;
  const { draft: draftId } = await queryOf(props);
  const viewer = await requireViewer(`/requests/${id}/resubmit`);
  const detail = await found(services().requestDetail(viewer, id));
  const { title, number, tenant, revision, lastReturn, changes, may, openTasks } = detail;
  const task = openTasks.find(({ kind, may }) => kind === "resubmit" && may.decide);
  const opened =
    task && (await ifFound(services().readDraft(viewer, { form: { taskId: task.id }, draftId, key: task.id })));
  const request = { id, title, number, tenant, revision, lastReturn, changes, may };
  return <ResubmitView request={request} task={task} opened={opened ?? {}} />;
}
