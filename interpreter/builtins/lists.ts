/**
 * Numbered lists. `printList` shows the user some records, and in a later turn `listed(2)` fetches the second again.
 *
 * L24. An outsider may well have had a say in the order of a list. But the user has read it, so the row that they name is
 * their own choice, and it comes with none of that. A number that the plan works out was not their choice.
 */
import { asKeyIn } from "../labels/keys.ts";
import { bothSets, labelOf } from "../labels/label.ts";
import { Operands } from "../labels/operands.ts";
import { join, PLAN, type Sources } from "../labels/sources.ts";
import type { ListItem } from "../runtime/host.ts";
import { machine } from "../runtime/machine.ts";
import { type Paused, pauseUntil, runTask, type Task } from "../runtime/pause.ts";
import { PlanArray, PlanObject, type Slot } from "../values/containers.ts";
import { toText } from "../values/convert.ts";
import { hostError, typeError } from "../values/errors.ts";
import { isNullish, UNDEFINED, Value } from "../values/value.ts";
import { special, type Table } from "./builtin.ts";
import { finishToolCall, hostCall } from "./host-calls.ts";

const STEPS_PER_ROW = 50;

/** All that the host reads of the record joins `label`. */
function itemOf(record: Value<PlanObject>, note: Value | undefined, label: Operands): ListItem {
  const { raw } = record;
  label.add(raw.shape).chosenBy(machine.control.decide(raw.shape));
  const text = note && !isNullish(note.raw) ? toText(note) : undefined;
  if (note) label.add(text ?? note);
  return {
    shape: raw.shape.content,
    note: text?.raw,
    field(name) {
      const value = raw.get(name);
      label.chosenBy(raw.restsOn(name));
      if (value) label.add(value);
      const given = value?.raw;
      return value && (typeof given === "string" || typeof given === "number")
        ? { value: given, content: value.content }
        : undefined;
    },
  };
}

function elementsOf(list: Value, what: string, label: Operands): readonly Slot[] {
  label.chosenBy(machine.control.decide(list));
  if (!(list.raw instanceof PlanArray)) throw typeError(`printList takes a list of ${what}`, list);
  label.chosenBy(machine.control.decide(list.raw.shape));
  return [...list.raw.items];
}

function* printList(records: Value, notes: Value): Task<Value> {
  const label = new Operands();
  const elements = elementsOf(records, "records", label);
  const remarks = notes.raw === undefined ? [] : elementsOf(notes, "notes", label);
  const refused = (): unknown => typeError("printList takes records as a tool returned them", label);
  const items: ListItem[] = [];
  for (const [index, record = UNDEFINED] of elements.entries()) {
    label.chosenBy(machine.control.decide(record));
    if (!(record.raw instanceof PlanObject)) throw refused();
    items.push(itemOf(record as Value<PlanObject>, remarks[index], label));
    yield machine.tick(STEPS_PER_ROW);
  }
  if (machine.scouting) return UNDEFINED;
  machine.effects++;
  machine.meter.allocateSlots(items.length * STEPS_PER_ROW);
  const printing = machine.session.options.host.printList(items, label, machine.control.context);
  let step = printing.next();
  for (; !step.done; step = printing.next()) yield machine.tick(step.value);
  // Which records the rows stand for rests on this, and so does whether the host took them.
  machine.control.history.add(label.choice);
  if (!step.value) throw refused();
  return UNDEFINED;
}

function fetchRow(number: number, chosenBy: Sources): Paused<Value> {
  const outcome = machine.session.options.host.fetchRow({ number, chosenBy, ...hostCall(machine.control.context) });
  return pauseUntil(outcome, true).andThen(finishToolCall, chosenBy);
}

const inheritList = (): Sources => machine.session.options.host.earlierList().inheritInto(machine.control.history);

function noSuchRow(length: number): unknown {
  const rows = length === 1 ? "only 1 row" : `rows 1 to ${length}`;
  const message = length === 0 ? "No earlier turn has shown a list." : `The last list has ${rows}, and not that one.`;
  // Whoever catches this has learnt how long the list is.
  return hostError("RangeError", "not-listed", message, labelOf(PLAN, inheritList()));
}

export function listedRow(number: Value, isUsersChoice: boolean): Paused<Value> {
  const { length } = machine.session.options.host.earlierList();
  const chosenBy = isUsersChoice ? PLAN : join(asKeyIn(number, labelOf(PLAN, inheritList())), bothSets(number));
  machine.control.history.add(chosenBy);
  const { raw } = number;
  if (typeof raw !== "number" || !Number.isInteger(raw) || raw < 1 || raw > length) throw noSuchRow(length);
  return fetchRow(raw, chosenBy);
}

function* fetchAllRows(): Task<Value> {
  const { length } = machine.session.options.host.earlierList();
  if (length === 0) throw noSuchRow(length);
  const chosenBy = inheritList();
  const rows: Value[] = [];
  for (let number = 1; number <= length; number++) rows.push(yield fetchRow(number, chosenBy));
  return new Value(new PlanArray(rows, labelOf(PLAN, chosenBy)), PLAN, chosenBy);
}

export const listedRows = (): Paused<Value> => runTask(fetchAllRows());

export const listFunctions: Table = {
  printList: special("list list", (_self, [records = UNDEFINED, notes = UNDEFINED]) =>
    runTask(printList(records, notes)),
  ),
};
