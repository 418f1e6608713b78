/**
 * Several statements as one query of `pg`'s. Left to itself, `pg` asks for an answer after each statement, which costs
 * both sides a system call, and has the server parse each, though a group's statements differ only in their parameters.
 * Here the server answers once, and parses a text only where it differs from the one before. After a failure it skips the rest.
 */
import pg from "pg";
import type { Statement } from "./engine.ts";

/** What `pg` makes of a parameter, such as a Date or a list. Its types leave this out. */
const { prepareValue } = (pg as unknown as { utils: { prepareValue(value: unknown): string | Buffer | null } }).utils;

/**
 * Gives one result for each statement. With no answer in time, it breaks the connection.
 *
 * V8 puts a function that is written as `object.field = () => …` straight into its old generation, where it keeps all that
 * it refers to until a full collection. `pg`'s own time-out has one, which would keep every query's parameters and rows.
 */
export function sendList(
  client: pg.PoolClient,
  statements: readonly Statement[],
  timeoutMs: number,
): Promise<pg.QueryResult[]> {
  return new Promise((resolve, reject) => {
    // First, so that nothing is half sent if one cannot be converted.
    const values = statements.map(({ parameters }) => parameters.map((parameter) => prepareValue(parameter)));
    function submit(connection: pg.Connection): void {
      for (const [index, { text }] of statements.entries()) {
        if (text !== statements[index - 1]?.text) connection.parse({ name: "", text, types: [] }, true);
        connection.bind({ values: values[index] }, true);
        connection.describe({ type: "P" }, true);
        connection.execute(null, true);
      }
      connection.sync();
    }
    const timer = setTimeout(() => client.connection.stream.destroy(new Error("No answer came in time.")), timeoutMs);
    const query = new pg.Query("", (error, results) => {
      clearTimeout(timer);
      if (error) reject(error);
      else resolve([results].flat());
    });
    client.query(Object.assign(query, { submit }));
  });
}
