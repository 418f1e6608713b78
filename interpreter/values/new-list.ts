/**
 * Makes the lists that hold a run's values.
 *
 * V8 watches each `[]`, `new Array` and object literal. Once most of what one has made lives long, it makes the rest in the old
 * generation, where each dead list would keep its run's values and labels alive until the next full collection. Every later
 * run then takes up to three times as long. It does not watch a call, or a class.
 */
export const newList = <T>(length = 0): T[] => Array<T>(length);
