/**
 * Statements that concurrent callers can share. PostgreSQL spends longer setting a statement up than writing a few rows
 * with it, so one that is written over a set of inputs serves a whole group for little more than it serves one.
 */
import { HOT, type QueryOptions } from "./database.ts";

export type InputType = "text" | "uuid" | "json" | "float8" | "timestamptz" | "bytea";
export type Input = string | number | Buffer | null | undefined;

/** The arguments of `Sql.query`. */
export type Query = [text: string, parameters: Input[], options: QueryOptions];

/**
 * `write` gets a query to put in a `WITH`. It has a row for each caller, with the inputs as columns and `caller` counting
 * from 1. Each row that the statement returns must have that column, which says whose it is.
 */
export function mergeable<Name extends string>(
  inputs: Readonly<Record<Name, InputType>>,
  write: (given: string) => string,
): (values: Readonly<Record<NoInfer<Name>, Input>>) => Query {
  const names = Object.keys(inputs) as Name[];
  const carriers = names.map((name) => (inputs[name] === "bytea" ? "bytea" : "text"));
  const columns = (source: (parameter: string) => string): string =>
    names.map((name, index) => `${source(`$${index + 1}::${carriers[index]}`)}::${inputs[name]} AS ${name}`).join(", ");

  const forOne = write(`NOT MATERIALIZED (SELECT ${columns((parameter) => parameter)}, 1 AS caller)`);
  const forMany = write(
    `(SELECT ${columns((parameter) => `unnest(${parameter}[])`)}, generate_subscripts($1::${carriers[0]}[], 1) AS caller)`,
  );
  const options: QueryOptions = { ...HOT, merged: { text: forMany, carriers } };
  return (values) => [forOne, names.map((name) => values[name] ?? null), options];
}
