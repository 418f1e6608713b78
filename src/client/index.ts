/** A typed client of the HTTP API. It needs only `fetch`, so it runs in a browser too. */
import type { ExportedJournal } from "../runs/journal/exported.ts";
import { eventsIn } from "./event-stream.ts";
import { API_PREFIX } from "./paths.ts";
import type * as Api from "./schemas/index.ts";

export type * from "./schemas/index.ts";
export type { ExportedJournal };

export interface ClientOptions {
  /** Where the service listens, such as `http://127.0.0.1:8080`. */
  readonly url: string;
  readonly token: string;
  readonly fetch?: typeof fetch;
}

export interface RunOptions {
  /** A repeat with the same key gets the first answer and sends nothing. */
  readonly idempotencyKey?: string;
  /** Answer at once with the status `running`. */
  readonly respondAsync?: boolean;
  readonly traceparent?: string;
  readonly signal?: AbortSignal;
}

/** The service refused a request. A run that was blocked or failed is no error: see its `status`. */
export class CamelApiError extends Error {
  override readonly name = "CamelApiError";
  readonly status: number;
  readonly code: string;
  readonly field?: string;
  /** Set when the run had been accepted. It will go on, so do not send it again without an idempotency key. */
  readonly planId?: string;
  readonly retryAfterSeconds?: number;

  constructor(response: Response, refusal?: Partial<Api.Refusal>) {
    super(refusal?.error?.message ?? `The service answered ${response.status}.`);
    this.status = response.status;
    this.code = refusal?.error?.code ?? "http-error";
    this.field = refusal?.error?.field;
    this.planId = refusal?.plan_id;
    this.retryAfterSeconds = Number(response.headers.get("retry-after")) || undefined;
  }
}

interface Sending extends RunOptions {
  readonly query?: object;
  readonly lastEventId?: string;
  readonly json?: unknown;
  readonly message?: string | Uint8Array;
}

const runPath = (planId: string): string => `/runs/${encodeURIComponent(planId)}`;
const isSet = ([, value]: [string, unknown]): boolean => value !== undefined;

/**
 * @example
 * const camel = new CamelClient({ url: "http://127.0.0.1:8080", token });
 * const run = await camel.execute({ user_intent: "Thank the sender.", email_id, tools_available: ["email.send_reply"] });
 * if (run.status === "blocked") console.log(run.blocked_reason);
 */
export class CamelClient {
  readonly #options: ClientOptions;

  constructor(options: ClientOptions) {
    this.#options = options;
  }

  me(): Promise<Api.Identity> {
    return this.#json("GET", "/me");
  }

  execute(request: Api.ExecuteRequest, options?: RunOptions): Promise<Api.RunReply> {
    return this.#runReply("/execute", { ...options, json: request });
  }

  run(planId: string): Promise<Api.Run> {
    return this.#json("GET", runPath(planId));
  }

  /** Polls until the run has ended or awaits approval. */
  async waitForRun(planId: string, options: { intervalMs?: number; signal?: AbortSignal } = {}): Promise<Api.Run> {
    for (;;) {
      const run = await this.#json<Api.Run>("GET", runPath(planId), { signal: options.signal });
      if (run.status !== "running") return run;
      await new Promise((wake) => setTimeout(wake, options.intervalMs ?? 250));
    }
  }

