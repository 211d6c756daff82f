import { Session } from "node:inspector";
import { setTimeout } from "node:timers/promises";

/** Long enough for a busy thread to take the inspector's message. */
const DELIVERY_MS = 100;

/** Breaks off the JavaScript that a worker thread is running, and leaves the thread alive. */
export async function interruptThread(threadName: string): Promise<void> {
  const session = new Session();
  session.connect();
  session.on("NodeWorker.attachedToWorker", ({ params }) => {
    if (!params.workerInfo.title.endsWith(threadName)) return;
    const message = JSON.stringify({ id: 1, method: "Runtime.terminateExecution" });
    session.post("NodeWorker.sendMessageToWorker", { sessionId: params.sessionId, message });
  });
  session.post("NodeWorker.enable", { waitForDebuggerOnStart: false });
  await setTimeout(DELIVERY_MS);
  session.disconnect();
}
