/**
 * A PostgreSQL server. Each transaction has a connection to itself, and leaves nothing on it: settings are local and no
 * statement is named, so a pooler such as PgBouncer may give the next one another. Connections are pipelined, so
 * opening a transaction costs no round trip of its own.
 */
import pg from "pg";
import { DatabaseUnavailableError } from "./database.ts";
import type { Engine, Prelude, Requester, Session, Statement } from "./engine.ts";
import { FairSemaphore } from "./fair-semaphore.ts";
import { grouping } from "./grouping.ts";
import { sendList } from "./statement-list.ts";

const STATEMENT_TIMEOUT_MS = 30_000;
/** A server that has not answered by then, not even with its own time-out, is gone. */
const ANSWER_TIMEOUT_MS = STATEMENT_TIMEOUT_MS + 5000;
/** Connection faults, exhausted resources, shutdowns and time-outs, a standby, and a killed idle transaction. */
const UNAVAILABLE = /^(08|53|57|25006|25P03)/;
const THE_SERVICE: Requester = { owner: "service" };

// The second limit keeps a frozen replica from holding its row locks against the one that takes over. The last two
// undo what `pg_dump` and `pg_restore` leave on a connection that a pooler then gives to us.
const BEGIN = `BEGIN; SET LOCAL statement_timeout = ${STATEMENT_TIMEOUT_MS};
  SET LOCAL idle_in_transaction_session_timeout = 15000; SET LOCAL search_path TO DEFAULT; SET LOCAL row_security = on`;

function unavailable(cause: unknown): DatabaseUnavailableError {
  const { message, code } = cause as NodeJS.ErrnoException;
  return new DatabaseUnavailableError(`The database at DATABASE_URL is unavailable: ${message || code}`, { cause });
}

function classify(error: unknown): never {
  throw error instanceof pg.DatabaseError && !UNAVAILABLE.test(error.code ?? "") ? error : unavailable(error);
}

const send = (client: pg.PoolClient, text: string, values: readonly unknown[] = []): Promise<pg.QueryResult> =>
  client.query({ text, values: [...values], query_timeout: ANSWER_TIMEOUT_MS } as pg.QueryConfig);

/** The answers to statements that were sent together. The first failure is the cause of any later one. */
async function answersTo<Answer>(sent: readonly Promise<Answer>[]): Promise<Answer[]> {
  const outcomes = await Promise.allSettled(sent);
  return outcomes.map((outcome) => (outcome.status === "fulfilled" ? outcome.value : classify(outcome.reason)));
}

const isSetting = ({ parameters }: Statement): boolean => parameters.length === 0;
const settingsIn = (prelude: Prelude): string =>
  [BEGIN, ...prelude.filter(isSetting).map(({ text }) => text)].join("; ");

/** If one of these fails, the transaction is aborted, and so is whatever was sent behind it. */
const guardsIn = (prelude: Prelude): Statement[] => prelude.filter((statement) => !isSetting(statement));

type Rows = pg.QueryResult["rows"];

interface Request extends Statement {
  readonly prelude: Prelude;
  readonly requester: Requester;
}

const COMMIT: Statement = { text: "COMMIT", parameters: [] };

/** One member's wait for a lock holds up the rest, and their locks. So the group gives up, and each goes alone. */
const GROUP_SETTINGS = "; SET LOCAL lock_timeout = 200";
const LONGEST_GROUPED_PARAMETER = 64 * 1024;

const isSmall = (parameter: unknown): boolean =>
  ((parameter as string | undefined)?.length ?? 0) <= LONGEST_GROUPED_PARAMETER;

