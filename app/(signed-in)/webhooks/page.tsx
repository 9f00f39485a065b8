import { requireViewer } from "@/app/_lib/auth.ts";
import { found, type PageProps, queryOf, titled } from "@/app/_lib/page.ts";
import { WebhooksView } from "@/components/webhooks/webhooks-view.tsx";
import { services } from "@/server/boot/running.ts";

export const generateMetadata = titled("webhooks");

export default async function WebhooksPage(props: PageProps) {
  const viewer = await requireViewer("/webhooks");
  const query = await queryOf(props);
  const [settings, webhooks, failures, calls] = await found(
    Promise.all([
      services().outsideSettings(viewer),
      services().listWebhooks(viewer),
      services().listFailedDeliveries(viewer, query),
      services().listWebhookCalls(viewer, { ...query, after: query.calls }),
    ]),
  );
  return <WebhooksView {...settings} webhooks={webhooks} failures={failures} calls={calls} ownTenant={viewer.tenant} />;
}
