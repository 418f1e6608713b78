/**
 * Lays a group's statements out as one transaction. Those that enter alike, and so have one role and one tenant, go
 * together: first that step, then every guard of theirs, then the statements. Within such a part, and never across two,
 * the callers of a mergeable statement share one.
 */
import { binaryArray } from "./binary-array.ts";
import type { Prelude, Statement } from "./engine.ts";

export interface Call {
  readonly prelude: Prelude;
  readonly statement: Statement;
}

/** Picks one call's rows from those of all the statements. */
type Picker = (results: readonly unknown[][]) => unknown[];

function groupBy<Item, Key>(items: readonly Item[], keyOf: (item: Item) => Key): Iterable<[Item, ...Item[]]> {
  const groups = new Map<Key, [Item, ...Item[]]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups.values();
}

export class GroupLayout {
  readonly statements: Statement[] = [];
  readonly #picks = new Map<Statement, Picker>();

  constructor(calls: readonly Call[]) {
    for (const part of groupBy(calls, ({ prelude }) => prelude[0]?.parameters.join())) {
      this.statements.push(...part[0].prelude.slice(0, 1));
      this.#add(part.flatMap(({ prelude }) => prelude.slice(1)));
      this.#add(part.map(({ statement }) => statement));
    }
  }

  rowsOf({ statement }: Call, results: readonly unknown[][]): unknown[] {
    return (this.#picks.get(statement) as Picker)(results);
  }

  #add(statements: readonly Statement[]): void {
    for (const alike of groupBy(statements, (each) => each.merged ?? each)) {
      const [first] = alike;
      const position = this.statements.length;
      if (!first.merged || alike.length === 1) {
        this.statements.push(first);
        this.#picks.set(first, (results) => results[position] as unknown[]);
        continue;
      }
      const column = (index: number): unknown[] => alike.map(({ parameters }) => parameters[index]);
      const parameters = first.merged.carriers.map((carrier, index) => binaryArray(carrier, column(index)));
      this.statements.push({ text: first.merged.text, parameters, prepared: true });
      for (const [index, statement] of alike.entries()) {
        this.#picks.set(statement, (results) =>
          (results[position] as { caller: number }[]).filter(({ caller }) => caller === index + 1),
        );
      }
    }
  }
}