  /**
   * Your runs' progress and approvals as they happen, until the stream ends. A run that you start after `ready` is told
   * from its beginning. To go on after a break, pass the last event's `id`.
   *
   * @example
   * for await (const event of camel.events()) if (event.type === "step") console.log(event.kind, event.tool);
   */
  async *events(options: { lastEventId?: string; signal?: AbortSignal } = {}): AsyncGenerator<Api.ProgressEvent> {
    yield* eventsIn<Api.ProgressEvent>(await accepted(await this.#send("GET", "/events", options)));
  }

  runs(query?: Api.RunQuery): Promise<Api.Page<Api.RunSummary>> {
    return this.#json("GET", "/runs", { query });
  }

  /** For a conversation's turns, give its id to `runs`. */
  conversations(query?: Api.PageQuery): Promise<Api.Page<Api.ConversationSummary>> {
    return this.#json("GET", "/conversations", { query });
  }

  cancel(planId: string): Promise<Api.Run> {
    return this.#json("POST", `${runPath(planId)}/cancel`);
  }

  trace(planId: string): Promise<Api.RunTrace> {
    return this.#json("GET", `${runPath(planId)}/trace`);
  }

  /** The whole set, of which an audit row, an event or a trace lists the first 100. */
  variablesReferenced(planId: string, logId: string): Promise<Api.CallVariables> {
    return this.#json("GET", `${runPath(planId)}/trace/${encodeURIComponent(logId)}/variables`);
  }

  journal(planId: string): Promise<ExportedJournal> {
    return this.#json("GET", `${runPath(planId)}/journal`);
  }

  timeline(planId: string, query?: Api.TimelineQuery): Promise<Api.RunTimeline> {
    return this.#json("GET", `${runPath(planId)}/timeline`, { query });
  }

  approvals(query?: Api.PageQuery): Promise<Api.Page<Api.Approval>> {
    return this.#json("GET", "/approvals", { query });
  }

  /** One word for the whole approval, or a decision for each of its calls. */
  decide(
    approvalId: string,
    decision: "approve" | "deny" | readonly Api.CallDecision[],
    options?: RunOptions,
  ): Promise<Api.RunReply> {
    const json: Api.Decision = typeof decision === "string" ? { decision } : { decisions: decision };
    return this.#runReply(`/approvals/${encodeURIComponent(approvalId)}`, { ...options, json });
  }

  /** Stores one RFC 822 message. */
  addMessage(message: string | Uint8Array): Promise<Api.StoredMessage> {
    return this.#json("POST", "/messages", { message });
  }

  message(id: string): Promise<Api.Message> {
    return this.#json("GET", `/messages/${encodeURIComponent(id)}`);
  }

  sender(): Promise<Api.SenderSettings> {
    return this.#json("GET", "/sender");
  }

  setSender(change: Api.SenderChange): Promise<Api.SenderSettings> {
    return this.#json("PUT", "/sender", { json: change });
  }

  putContacts(contacts: Api.Contacts): Promise<{ count: number }> {
    return this.#json("PUT", "/contacts", { json: contacts });
  }

  accounts(): Promise<Api.Accounts> {
    return this.#json("GET", "/accounts");
  }

  /** Send the user to the URL, and give `connectAccount` the query with which they come back. */
  authorizeAccount(provider: string): Promise<Api.Authorization> {
    return this.#json("POST", "/accounts/authorizations", { json: { provider } });
  }

  connectAccount(account: Api.NewAccount): Promise<Api.Account> {
    return this.#json("POST", "/accounts", { json: account });
  }

  disconnectAccount(accountId: string): Promise<Api.Disconnected> {
    return this.#json("DELETE", `/accounts/${encodeURIComponent(accountId)}`);
  }

  auditLog(query?: Api.AuditQuery): Promise<Api.Page<Api.AuditRow>> {
    return this.#json("GET", "/audit-log", { query });
  }

  /** The response itself, so that a large export can be streamed. */
  async exportAuditLog(query?: Api.AuditExportQuery): Promise<Response> {
    return accepted(await this.#send("GET", "/audit-log/export", { query }));
  }

  /** Everyone whose text decided a call, of whom its row lists a few. */
  decidedBy(logId: string): Promise<{ items: Api.Sender[] }> {
    return this.#json("GET", `/audit-log/${encodeURIComponent(logId)}/senders`);
  }

  auditEvents(query?: Api.EventQuery): Promise<Api.Page<Api.AuditEvent>> {
    return this.#json("GET", "/audit-events", { query });
  }

  overview(query?: Api.OverviewQuery): Promise<Api.Overview> {
    return this.#json("GET", "/overview", { query });
  }

  trustList(): Promise<{ items: Api.TrustedDomain[] }> {
    return this.#json("GET", "/trust-list");
  }

  changeTrustList(change: Api.TrustChange): Promise<Api.TrustRecord> {
    return this.#json("PUT", "/trust-list", { json: change });
  }

  trustListChange(cisoAuditId: string): Promise<Api.TrustRecord> {
    return this.#json("GET", `/trust-list/history/${encodeURIComponent(cisoAuditId)}`);
  }

  trustListHistory(query?: Api.PageQuery): Promise<Api.Page<Api.TrustRecord>> {
    return this.#json("GET", "/trust-list/history", { query });
  }

  async #runReply(path: string, sending: Sending): Promise<Api.RunReply> {
    const response = await this.#send("POST", path, sending);
    const body = await bodyOf<Api.RunReply>(response);
    if (body?.status === undefined) throw new CamelApiError(response, body);
    return body;
  }

  async #json<Body>(method: string, path: string, sending?: Sending): Promise<Body> {
    const response = await accepted(await this.#send(method, path, sending));
    return (await response.json()) as Body;
  }

  #send(method: string, path: string, sending: Sending = {}): Promise<Response> {
    const { url, token, fetch: send = fetch } = this.#options;
    const { json, message, signal } = sending;
    const search = String(new URLSearchParams(Object.entries(sending.query ?? {}).filter(isSet)));
    const contentType = message === undefined ? "application/json" : "message/rfc822";
    const body = (message ?? JSON.stringify(json)) as RequestInit["body"];
    const headers = Object.entries({
      authorization: `Bearer ${token}`,
      "content-type": body === undefined ? undefined : contentType,
      "idempotency-key": sending.idempotencyKey,
      "last-event-id": sending.lastEventId,
      prefer: sending.respondAsync ? "respond-async" : undefined,
      traceparent: sending.traceparent,
    }).filter(isSet) as [string, string][];
    const address = `${url.replace(/\/$/, "")}${API_PREFIX}${path}${search && `?${search}`}`;
    return send(address, { method, headers, body, signal });
  }
}

/** A proxy in front of the service may answer with something that is not JSON. */
const bodyOf = <Body>(response: Response): Promise<Body | undefined> =>
  response.json().catch(() => undefined) as Promise<Body | undefined>;

async function accepted(response: Response): Promise<Response> {
  if (response.ok) return response;
  throw new CamelApiError(response, await bodyOf<Api.Refusal>(response));
}
