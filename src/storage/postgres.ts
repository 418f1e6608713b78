/**
 * A PostgreSQL server. Each transaction has a connection to itself, and leaves nothing on it: settings are local and no
 * statement is named, so a pooler such as PgBouncer may give the next one another. Connections are pipelined, so
 * opening a transaction costs no round trip of its own.
 */
import pg from "pg";
import { DatabaseUnavailableError } from "./database.ts";
import type { Engine, Prelude, Requester, Session, Statement } from "./engine.ts";
import { FairSemaphore } from "./fair-semaphore.ts";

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
async function answersTo(sent: readonly Promise<pg.QueryResult>[]): Promise<pg.QueryResult[]> {
  const outcomes = await Promise.allSettled(sent);
  return outcomes.map((outcome) => (outcome.status === "fulfilled" ? outcome.value : classify(outcome.reason)));
}

/** If one of these fails, the transaction is aborted, and so is whatever was sent behind it. */
function begin(client: pg.PoolClient, prelude: Prelude): Promise<pg.QueryResult>[] {
  const isSetting = ({ parameters }: Statement): boolean => parameters.length === 0;
  const settings = [BEGIN, ...prelude.filter(isSetting).map(({ text }) => text)].join("; ");
  const guards = prelude.filter((statement) => !isSetting(statement));
  return [send(client, settings), ...guards.map(({ text, parameters }) => send(client, text, parameters))];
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

  return {
    transaction: (prelude, work, requester = THE_SERVICE) =>
      withClient(requester, async (client) => {
        const begun = begin(client, prelude);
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
      query: (text, parameters) =>
        withClient(requester, async (client) => {
          // One write to the socket, and not three.
          client.connection.stream.cork();
          const sent = [...begin(client, prelude), send(client, text, parameters), send(client, "COMMIT")];
          client.connection.stream.uncork();
          return ((await answersTo(sent)).at(-2) as pg.QueryResult).rows;
        }),
    }),

    close: () => pool.end(),
  };
}
