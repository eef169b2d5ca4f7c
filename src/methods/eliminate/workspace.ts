// Memory for the messages. Fresh pages cost as much as a pass, so it is kept until the collector wants it back.

const kept: (WeakRef<Float64Array> | undefined)[] = [];

/** The array in a slot, holding whatever its last user left there. */
export function workspace(slot: 0 | 1 | 2, length: number): Float64Array {
  const old = kept[slot]?.deref();
  if (old && old.length >= length) return old;
  const array = new Float64Array(length);
  kept[slot] = new WeakRef(array);
  return array;
}
