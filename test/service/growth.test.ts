import { describe, expect, test } from "vitest";
import { defineTool, z } from "../../src/index.ts";
import { journalIn } from "../../src/workbench/files/journal.ts";
import { replay } from "../../src/workbench/replay/replay.ts";
import { answer } from "../support/model-server.ts";
import { useService } from "./support.ts";

const saved = [];
const save = defineTool({
  name: "notes.save",
  description: "",
  args: z.object({ notes: z.union([z.string(), z.array(z.string())]) }),
  result: z.unknown(),
  audience: "nobody",
  open: "all",
  run: ({ notes }) => {
    saved.push(notes);
    return notes;
  },
});

const GROWING = {
  list: ["[]", "all.push(note)"],
  text: ['""', "all += note + '\\n'"],
};

describe("a run that hands a growing value to each write", () => {
  const world = useService("postgres", { config: { tools: [save] } });

  function execute(kind, writes, more = {}) {
    const [empty, grow] = GROWING[kind];
    world.service.models.script({
      extractor: () => answer(`A note about ${crypto.randomUUID()} and what became of it`),
    });
    const program = `let all = ${empty};
const found = Array.from({ length: ${writes} }, (_, i) => i).map((i) => extract("Note " + i, "text", z.string()));
for (const note of found) { ${grow}; notes.save({ notes: all }); }`;
    return world.as.researcher.execute({ program, tools_available: ["notes.save"], ...more });
  }

  async function bytesOf({ plan_id }) {
    const sum = (column, table) => `(SELECT sum(octet_length(${column}))::int FROM ${table} WHERE plan_id = $1)`;
    const [bytes] = await world.service.admin(
      `SELECT ${sum("entries", "camel_journal")} AS journal, ${sum("steps::text", "camel_journal")} AS trace,
         ${sum("reply", "camel_runs")} AS reply`,
      [plan_id],
    );
    return { ...bytes, exported: JSON.stringify(await world.as.researcher.journal(plan_id)).length };
  }

  test.each(["list", "text"])(
    "stores a %s in step with the run, and loses nothing",
    async (kind) => {
      const half = await bytesOf(await execute(kind, 150));
      saved.length = 0;
      const run = await execute(kind, 300);
      expect(run.status).toBe("completed");
      for (const [store, bytes] of Object.entries(await bytesOf(run)))
        expect(bytes / half[store], store).toBeLessThan(2.15);

      const { ciso, researcher } = world.as;
      const sent = JSON.stringify(saved.map((notes) => ({ notes })));
      const argsOf = ({ calls }) => JSON.stringify(calls.map(({ args }) => args));
      expect(argsOf(await researcher.run(run.plan_id)) === sent).toBe(true);
      const replayed = await replay(journalIn(await researcher.journal(run.plan_id), "run.json"));
      expect([replayed.status, argsOf(replayed) === sent]).toEqual(["completed", true]);

      const [row, earlier] = (await ciso.auditLog({ plan_id: run.plan_id, limit: 2 })).items;
      const { variables } = await ciso.variablesReferenced(run.plan_id, row.log_id);
      expect(variables.toSorted()).toEqual(run.variables.toSorted());
      expect((await ciso.variablesReferenced(run.plan_id, earlier.log_id)).variables).toHaveLength(299);
      const listed = variables.slice(0, 100);
      expect(row).toMatchObject({ variables_referenced: listed, variable_count: 300 });
      const step = (await ciso.trace(run.plan_id)).steps.find(({ log_id }) => log_id === row.log_id);
      expect(step).toMatchObject({ variables: listed, variable_count: 300 });
      const [event] = (await ciso.auditEvents({ plan_id: run.plan_id, kind: "email.camel_executed", limit: 1 })).items;
      expect(event.body).toMatchObject({ log_id: row.log_id, variable_count: 300 });
      expect(event.body.variables.map(({ var_id }) => var_id)).toEqual(listed);

      await world.ageByADay();
      expect((await ciso.variablesReferenced(run.plan_id, row.log_id)).variables).toEqual(variables);
      await expect(ciso.variablesReferenced(run.plan_id, crypto.randomUUID())).rejects.toMatchObject({ status: 404 });
      const stranger = await world.service.callers();
      await expect(stranger.ciso.variablesReferenced(run.plan_id, row.log_id)).rejects.toMatchObject({ status: 404 });
    },
    120_000,
  );

  test("parks a proposal in step with the run too, and makes exactly its calls", async () => {
    const run = await execute("list", 200, { propose: true });
    const [approval] = (await world.as.user.approvals()).items;
    const shown = JSON.stringify(approval.calls.map(({ args }) => args.notes));
    saved.length = 0;
    expect((await world.as.user.decide(run.approval_id, "approve")).status).toBe("completed");
    expect(JSON.stringify(saved) === shown).toBe(true);
    const { entries } = await world.as.researcher.journal(run.plan_id);
    expect(JSON.stringify(entries.find(({ type }) => type === "approval")).length).toBeLessThan(shown.length / 5);
  }, 120_000);
});