/** The requests have the same settings, and each has its own guards. */
async function commitTogether(client: pg.PoolClient, requests: readonly Request[]): Promise<Rows[]> {
  const settings = settingsIn((requests[0] as Request).prelude) + (requests.length > 1 ? GROUP_SETTINGS : "");
  const guards = requests.flatMap(({ prelude }) => guardsIn(prelude));
  // One write to the socket for all of it.
  client.connection.stream.cork();
  const sent = [
    send(client, settings).then(() => []),
    sendList(client, [...guards, ...requests, COMMIT], ANSWER_TIMEOUT_MS),
  ];
  client.connection.stream.uncork();
  const [, answers = []] = await answersTo(sent);
  return answers.slice(guards.length, -1).map(({ rows }) => rows);
}

export function connectPostgres(url: string, poolSize: number): Engine {
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const pool = new pg.Pool({
    connectionString: url,
    application_name: "camel",
    max: poolSize,
    pipeline: true,
    types,
    keepAlive: true,
    connectionTimeoutMillis: 5000,
  });
  // A broken connection also fails its queries, which is where it is reported. Unheard, the event ends the process.
  pool.on("error", () => {});
  pool.on("connect", (client) => client.on("error", () => {}));
  // Callers wait here and never in the pool, whose time limit is then only for reaching the server.
  const permits = new FairSemaphore(poolSize);

  function connect(): Promise<pg.PoolClient> {
    return pool.connect().catch((cause) => {
      const error = unavailable(cause);
      // With no connection left, those who wait would each find the same, one time-out after another.
      if (pool.totalCount === 0 || !(cause instanceof pg.DatabaseError)) permits.rejectWaiting(error);
      throw error;
    });
  }

  async function withClient<T>({ owner, urgent }: Requester, use: (client: pg.PoolClient) => Promise<T>): Promise<T> {
    const release = await permits.acquire(owner, urgent);
    let client: pg.PoolClient | undefined;
    let broken = false;
    try {
      client = await connect();
      return await use(client);
    } catch (error) {
      if (client) await send(client, "ROLLBACK").catch(() => (broken = true));
      throw error;
    } finally {
      client?.release(broken);
      release();
    }
  }

  const sendAlone = async (request: Request): Promise<Rows> =>
    (await withClient(request.requester, (client) => commitTogether(client, [request])))[0] as Rows;

  const sendGrouped = grouping((requests: readonly Request[]): Promise<Rows>[] => {
    if (requests.length === 1) return requests.map(sendAlone);
    const answers = withClient((requests[0] as Request).requester, (client) => commitTogether(client, requests));
    return requests.map((request, index) =>
      answers.then(
        (all) => all[index] as Rows,
        // A refusal has rolled them all back. After an outage nobody knows what committed, so nothing is sent again.
        (error) => (error instanceof pg.DatabaseError ? sendAlone(request) : Promise.reject(error)),
      ),
    );
  });

  return {
    transaction: (prelude, work, requester = THE_SERVICE) =>
      withClient(requester, async (client) => {
        const begun = [
          send(client, settingsIn(prelude)),
          ...guardsIn(prelude).map(({ text, parameters }) => send(client, text, parameters)),
        ];
        for (const sent of begun) sent.catch(() => {});
        const onceBegun = async (sent: Promise<pg.QueryResult>): Promise<pg.QueryResult> =>
          (await answersTo([...begun, sent])).at(-1) as pg.QueryResult;
        const session: Session = {
          query: async (text, parameters) => (await onceBegun(send(client, text, parameters))).rows,
          script: async (text) => [await onceBegun(client.query(text))].flat().at(-1)?.rows ?? [],
        };
        const result = await work(session);
        const { command } = await onceBegun(send(client, "COMMIT"));
        if (command !== "COMMIT") throw new Error("The transaction was rolled back after a failed statement.");
        return result;
      }),

    statements: (prelude, requester = THE_SERVICE) => ({
      query(text, parameters = []) {
        const request = { prelude, requester, text, parameters };
        if (!requester.groups || !parameters.every(isSmall)) return sendAlone(request);
        // The settings name the role and the tenant, so no two tenants meet in a transaction.
        return sendGrouped(`${settingsIn(prelude)}; ${text}`, request);
      },
    }),

    close: () => pool.end(),
  };
}
