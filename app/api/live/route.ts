import { currentViewer } from "@/app/_lib/auth.ts";
import { services } from "@/server/boot/running.ts";

export const dynamic = "force-dynamic";

/** The page then connects anew, and its rights are read again. */
const lifetimeMs = 5 * 60_000;
/** Under the idle timeout of common proxies. */
const heartbeatMs = 25_000;

/** Server-sent events that say only "something you can see has changed". */
export async function GET(request: Request): Promise<Response> {
  const viewer = await currentViewer();
  if (!viewer) return new Response(null, { status: 401 });
  const since = new URL(request.url).searchParams.get("since");
  let stop = () => {};
  const events = new ReadableStream<string>({
    start(stream) {
      const closed = () => {
        stop();
        stream.close();
      };
      const beat = () => stream.enqueue(":\n\n");
      // The headers go out with the first bytes.
      beat();
      const heartbeat = setInterval(beat, heartbeatMs).unref();
      const lifetime = setTimeout(closed, lifetimeMs).unref();
      let unwatch = () => {};
      stop = () => {
        clearInterval(heartbeat);
        clearTimeout(lifetime);
        unwatch();
      };
      unwatch = services().live.watch({ viewer, closed, changed: () => stream.enqueue("data: changed\n\n") }, since);
    },
    cancel: () => stop(),
  });
  // Without no-transform, compression would hold events back.
  const headers = {
    "content-type": "text/event-stream",
    "cache-control": "no-store, no-transform",
    "x-accel-buffering": "no",
  };
  return new Response(events.pipeThrough(new TextEncoderStream()), { headers });
}
