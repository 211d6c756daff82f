// The shape of everything that the server accepts.
import { z } from "zod";
import { CELL_ID, CELL_KINDS } from "../../engine/events/notebook/document.ts";
import { MAX_SOURCE_LENGTH, type NewNotebook, type ToServer } from "../../engine/events/socket-protocol.ts";
import { Refusal } from "../refusal.ts";

const cellId = z.string().regex(CELL_ID);
const kind = z.enum(CELL_KINDS);
const after = cellId.nullable();
const source = z.string().max(MAX_SOURCE_LENGTH);

const edit = z.discriminatedUnion("type", [
  z.object({ type: z.literal("insert"), cellId, kind, after }),
  z.object({ type: z.literal("move"), cellId, after }),
  z.object({ type: z.literal("setKind"), cellId, kind }),
  z.object({ type: z.literal("setSource"), cellId, kind, from: source, to: source, copyId: cellId.max(56) }),
  z.object({ type: z.literal("delete"), cellId, source: z.string() }),
  z.object({ type: z.literal("restore"), cellId }),
]);

export const toServer: z.ZodType<ToServer> = z.discriminatedUnion("type", [
  z.object({ type: z.literal("edit"), seq: z.int().positive(), edit }),
  z.object({ type: z.literal("run"), cellIds: z.array(cellId).max(10_000) }),
  z.object({ type: z.literal("preview"), cellId, handle: z.string().max(200) }),
  z.object({ type: z.literal("stop") }),
  z.object({ type: z.literal("restart"), conf: z.record(z.string().max(1000), z.string().max(100_000)) }),
  z.object({ type: z.literal("dismissNotice") }),
]);

export const newNotebook: z.ZodType<NewNotebook> = z.discriminatedUnion("template", [
  z.object({ template: z.literal("blank"), title: z.string().trim().min(1).max(80) }),
  z.object({ template: z.literal("welcome") }),
]);

export function parseMessage<Message>(schema: z.ZodType<Message>, json: string): Message {
  try {
    return schema.parse(JSON.parse(json));
  } catch (error) {
    const [issue] = error instanceof z.ZodError ? error.issues : [];
    const reason = issue === undefined ? "it is not JSON" : `${issue.path.join(".")}: ${issue.message}`;
    throw new Refusal(400, `A message was refused (${reason}).`);
  }
}
