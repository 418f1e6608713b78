/** Joins a run to the interpreter, which reaches the world only through this host. */
import { type Host, Session } from "../../interpreter/index.ts";
import { fetchRow } from "./conversation/fetch-row.ts";
import { extract } from "./extraction/extract.ts";
import { callTool } from "./gate/index.ts";
import type { RunState } from "./state.ts";

export function sessionFor(run: RunState, interrupt = (): void => run.interruption.check()): Session {
  const { request, ports, history, budget, concurrency } = run;
  const { share, observer } = ports;
  const host: Host = {
    callTool: (call) => callTool(run, call),
    extract: (call) => extract(run, call),
    print: (text, label, context) => run.output.print(text, label, context),
    printList: (items, label, context) => run.output.printList(items, label, context),
    earlierList: () => run.earlier,
    fetchRow: (call) => fetchRow(run, call),
    carried: (name) => run.earlier.named(name),
  };
  return new Session({
    host,
    strict: request.mode !== "NORMAL",
    user: request.user,
    now: Date.parse(request.now),
    history,
    budget,
    variables: run.inputs,
    concurrency,
    interrupt,
    turns: share && { allocated: (bytes) => share.allocated(bytes), turn: () => run.interruption.wait(share.turn()) },
    observe: observer && ((moment) => observer.statement(moment)),
  });
}
