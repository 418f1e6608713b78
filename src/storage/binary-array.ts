/** Arrays in PostgreSQL's binary format, which needs no escapes for text and no hex for bytes. */
import type { Carrier } from "./database.ts";

const TYPE_IDS: Record<Carrier, number> = { bytea: 17, text: 25 };
const HEADER_BYTES = 20;
const NULL_LENGTH = -1;
const MOST_UTF8_BYTES_PER_UNIT = 3;

export function binaryArray(carrier: Carrier, values: readonly unknown[]): Buffer {
  const elements = values.map((value) => (value === null || Buffer.isBuffer(value) ? value : String(value)));
  const bytesPerUnit = carrier === "text" ? MOST_UTF8_BYTES_PER_UNIT : 1;
  let room = HEADER_BYTES;
  for (const element of elements) room += 4 + bytesPerUnit * (element?.length ?? 0);
  const array = Buffer.allocUnsafe(room);

  // One dimension, which may hold nulls, of this type and length, counted from 1.
  let end = 0;
  for (const field of [1, 1, TYPE_IDS[carrier], elements.length, 1]) end = array.writeInt32BE(field, end);
  for (const element of elements) {
    const start = end + 4;
    const length = typeof element === "string" ? array.write(element, start) : element?.copy(array, start);
    array.writeInt32BE(length ?? NULL_LENGTH, end);
    end = start + (length ?? 0);
  }
  return array.subarray(0, end);
}
