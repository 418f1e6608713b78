/**
 * Replays replies that a model wrote earlier. A reply is kept under the hash of its exact request, so a change to a
 * prompt, a declaration or the data finds no reply instead of a stale one. The requests themselves are not kept.
 */
import { createHash } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { z } from "zod";
import { type Model, type ModelReply, type ModelRequest, NO_TOKENS } from "../model.ts";
import { ModelError } from "../roles.ts";

export interface RecordingOptions {
  /** The recording: a JSON Lines file, made when the first reply is added. */
  readonly file: string;
  /**
   * A folder through which a model that has no API answers. A request with no reply is written there as
   * `HASH.request.md`, and `HASH.reply.md` is added to the recording, unedited, when that request comes again.
   */
  readonly exchange?: string;
  /** Answers the requests that have no reply, and its replies are added to the recording. */
  readonly live?: Model;
}

export interface RecordedModel extends Model {
  /** The reply to the request with this hash, for replaying a run whose requests have changed since. */
  replyTo(hash: string): ModelReply | undefined;
  /** Drops every other reply from the file, and says how many went. */
  keepOnly(hashes: ReadonlySet<string>): number;
}

/** The recording has no reply to this request. */
export class MissingReplyError extends ModelError {
  readonly hash: string;

  constructor(hash: string) {
    super("model-not-configured", `No recorded reply fits request ${hash}. Set ANTHROPIC_API_KEY to use live models.`);
    this.hash = hash;
  }
}

const ORIGIN = "recorded, model-written";
const lineSchema = z.object({ request: z.string(), origin: z.literal(ORIGIN), reply: z.string() });
const lineOf = (request: string, reply: string): string => `${JSON.stringify({ request, origin: ORIGIN, reply })}\n`;
const asReply = (text: string): ModelReply => ({ text, ending: "finished", usage: NO_TOKENS, recorded: true });

export function requestHash({ system, messages, outputSchema }: ModelRequest): string {
  const exact = JSON.stringify([system, messages.map(({ role, content }) => [role, content]), outputSchema]);
  return createHash("sha256").update(exact).digest("hex").slice(0, 24);
}

function requestAsText({ system, messages, outputSchema }: ModelRequest): string {
  const sections = [`# system\n\n${system}`, ...messages.map(({ role, content }) => `# ${role}\n\n${content}`)];
  if (outputSchema) sections.push(`# required output schema\n\n${JSON.stringify(outputSchema)}`);
  return `${sections.join("\n\n")}\n`;
}

function readRecording(file: string): Map<string, string> {
  const replies = new Map<string, string>();
  const lines = existsSync(file) ? new TextDecoder().decode(readFileSync(file)).split("\n") : [];
  for (const [index, line] of lines.entries()) {
    if (line.trim() === "") continue;
    try {
      const { request, reply } = lineSchema.parse(JSON.parse(line));
      // The first reply stands, so that adding lines cannot pick among tries.
      if (!replies.has(request)) replies.set(request, reply);
    } catch {
      throw new Error(`${file}:${index + 1} is not a recorded reply.`);
    }
  }
  return replies;
}

/** One recording may serve as both planner and extractor. */
export function recordedModel({ file, exchange, live }: RecordingOptions): RecordedModel {
  const replies = readRecording(file);

  function record(hash: string, reply: string): string {
    const earlier = replies.get(hash);
    if (earlier !== undefined) return earlier;
    replies.set(hash, reply);
    mkdirSync(dirname(file), { recursive: true });
    appendFileSync(file, lineOf(hash, reply));
    return reply;
  }

  function exchanged(folder: string, hash: string, request: ModelRequest): string | undefined {
    const replyFile = join(folder, `${hash}.reply.md`);
    if (existsSync(replyFile)) return record(hash, readFileSync(replyFile, "utf8"));
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `${hash}.request.md`), requestAsText(request));
    return undefined;
  }

  return {
    async complete(request: ModelRequest, signal: AbortSignal): Promise<ModelReply> {
      const hash = requestHash(request);
      const text = replies.get(hash) ?? (exchange === undefined ? undefined : exchanged(exchange, hash, request));
      if (text !== undefined) return asReply(text);
      if (!live) throw new MissingReplyError(hash);
      const reply = await live.complete(request, signal);
      if (reply.ending === "finished") record(hash, reply.text);
      return reply;
    },
    replyTo(hash) {
      const text = replies.get(hash);
      return text === undefined ? undefined : asReply(text);
    },
    keepOnly(hashes) {
      const unused = [...replies.keys()].filter((hash) => !hashes.has(hash));
      for (const hash of unused) replies.delete(hash);
      if (unused.length > 0) writeFileSync(file, [...replies].map(([hash, reply]) => lineOf(hash, reply)).join(""));
      return unused.length;
    },
  };
}
