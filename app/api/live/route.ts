import { currentSignIn, currentViewer } from "@/app/_lib/auth.ts";
import { services } from "@/server/boot/running.ts";

export const dynamic = "force-dynamic";

/** The page then connects anew and is read again, which makes up for any update that was lost. */
const lifetimeMs = 5 * 60_000;
/** Under the idle timeout of common proxies. */
const heartbeatMs = 25_000;
/** Each event costs a look at the sign-in, and a page is not read more often than this anyway. */
const quietMs = 1000;
const beat = ":\n\n";

/** Server-sent events that say only "something you can see has changed". */
export async function GET(request: Request): Promise<Response> {
  const [signIn, viewer] = [await currentSignIn(), await currentViewer()];
  if (!signIn || !viewer) return new Response(null, { status: 401 });
  const since = new URL(request.url).searchParams.get("since");
  let isOpen = true;
  let stop = () => {};
  const events = new ReadableStream<string>({
    start(stream) {
      const closed = () => {
        if (isOpen) stream.close();
        stop();
      };
      // A sign-in also ends with its time, a new password or a deactivation, and nobody tells the stream of those.
      const send = async (text: string) => {
        const present = await services()
          .signIn.viewerOf(signIn)
          .catch(() => undefined);
        if (!present) return closed();
        watcher.viewer = present;
        if (isOpen) stream.enqueue(text);
      };
      let [hasChanged, isQuiet] = [false, false];
      const tell = () => {
        isQuiet = hasChanged && isOpen;
        if (!isQuiet) return;
        hasChanged = false;
        void send("data: changed\n\n");
        setTimeout(tell, quietMs).unref();
      };
      const changed = () => {
        hasChanged = true;
        if (!isQuiet) tell();
      };
      const watcher = { viewer, signIn: signIn.key, closed, changed };
      // The headers go out with the first bytes.
      stream.enqueue(beat);
      const heartbeat = setInterval(() => send(beat), heartbeatMs).unref();
      const lifetime = setTimeout(closed, lifetimeMs).unref();
      let unwatch = () => {};
      stop = () => {
        isOpen = false;
        clearInterval(heartbeat);
        clearTimeout(lifetime);
        unwatch();
      };
      unwatch = services().live.watch(watcher, since);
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
